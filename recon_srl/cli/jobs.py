"""The implementations of the commands and the Hydra applications.

Jobs import the pipeline on demand, so that those that need no model do not wait for it.
"""

import json
import logging
import shlex
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich.filesize import decimal

from recon_srl.cli.cache_entries import SECTIONS, clear_section, measure_section
from recon_srl.cli.config import EvaluateConfig, InferenceConfig, LabelConfig, SweepConfig, TrainConfig
from recon_srl.cli.console import stdout_console
from recon_srl.cli.inputs import (
    EXPORT_ENTRIES,
    MODEL_ENTRIES,
    SWEEP_ENTRIES,
    apply_training_reader,
    get_development_config,
    is_labels_file,
    list_directory,
    list_inputs,
    list_model_files,
    list_training_inputs,
    load_corpora,
    measure_corpora,
    read_corpora,
)
from recon_srl.cli.unfinished_runs import has_unfinished_model, open_run_directory
from recon_srl.common.errors import SettingError, escape_controls
from recon_srl.common.files import (
    PathLike,
    check_not_input,
    check_output_path,
    get_cache_directory,
    write_atomically,
)
from recon_srl.common.parallel import open_mapper
from recon_srl.common.run_log import run_logger
from recon_srl.corpus import Dataset, read_labels, resolve_output_format, write_labels
from recon_srl.corpus.names import get_shareable_name
from recon_srl.corpus.progress import track_input
from recon_srl.corpus.source import expand_path
from recon_srl.evaluation import Evaluation, evaluate
from recon_srl.pipeline.manifest import REPORT_FILENAME

if TYPE_CHECKING:
    from recon_srl.pipeline.inducer import Inducer

logger = logging.getLogger(__name__)


def build_inducer(config: TrainConfig) -> Inducer:
    """Return the unfitted model that `config` describes, with the seed words of `config.seeds`."""
    from recon_srl.lexicon import Corrections
    from recon_srl.pipeline.inducer import Inducer

    settings = config.get_inducer_settings()
    if config.seeds:
        if "seeds" not in config.roles:
            raise SettingError("only roles=guided takes seed words")
        if not (seed_words := Corrections.read(config.seeds).seeds):
            raise SettingError(f"{config.seeds} has no seed words: list them in a section named roles")
        settings["roles"] = {**config.roles, "seeds": seed_words}
    return Inducer.from_settings(settings)


def train_model(config: TrainConfig) -> Evaluation | None:
    """Train and save the model of `config`, and return its scores if the corpus has gold labels."""
    model_directory = Path(config.out).expanduser()

    def can_overwrite() -> bool:
        return config.overwrite or has_unfinished_model(model_directory)

    _check_output_directory(config, MODEL_ENTRIES, overwrite=can_overwrite())
    model = build_inducer(config)
    with open_run_directory(model_directory) as run_directory:
        run_logger.info("Settings: %s", json.dumps(model.get_settings(), ensure_ascii=False))
        with open_mapper(config.scheduler) as mapper:
            run_logger.info("Reading the corpus")
            corpus = load_corpora(config, mapper)
            development_config = get_development_config(config)
            development = load_corpora(development_config, mapper) if development_config else []
            logger.info("To follow the training, run: tensorboard --logdir %s", shlex.quote(config.out))
            model.fit(
                corpus,
                development=development,
                select_epoch=config.select_epoch,
                log_directory=run_directory,
                mapper=mapper,
            )
        if scores := model.evaluation_:
            _log_scores(scores)
        model.training_config_ |= {"data": _get_shareable_data_settings(config.data), "split": config.split}
        model.save(config.out, overwrite=can_overwrite())
        run_logger.info("Saved the model in %s", config.out)
    stdout_console.print(model.lexicon.summary())
    if scores:
        stdout_console.print(scores.to_table())
    report_path = escape_controls(Path(config.out, REPORT_FILENAME))
    stdout_console.print(f"Saved the model. Browse it at {report_path}", soft_wrap=True)
    return scores


def label_corpus(config: LabelConfig) -> None:
    """Label the corpus of `config` with `config.model`, and write the labels to `config.out`."""
    resolve_output_format(config.out, config.format)
    check_not_input(config.out, [*list_model_files(config.model), *list_inputs(config, config.embedder.name)])
    check_output_path(config.out, overwrite=config.overwrite, is_directory=False)
    model = _load_model(config)
    frame = None if config.frame is None else model.lexicon[config.frame]
    config = apply_training_reader(config, model)
    check_not_input(config.out, list_directory(model.embedder_.name, "*"))
    with open_mapper(config.scheduler) as mapper:
        sentences = (item.sentence for item in read_corpora(config, mapper))
        labelled = track_input(model.stream(sentences, mapper=mapper), "Labelling", measure_corpora(config))
        with closing(labelled):  # an error in writing must also remove the bar
            write_labels(config.out, labelled, format=config.format, frame=frame, overwrite=config.overwrite)


