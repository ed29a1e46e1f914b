"""The directory in which `train` writes its log and TensorBoard events until the model is saved."""

import logging
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout

from recon_srl.cli.console import USER_ERRORS, describe_error
from recon_srl.cli.inputs import MODEL_ENTRIES
from recon_srl.common.errors import ReconError
from recon_srl.common.run_log import run_logger

logger = logging.getLogger(__name__)

UNFINISHED_SUBDIRECTORY, LOG_FILENAME = "unfinished", "train.log"

_LOCK_FILENAME = ".lock"  # locked for as long as the run is in progress
_RUN_NAME_PATTERN = re.compile(r"\d{4}(-\d\d){2}_\d\d(-\d\d){2}\.\d{6}")
_LOG_FORMAT = "[%(asctime)s][%(name)s][%(levelname)s] - %(message)s"  # as in Hydra's logs


def has_unfinished_model(model_directory: Path) -> bool:
    """Return True if a run has started in `model_directory`, and saving a model would replace nothing."""
    return (model_directory / UNFINISHED_SUBDIRECTORY).is_dir() and not any(
        os.path.lexists(model_directory / name) for name in MODEL_ENTRIES
    )


@contextmanager
def open_run_directory(model_directory: Path) -> Iterator[Path]:
    """Yield a new directory for the events of a run, in `model_directory`, and write the log to it.

    If the block succeeds, the saved model has the curves, so this and all earlier unfinished runs are
    deleted. If it fails, the directory is kept, unless invalid input ended the run before it wrote events.

    Raises:
        ReconError: If another run is in progress in `model_directory`.
    """
    run_directory = model_directory / UNFINISHED_SUBDIRECTORY / f"{datetime.now():%Y-%m-%d_%H-%M-%S.%f}"
    new_parents = [parent for parent in run_directory.parents if not parent.exists()]
    run_directory.mkdir(parents=True)
    try:
        with FileLock(run_directory / _LOCK_FILENAME), _log_to_file(run_directory / LOG_FILENAME):
            earlier_runs = [
                path
                for path in run_directory.parent.glob("*/")
                if _RUN_NAME_PATTERN.fullmatch(path.name) and path != run_directory
            ]
            if any(map(_is_in_progress, earlier_runs)):
                raise ReconError(
                    f"another run is training a model in {model_directory}: stop it, or choose another name"
                )
            yield run_directory
    except BaseException as error:
        if isinstance(error, USER_ERRORS) and not any(run_directory.glob("events.*")):
            _remove_directories([run_directory], new_parents)
        else:
            logger.warning("The log and the TensorBoard events of this run are kept in %s", run_directory)
        raise
    _remove_directories([*earlier_runs, run_directory], [run_directory.parent])


def _is_in_progress(run_directory: Path) -> bool:
    try:
        with FileLock(run_directory / _LOCK_FILENAME, blocking=False):
            return False
    except Timeout:
        return True


@contextmanager
def _log_to_file(path: Path) -> Iterator[None]:
    """Write the package's log records to `path`, ending with the error if the block raises one."""
    package_logger = logging.getLogger("recon_srl")
    with closing(logging.FileHandler(path, encoding="utf-8")) as handler:
        handler.setFormatter(logging.Formatter(_LOG_FORMAT))
        package_logger.addHandler(handler)
        try:
            yield
        except BaseException as error:
            is_defect = isinstance(error, Exception) and not isinstance(error, USER_ERRORS)
            run_logger.error("Training failed: %s", describe_error(error), exc_info=is_defect)
            raise
        finally:
            package_logger.removeHandler(handler)


def _remove_directories(run_directories: list[Path], parents: list[Path]) -> None:
    """Delete `run_directories`, and then each of `parents` that is empty."""
    for directory in run_directories:
        shutil.rmtree(directory, ignore_errors=True)  # TensorBoard can hold a file open
    for parent in parents:
        with suppress(OSError):
            parent.rmdir()
