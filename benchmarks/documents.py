"""The cost of turning a table of documents into tables of events, by command and in Python.

The models use no encoder, whose cost the other tables show. With worker processes, the peak memory is that of
the largest process.
"""

import csv
import gzip
import sys
from contextlib import chdir
from itertools import batched, islice
from pathlib import Path

from measurement import COMMAND, REPOSITORY_ROOT, Cost, measure_process
from tables import print_table

SMALL_TABLE = REPOSITORY_ROOT / "examples" / "news.csv"
LARGE_SENTENCE_COUNT, SENTENCES_PER_DOCUMENT = 6000, 10
FRAME = "buy"
PYTHON_SETUP = """
import sys, pandas
from recon_srl import Inducer, Syntax, read_texts, to_dataframe
table = pandas.read_csv(sys.argv[1])
sentences = read_texts(table.text, ids=table.id)
"""
PYTHON_LABEL = f"""
labels = Inducer.load("verbs").label(sentences)
assert len(to_dataframe(labels)) and len(to_dataframe(labels, frame="{FRAME}"))
"""
PYTHON_NOUNS = """
model = Inducer(roles="deep", frames="lemma", syntax=Syntax(nouns=True)).fit(sentences)
assert len(to_dataframe(model.labels_))
"""


def write_large_table(corpus: Path) -> Path:
    """Write the text of the first sentences of the gzipped CoNLL-U `corpus` as CSV, and return the path."""
    path = Path("large.csv").resolve()
    with gzip.open(corpus, "rt", encoding="utf-8") as lines, path.open("w", encoding="utf-8") as file:
        texts = (line.removeprefix("# text = ").strip() for line in lines if line.startswith("# text = "))
        documents = batched(islice(texts, LARGE_SENTENCE_COUNT), SENTENCES_PER_DOCUMENT, strict=False)
        rows = [("id", "text"), *enumerate(map(" ".join, documents), 1)]
        csv.writer(file, lineterminator="\n").writerows(rows)
    return path


def measure_jobs(table: Path) -> dict[str, Cost]:
    """Return the cost of each job on the CSV file `table`, by name. Unless it says so, parses are cached."""
    train = COMMAND, "train", table, "roles=deep", "frames=lemma", "--out"
    label = COMMAND, "label", "verbs", table, "--out"
    return {
        "`train`, empty cache": measure_process(*train, "verbs"),
        "`label` to CSV, empty cache": measure_process(*label, "arguments.csv", cache="empty"),
        "`label` to Parquet": measure_process(*label, "arguments.parquet"),
        "`label --frame` to CSV": measure_process(*label, "events.csv", "--frame", FRAME),
        "`label --frame` to Parquet": measure_process(*label, "events.parquet", "--frame", FRAME),
        "`train syntax.nouns=true`": measure_process(*train, "nouns", "syntax.nouns=true"),
        "`label` with nouns": measure_process(COMMAND, "label", "nouns", table, "--out", "nouns.csv"),
        "Python `read_texts`, `label` and `to_dataframe`": measure_process(
            sys.executable, "-c", PYTHON_SETUP + PYTHON_LABEL, table
        ),
        "Python `fit` with nouns": measure_process(sys.executable, "-c", PYTHON_SETUP + PYTHON_NOUNS, table),
    }


def print_documents_table(files: dict[str, Path]) -> None:
    """Print the cost of each job on a small and a large table. `files` maps corpus names to paths."""
    tables = {
        "news.csv": SMALL_TABLE,
        f"{LARGE_SENTENCE_COUNT:,} sentences": write_large_table(files["EWT train"]),
    }
    columns = []
    for table in tables.values():
        (directory := Path(f"documents-{table.stem}")).mkdir()
        with chdir(directory):
            columns.append(measure_jobs(table))
    print_table(["job", *tables], ([job, *(str(costs[job]) for costs in columns)] for job in columns[0]))
