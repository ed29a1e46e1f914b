from dataclasses import replace

import pytest

from recon_srl.finetuning.examples import ArgumentExample, Example
from recon_srl.finetuning.frame_names import ElementClassifier


@pytest.fixture
def make_label(model):
    """Return a function that builds a label with one argument, from its function and its slot's key."""

    def build_label(function, key):
        label = model.labels_[0]
        argument = replace(label.arguments[0], function=function, role=function, slot=f"f1.{key}")
        return replace(label, frame="f1", arguments=(argument,))

    return build_label


def fit_classifier(pairs):
    return ElementClassifier().fit_elements(
        [Example(label, "Motion", [ArgumentExample(label, *label.arguments, role)]) for label, role in pairs]
    )


def predict_name(classifier, label):
    ((prediction,),) = classifier.predict_elements([label], ["Motion"])
    return prediction and prediction[0]


def test_element_covers_other_functions_of_its_slot_only(make_label):
    classifier = fit_classifier([(make_label("oblique:to", "r3"), "Goal")])
    assert predict_name(classifier, make_label("oblique:into", "r3")) == "Goal"
    assert predict_name(classifier, make_label("oblique:into", "r4")) is None


@pytest.mark.parametrize(("omission_count", "expected"), [(3, "Goal"), (4, None)])
def test_omissions_count_only_in_mostly_unlabelled_slot(make_label, omission_count, expected):
    labelled, omitted = make_label("oblique:to", "r3"), make_label("adverb", "r3")
    classifier = fit_classifier([(labelled, "Goal")] * 3 + [(omitted, None)] * omission_count)
    assert predict_name(classifier, omitted) == expected


def test_only_confident_prediction_overrides_majority_of_slot(make_label):
    goal, source = make_label("oblique:to", "r3"), make_label("oblique:from", "r3")
    classifier = fit_classifier([(goal, "Goal")] * 3 + [(source, "Source")] * 2)
    assert predict_name(classifier, source) == "Source"
    classifier.min_probability_ = 1.0
    assert predict_name(classifier, source) == "Goal"
