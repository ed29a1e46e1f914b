"""Print the tables of docs/finetuning.md: python benchmarks/finetuning.py TABLE... [--model MODEL]

The tables are roles, spans, frames and german. MODEL is the default model of EWT train, which is otherwise
trained. No gold sentence of fine-tuning is scored.
"""

import gc
import json
import random
import re
import statistics
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

import typer
from quality import EWT, FULLTEXT, GERMAN, RANDOM_SEEDS, load_corpus
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from spans import GOLD_SPANS, run_tool
from tables import print_table

from recon_srl import Inducer, Syntax, read
from recon_srl.corpus import AnnotatedSentence, Gold, Label, write_jsonl
from recon_srl.embedding.embedder import MULTILINGUAL_ENCODER
from recon_srl.syntax.features import extract_paper_features

SAMPLE_SIZES = 50, 200, 1000

type Corpus = Sequence[AnnotatedSentence]


def sample_corpus(name: str, size: int, seed: int = 0) -> Corpus:
    """Return `size` sentences of the corpus `name`, drawn at random with `seed`."""
    return random.Random(seed).sample(load_corpus(name), size)


@cache
def get_english_model(model_directory: Path | None) -> Inducer:
    """Return the model in `model_directory`, or else a new default model of EWT train."""
    return Inducer.load(model_directory) if model_directory else fit_model(load_corpus(EWT))


def fit_model(corpus: Corpus, embedder: str = "auto") -> Inducer:
    """Return a default model, with `embedder`, of the sentences of `corpus` without their labels."""
    return Inducer(embedder=embedder).fit([item.sentence for item in corpus])


def pair_labels(model: Inducer, corpus: Corpus) -> Iterator[tuple[Label, Gold]]:
    """Yield `model`'s label of each gold predicate of `corpus`, with its gold labels."""
    for item, (_, labels) in zip(corpus, model.stream([item.sentence for item in corpus]), strict=True):
        yield from ((label, item.gold[label.predicate.id]) for label in labels)


def compute_accuracy(pairs: Iterable[tuple[str, str]]) -> float:
    """Return the percentage of `pairs` of names that are equal. A0 equals ARG0, and AM-TMP ARGM-TMP."""
    normalized = ([re.sub(r"^A(?=\d|M-)", "ARG", name) for name in pair] for pair in pairs)
    return 100 * statistics.mean(first == second for first, second in normalized)


def score_finetuned_roles(model: Inducer, gold: Corpus, test: Corpus) -> float:
    """Return the accuracy of `role_name` on the given arguments of `test`, after fine-tuning on `gold`."""
    return compute_accuracy(
        (argument.role_name, reference.roles[argument.id])
        for label, reference in pair_labels(model.finetune(gold), test)
        for argument in label.arguments
    )


def score_supervised_roles(gold: Corpus, test: Corpus) -> float:
    """Return the accuracy on `test` of logistic regression on the 14 patterns of `gold`."""

    def extract_examples(corpus: Corpus) -> tuple[list[list[str]], list[str]]:
        pairs = [(each, item) for item in corpus for each in Syntax().analyse_sentence(item.sentence)]
        roles = [item.gold[each.predicate].roles[word.id] for each, item in pairs for word in each.arguments]
        return list(extract_paper_features([clause for clause, _ in pairs])), roles

    classifier = make_pipeline(CountVectorizer(analyzer=list), LogisticRegression(max_iter=300))
    features, roles = extract_examples(test)
    return compute_accuracy(
        zip(classifier.fit(*extract_examples(gold)).predict(features), roles, strict=True)
    )


def format_range(scores: Iterable[float]) -> str:
    """Return the mean of `scores`, followed by their minimum and maximum."""
    values = list(scores)
    return f"{statistics.mean(values):.1f} ({min(values):.1f} to {max(values):.1f})"


def print_roles(model_directory: Path | None) -> None:
    """Print the learning curve of role names on EWT test, for the model in `model_directory`."""
    model, test = get_english_model(model_directory), load_corpus("ewt test")

    def compute_row(size: int) -> list[str]:
        samples = [sample_corpus(EWT, size, seed) for seed in RANDOM_SEEDS]
        return [
            f"{size:,}",
            format_range(score_finetuned_roles(model, gold, test) for gold in samples),
            format_range(score_supervised_roles(gold, test) for gold in samples),
        ]

    print_table(["gold sentences", "fine-tuned", "supervised only"], map(compute_row, SAMPLE_SIZES))


