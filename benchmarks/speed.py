"""Time each interface, and the stock recipes: python benchmarks/speed.py [TABLE...]

Every command runs in a separate process. The cache is initially empty.
"""

import fileinput
import gzip
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import chdir
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from documents import print_documents_table
from measurement import COMMAND, REPOSITORY_ROOT, Cost, measure_process
from tables import print_table

from recon_srl import Syntax, read
from recon_srl.corpus import Dataset

BASELINE_DIRECTORY = REPOSITORY_ROOT.parent / "shared" / "tools"
PYTHON_API = (
    "import sys; from recon_srl import Inducer, read; Inducer().fit(read(sys.argv[1])).save('python')"
)
SPACY_PARSE = (
    "import sys, spacy; lines = open(sys.argv[1], encoding='utf-8').read().splitlines(); "
    "sum(map(len, spacy.load('en_core_web_sm', exclude=['ner']).pipe(lines)))"
)
RAW_SENTENCE_COUNT, GOLD_SENTENCE_COUNT = 6000, 200


def measure_training(corpus: Path, *settings: str, cache: str = "cache") -> Cost:
    """Return the cost of `recon-srl train` on `corpus`, with `settings` and the cache directory `cache`."""
    return measure_process(COMMAND, "train", corpus, "--out", "model", "--overwrite", *settings, cache=cache)


def measure_call(function: Callable[[], object]) -> Cost:
    """Call `function`, and return its wall time."""
    start_time = time.perf_counter()
    function()
    return Cost(time.perf_counter() - start_time)


def format_comparison(name: str, baseline: Cost, actual: Cost) -> list[str]:
    """Return the table row `name`, with the costs `baseline` and `actual` and the speed-up."""
    return [name, str(baseline), str(actual), f"{baseline.seconds / actual.seconds:.1f}x"]


def compare_role_epoch(corpus: Path) -> list[str]:
    """Return the row that compares an epoch of `roles=paper` on `corpus` with the baseline's."""
    from recon_srl.roles import PaperRoles

    objective = PaperRoles().make_objective(Syntax().analyse(read(corpus)), seed=0)
    rng = np.random.default_rng(0)
    objective.run_warmup(100, rng)  # also loads the compiled loops
    actual = measure_call(lambda: [objective.run_epoch(100, rng) for _ in range(10)])
    baseline = subprocess.check_output([sys.executable, BASELINE_DIRECTORY / "plain_roles.py", corpus, "10"])
    return format_comparison(
        "an epoch of `roles=paper`, EWT train", Cost(float(baseline)), Cost(actual.seconds / 10)
    )


def compare_chinese_whispers() -> list[str]:
    """Return the row that compares Chinese Whispers with the chinese-whispers package."""
    import chinese_whispers as package
    import networkx as nx

    from recon_srl.graph import build_threshold_graph, run_chinese_whispers

    rng = np.random.default_rng(0)
    points = rng.normal(size=(100, 32)).repeat(145, 0) + rng.normal(0, 0.5, (14_500, 32))
    graph = build_threshold_graph(points, 0.4)
    network = nx.from_scipy_sparse_array(graph)
    run_chinese_whispers(graph)  # loads the compiled loop
    return format_comparison(
        f"Chinese Whispers, {graph.nnz // 2:,} edges",
        measure_call(lambda: package.chinese_whispers(network, iterations=20, seed=0)),
        measure_call(lambda: run_chinese_whispers(graph)),
    )


def print_recipes_table(files: dict[str, Path]) -> None:
    """Print the speed-ups over the baseline implementations. `files` maps corpus names to paths."""

    def rows() -> Iterator[list[str]]:
        settings = "embedder.name=google-bert/bert-base-uncased", "frames.layers=[12]", "frames.threshold=0.4"
        actual = measure_training(
            files["fulltext-test"], "frames=paper", "roles=syntf", *settings, cache="recipe"
        )
        baseline = measure_process(
            sys.executable, BASELINE_DIRECTORY / "plain_frames.py", files["fulltext-test"]
        )
        yield format_comparison("`frames=paper roles=syntf`, fulltext-test", baseline, actual)
        yield compare_role_epoch(files["EWT train"])
        yield compare_chinese_whispers()

    print_table(["job", "stock recipe", "recon-srl", "speed-up"], rows())


