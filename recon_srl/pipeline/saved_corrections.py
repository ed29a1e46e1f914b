"""The corrections file in a model directory. No existing file's content is ever dropped."""

import json
import logging
import shlex
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from recon_srl.common.errors import InputError, ModelError
from recon_srl.lexicon import Corrections, Lexicon
from recon_srl.lexicon.corrections.documents import CorrectionRound
from recon_srl.lexicon.corrections.writer import format_rounds
from recon_srl.pipeline.manifest import CORRECTIONS_FILENAME, MANIFEST_FILENAME

logger = logging.getLogger(__name__)


def stage_corrections(
    rounds: Sequence[CorrectionRound], model_directory: Path, staging_directory: Path
) -> Path | None:
    """Write the corrections files that `staging_directory` must add to `model_directory`.

    They hold `rounds`, the new model's corrections, and those of the model that it replaces.

    Returns:
        The path of a file in `model_directory` whose corrections the new model lacks, or None.
    """
    unapplied_path = None
    if not _starts_with(rounds, previous_rounds := _read_model_rounds(model_directory)):
        unapplied_path = _stage_file(previous_rounds, model_directory, staging_directory)
    elif not rounds and _read_file_rounds(model_directory / CORRECTIONS_FILENAME):
        unapplied_path = model_directory / CORRECTIONS_FILENAME
    if rounds:
        path = _stage_file(rounds, model_directory, staging_directory)
        if path.name != CORRECTIONS_FILENAME:
            logger.info(
                "%s has other content, so this model's corrections are in %s", CORRECTIONS_FILENAME, path
            )
    return unapplied_path


def warn_unapplied_corrections(path: Path) -> None:
    """Log how to apply the corrections file `path` to the model in the same directory."""
    model = str(path.parent)
    command = shlex.join(["recon-srl", "correct", model, str(path), "--out", model, "--overwrite"])
    logger.warning("The corrections in %s are kept, but not applied to the new model. Run: %s", path, command)


def _stage_file(rounds: Sequence[CorrectionRound], model_directory: Path, staging_directory: Path) -> Path:
    """Return the path of the file for `rounds`, and stage it unless it already has them."""
    for suffix_number in count(1):
        path = model_directory / CORRECTIONS_FILENAME
        path = path.with_stem(f"{path.stem}-{suffix_number}") if suffix_number > 1 else path
        if (staging_directory / path.name).exists():
            continue
        existing_rounds = _read_file_rounds(path)
        if existing_rounds == list(rounds):
            break
        # Only a file that this module wrote, and that is unmodified, may be extended.
        if not path.exists(follow_symlinks=False) or (
            existing_rounds
            and _starts_with(rounds, existing_rounds)
            and path.read_text("utf-8") == format_rounds(existing_rounds)
        ):
            (staging_directory / path.name).write_text(format_rounds(rounds), "utf-8")
            break
    return path


def _starts_with(rounds: Sequence[CorrectionRound], prefix: Sequence[CorrectionRound]) -> bool:
    return list(rounds[: len(prefix)]) == list(prefix)


def _read_file_rounds(path: Path) -> list[CorrectionRound]:
    try:
        return [correction_round.to_json() for correction_round in Corrections.read(path).get_rounds()]
    except InputError:
        return []


def _read_model_rounds(model_directory: Path) -> Sequence[CorrectionRound]:
    """Return the corrections of the model in `model_directory`; none if it is absent or unreadable."""
    try:
        content = json.loads((model_directory / MANIFEST_FILENAME).read_bytes())
        return Lexicon.from_json(content["lexicon"]).get_correction_rounds()
    except OSError, ValueError, KeyError, TypeError, ModelError:
        return ()
