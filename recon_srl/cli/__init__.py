"""The commands, their typed configurations, Hydra and the console."""

from recon_srl.cli.commands import app
from recon_srl.cli.entry_point import main

__all__ = ["app", "main"]
