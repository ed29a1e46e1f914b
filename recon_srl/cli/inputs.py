"""The corpora that a configuration names, and all files that a command reads, which it must not replace."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from recon_srl.cli.config import CorpusConfig, TrainConfig
from recon_srl.common.errors import SettingError
from recon_srl.common.files import PathLike
from recon_srl.common.parallel import Mapper
from recon_srl.corpus import AnnotatedSentence, Reader
from recon_srl.corpus.names import CorpusNames
from recon_srl.corpus.progress import measure_paths, track_input
from recon_srl.corpus.source import expand_path
from recon_srl.pipeline import manifest

if TYPE_CHECKING:
    from recon_srl.pipeline.inducer import Inducer

# The entries that each command replaces in its output directory. Saving a model never drops the content of
# its corrections file, so that file is not listed.
MODEL_ENTRIES = (
    manifest.MANIFEST_FILENAME,
    manifest.ARRAYS_FILENAME,
    manifest.LABELS_FILENAME,
    manifest.CONFIG_FILENAME,
    manifest.EVENTS_SUBDIRECTORY,
    manifest.REPORT_FILENAME,
)
SWEEP_ENTRIES = ("sweep.csv", "sweep.md", "scores.png", "precision_recall.png")
EXPORT_ENTRIES = {
    "propbank": ("frames", "verbs.txt"),
    "framenet": (
        "frame",
        "lu",
        "frameIndex.xml",
        "luIndex.xml",
        "frRelation.xml",
        "fulltextIndex.xml",
        "semTypes.xml",
        "README.txt",
    ),
}


def read_corpora(config: CorpusConfig, mapper: Mapper) -> Iterator[AnnotatedSentence]:
    """Yield the sentences of the data set and the corpora in `config`. `mapper` runs the parser."""
    names = CorpusNames(config.corpus)
    for reader, paths in _get_readers(config):
        for path in paths:
            names.assign_name(path, basename_only=isinstance(path, Path))
        yield from reader.read_annotated(*paths, mapper=mapper, names=names)


def load_corpora(config: CorpusConfig, mapper: Mapper) -> list[AnnotatedSentence]:
    """Return the sentences that `read_corpora` yields for `config` and `mapper`, with a progress bar."""
    return list(track_input(read_corpora(config, mapper), "Reading", measure_corpora(config)))


def measure_corpora(config: CorpusConfig) -> int | None:
    """Return the size in bytes of the corpora in `config`, or None if it is unknown."""
    return measure_paths(path for _, paths in _get_readers(config) for path in paths)


def apply_training_reader[C: CorpusConfig](config: C, model: Inducer) -> C:
    """Return `config` with a reader whose unset settings default to those that `model` was trained with."""
    from recon_srl.pipeline.model_reader import ModelReader

    reader = ModelReader.from_training_config(config.reader, model.training_config_)
    return config.model_copy(update={"reader": reader})


def is_labels_file(system: str) -> bool:
    """Return True if the path `system` is a file of labels, and False if it should be a model directory."""
    return expand_path(system).is_file() or Path(system).suffix == ".jsonl"


def get_development_config(config: TrainConfig) -> CorpusConfig | None:
    """Return `config` with `config.dev`, a path or a split, as the corpus; None if `dev` is unset."""
    if not config.dev:
        return None
    if config.data and not expand_path(config.dev).is_file():
        return config.model_copy(update={"corpus": (), "split": config.dev})
    return config.model_copy(update={"corpus": (config.dev,), "data": None})


def list_inputs(config: CorpusConfig, encoder_name: object) -> Iterator[Path]:
    """Yield the paths of the corpora, trees and parsers in `config`, and of the encoder `encoder_name`."""
    for reader, paths in _get_readers(config):
        for path in paths:
            yield from reader.list_files(path)
    for parser in config.reader.parser, config.data and config.data.parser:
        yield from list_directory(parser, "**/*")
    yield from list_directory(encoder_name, "*")


def list_training_inputs(config: TrainConfig) -> Iterator[Path]:
    """Yield the paths that `list_inputs` gives for `config`, and those of its `dev` and `seeds`."""
    yield from list_inputs(config, config.embedder.get("name"))
    if development_config := get_development_config(config):
        yield from list_inputs(development_config, None)
    if config.seeds:
        yield expand_path(config.seeds)


def list_directory(name: object, pattern: str) -> list[Path]:
    """Return the directory `name` and its files that match `pattern`, or [] if it is not a directory."""
    directory = expand_path(str(name))
    return [directory, *filter(Path.is_file, directory.glob(pattern))] if name and directory.is_dir() else []


def list_model_files(model_directory: PathLike) -> list[Path]:
    """Return the paths in `model_directory` that cannot be regenerated: the model and its corrections."""
    return [
        *manifest.list_required_files(model_directory),
        expand_path(model_directory) / manifest.CORRECTIONS_FILENAME,
    ]


def _get_readers(config: CorpusConfig) -> Iterator[tuple[Reader, Sequence[Path | str]]]:
    """Yield each reader with its paths: `Path`s for a data set's files, strings for corpus arguments."""
    if not config.corpus and not config.data:
        raise SettingError("name a corpus, or a data set such as data=demo")
    # Readers are copied, because reading stores state such as `skipped_` in them.
    if config.data:
        yield replace(config.reader, **config.data.reader_settings()), config.data.files(config.split)
    if config.corpus:
        yield replace(config.reader), config.corpus
