"""The declarations of the `recon-srl` subcommands, whose docstrings are their help text.

Each imports its job on demand, so that `--help` loads no heavy library.
"""

from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)

ModelArgument = Annotated[Path, typer.Argument(metavar="MODEL", help="A model directory.")]
CorpusArguments = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="CORPUS... [KEY=VALUE...]", help="Files, directories or - for standard input, and settings."
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]
IdentifiedOption = Annotated[bool, typer.Option("--identified", help="Also score argument identification.")]
OverwriteOption = Annotated[bool, typer.Option("--overwrite", help="Replace existing output at --out.")]


def _show_version(is_requested: bool) -> None:
    if is_requested:
        print(version("recon-srl"))
        raise typer.Exit


@app.callback()
def _declare_global_options(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Discover semantic roles, frames and frame slots in unannotated text."""


@app.command("train")
def train_model(
    out: Annotated[Path, typer.Option(metavar="MODEL", help="The model directory to write.")],
    arguments: CorpusArguments = None,
    seeds: Annotated[Path | None, typer.Option(help="A corrections file with seed words for roles.")] = None,
    overwrite: OverwriteOption = False,
) -> None:
    """Learn frames, roles and slots from a corpus.

    Example: recon-srl train texts/ --out model reader.parser=en_core_web_sm
    """
    from recon_srl.cli import config, hydra_config, jobs

    jobs.train_model(
        hydra_config.parse_arguments(config.TrainConfig, arguments, out=out, overwrite=overwrite, seeds=seeds)
    )


@app.command("label")
def label_corpus(
    model: ModelArgument,
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="Its extension, such as .csv or .jsonl, sets the format.")
    ],
    arguments: CorpusArguments = None,
    format: Annotated[
        str | None, typer.Option(help="csv, parquet, jsonl, conllu, conll2009, semeval-1, -2.1 or -2.2.")
    ] = None,
    frame: Annotated[
        str | None,
        typer.Option(
            metavar="REFERENCE",
            help="Keep one frame, such as buy. A table then has a row per event and a column per slot.",
        ),
    ] = None,
    overwrite: OverwriteOption = False,
) -> None:
    """Label new text with a model."""
    from recon_srl.cli import config, hydra_config, jobs

    label_config = hydra_config.parse_arguments(
        config.LabelConfig, arguments, model=model, out=out, format=format, overwrite=overwrite
    )
    # `parse_arguments` treats "" as unset, but an empty reference must be an error.
    jobs.label_corpus(label_config if frame is None else label_config.model_copy(update={"frame": frame}))


@app.command("evaluate")
def evaluate_system(
    model: Annotated[
        Path, typer.Argument(metavar="MODEL", help="A model directory, or any system's .jsonl.")
    ],
    arguments: CorpusArguments = None,
    json: JsonOption = False,
    identified: IdentifiedOption = False,
) -> None:
    """Score a model and the baselines against a gold corpus."""
    from recon_srl.cli import config, hydra_config, jobs

    jobs.evaluate_system(
        hydra_config.parse_arguments(
            config.EvaluateConfig, arguments, model=model, json=json, identified=identified
        )
    )


@app.command("compare")
def compare_systems(
    arguments: Annotated[
        list[str],
        typer.Argument(
            metavar="GOLD SYSTEM SYSTEM... [KEY=VALUE...]",
            help="A gold file or directory, then model directories or .jsonl files of labels.",
        ),
    ],
    json: JsonOption = False,
    identified: IdentifiedOption = False,
) -> None:
    """Score systems side by side, with confidence intervals and paired tests."""
    from recon_srl.cli import comparison, config, hydra_config

    comparison.compare_systems(
        hydra_config.parse_arguments(config.CompareConfig, arguments, json=json, identified=identified)
    )


@app.command("report")
def write_model_report(model: ModelArgument) -> None:
    """Write MODEL/report.html, a page for browsing the lexicon."""
    from recon_srl.cli import jobs

    jobs.write_model_report(model)


@app.command("correct")
def correct_model(
    model: ModelArgument,
    corrections: Annotated[Path, typer.Argument(metavar="CORRECTIONS", help="A YAML file.")],
    out: Annotated[Path, typer.Option(metavar="MODEL", help="The corrected model's directory.")],
    overwrite: OverwriteOption = False,
) -> None:
    """Rename, merge and split frames, and rename slots and roles, into a new model."""
    from recon_srl.cli import jobs

    jobs.correct_model(model, corrections, out, overwrite=overwrite)


@app.command("finetune")
def finetune_model(
    model: ModelArgument,
    out: Annotated[Path, typer.Option(metavar="MODEL", help="The fine-tuned model's directory.")],
    arguments: CorpusArguments = None,
    overwrite: OverwriteOption = False,
) -> None:
    """Learn the roles, frames and slots of a few gold sentences, into a new model.

    Example: recon-srl finetune model gold.conllu --out tuned
    """
    from recon_srl.cli import config, finetuning, hydra_config

    finetuning.finetune_model(
        hydra_config.parse_arguments(
            config.FinetuneConfig, arguments, model=model, out=out, overwrite=overwrite
        )
    )


@app.command("review")
def review_model(
    model: ModelArgument,
    out: Annotated[
        Path,
        typer.Option(metavar="MODEL", help="The corrected model's directory. A review there is resumed."),
    ],
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="The port on 127.0.0.1; 0 is any free port.")
    ] = 0,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Correct the lexicon in a browser, into a new model."""
    from recon_srl.cli import review

    review.review_model(model, out, port, open_browser=not no_browser)


@app.command("export")
def export_lexicon(
    model: ModelArgument,
    format: Annotated[str, typer.Option(help="json, csv, propbank or framenet.")],
    out: Annotated[Path, typer.Option(metavar="PATH", help="A file; a directory for propbank and framenet.")],
    overwrite: OverwriteOption = False,
) -> None:
    """Write the lexicon in another tool's format."""
    from recon_srl.cli import jobs

    jobs.export_lexicon(model, format, out, overwrite=overwrite)


@app.command("sweep")
def sweep_threshold(
    out: Annotated[Path, typer.Option(metavar="DIRECTORY", help="The directory for the tables and plots.")],
    arguments: CorpusArguments = None,
    roles: Annotated[bool, typer.Option("--roles", help="Tune roles=graph, not frames=paper.")] = False,
    size: Annotated[int, typer.Option(min=1, help="The number of predicates to sample.")] = 600,
    runs: Annotated[int, typer.Option(min=1, help="The number of runs at each threshold.")] = 30,
    overwrite: OverwriteOption = False,
) -> None:
    """Tune the graph methods' threshold on a gold development corpus."""
    from recon_srl.cli import config, hydra_config, jobs

    jobs.sweep_threshold(
        hydra_config.parse_arguments(
            config.SweepConfig,
            ["frames=paper", "roles=graph", *(arguments or ())],
            out=out,
            overwrite=overwrite,
            tune_roles=roles,
            sample_size=size,
            run_count=runs,
        )
    )


@app.command("cache")
def show_cache(
    clear: Annotated[bool, typer.Option("--clear", help="Delete the files that recon-srl cached.")] = False,
) -> None:
    """Show or clear the cache of vectors, parses, checkpoints and data sets."""
    from recon_srl.cli import jobs

    jobs.show_cache(clear=clear)
