"""Scheme-independent syntax: finding arguments, and their deep functions."""

from recon_srl.syntax.analysis import Syntax
from recon_srl.syntax.clause import Clause, ClauseArgument

__all__ = ["Clause", "ClauseArgument", "Syntax"]