def write_gold_sample(corpus: Path) -> Path:
    """Write the first `GOLD_SENTENCE_COUNT` sentences of the CoNLL-U file `corpus`, and return the path."""
    with fileinput.hook_compressed(corpus, "rb") as file:
        sentences = file.read().split(b"\n\n")[:GOLD_SENTENCE_COUNT]
    (path := Path("gold.conllu")).write_bytes(b"\n\n".join([*sentences, b""]))
    return path


def print_interfaces_table(files: dict[str, Path]) -> None:
    """Print the cost of each command and API. `files` maps corpus names to paths."""
    corpora = {name: files[name] for name in ("demo", "EWT train")}
    jobs: dict[str, Callable[[Path], Cost]] = {
        "`train`, empty cache": measure_training,
        "`train` again, other settings": lambda corpus: measure_training(
            corpus, "seed=1", "frames.threshold=0.45"
        ),
        "`train.py`, full cache": lambda corpus: measure_process(
            sys.executable, REPOSITORY_ROOT / "train.py", f"corpus='{corpus}'"
        ),
        "Python `fit` and `save`, full cache": lambda corpus: measure_process(
            sys.executable, "-c", PYTHON_API, corpus
        ),
        "`label`, full cache": lambda corpus: measure_process(
            COMMAND, "label", "model", corpus, "--out", "out.jsonl"
        ),
        "`evaluate` of labels": lambda corpus: measure_process(COMMAND, "evaluate", "out.jsonl", corpus),
        "`compare` of a model and its labels": lambda corpus: measure_process(
            COMMAND, "compare", corpus, "model", "out.jsonl"
        ),
        f"`finetune` on {GOLD_SENTENCE_COUNT} sentences, empty cache": lambda corpus: measure_process(
            COMMAND, "finetune", "model", write_gold_sample(corpus), "--out", "tuned", cache="finetune"
        ),
        "`correct`": lambda _: measure_process(
            COMMAND, "correct", "model", "../corrections.yaml", "--out", "corrected"
        ),
        "`report`": lambda _: measure_process(COMMAND, "report", "model"),
        "`export` to FrameNet XML": lambda _: measure_process(
            COMMAND, "export", "model", "--format", "framenet", "--out", "xml"
        ),
        "`train roles=paper frames=lemma`": lambda corpus: measure_training(
            corpus, "roles=paper", "frames=lemma"
        ),
        "`train roles=paper frames=paper`": lambda corpus: measure_training(
            corpus, "roles=paper", "frames=paper"
        ),
        "`--help`": lambda _: measure_process(COMMAND, "--help"),
    }
    Path("corrections.yaml").write_text("frames: {First: f1}")
    costs = {}
    for name, corpus in corpora.items():
        Path(name).mkdir()
        with chdir(name):
            costs[name] = [job(corpus) for job in jobs.values()]
    rows = [
        [job, *(str(corpus_costs[job_index]) for corpus_costs in costs.values())]
        for job_index, job in enumerate(jobs)
    ]
    print_table(["job", *corpora], rows)


def print_labelling_table(files: dict[str, Path]) -> None:
    """Print the cost of `label` on unseen text. `files` maps corpus names to paths."""
    ewt = Dataset(name="ewt")
    sentences = read(*ewt.files("dev"), *ewt.files("test"), files["fulltext-test"])[:RAW_SENTENCE_COUNT]
    Path("raw.txt").write_text("".join(f"{sentence.text}\n" for sentence in sentences), "utf-8")
    parsing = measure_process(sys.executable, "-c", SPACY_PARSE, "raw.txt")
    measure_training(files["EWT train"], cache="EWT train/cache")  # the interfaces table fills this cache
    label = COMMAND, "label", "model", "--out", "out.jsonl", "--overwrite"
    raw = measure_process(
        *label, "raw.txt", "reader.format=lines", "reader.parser=en_core_web_sm", cache="raw"
    )
    print_table(
        ["model of EWT train, empty cache", "cost"],
        [
            [f"spaCy alone, {len(sentences):,} raw sentences", str(parsing)],
            ["`label`, the same", str(raw)],
            ["ratio", f"{raw.seconds / parsing.seconds:.1f}"],
            [
                "`label`, parsed fulltext-test",
                str(measure_process(*label, files["fulltext-test"], cache="parsed")),
            ],
        ],
    )


