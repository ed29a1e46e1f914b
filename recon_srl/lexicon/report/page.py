"""The single-file HTML report. Its JavaScript renders every view from the data of `ReportDataBuilder`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from recon_srl.common.files import PathLike
from recon_srl.corpus.labels import Label
from recon_srl.lexicon.inventory import Lexicon
from recon_srl.lexicon.report.data import ReportDataBuilder, serialize_script_json

DEFAULT_TITLE = "Induced lexicon"


def write_report(
    path: PathLike,
    lexicon: Lexicon,
    labels: Sequence[Label],
    evaluation: Mapping[str, Any] | None = None,
    title: str = DEFAULT_TITLE,
) -> None:
    """Write `lexicon` as a self-contained HTML page that makes no network requests.

    Args:
        path: The output file.
        lexicon: The lexicon to display.
        labels: The named training labels, which supply the counts and examples.
        evaluation: The scores to display, or None to omit the scores page.
        title: The page title.

    Raises:
        ReconError: If `labels` do not match `lexicon`.
    """
    data = ReportDataBuilder(lexicon, labels).build_page_data(lexicon, labels, evaluation)
    Path(path).write_text(render_page(data, title), "utf-8", errors="replace")


def render_page(
    data: Mapping[str, Any],
    title: str = DEFAULT_TITLE,
    *,
    scripts: Sequence[str] = (),
    styles: Sequence[str] = (),
    allow_fetch: bool = False,
) -> str:
    """Return the HTML of the report.

    Args:
        data: The result of `ReportDataBuilder.build_page_data`, with any further keys that `scripts` read.
        title: The page title.
        scripts: Trusted JavaScript sources, which run after the report's and before the first render.
        styles: Trusted CSS sources, which follow the report's.
        allow_fetch: Whether the content security policy permits requests to the page's origin.
    """
    from recon_srl.lexicon.report.rendering import render_template  # loads Jinja

    return render_template(
        "report.html",
        title=title,
        data=serialize_script_json(data),
        scripts=scripts,
        styles=styles,
        allow_fetch=allow_fetch,
    )
