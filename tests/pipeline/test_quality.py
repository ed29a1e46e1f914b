"""F1 floors for the default settings and the real encoder.

Each floor is about 1 to 3 points below the measured score, to allow for another numeric precision.
"""

import pytest

from recon_srl import Inducer, evaluate, read_gold

MIN_GAIN_OVER_BASELINE = 1.5


def assert_f1_floors(gold, floors):
    model = Inducer().fit(item.sentence for item in gold)
    scores = evaluate(gold, model.labels_)
    for measure, floor in floors.items():
        assert scores.system[measure].f1 >= floor >= scores.baseline[measure].f1 + MIN_GAIN_OVER_BASELINE, (
            measure
        )


def test_default_f1_on_demo(demo_gold):
    assert_f1_floors(demo_gold, {"roles_per_verb": 93.5, "frames_bcubed": 73.0, "slots_bcubed": 70.0})


@pytest.mark.parametrize(
    ("corpus", "floors"),
    [
        # A frame per lemma beats induced frames on PropBank, whose frames never span lemmas.
        ("ewt/dev", {"roles_per_verb": 90.0, "roles_bcubed": 66.0, "slots_bcubed": 81.5}),
        ("framenet/fulltext-dev", {"roles_per_verb": 87.5, "frames_bcubed": 71.0, "slots_bcubed": 65.0}),
    ],
    ids=["ewt", "framenet"],
)
def test_default_f1_on_development_corpus(shared, corpus, floors):
    assert_f1_floors(read_gold(shared / "data" / f"{corpus}.conllu.gz"), floors)
