import json

from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from tensorboard.plugins.hparams.plugin_data_pb2 import HParamsPluginData

RUN_COMMANDS = """
import json, sys
import recon_srl.embedding.embedder, recon_srl.frames, recon_srl.roles
from recon_srl.cli.commands import app

for arguments in json.loads(sys.argv[1]):
    assert not app(arguments, standalone_mode=False), arguments
    assert not {"torch", "transformers", "numba"} & sys.modules.keys(), arguments
"""


def test_commands_that_encode_nothing_import_no_torch(saved_model_directory, demo_file, run_python, tmp_path):
    (tmp_path / "corrections.yaml").write_text("frames: {First: f1}")
    commands = [
        ["correct", str(saved_model_directory), "corrections.yaml", "--out", "model"],
        ["report", "model"],
        ["label", "model", str(demo_file), "--out", "labels.jsonl"],  # it has no unseen verb
        *(["export", "model", "--format", format, "--out", format] for format in ("framenet", "propbank")),
        ["evaluate", "model/labels.jsonl", str(demo_file)],
    ]
    run_python("-c", RUN_COMMANDS, json.dumps(commands))
    assert "First" in (tmp_path / "model" / "report.html").read_text()
    events = EventAccumulator(str(tmp_path / "model" / "tensorboard")).Reload()
    hparams = events.PluginTagToContent("hparams")
    assert hparams.keys() == {
        f"_hparams_/{name}" for name in ("experiment", "session_start_info", "session_end_info")
    }
    start_info = HParamsPluginData.FromString(hparams["_hparams_/session_start_info"]).session_start_info
    assert start_info.hparams["roles.name"].string_value == "guided"
    words, vectors = (
        (tmp_path / "model/tensorboard/00000/arguments" / name).read_text().splitlines()
        for name in ("metadata.tsv", "tensors.tsv")
    )
    assert len(words) == len(vectors) > 0
