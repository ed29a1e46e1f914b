"""Learned identification of the nouns that denote events."""

from recon_srl.predicates.finder import NounFinder

__all__ = ["NounFinder"]