def write_perturbed_copies(corpus: Path, copy_count: int) -> Path:
    """Write `copy_count` copies of `corpus`, with random nouns to avoid cache hits. Return the path."""
    with gzip.open(corpus, "rt", encoding="utf-8") as file:
        rows = [line.rstrip("\n").split("\t") for line in file if not line.startswith("#")]
    nouns, rng = [row[1:3] for row in rows if row[3:4] == ["NOUN"]], random.Random(0)
    with (path := Path(f"times-{copy_count}.conllu")).open("w", encoding="utf-8") as file:
        for copy_index in range(copy_count):
            for row in rows:
                replacement = rng.choice(nouns) if row[3:4] == ["NOUN"] else None
                if row[3:4] == ["PUNCT"] and row[1] in ".?!":  # for the sentences with no noun
                    replacement = [".?!;:,-*/)"[copy_index % 10]] * 2
                print(*([row[0], *replacement, *row[3:]] if replacement else row), sep="\t", file=file)
    return path


def print_growth_table(files: dict[str, Path]) -> None:
    """Print the costs at one and ten times the corpus size. `files` maps corpus names to paths."""

    def measure_jobs(copy_count: int) -> list[Cost]:
        corpus, cache = write_perturbed_copies(files["EWT train"], copy_count), f"times-{copy_count}"
        return [
            measure_training(corpus, cache=cache),
            measure_process(COMMAND, "label", "model", corpus, "--out", f"{copy_count}.jsonl", cache=cache),
        ]

    jobs = "`train`, empty cache", "`label`, full cache"
    print_table(
        ["job", "EWT train, varied", "ten times that", "ratio"],
        (
            [job, str(base_cost), str(tenfold_cost), f"{tenfold_cost.seconds / base_cost.seconds:.1f}x"]
            for job, base_cost, tenfold_cost in zip(jobs, measure_jobs(1), measure_jobs(10), strict=True)
        ),
    )


def print_clustering_table(_: dict[str, Path]) -> None:
    """Print the cost of `TwoStepFrames.fit` on synthetic senses. The process cost includes generation."""

    def measure_threshold(threshold: float) -> list[str]:
        cost = measure_process(
            sys.executable, REPOSITORY_ROOT / "benchmarks" / "synthetic_senses.py", 30_000, threshold
        )
        return [str(threshold), Path("log").read_text().splitlines()[-1], str(cost)]

    print_table(["`frames.threshold`", "fit, 30,000 senses", "process"], map(measure_threshold, (0.51, 0.7)))


# Tables that import PyTorch come last: a child process's peak memory starts from its parent's.
TABLES = {
    "interfaces": print_interfaces_table,
    "documents": print_documents_table,
    "labelling": print_labelling_table,
    "growth": print_growth_table,
    "clustering": print_clustering_table,
    "recipes": print_recipes_table,
}


def main(tables: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    """Print the tables named in `tables`, or all tables."""
    if unknown_names := set(tables or ()) - TABLES.keys():
        raise typer.BadParameter(f"there is no table {min(unknown_names)}: use {', '.join(TABLES)}")
    files = {
        "demo": Dataset(name="demo").files("train")[0].resolve(),
        "EWT train": Dataset(name="ewt").files("train")[0].resolve(),
        "fulltext-test": Dataset(name="framenet").files("fulltext-test")[0].resolve(),
    }
    with tempfile.TemporaryDirectory() as temporary_directory, chdir(temporary_directory):
        os.environ["RECON_SRL_CACHE"] = str(Path(temporary_directory, "cache"))
        for name, print_results in TABLES.items():
            if name in (tables or TABLES):
                print_results(files)


if __name__ == "__main__":
    typer.run(main)
