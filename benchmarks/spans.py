"""Print the raw-text table of docs/results.md: python benchmarks/spans.py [PARSER...]

It labels EWT test with the default model of EWT train, and scores the spans with the independent scorer.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Annotated

import typer
from tables import print_table

from recon_srl import Inducer, read
from recon_srl.corpus import Dataset, write_jsonl

SHARED = Path(__file__).resolve().parents[2] / "shared"
GOLD_SPANS = SHARED / "data" / "ewt" / "test-spans.jsonl.gz"
METRICS = ("predicates", "spans", "clustered")


def run_tool(name: str, *arguments: object) -> str:
    """Return the output of the script `name` of the shared tools, run with `arguments`."""
    command = [sys.executable, SHARED / "tools" / name, *arguments]
    return subprocess.check_output(list(map(str, command)), encoding="utf-8")


def main(parsers: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    """Print a row for each spaCy model in `parsers` (default: en_core_web_sm), and one for gold trees."""
    dataset = Dataset(name="ewt")
    model = Inducer(frames="lemma").fit(read(dataset.files("train")))
    with tempfile.TemporaryDirectory() as directory:
        text, trees, labels = (Path(directory, name) for name in ("test.txt", "test.conllu", "labels.jsonl"))
        text.write_text(run_tool("score_spans.py", GOLD_SPANS, "--text"), "utf-8")
        trees.write_text(run_tool("blind.py", *dataset.files("test"), "--trees"), "utf-8")

        def compute_row(parser: str | None) -> list[str]:
            write_jsonl(
                labels, model.label(read(text, parser=parser, format="lines") if parser else read(trees))
            )
            scores = json.loads(run_tool("score_spans.py", GOLD_SPANS, labels))
            return [f"`{parser}`" if parser else "gold", *(f"{scores[metric][2]:.2f}" for metric in METRICS)]

        print_table(["trees", *METRICS], map(compute_row, [*(parsers or ["en_core_web_sm"]), None]))


if __name__ == "__main__":
    typer.run(main)
