"""The Hydra callback that ends a multirun with one table of scores by setting."""

import json
import shutil
import sys
import uuid
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from hydra.core.utils import JobReturn, JobStatus
from hydra.experimental.callback import Callback
from omegaconf import DictConfig
from pydantic import BaseModel
from rich.text import Text

from recon_srl.cli.console import USER_ERRORS, describe_error, stdout_console
from recon_srl.common.errors import ReconError, escape_controls
from recon_srl.common.files import write_atomically
from recon_srl.common.progress import stderr_console
from recon_srl.common.replacement import TEMPORARY_PREFIX
from recon_srl.evaluation.result import format_cautions
from recon_srl.evaluation.summary import Run, make_summary_table, summarize_runs, write_summary_csv
from recon_srl.pipeline.manifest import read_manifest
from recon_srl.pipeline.training_config import flatten_settings

SCORES_FILENAME, SUMMARY_FILENAME = "scores.json", "summary.csv"


class JobRecord(BaseModel):
    """What the table needs to know about one job.

    Attributes:
        number: Hydra's number for the job.
        overrides: The job's override values, by key.
        model_settings: The flattened settings of the model that the job evaluates, if it evaluates one.
        scores: The result of `Evaluation.to_json`, if the job has scores.
        error: The reason why the job has no result, or None if it succeeded.
    """

    number: int
    overrides: dict[str, str]
    model_settings: dict[str, Any] | None = None
    scores: dict[str, Any] | None = None
    error: str | None = "it did not finish"


class MultirunSummary(Callback):
    """Prints and saves the mean and standard deviation over seeds of a multirun's scores.

    A launcher can run jobs in other processes, with copies of this object, so they pass records as files.
    """

    _records_directory: Path | None = None  # None in a single run

    def on_multirun_start(self, config: DictConfig, **kwargs: Any) -> None:
        """Choose a directory for the job records, in the sweep directory of `config`."""
        self._records_directory = Path(config.hydra.sweep.dir, f"{TEMPORARY_PREFIX}{uuid.uuid4()}").resolve()

    def on_job_start(self, config: DictConfig, **kwargs: Any) -> None:
        """Record the job of `config` as unfinished, in case its process is killed."""
        if self._records_directory:
            assignments = (override.lstrip("+").partition("=") for override in config.hydra.overrides.task)
            record = JobRecord(
                number=config.hydra.job.num,
                overrides={key: value for key, _, value in assignments},
                model_settings=_read_model_settings(config),
            )
            _write_record(self._records_directory / f"{record.number}.json", record)

    def on_job_end(self, config: DictConfig, job_return: JobReturn, **kwargs: Any) -> None:
        """Record the scores of the job of `config`, or the error in `job_return`."""
        if self._records_directory:
            record = _read_record(path := self._records_directory / f"{config.hydra.job.num}.json")
            if job_return.status is JobStatus.COMPLETED:
                scores_path = Path(config.hydra.runtime.output_dir, SCORES_FILENAME)
                record.scores, record.error = json.loads(scores_path.read_bytes()), None
            else:
                record.error = describe_error(job_return._return_value)  # the public property raises it
                _print_failure(record)
            _write_record(path, record)

    def on_multirun_end(self, config: DictConfig, **kwargs: Any) -> None:
        """Print the table, and write it to the sweep directory of `config`."""
        if not (self._records_directory and self._records_directory.is_dir()):
            return
        records = sorted(
            map(_read_record, self._records_directory.glob("*.json")), key=lambda job: job.number
        )
        shutil.rmtree(self._records_directory, ignore_errors=True)
        rows = summarize_runs(group_jobs(records))
        console = stderr_console if config.get("json") is True else stdout_console
        cautions = (caution for job in records if job.scores for caution in job.scores["cautions"])
        console.print(make_summary_table(rows), *format_cautions(dict.fromkeys(cautions)), sep="\n")
        summary_path = Path(config.hydra.sweep.dir, SUMMARY_FILENAME)
        with write_atomically(summary_path, overwrite=True) as path:
            write_summary_csv(path, rows)
        console.print(Text(f"Saved the table in {escape_controls(summary_path)}"), soft_wrap=True)
        failed_jobs = [job for job in records if job.error]
        for job in failed_jobs:
            _print_failure(job)
        if failed_jobs and isinstance(sys.exception(), USER_ERRORS):
            sys.exit(1)  # otherwise Hydra prints the traceback of the first failure


def group_jobs(records: Sequence[JobRecord]) -> list[Run]:
    """Return a run for each of `records`, whose settings are the overrides that vary, except the seed.

    In an evaluation, models that differ only in their seed have the same settings.
    """
    overrides = [job.overrides for job in records]
    swept_keys = [key for key in _list_keys(overrides) if _count_groups(overrides, [key]) > 1]
    model_labels = _label_models(records) if "model" in swept_keys else {}
    runs = []
    for job in records:
        settings = {key: job.overrides[key] for key in swept_keys if key in job.overrides and key != "seed"}
        if settings.get("model") in model_labels:
            model_label = model_labels[settings.pop("model")]
            settings = model_label | settings
        runs.append(Run(settings, job.scores, has_failed=bool(job.error)))
    return runs


def _label_models(records: Sequence[JobRecord]) -> dict[str, dict[str, str]]:
    """Return the settings that distinguish each model of `records` from the others, by its path.

    Models with the same settings and the same seed, such as a model and its corrected copy, are not
    repetitions of one experiment. All models with those settings are omitted, and so keep their paths.
    """
    models = {job.overrides["model"]: job.model_settings for job in records if job.model_settings}
    all_settings = list(models.values())
    keys: list[str] = []
    # Names come first, because they imply the differences between their methods' defaults.
    for key in sorted(_list_keys(all_settings), key=lambda key: not key.endswith(".name")):
        if key != "seed" and _count_groups(all_settings, [*keys, key]) > _count_groups(all_settings, keys):
            keys.append(key)
    groups = {path: tuple(map(settings.get, keys)) for path, settings in models.items()}
    model_counts = Counter((groups[path], settings["seed"]) for path, settings in models.items())
    ambiguous_groups = {group for (group, _), count in model_counts.items() if count > 1}
    return {
        path: {f"model.{key}": str(settings[key]) for key in keys if key in settings}
        for path, settings in models.items()
        if groups[path] not in ambiguous_groups
    }


def _list_keys(mappings: Sequence[Mapping[str, Any]]) -> list[str]:
    return list(dict.fromkeys(key for mapping in mappings for key in mapping))


def _count_groups(mappings: Sequence[Mapping[str, Any]], keys: Sequence[str]) -> int:
    """Return the number of distinct combinations of the values of `keys` in `mappings`."""
    return len({tuple(map(mapping.get, keys)) for mapping in mappings})


def _read_model_settings(config: DictConfig) -> dict[str, Any] | None:
    """Return the settings of the model directory `config.model`, or None if there is no such model."""
    if "model" in config:
        model_directory = Path(config.hydra.runtime.cwd) / Path(str(config.model)).expanduser()
        with suppress(ReconError), read_manifest(model_directory) as manifest:
            return flatten_settings(manifest.settings | manifest.training_config)
    return None


def _print_failure(record: JobRecord) -> None:
    print(f"error: job {record.number} failed: {record.error}", file=sys.stderr)


def _read_record(path: Path) -> JobRecord:
    return JobRecord.model_validate(json.loads(path.read_bytes()))


def _write_record(path: Path, record: JobRecord) -> None:
    with write_atomically(path, overwrite=True) as temporary_path:
        temporary_path.write_text(json.dumps(record.model_dump()), "utf-8")
