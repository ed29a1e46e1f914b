"""TensorBoard events: a model's settings, scores, training curves and argument embeddings."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from textwrap import indent
from typing import Any

import numpy as np
import yaml
from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.plugins.hparams import api_pb2
from tensorboard.plugins.hparams.metadata import EXPERIMENT_TAG, SESSION_END_INFO_TAG, create_summary_metadata
from tensorboard.plugins.hparams.plugin_data_pb2 import HParamsPluginData, SessionEndInfo
from tensorboard.plugins.hparams.summary_v2 import hparams_pb
from tensorboard.plugins.text.summary_v2 import text_pb
from tensorboard.summary.writer.record_writer import RecordWriter

from recon_srl.common.run_log import Epoch
from recon_srl.common.state import State
from recon_srl.pipeline.training_config import flatten_settings

_MAX_PROJECTOR_WORDS = 2000
_PROJECTOR_SUBDIRECTORY = "00000/arguments"
_PROJECTOR_CONFIG = f"""embeddings {{
  tensor_name: "arguments:00000"
  metadata_path: "{_PROJECTOR_SUBDIRECTORY}/metadata.tsv"
  tensor_path: "{_PROJECTOR_SUBDIRECTORY}/tensors.tsv"
}}
"""


@contextmanager
def open_live_events(output_directory: Path, config: Mapping[str, Any]) -> Iterator[Callable[[Epoch], None]]:
    """Start an event file with `config` in `output_directory`, and yield a function that appends an epoch."""
    with _open_event_file(output_directory) as write_event:
        write_event(Event(wall_time=time.time(), summary=_make_settings_summary(config)))
        yield lambda epoch: write_event(_make_epoch_event(epoch))


def write_events(
    output_directory: Path,
    config: Mapping[str, Any],
    role_state: State,
    scores: Mapping[str, Any] | None,
    epochs: Sequence[Epoch],
) -> None:
    """Write a model's TensorBoard events.

    Args:
        output_directory: The directory for the event files.
        config: The resolved configuration.
        role_state: The state of the role method, with its training history and embeddings if it has them.
        scores: The result of `Evaluation.to_json`, or None.
        epochs: The epochs that training reported. Any other epoch gets the current time.
    """
    f1_scores = {
        f"{system_name}/{metric}": values[2]
        for system_name in ("system", "baseline")
        for metric, values in (scores[system_name] if scores else {}).items()
    }
    summaries = [
        _make_settings_summary(config),
        *_make_hparams_summaries(flatten_settings(config), f1_scores),
        _make_scalar_summary(f1_scores),
    ]
    epochs_by_number = {epoch.number: epoch for epoch in epochs}
    # The history takes precedence, because a method can renumber its roles after the last epoch.
    for number, metrics in enumerate(role_state.get("history_", ()), 1):
        wall_time = epochs_by_number[number].wall_time if number in epochs_by_number else time.time()
        epochs_by_number[number] = Epoch(number, metrics, wall_time)
    with _open_event_file(output_directory) as write_event:
        for summary in summaries:
            write_event(Event(wall_time=time.time(), summary=summary))
        for epoch in epochs_by_number.values():
            write_event(_make_epoch_event(epoch))
    if words := role_state.get("argument_lemmas_", ())[:_MAX_PROJECTOR_WORDS]:
        _write_projector_files(output_directory, words, role_state["argument_embeddings_"][: len(words)])


@contextmanager
def _open_event_file(output_directory: Path) -> Iterator[Callable[[Event], None]]:
    """Create an event file in `output_directory`, and yield a function that writes and flushes an event."""
    output_directory.mkdir(parents=True, exist_ok=True)
    with (output_directory / f"events.out.tfevents.{time.time():.6f}").open("xb") as file:

        def write_event(event: Event) -> None:
            RecordWriter(file).write(event.SerializeToString())
            file.flush()

        write_event(Event(wall_time=time.time(), file_version="brain.Event:2"))
        yield write_event


def _make_settings_summary(config: Mapping[str, Any]) -> Summary:
    # TensorBoard renders text as Markdown, so indent the YAML as a code block.
    text = indent(yaml.safe_dump(dict(config), allow_unicode=True, sort_keys=False).rstrip(), "    ")
    return text_pb("settings/text_summary", [text])


def _make_hparams_summaries(settings: Mapping[str, Any], metric_names: Iterable[str]) -> list[Summary]:
    """Return the summaries that declare an experiment, and start and end its one session."""
    types = {str: api_pb2.DATA_TYPE_STRING, bool: api_pb2.DATA_TYPE_BOOL}
    experiment = api_pb2.Experiment(
        hparam_infos=[
            api_pb2.HParamInfo(name=name, type=types.get(type(value), api_pb2.DATA_TYPE_FLOAT64))
            for name, value in settings.items()
        ],
        metric_infos=[api_pb2.MetricInfo(name=api_pb2.MetricName(tag=name)) for name in metric_names],
    )

    def make_summary(tag: str, **content: Any) -> Summary:
        metadata = create_summary_metadata(HParamsPluginData(**content))
        return Summary(value=[Summary.Value(tag=tag, metadata=metadata)])

    return [
        make_summary(EXPERIMENT_TAG, experiment=experiment),
        hparams_pb(settings),
        make_summary(SESSION_END_INFO_TAG, session_end_info=SessionEndInfo(status=api_pb2.STATUS_SUCCESS)),
    ]


def _make_scalar_summary(scalars: Mapping[str, float]) -> Summary:
    return Summary(value=[Summary.Value(tag=tag, simple_value=value) for tag, value in scalars.items()])


def _make_epoch_event(epoch: Epoch) -> Event:
    scalars = {f"roles/{name}": value for name, value in epoch.metrics.items() if name != "role_usage"}
    if usage := epoch.metrics.get("role_usage"):
        scalars["roles/used"] = sum(map(bool, usage))
        for number, count in enumerate(usage, 1):
            scalars[f"role_usage/r{number:02}"] = count / max(1, sum(usage))
    return Event(wall_time=epoch.wall_time, step=epoch.number, summary=_make_scalar_summary(scalars))


def _write_projector_files(output_directory: Path, words: Sequence[str], vectors: np.ndarray) -> None:
    (directory := output_directory / _PROJECTOR_SUBDIRECTORY).mkdir(parents=True)
    np.savetxt(directory / "tensors.tsv", vectors, fmt="%.9g", delimiter="\t")
    names = "".join(f"{' '.join(word.split()) or '_'}\n" for word in words)  # one line per word
    (directory / "metadata.tsv").write_bytes(names.encode())
    (output_directory / "projector_config.pbtxt").write_text(_PROJECTOR_CONFIG)
