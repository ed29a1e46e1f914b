"""HTML: the prose that a browser displays, with each character's position in the file.

The standard library's parser is used because lxml reports lines but not columns.
"""

import re
from codecs import BOM_UTF8
from collections import Counter
from html import unescape
from html.parser import HTMLParser

from recon_srl.corpus.formats.base import Detector, FileSample, Format
from recon_srl.corpus.formats.markup import ExtractedText, read_markup


def _make_tag_set(names: str) -> frozenset[str]:
    return frozenset(names.split())


_VOID_TAGS = _make_tag_set("area base br col embed hr img input link meta param source track wbr")
_EXCLUDED_TAGS = _make_tag_set(
    "audio canvas code datalist iframe math noembed noframes noscript object pre rp rt script select style "
    "svg template textarea title video xmp"
)
_BLOCK_TAGS = _make_tag_set(
    "address article aside blockquote center dd details dialog div dl dt fieldset figcaption figure footer "
    "form h1 h2 h3 h4 h5 h6 header hgroup hr li main menu nav ol p pre section summary table ul"
)
_SENTENCE_BOUNDARY_TAGS = _BLOCK_TAGS | _make_tag_set("body button caption legend option td th tr")
# End tags are optional. For a start tag: the open elements that it closes, and those that end the search.
_IMPLIED_END_TAGS = {
    tag: (_make_tag_set(closed_tags), _make_tag_set(scope_tags))
    for start_tags, closed_tags, scope_tags in [
        ("li", "li", "ul ol menu"),
        ("dd dt", "dd dt", "dl"),
        ("td th", "td th", "table"),
        ("tr", "tr", "table"),
        ("tbody tfoot", "thead tbody tfoot", "table"),
        ("rb rp rt", "rp rt", "ruby"),
    ]
    for tag in start_tags.split()
}
_PARAGRAPH_SCOPE_TAGS = _make_tag_set("button noscript object table td template th")
_MAX_SEARCH_DEPTH = 100  # keeps the time linear in a page of unclosed tags

_HIDDEN_STYLE_PATTERN = re.compile(r"(?<![\w-])(display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
_REFERENCE_OR_TEXT_PATTERN = re.compile(
    r"(&(?:#[xX][0-9a-fA-F]{1,8}|#[0-9]{1,8}(?![0-9])|\w{1,32});?)|&|[^&]+"
)
_LINE_BREAKS_TO_SPACES = str.maketrans("\r\n\f", "   ")
_HTML_START_PATTERN = re.compile(
    rb"\s*(<\?xml[^>]*>\s*)?(<!--|<(!doctype\s+html|html|head|body|meta|title|article|section|div|h[1-6]|p|"
    rb"table|ul)[\s>])",
    re.IGNORECASE,
)


class _ProseExtractor(HTMLParser):
    """Appends the visible text of `markup` to `prose`, with a blank line at each block boundary."""

    def __init__(self, markup: str) -> None:
        super().__init__()
        self.prose = ExtractedText()
        self._markup = markup
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", markup))]
        self._open_tags: list[str] = []
        self._open_tag_counts: Counter[str] = Counter()
        self._hidden_depth: int | None = None  # the index in `_open_tags` of the outermost hidden element

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _BLOCK_TAGS:
            self._close_implied_element(frozenset("p"), _PARAGRAPH_SCOPE_TAGS)
        if tag in _IMPLIED_END_TAGS:
            self._close_implied_element(*_IMPLIED_END_TAGS[tag])
        self._append_boundary(tag)
        if tag not in _VOID_TAGS:
            if self._hidden_depth is None and _is_hidden(tag, dict(attrs)):
                self._hidden_depth = len(self._open_tags)
            self._open_tags.append(tag)
            self._open_tag_counts[tag] += 1

    def handle_endtag(self, tag: str) -> None:
        if self._open_tag_counts[tag]:
            while self._pop_element() != tag:
                pass
        if tag not in _VOID_TAGS:
            self._append_boundary(tag)

    def handle_data(self, data: str) -> None:
        if self._hidden_depth is not None:
            return
        line_number, column = self.getpos()
        start = self._line_starts[line_number - 1] + column
        for match in _REFERENCE_OR_TEXT_PATTERN.finditer(self._markup, start, start + len(data)):
            if match[1] and (text := unescape(match[1])) != match[1]:
                self.prose.append_replacement(text.translate(_LINE_BREAKS_TO_SPACES), *match.span())
            else:
                self.prose.append_copy(match[0].translate(_LINE_BREAKS_TO_SPACES), match.start())

    def _append_boundary(self, tag: str) -> None:
        if self._hidden_depth is None:
            if tag in _SENTENCE_BOUNDARY_TAGS:
                self.prose.append_separator("\n\n")
            elif tag == "br":
                self.prose.append_separator("\n")

    def _close_implied_element(self, closed_tags: frozenset[str], scope_tags: frozenset[str]) -> None:
        for tag in reversed(self._open_tags[-_MAX_SEARCH_DEPTH:]):
            if tag in closed_tags:
                self.handle_endtag(tag)
            if tag in closed_tags or tag in scope_tags:
                return

    def _pop_element(self) -> str:
        tag = self._open_tags.pop()
        self._open_tag_counts[tag] -= 1
        if self._hidden_depth == len(self._open_tags):
            self._hidden_depth = None
        return tag


def extract_html_text(markup: str) -> ExtractedText:
    """Return the visible prose of the HTML `markup`, with each character's offsets in `markup`."""
    extractor = _ProseExtractor(markup)
    # Ampersands are masked, so that the parser reports text at its original length.
    extractor.feed(markup.replace("&", "_"))
    extractor.close()
    return extractor.prose


def _is_hidden(tag: str, attributes: dict[str, str | None]) -> bool:
    return (
        tag in _EXCLUDED_TAGS
        or "hidden" in attributes
        or (tag == "dialog" and "open" not in attributes)
        or bool(_HIDDEN_STYLE_PATTERN.search(attributes.get("style") or ""))
    )


def _matches_signature(sample: FileSample) -> bool:
    if sample.suffix in HTML.suffixes:
        return True
    first_bytes = sample.first_bytes.removeprefix(BOM_UTF8)
    if sample.suffix == ".xml" or not (match := _HTML_START_PATTERN.match(first_bytes)):
        return False
    # XML can start with a comment too, and then has a declaration or a corpus's root element.
    return match[2] != b"<!--" or not (match[1] or re.search(rb"<(corpus|lexUnit|fullText)", first_bytes))


HTML: Format = Format(
    name="html",
    suffixes=(".html", ".htm", ".xhtml"),
    has_exclusive_suffixes=True,
    detector=Detector(matches_signature=_matches_signature, priority=1),  # HTML need not be well-formed XML
    read=lambda source, _: read_markup(source, extract_html_text),
)
