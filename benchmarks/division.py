"""Print the accuracy of dividing a sense by marked examples: python benchmarks/division.py"""

import random
from collections import defaultdict
from statistics import mean

from suggestions import fit_model_with_gold_frames
from tables import print_table

from recon_srl.lexicon.corrections.example_references import format_example
from recon_srl.lexicon.sense_classifier import SenseClassifier

MARK_COUNT, TRIAL_COUNT = 3, 10


def compute_row(split: str) -> list[str]:
    """Return the mean accuracies on the senses of the FrameNet `split` that mix two gold frames."""
    model, gold_frames = fit_model_with_gold_frames(split)
    uses_by_sense = defaultdict(lambda: defaultdict(list))
    for label, gold_frame in zip(model.labels_, gold_frames, strict=True):
        uses_by_sense[label.frame, label.predicate.key][gold_frame].append(label)
    rng, results = random.Random(0), []
    for uses_by_frame in uses_by_sense.values():
        groups = sorted(uses_by_frame.values(), key=len, reverse=True)
        if len(groups) < 2 or len(groups[1]) <= MARK_COUNT:
            continue
        uses = [label for group in groups for label in group]
        for trial in range(TRIAL_COUNT):
            new, old = (rng.sample(group, len(group)) for group in (groups[trial % 2], groups[1 - trial % 2]))
            examples = {format_example(label): True for label in new[:MARK_COUNT]}
            kept = {format_example(label): False for label in old[:MARK_COUNT]}
            unmarked = [(label, group is new) for group in (new, old) for label in group[MARK_COUNT:]]
            classifiers = (SenseClassifier.train(uses, marks) for marks in (examples | kept, examples))
            accuracies = (
                mean(each.selects_label(use) == is_new for use, is_new in unmarked) for each in classifiers
            )
            results.append([(len(groups[0]) - MARK_COUNT) / len(unmarked), *accuracies])
    means = (f"{100 * mean(column):.1f}" for column in zip(*results, strict=True))
    return [split, str(len(results) // TRIAL_COUNT), *means]


if __name__ == "__main__":
    print_table(
        ["accuracy", "senses", "all to the commoner frame", "3 examples, 3 kept", "3 examples only"],
        map(compute_row, ["exemplars-test", "fulltext-test"]),
    )
