import pytest
from pydantic import ValidationError

from recon_srl.cli.config import EvaluateConfig, LabelConfig, TrainConfig
from recon_srl.cli.hydra_config import compose_config, parse_arguments
from recon_srl.cli.jobs import build_inducer
from recon_srl.common.errors import SettingError


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("overwrite=maybe", "overwrite cannot be 'maybe'"),
        ("seed=-1", "seed cannot be -1"),
        ("dev=[a,b]", r"dev cannot be \['a', 'b'\]"),
        ("corpus=[[a]]", r"corpus cannot be \['a'\]"),
        ("reader=3", "reader cannot be 3"),
        ("reader.skip_bad=2", "skip_bad cannot be 2"),
        ("+reader.colour=red", "Reader has no setting colour"),
        ("~split", "split needs a value"),
    ],
)
def test_compose_config_rejects_invalid_value(override, message):
    with pytest.raises(SettingError, match=message):
        compose_config(TrainConfig, [override], out="model")


def test_compose_config_reads_numeric_paths_as_strings():
    config = compose_config(EvaluateConfig, ["corpus=2024", "model=7", "embedder.name=1", "json=true"])
    assert (config.corpus, config.model, config.embedder.name) == (("2024",), "7", "1")
    assert config.print_json


def test_parse_arguments_separates_paths_from_overrides():
    arguments = ["a (2).txt", "reader.skip_bad=true", "${b}"]
    config = parse_arguments(LabelConfig, arguments, model="model", out="labels.jsonl")
    assert config.corpus == ("a (2).txt", "${b}")
    assert config.reader.skip_bad
    with pytest.raises(ValidationError, match="frozen"):
        config.overwrite = True


def test_build_inducer_does_not_mutate_config(repository_root):
    config = compose_config(
        TrainConfig, [], out="", seeds=str(repository_root / "examples/seeds-english.yaml")
    )
    assert "place" in build_inducer(config).roles.seeds
    assert config.roles["seeds"] == {}
