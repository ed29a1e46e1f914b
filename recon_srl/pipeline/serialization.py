"""Writing a model directory from a `ModelSnapshot`, and reading its labels."""

import logging
import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from recon_srl.common.files import PathLike, write_atomically
from recon_srl.common.run_log import Epoch
from recon_srl.common.state import State
from recon_srl.corpus import Label, read_labels, write_jsonl
from recon_srl.lexicon import Lexicon, write_report
from recon_srl.pipeline.manifest import (
    CONFIG_FILENAME,
    EVENTS_SUBDIRECTORY,
    LABELS_FILENAME,
    REPORT_FILENAME,
    write_manifest,
)
from recon_srl.pipeline.migration import migrate_format_1_labels
from recon_srl.pipeline.saved_corrections import stage_corrections, warn_unapplied_corrections
from recon_srl.pipeline.training_config import remove_absolute_paths

logger = logging.getLogger(__name__)

_REPORT_PLACEHOLDER = "<!doctype html><title>No report</title>Write it with: recon-srl report MODEL\n"


@dataclass(frozen=True, kw_only=True)
class ModelSnapshot:
    """Everything that a model directory stores.

    Attributes:
        settings: The settings of the fitted model, as `Inducer.from_settings` takes them.
        training_config: The names of the training corpora, and the reader's settings.
        encoder_identity: The result of `Embedder.get_identity`.
        scores: The scores on the training corpus, or None.
        lexicon: The induced lexicon.
        labels: The labels of the training corpus.
        state: The fitted state of each method, by key: "roles", "frames", "slots", "nouns" and classifiers.
        epochs: The epochs that training reported, for the TensorBoard events.
    """

    settings: dict[str, Any]
    training_config: dict[str, Any]
    encoder_identity: dict[str, Any] | None
    scores: dict[str, Any] | None
    lexicon: Lexicon
    labels: Sequence[Label]
    state: dict[str, State]
    epochs: Sequence[Epoch] = ()


def save_model(snapshot: ModelSnapshot, path: PathLike, *, overwrite: bool) -> None:
    """Write `snapshot` to the directory `path` atomically, and then add its report and TensorBoard events.

    `overwrite` allows replacing a model there. The new files get the permissions of those they replace.
    """
    model_directory = Path(path).expanduser()
    snapshot.lexicon.check_labels(snapshot.labels)
    training_config = remove_absolute_paths(snapshot.training_config)
    config = training_config | snapshot.settings
    config["embedder"] = remove_absolute_paths(snapshot.settings["embedder"])
    with write_atomically(path, overwrite=overwrite) as staging_directory:
        staging_directory.mkdir()
        write_manifest(
            staging_directory,
            settings=snapshot.settings,
            training_config=training_config,
            encoder_identity=snapshot.encoder_identity,
            scores=snapshot.scores,
            lexicon=snapshot.lexicon.to_json(),
            state=snapshot.state,
        )
        write_jsonl(staging_directory / LABELS_FILENAME, snapshot.labels)
        config_text = yaml.safe_dump(config, allow_unicode=True, sort_keys=False)
        (staging_directory / CONFIG_FILENAME).write_text(config_text, "utf-8")
        rounds = snapshot.lexicon.get_correction_rounds()
        unapplied_path = stage_corrections(rounds, model_directory, staging_directory)
        _stage_placeholders(model_directory, staging_directory)
    if unapplied_path:
        warn_unapplied_corrections(unapplied_path)
    _write_derived_files(snapshot, model_directory, config)


def load_labels(path: Path, format_version: int, lexicon: Lexicon) -> list[Label]:
    """Return the training labels in the file `path`, of a model with `format_version` and `lexicon`."""
    labels = list(read_labels(path))
    return migrate_format_1_labels(labels, lexicon.get_role_name) if format_version == 1 else labels


def _stage_placeholders(model_directory: Path, staging_directory: Path) -> None:
    """Stage a placeholder for the report, and an empty file for each event file in `model_directory`.

    They replace the previous model's content even if the process is killed before `_write_derived_files`,
    and they keep its permissions for the files that replace them in turn.
    """
    (staging_directory / REPORT_FILENAME).write_text(_REPORT_PLACEHOLDER, "utf-8")
    (staging_directory / EVENTS_SUBDIRECTORY).mkdir()
    for directory, _, filenames in (model_directory / EVENTS_SUBDIRECTORY).walk():
        staged_directory = staging_directory / directory.relative_to(model_directory)
        staged_directory.mkdir(exist_ok=True)
        for filename in filenames:
            (staged_directory / filename).touch()


def _write_derived_files(snapshot: ModelSnapshot, model_directory: Path, config: dict[str, Any]) -> None:
    report_path, name = model_directory / REPORT_FILENAME, str(model_directory)
    with _warn_on_failure("report", f"recon-srl report {shlex.quote(name)}"):
        try:
            with write_atomically(report_path, overwrite=True) as path:
                write_report(path, snapshot.lexicon, snapshot.labels, snapshot.scores)
        except BaseException:
            report_path.unlink(missing_ok=True)
            raise
    with _warn_on_failure("TensorBoard events", f"Inducer.load({name!r}).save({name!r}, overwrite=True)"):
        from recon_srl.pipeline.tensorboard import write_events

        with write_atomically(model_directory, overwrite=True) as staging_directory:
            events_directory = staging_directory / EVENTS_SUBDIRECTORY
            write_events(events_directory, config, snapshot.state["roles"], snapshot.scores, snapshot.epochs)


@contextmanager
def _warn_on_failure(output_name: str, retry_command: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        logger.warning(
            "The model is saved, but writing its %s failed (%r). To retry, run: %s",
            output_name,
            error,
            retry_command,
        )
