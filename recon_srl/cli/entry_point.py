"""The entry point of the `recon-srl` executable."""

import logging

from recon_srl.cli.commands import app
from recon_srl.cli.console import run_as_command


def main() -> None:
    """Configure logging, and run the subcommand in `sys.argv`."""
    logging.basicConfig(format="%(message)s")
    logging.getLogger("recon_srl").setLevel(logging.INFO)
    with run_as_command():
        app()