def evaluate_system(config: EvaluateConfig) -> Evaluation:
    """Print and return the scores of `config.model`, a model or a file of labels, on `config`'s corpus."""
    model = None
    if not is_labels_file(config.model):
        model = _load_model(config)
        config = apply_training_reader(config, model)
    with open_mapper(config.scheduler) as mapper:
        gold = load_corpora(config, mapper)
        if model is None:
            scores = evaluate(gold, read_labels(Path(config.model)), identified=config.identified)
        else:
            model.syntax.find |= config.identified
            scores = model.evaluate(gold, mapper=mapper)
    _log_scores(scores)
    if config.print_json:
        print(json.dumps(scores.to_json()))
    else:
        stdout_console.print(scores.to_table())
    return scores


def sweep_threshold(config: SweepConfig) -> None:
    """Score a graph method over a range of thresholds, and write tables and plots to `config.out`."""
    from recon_srl.evaluation.sweep.search import run_sweep, sample_predicates
    from recon_srl.frames import PaperFrames
    from recon_srl.pipeline.inducer import Inducer
    from recon_srl.roles import GraphRoles

    _check_output_directory(config, SWEEP_ENTRIES, overwrite=config.overwrite)
    model = Inducer.from_settings(config.get_inducer_settings())
    method = model.roles if config.tune_roles else model.frames
    # A sweep calls neither `fit` nor `predict`, so it would score a subclass as its parent.
    if not isinstance(method, PaperFrames | GraphRoles) or type(method) not in (PaperFrames, GraphRoles):
        raise SettingError("a sweep tunes the threshold of frames=paper, or with --roles that of roles=graph")
    with open_mapper(config.scheduler) as mapper:
        gold = sample_predicates(load_corpora(config, mapper), config.sample_size, model.seed)
        sentences = [item.sentence for item in gold]
        clauses = model.syntax.analyse(sentences)
        embedder = model.embedder.resolve_for_text(sentences)
        vectors = embedder.embed(clauses, method.get_embedding_specs(), mapper=mapper)
    with write_atomically(config.out, overwrite=config.overwrite) as directory:
        result = run_sweep(method, clauses, vectors, gold, directory, runs=config.run_count, seed=model.seed)
    stdout_console.print(result.to_table())


def write_model_report(model_directory: Path) -> None:
    """Write the HTML report of the model in `model_directory` into that directory, and print its path."""
    from recon_srl.lexicon import write_report
    from recon_srl.pipeline.inducer import Inducer

    model = Inducer.load(model_directory)
    with write_atomically(model_directory / REPORT_FILENAME, overwrite=True) as path:
        write_report(path, model.lexicon, model.labels_, model.scores_)
    print(escape_controls(model_directory / REPORT_FILENAME))


def correct_model(
    model_directory: PathLike, corrections_path: PathLike, output_directory: PathLike, *, overwrite: bool
) -> None:
    """Apply `corrections_path` to the model in `model_directory`, and save it to `output_directory`."""
    from recon_srl.pipeline.inducer import Inducer

    check_output_path(output_directory, overwrite=overwrite, is_directory=True)
    check_not_input(output_directory, [expand_path(corrections_path)], MODEL_ENTRIES)
    # Correcting in place is allowed.
    if expand_path(model_directory).resolve() != expand_path(output_directory).resolve():
        check_not_input(output_directory, list_model_files(model_directory), MODEL_ENTRIES)
    model = Inducer.load(model_directory)
    check_not_input(output_directory, list_directory(model.embedder_.name, "*"), MODEL_ENTRIES)
    corrected_model = model.correct(corrections_path)
    corrected_model.save(output_directory, overwrite=overwrite)
    stdout_console.print(corrected_model.lexicon.summary())


def export_lexicon(model_directory: PathLike, format: str, output_path: PathLike, *, overwrite: bool) -> None:
    """Write the lexicon of the model in `model_directory` to `output_path` in `format`."""
    from recon_srl import lexicon
    from recon_srl.pipeline.inducer import Inducer

    check_not_input(output_path, list_model_files(model_directory), EXPORT_ENTRIES.get(format, ()))
    model = Inducer.load(model_directory)
    lexicon.export(model.lexicon, model.labels_, format, output_path, overwrite=overwrite)


def show_cache(*, clear: bool) -> None:
    """Print the cache directory and the size of each section, after clearing the section if `clear`."""
    print(escape_controls(get_cache_directory()))
    for section in SECTIONS:
        if clear:
            clear_section(section)
        print(f"  {section:<12}{decimal(measure_section(section)):>10}")


def _load_model(config: InferenceConfig) -> Inducer:
    from recon_srl.pipeline.inducer import Inducer

    return Inducer.load(config.model, encoder=config.embedder.name)


def _log_scores(scores: Evaluation) -> None:
    for name, score in scores.system.items():
        run_logger.info("%s: F1 %.2f, baseline %.2f", name, score.f1, scores.baseline[name].f1)


def _check_output_directory(config: TrainConfig, entries: Iterable[str], *, overwrite: bool) -> None:
    check_output_path(config.out, overwrite=overwrite, is_directory=True)
    check_not_input(config.out, list_training_inputs(config), entries)


def _get_shareable_data_settings(dataset: Dataset | None) -> dict[str, Any] | None:
    if dataset is None:
        return None
    settings = dataset.get_settings()
    return settings | {key: get_shareable_name(settings[key]) for key in ("root", "parser") if settings[key]}
