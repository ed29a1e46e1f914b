import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recon_srl.distillation.classifier import Instances, LogLinearClassifier

EXAMPLES = st.lists(
    st.tuples(st.sampled_from("abc"), st.lists(st.sampled_from("uvwxyz"), max_size=4), st.integers(0, 3)),
    max_size=30,
)


def make_instances(examples, first_key=0):
    return Instances(
        [(group, "*") for group, *_ in examples],
        np.arange(first_key, first_key + len(examples), dtype=np.uint64),
        lambda index: examples[index][1],
    )


def fit_classifier(examples, probabilities=None):
    labels = np.array([label for *_, label in examples], np.int64)
    return LogLinearClassifier().fit(make_instances(examples), labels, probabilities)


def predict_new(classifier, *examples):
    return classifier.predict(make_instances(examples, first_key=1000))


@given(EXAMPLES)
def test_restored_classifier_reproduces_training_labels(examples):
    (restored := LogLinearClassifier()).restore_state(fit_classifier(examples).get_state())
    labels, probabilities = restored.predict(make_instances(examples))
    assert labels.tolist() == [label for *_, label in examples]
    assert ((probabilities > 0) & (probabilities <= 1)).all()


@given(EXAMPLES, EXAMPLES)
def test_prediction_is_independent_of_other_instances(examples, queries):
    classifier = fit_classifier(examples)
    separate = [tuple(values[0] for values in predict_new(classifier, query)) for query in queries]
    assert list(zip(*predict_new(classifier, *queries), strict=True)) == separate


def test_feature_weights_transfer_between_groups_but_labels_do_not():
    examples = [("in", ["may"], 1), ("in", ["town"], 2), ("at", ["noon"], 1), ("at", ["home"], 3)] * 5
    classifier = fit_classifier([*examples, *[("at", ["school"], 3)] * 5])
    labels, _ = predict_new(classifier, ("at", ["may"]), ("at", ["town"]), ("in", ["town", "unseen"]))
    assert labels.tolist() == [1, 3, 2]


def test_unseen_group_backs_off_to_labels_of_rare_groups():
    common = [("in", [], 1)] * 10
    assert predict_new(fit_classifier([*common, ("amid", [], 2)]), ("atop", []))[0].tolist() == [2]
    assert predict_new(fit_classifier(common), ("atop", []))[0].tolist() == [-1]


def test_probabilities_follow_training_probabilities():
    classifier = fit_classifier([("in", ["may"], 1), ("in", ["town"], 2)] * 200, np.tile([0.7, 0.9], 200))
    _, probabilities = predict_new(classifier, ("in", ["may"]), ("in", ["town"]))
    assert probabilities == pytest.approx([0.7, 0.9], abs=0.02)
