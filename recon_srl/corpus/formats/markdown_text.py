"""Markdown: converted to HTML with source offsets, so that one extractor decides what is visible.

markdown-it-py reports the lines of each block but no inline positions, so those are recovered here.
"""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache
from html import escape
from typing import TYPE_CHECKING

from recon_srl.corpus.formats.base import Detector, Format
from recon_srl.corpus.formats.html_text import extract_html_text
from recon_srl.corpus.formats.markup import ExtractedText, read_markup

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

type InlineRule = Callable[[StateInline, bool], bool]

_SUFFIXES = (".md", ".markdown")
# YAML or TOML. A key or comment must follow the opening line, which is otherwise a thematic break.
_FRONT_MATTER_PATTERN = re.compile(
    r"(---|\+\+\+)[ \t]*\r?\n\s*(?=#|\[|[\w\"'][^\n:=]*[:=]).*?^(\1|\.\.\.)[ \t]*\r?$",
    re.DOTALL | re.MULTILINE,
)
_START_TAG_PATTERN = re.compile(r"<([\w-]+)")
_END_TAG_PATTERN = re.compile(r"</([\w-]+)")
_LINE_END_PATTERN = re.compile(r"\r\n?|\n")
_WORD_OR_SPACE_PATTERN = re.compile(r"(\s+)|[^\s|]+|\|")  # a table cell's `|` is `\|` in the source
# Footnote references and task list markers are extensions that the parser leaves in the text.
_TEXT_PART_PATTERN = re.compile(r"(\[\^[\w-]+\]:?|^\[[ xX]\] )|([<&])|[^<&\[]+|\[")


def extract_markdown_text(markup: str) -> ExtractedText:
    """Return the visible prose of the Markdown `markup`, with each character's offsets in `markup`."""
    if front_matter := _FRONT_MATTER_PATTERN.match(markup):
        markup = "\n" * front_matter.end() + markup[front_matter.end() :]
    line_starts = [0, *(match.end() for match in _LINE_END_PATTERN.finditer(markup))]
    html, position = ExtractedText(), 0
    for token in _get_parser().parse(markup):
        if token.type not in ("inline", "html_block"):
            # A void element ends a sentence, and leaves the nesting of embedded HTML unchanged.
            html.append_separator("<hr>")
            continue
        position = max(position, line_starts[token.map[0]] if token.map else 0)
        content, position = _locate_content(token.content, markup, position)
        rendered = content if token.type == "html_block" else _render_inline(token).remap(content)
        html.extend(rendered)
    return extract_html_text(html.get_text()).remap(html)


@cache
def _get_parser() -> MarkdownIt:
    from markdown_it import MarkdownIt, rules_inline

    # Without `text_join`, escapes and entities stay separate tokens, and all other text is verbatim.
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    parser.disable("text_join")
    parser.validateLink = lambda url: True  # type: ignore[method-assign]  # no link is ever rendered
    for name in ("autolink", "backticks", "image", "link"):
        rule = getattr(rules_inline, "backtick" if name == "backticks" else name)
        parser.inline.ruler.at(name, _record_end_position(rule))
    return parser


def _record_end_position(rule: InlineRule) -> InlineRule:
    """Return `rule`, extended to store its end position in the last token that it produces."""

    def apply_rule(state: StateInline, silent: bool) -> bool:
        token_count = len(state.tokens)
        is_match = rule(state, silent)
        if is_match and len(state.tokens) > token_count:
            state.tokens[-1].meta["end"] = state.pos
        return is_match

    return apply_rule


def _locate_content(content: str, markup: str, position: int) -> tuple[ExtractedText, int]:
    """Return `content` mapped to `markup`, where it follows `position` with list and quote markers."""
    located = ExtractedText()
    for match in _WORD_OR_SPACE_PATTERN.finditer(content):
        if match[1] or (start := markup.find(match[0], position)) < 0:
            located.append_replacement(match[0], position, position)
        else:
            located.append_copy(match[0], start)
            position = start + len(match[0])
    return located, position


def _render_inline(parent: Token) -> ExtractedText:
    """Return the HTML of the text and embedded HTML in `parent`, mapped to `parent.content`."""
    html, position, is_autolink = ExtractedText(), 0, False
    for token in parent.children or ():
        if token.type in ("link_open", "link_close"):
            is_autolink = token.type == "link_open" and token.markup == "autolink"
        if "end" in token.meta:  # code, an image or a link's target
            position = token.meta["end"]
        elif token.type in ("softbreak", "hardbreak"):
            html.append_separator(" " if token.type == "softbreak" else "<br>")
        elif not is_autolink:
            is_text = token.type == "text" or (token.type == "text_special" and token.content == token.markup)
            is_verbatim = is_text or token.type == "html_inline"
            source_text = token.content if is_verbatim else "[" if token.type == "link_open" else token.markup
            start = max(position, parent.content.find(source_text, position))
            position = start + len(source_text)
            if is_text:
                _append_text(html, token.content, start)
            elif token.type == "html_inline":
                html.append_copy(token.content, start)
            elif token.type == "text_special":
                html.append_replacement(escape(token.content), start, position)
    # An inline element ends with its paragraph. Otherwise a placeholder such as `<title>` hides the rest.
    text = html.get_text()
    unclosed_tags = Counter(_START_TAG_PATTERN.findall(text)) - Counter(_END_TAG_PATTERN.findall(text))
    html.append_separator("".join(f"</{tag}>" for tag in unclosed_tags.elements()))
    return html


def _append_text(html: ExtractedText, text: str, start: int) -> None:
    for match in _TEXT_PART_PATTERN.finditer(text):
        if match[2]:
            html.append_replacement(escape(match[2]), start + match.start(), start + match.end())
        elif not match[1]:
            html.append_copy(match[0], start + match.start())


MARKDOWN = Format(
    name="markdown",
    suffixes=_SUFFIXES,
    has_exclusive_suffixes=True,
    detector=Detector(matches_signature=lambda sample: sample.suffix in _SUFFIXES, priority=2),
    read=lambda source, _: read_markup(source, extract_markdown_text),
)
