"""Print the re-clustering table of docs/finetuning.md: python benchmarks/projection.py MODEL

MODEL is the default model of FrameNet's exemplars-test. It is fine-tuned on the two dev files, and then
labels exemplars-test.
"""

from collections.abc import Sequence
from itertools import starmap
from pathlib import Path

import typer
from tables import print_table

from recon_srl import Inducer, read_gold
from recon_srl.corpus import AnnotatedSentence
from recon_srl.evaluation import evaluate
from recon_srl.pipeline.reclustering import recluster_frames

DATA_DIRECTORY = Path(__file__).resolve().parents[2] / "shared" / "data" / "framenet"


def get_lemmas(corpus: Sequence[AnnotatedSentence]) -> set[str]:
    """Return the lemmas of the verbs that `corpus` annotates."""
    return {verb.lemma for item in corpus for verb in item.sentence.propositions or ()}


def main(model_directory: Path) -> None:
    """Print B-cubed F1 of the model in `model_directory`, before and after fine-tuning."""
    model = Inducer.load(model_directory)
    gold = read_gold([DATA_DIRECTORY / f"{name}-dev.conllu.gz" for name in ("exemplars", "fulltext")])
    test = read_gold(DATA_DIRECTORY / "exemplars-test.conllu.gz")
    gold_lemmas = get_lemmas(gold)
    other_verbs = [item for item in test if gold_lemmas.isdisjoint(get_lemmas([item]))]

    def compute_row(name: str, system: Inducer) -> list[str]:
        labels, row = system.label([item.sentence for item in test]), [name]
        for corpus in test, other_verbs:
            numbers = {item.sentence.number for item in corpus}
            scores = evaluate(corpus, [label for label in labels if label.sentence in numbers]).to_json()[
                "system"
            ]
            row += [f"{scores[f'{task}_bcubed'][2]:.1f}" for task in ("frames", "slots")]
        return row

    systems = {
        "label-free": model,
        "re-clustered": recluster_frames(model, gold),
        "re-clustered and named": model.finetune(gold),
    }
    header = ["model", "frames", "slots", "frames of verbs absent from the gold", "their slots"]
    print_table(header, starmap(compute_row, systems.items()))


if __name__ == "__main__":
    typer.run(main)
