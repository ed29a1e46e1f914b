from dataclasses import replace

import pytest

from recon_srl import Inducer, read_gold
from recon_srl.common.errors import ReconError
from recon_srl.evaluation import evaluate
from recon_srl.evaluation.reference import collect_references


@pytest.fixture
def gold_paths(tmp_path, demo_file):
    """Two different files named gold.conllu."""
    blocks = demo_file.read_text().split("\n\n")
    for name, part in ("x", blocks[:40]), ("y", blocks[40:80]):
        (tmp_path / name).mkdir()
        (tmp_path / name / "gold.conllu").write_text("\n\n".join(part) + "\n\n")
    return [tmp_path / name / "gold.conllu" for name in "xy"]


def fit_model(gold):
    return Inducer(roles="deep", frames="lemma").fit(gold)


def test_evaluate_matches_same_named_files_in_any_order(gold_paths):
    model = fit_model(read_gold(gold_paths))
    assert evaluate(read_gold(gold_paths[::-1]), model.labels_).to_json()["system"] == model.scores_["system"]
    second_gold = read_gold(gold_paths[1])
    assert (
        evaluate(second_gold, model.labels_).to_json()["system"] == fit_model(second_gold).scores_["system"]
    )


def test_evaluate_matches_labels_without_text_by_full_path(gold_paths):
    model = fit_model(read_gold(gold_paths))
    files = dict(zip(("gold.conllu", "gold (2).conllu"), map(str, gold_paths), strict=True))
    labels = [replace(label, file=files[label.file], text="") for label in model.labels_]
    assert evaluate(read_gold(gold_paths[::-1]), labels).to_json()["system"] == model.scores_["system"]


def test_evaluate_separates_same_named_files_of_separate_reads(gold_paths):
    gold = read_gold(gold_paths[0]) + read_gold(gold_paths[1])
    assert fit_model(gold).scores_ == fit_model(read_gold(gold_paths)).scores_
    with pytest.raises(ReconError, match="one read_gold call"):
        collect_references(gold)
