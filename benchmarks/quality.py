"""Print the tables of docs/results.md: python benchmarks/quality.py TABLE...

Models receive only sentences. Gold labels are passed only to the scorer.
"""

import os
import random
import statistics
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import typer
from tables import print_table

from recon_srl import Inducer, evaluate, read_gold
from recon_srl.cli.config import TrainConfig
from recon_srl.cli.hydra_config import compose_config
from recon_srl.cli.jobs import build_inducer
from recon_srl.corpus import AnnotatedSentence, Dataset
from recon_srl.evaluation import Evaluation

RANDOM_SEEDS = (0, 1, 2)
SEED_WORDS_PATH = Path(__file__).parents[1] / "examples" / "seeds-english.yaml"
EWT, GERMAN = "ewt train", "up test"
EXEMPLARS, FULLTEXT = "framenet exemplars-test", "framenet fulltext-test"
EVENTS = "framenet events-test"
LATVIAN = "latvian dev"
DEVELOPMENT = "framenet exemplars-dev", "framenet fulltext-dev"


@cache
def load_corpus(name: str) -> list[AnnotatedSentence]:
    """Return the gold corpus `name`, which is a data set and a split separated by a space."""
    data, split = name.split()
    if name in (EVENTS, LATVIAN):  # no named data set builds these files
        return read_gold(Path(os.environ["RECON_SRL_DATA"], data, f"{split}.conllu.gz"))
    return read_gold(Dataset.from_settings({"name": data}).files(split))


def make_model(settings: str, seed: int = 0) -> Inducer:
    """Return an unfitted model with `seed` and the space-separated Hydra overrides `settings`."""
    return build_inducer(compose_config(TrainConfig, [f"seed={seed}", *settings.split()], out=""))


@cache
def fit_and_evaluate(name: str, settings: str, seed: int) -> Evaluation:
    """Return the scores on the corpus `name` of a model fitted to it with `settings` and `seed`."""
    model = make_model(settings, seed).fit(item.sentence for item in load_corpus(name))
    return evaluate(load_corpus(name), model.labels_, identified=model.syntax.find)


def format_scores(scores: Iterable[float]) -> str:
    """Return the mean of `scores` and, if there are several, their range (maximum minus minimum)."""
    values = list(scores)
    spread = f" ({max(values) - min(values):.2f})" if len(values) > 1 else ""
    return f"{statistics.mean(values):.1f}{spread}"


def format_f1(name: str, metric: str, settings: str, seeds: Sequence[int] = RANDOM_SEEDS) -> str:
    """Return the table cell for the F1 of `metric` on the corpus `name` with `settings`, over `seeds`."""
    return format_scores(fit_and_evaluate(name, settings, seed).system[metric].f1 for seed in seeds)


def print_role_scores(title: str, rows: dict[str, str]) -> None:
    """Print a table of role scores titled `title`. `rows` maps each row's name to its settings."""
    columns = {
        "EWT train": (EWT, "roles_per_verb"),
        "EWT train, pooled B³": (EWT, "roles_bcubed"),
        "exemplars-test": (EXEMPLARS, "roles_per_verb"),
        "German test": (GERMAN, "roles_per_verb"),
    }

    def compute_cells(settings: str) -> list[str]:
        seeds = RANDOM_SEEDS[:1] if settings in ("roles=syntf", "roles=deep") else RANDOM_SEEDS
        return [format_f1(*column, f"{settings} frames=lemma", seeds) for column in columns.values()]

    print_table([title, *columns], ([name, *compute_cells(settings)] for name, settings in rows.items()))


def print_roles_table() -> None:
    """Print the scores of the default role method and its baselines."""
    methods = ("roles=syntf", "roles=deep", "roles=guided")
    print_role_scores("roles", {f"`{settings}`": settings for settings in methods})


def print_ablation_table() -> None:
    """Print the scores of `roles=guided` with one setting changed at a time."""
    changes = ("roles.reconstruction=0", "roles.merge=0")
    print_role_scores(
        "change", {"none": "roles=guided"} | {f"`{settings}`": settings for settings in changes}
    )


def print_paper_table() -> None:
    """Print the scores of `roles=paper` and its baselines, then dev scores with each addition off."""
    methods = (
        "roles=syntf",
        "experiment=titov2015_literal",
        "roles=paper",
        "roles=paper roles.reconstruction=0",
    )
    print_role_scores("roles", {f"`{settings}`": settings for settings in methods})
    default, literal = (make_model(settings).roles.get_settings() for settings in (methods[2], methods[1]))
    changes = [
        f"roles.{name}={str(value).lower()}" for name, value in literal.items() if value != default[name]
    ]
    names = "ewt dev", "up dev"

    def compute_cells(change: str) -> list[str]:
        settings = f"roles=paper frames=lemma {change}"
        return [format_f1(name, "roles_per_verb", settings, RANDOM_SEEDS[:1]) for name in names]

    print_table(
        ["change", "EWT dev", "German dev"],
        ([f"`{change}`" if change else "none", *compute_cells(change)] for change in ["", *changes]),
    )


def print_seeds_table() -> None:
    """Print the role scores with and without seed words."""
    rows = {"none": "roles=guided", "40": f"seeds='{SEED_WORDS_PATH}'"}
    print_table(
        ["seed words", "EWT train", "EWT train, pooled B³"],
        (
            [
                name,
                *(
                    format_f1(EWT, metric, f"{overrides} frames=lemma")
                    for metric in ("roles_per_verb", "roles_bcubed")
                ),
            ]
            for name, overrides in rows.items()
        ),
    )