def print_spans(model_directory: Path | None) -> None:
    """Print the span scores on the raw text of EWT test, for the model in `model_directory`."""
    with tempfile.TemporaryDirectory() as directory:
        text, labels = Path(directory, "test.txt"), Path(directory, "labels.jsonl")
        text.write_text(run_tool("score_spans.py", GOLD_SPANS, "--text"), "utf-8")
        sentences = list(read(text, parser="en_core_web_sm", format="lines"))

        def compute_row(gold: Corpus) -> list[str]:
            write_jsonl(labels, get_english_model(model_directory).finetune(gold).label(sentences))
            scores = json.loads(run_tool("score_spans.py", GOLD_SPANS, labels))
            return [f"{len(gold):,}", *(f"{scores[metric][2]:.1f}" for metric in ("spans", "named"))]

        rows = map(compute_row, [sample_corpus(EWT, 200), load_corpus(EWT)])
        print_table(["gold sentences", "spans", "spans and names"], rows)


def print_frames(_: Path | None) -> None:
    """Print how well the gold of fulltext-dev names the frames and elements of fulltext-test."""
    gold, test = load_corpus("framenet fulltext-dev"), load_corpus(FULLTEXT)
    pairs = list(pair_labels(fit_model(test).finetune(gold), test))
    gold_frames = {each.frame for item in gold for each in item.gold.values()}
    gold_roles = {role for item in gold for each in item.gold.values() for role in each.roles.values()}
    frames_by_lemma: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence, references in gold:
        for proposition in sentence.propositions or ():
            frames_by_lemma[proposition.lemma][references[proposition.predicate].frame] += 1
    top_frames = {lemma: counts.most_common(1)[0][0] for lemma, counts in frames_by_lemma.items()}

    def format_row(title: str, names: Sequence[tuple[str, str]], gold_names: set[str]) -> list[str]:
        named = [pair for pair in names if pair[0] in gold_names]
        scores = 100 * len(named) / len(names), compute_accuracy(named), compute_accuracy(names)
        return [title, *(f"{score:.1f}" for score in scores)]

    frames = [(label.frame_name, reference.frame) for label, reference in pairs]
    lemma_frames = [(top_frames.get(label.predicate.lemma, ""), each.frame) for label, each in pairs]
    elements = [
        (f"{label.frame_name}.{argument.slot_name}", f"{reference.frame}.{reference.roles[argument.id]}")
        for label, reference in pairs
        for argument in label.arguments
    ]
    gold_elements = {f"{frame}.{role}" for frame in gold_frames for role in gold_roles}
    print_table(
        ["", "given a gold name", "right, of those", "right, of all"],
        [
            format_row("frames", frames, gold_frames),
            format_row("frames, by each verb's commonest", lemma_frames, gold_frames),
            format_row("elements, with their frame", elements, gold_elements),
        ],
    )


def print_german(model_directory: Path | None) -> None:
    """Print how well English and German gold name the roles of German test, with several models."""
    english, german, test = sample_corpus(EWT, 1000), sample_corpus("up dev", 200), load_corpus(GERMAN)
    german_model = fit_model(test)

    def generate_scores() -> Iterator[tuple[str, str, float]]:
        yield "none: supervised only", "1,000 English", score_supervised_roles(english, test)
        for name, model in {
            "EWT train, with English BERT": get_english_model(model_directory),
            "German test": german_model,
            "German test and the English gold's text": fit_model([*test, *english], MULTILINGUAL_ENCODER),
        }.items():
            yield name, "1,000 English", score_finetuned_roles(model, english, test)
        yield "German test", "200 German", score_finetuned_roles(german_model, german, test)

    rows = ([name, gold, f"{score:.1f}"] for name, gold, score in generate_scores())
    print_table(["model of", "gold sentences", "accuracy"], rows)


TABLES = {"roles": print_roles, "spans": print_spans, "frames": print_frames, "german": print_german}


def main(tables: list[str], model: Path | None = None) -> None:
    """Print each of `tables`. `model` is the directory of the default model of EWT train."""
    if unknown_tables := set(tables) - TABLES.keys():
        raise typer.BadParameter(f"unknown tables {sorted(unknown_tables)}; valid tables are {list(TABLES)}")
    gc.set_threshold(100_000, 100)  # as in the commands: the corpora are millions of long-lived objects
    for table in tables:
        TABLES[table](model)


if __name__ == "__main__":
    typer.run(main)
