"""Console output and error reporting for the entry points."""

import gc
import io
import logging
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console

from recon_srl.common.errors import ReconError, escape_controls
from recon_srl.common.run_log import run_logger

USER_ERRORS = ReconError, OSError  # reported as one message, without a traceback

stdout_console = Console(markup=False, highlight=False, emoji=False)


class _EscapedLogRecord(logging.LogRecord):
    def getMessage(self) -> str:
        return escape_controls(super().getMessage())


@contextmanager
def run_as_command() -> Iterator[None]:
    """Configure the process, and exit with a message and status 1 on one of `USER_ERRORS`."""
    try:
        with configure_process():
            yield
    except USER_ERRORS as error:
        sys.exit(f"error: {describe_error(error)}")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)


@contextmanager
def configure_process() -> Iterator[None]:
    """Set up garbage collection, SIGTERM, standard output and the existing log handlers for a command."""
    # A corpus allocates millions of long-lived objects, so the older generations are collected rarely.
    gc.set_threshold(100_000, 100)
    # SystemExit unwinds the stack, which removes temporary files.
    signal.signal(signal.SIGTERM, lambda signal_number, _: sys.exit(128 + signal_number))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # the terminal's encoding may lack characters of the corpus
    for handler in logging.getLogger().handlers:
        if type(handler) is logging.StreamHandler:
            handler.addFilter(_is_console_record)
    record_factory = logging.getLogRecordFactory()
    logging.setLogRecordFactory(_EscapedLogRecord)  # unlike a formatter, this covers Hydra's handlers too
    try:
        yield
    finally:
        logging.setLogRecordFactory(record_factory)


def describe_error(error: BaseException) -> str:
    """Return the message that a command shows for `error`, with control characters escaped."""
    match error:
        case OSError(filename=filename, strerror=reason) if reason:
            message = f"{filename}: {reason}" if filename else reason
        case ReconError() | OSError():
            message = str(error)
        case KeyboardInterrupt():
            message = "interrupted"
        case SystemExit():
            message = f"terminated with status {error.code}"
        case _:
            message = f"{type(error).__name__}: {error}"
    return escape_controls(message)


def _is_console_record(record: logging.LogRecord) -> bool:
    return record.name != run_logger.name