def print_frames_table() -> None:
    """Print the frame and slot scores of each frame method."""
    columns = [(name, task) for name in (EXEMPLARS, FULLTEXT) for task in ("frames", "slots")]
    rows = ["frames=paper", "frames.align_slots=false", "frames=two_step"]
    baseline = [
        format_scores([fit_and_evaluate(name, rows[-1], 0).baseline[f"{task}_bcubed"].f1])
        for name, task in columns
    ]
    print_table(
        ["B³", *(f"{task}, {name.split()[1]}" for name, task in columns)],
        [["baseline", *baseline]]
        + [[f"`{row}`", *(format_f1(name, f"{task}_bcubed", row) for name, task in columns)] for row in rows],
    )


def print_encoders_table() -> None:
    """Print the frame scores of each encoder on the development corpora."""
    names = (
        "google-bert/bert-base-uncased",
        "FacebookAI/roberta-base",
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    )
    rows = {"a frame per lemma": "frames=lemma"} | {name: f"embedder.name={name}" for name in names}
    print_table(
        ["frames, B³", *(name.split()[1] for name in DEVELOPMENT)],
        (
            [
                row,
                *(
                    format_f1(name, "frames_bcubed", f"roles=deep {overrides}", RANDOM_SEEDS[:1])
                    for name in DEVELOPMENT
                ),
            ]
            for row, overrides in rows.items()
        ),
    )


def print_identification_table() -> None:
    """Print the precision, recall and F1 of rule-based argument identification."""

    def compute_cells(name: str) -> list[str]:
        scores = fit_and_evaluate(name, "syntax.find=true roles=deep frames=lemma", 0).identification
        return [f"{value:.1f}" for value in scores or ()]

    print_table(["arguments found", "P", "R", "F1"], ([name, *compute_cells(name)] for name in (EWT, GERMAN)))


def print_latvian_table() -> None:
    """Print the scores on the Latvian development file."""
    metrics = "roles_per_verb", "frames_bcubed", "slots_bcubed"
    baseline = fit_and_evaluate(LATVIAN, "", 0).baseline
    rows = {"`roles=deep`": "roles=deep", "default": ""}
    print_table(
        ["Latvian", *metrics],
        [["baseline", *(format_scores([baseline[metric].f1]) for metric in metrics)]]
        + [
            [row, *(format_f1(LATVIAN, metric, rows[row], RANDOM_SEEDS[:1]) for metric in metrics)]
            for row in rows
        ],
    )


def print_nouns_table() -> None:
    """Print the scores of docs/nouns.md."""

    def compute_row(name: str, settings: str, pos: str | None, metric: str) -> list[str]:
        result = fit_and_evaluate(name, f"syntax.nouns=true {settings}", 0)
        result = result.by_pos[pos] if pos else result
        scores = result.baseline, result.system | result.get_identification_scores()
        cells = (format_scores([each[metric].f1]) if metric in each else "" for each in scores)
        return [f"{name}, {pos or 'all'}, {metric} {settings}", *cells]

    rows = [
        (EWT, "frames=lemma", "NOUN", "roles_per_verb"),
        (EWT, "frames=lemma syntax.find=true", "NOUN", "predicate_identification"),
        (EWT, "frames=lemma syntax.find=true roles=deep", "NOUN", "predicate_identification"),
        *(
            (EVENTS, "", pos, metric)
            for pos in (None, "VERB")
            for metric in ("frames_bcubed", "slots_bcubed")
        ),
    ]
    print_table(["F1", "baseline", "recon-srl"], (compute_row(*row) for row in rows))


def print_size_table() -> None:
    """Print the gain over the baseline on fixed sentences, as unannotated training text is added."""

    def compute_cells(name: str, metric: str, settings: str, scored_count: int, total_count: int) -> str:
        gold = random.Random(0).sample(load_corpus(name), len(load_corpus(name)))
        # A different file name excludes these sentences from scoring.
        extra = [replace(item.sentence, file="extra") for item in gold[scored_count:total_count]]
        sentences = [item.sentence for item in gold[:scored_count]]
        result = evaluate(gold[:scored_count], make_model(settings).fit(sentences + extra).label(sentences))
        return f"{result.system[metric].f1 - result.baseline[metric].f1:+.1f}"

    columns = {
        "roles, EWT train": (EWT, "roles_per_verb", "frames=lemma"),
        "frames, exemplars-test": (EXEMPLARS, "frames_bcubed", "roles=deep frames.align_slots=false"),
    }
    print_table(
        ["sentences", *columns],
        (
            [
                f"{total_count:,}",
                *(
                    compute_cells(*column, 1000, total_count)
                    if total_count <= len(load_corpus(column[0]))
                    else ""
                    for column in columns.values()
                ),
            ]
            for total_count in (1000, 3000, 12_000, 47_000)
        ),
    )


TABLES: dict[str, Callable[[], None]] = {
    "roles": print_roles_table,
    "frames": print_frames_table,
    "ablation": print_ablation_table,
    "paper": print_paper_table,
    "seeds": print_seeds_table,
    "encoders": print_encoders_table,
    "identification": print_identification_table,
    "latvian": print_latvian_table,
    "nouns": print_nouns_table,
    "size": print_size_table,
}


def main(tables: list[str]) -> None:
    """Print the tables named in `tables`."""
    if unknown_names := set(tables) - TABLES.keys():
        raise typer.BadParameter(f"there is no table {min(unknown_names)}: use {', '.join(TABLES)}")
    for name in tables:
        TABLES[name]()


if __name__ == "__main__":
    typer.run(main)
