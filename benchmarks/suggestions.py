"""Print the gains from answering suggested merges from the gold: python benchmarks/suggestions.py [SPLIT...]

The answer is yes if two frames have the same most frequent gold frame.
"""

from collections import Counter, defaultdict
from typing import Annotated

import typer
from quality import load_corpus
from scipy.cluster.hierarchy import DisjointSet
from tables import print_table

from recon_srl import Inducer
from recon_srl.evaluation import compute_bcubed
from recon_srl.evaluation.reference import collect_references
from recon_srl.lexicon import Corrections

ANSWER_COUNT = 200
SPLITS = ["exemplars-dev", "fulltext-dev", "exemplars-test", "fulltext-test"]


def fit_model_with_gold_frames(split: str) -> tuple[Inducer, list[str]]:
    """Return a model with the default frames of the FrameNet `split`, and the gold frame of each label."""
    corpus = load_corpus(f"framenet {split}")
    model = Inducer(roles="deep").fit(item.sentence for item in corpus)
    references = collect_references(corpus)
    gold = [references[label.file, label.sentence, label.predicate.id].frame for label in model.labels_]
    return model, gold


def compute_row(split: str) -> list[str]:
    """Return the B-cubed F1 of the default frames of the FrameNet `split`, and the gains from answers."""
    model, gold = fit_model_with_gold_frames(split)
    frame_ids = [label.frame for label in model.labels_]
    gold_counts = defaultdict(Counter)
    for frame_id, gold_frame in zip(frame_ids, gold, strict=True):
        gold_counts[frame_id][gold_frame] += 1
    majorities = {frame_id: counts.most_common(1)[0][0] for frame_id, counts in gold_counts.items()}

    once = DisjointSet(majorities)
    for first, second, _ in model.suggest_merges(ANSWER_COUNT):
        if majorities[first] == majorities[second]:
            once.merge(first, second)

    reranked = DisjointSet(majorities)
    state, suggester = model.create_correction_state(), model.create_merge_suggester()
    for _ in range(ANSWER_COUNT):
        [(first, second, _)] = suggester.suggest_merges(state.lexicon, 1)
        if is_same := majorities[first] == majorities[second]:
            reranked.merge(first, second)
        state = state.apply(Corrections.from_json({"same" if is_same else "distinct": [[first, second]]}))

    initial_f1, *scores = (
        compute_bcubed(gold, [clusters[frame_id] for frame_id in frame_ids]).f1
        for clusters in (DisjointSet(majorities), once, reranked, majorities)
    )
    return [split, f"{initial_f1:.1f}", *(f"{score - initial_f1:+.1f}" for score in scores)]


def main(splits: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    """Print a row for each FrameNet split in `splits`."""
    print_table(
        ["corpus", "induced", "ranked once", "ranked after each answer", "every pair answered"],
        map(compute_row, splits or SPLITS),
    )


if __name__ == "__main__":
    typer.run(main)
