"""The visible prose of HTML and Markdown, and its offsets in the file."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recon_srl.corpus.formats.html_text import extract_html_text
from recon_srl.corpus.formats.markdown_text import extract_markdown_text


def split_paragraphs(prose):
    return [" ".join(part.split()) for part in prose.get_text().split("\n\n") if part.strip()]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<head><title>T</title><style>p{}</style><body><h1>A</h1>b<div>c</div>", ["A", "b", "c"]),
        (
            "<p>An<b>na</b> <a href='u?a&b>'>left</a><!-- c -->.<script>if(a<b)f('<p>')</script>",
            ["Anna left."],
        ),
        ("<p>a\n\nb<br>c<br><br>d", ["a b c", "d"]),
        ("AT&T &amp; Jos&eacute; &#8364;&#x35; &# 1 < 2 &copy", ["AT&T & José €5 &# 1 < 2 ©"]),
        ("<p hidden>a<p>b<ul><li hidden>c<ul><li>d</ul><li>e</ul>", ["b", "e"]),
        ("<div style='DISPLAY: none'><div>a</div>b</div>c<img hidden>d", ["cd"]),
        ("<table><tr hidden><td>a<tr><td>b<td hidden>c<td>d</table>", ["b", "d"]),
        ("a <code>b</code> c<pre>d</pre><template><p>e</template><svg><text>f</text></svg>g", ["a c", "g"]),
        ("<ruby>a<rt>x<rt>y</ruby>b<svg/>c", ["abc"]),
        ("", []),
    ],
)
def test_extract_html_text_returns_visible_prose(markup, expected):
    assert split_paragraphs(extract_html_text(markup)) == expected


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("---\ntitle: T\n---\n# A #\nb\nc\n\n- d\n- [x] e\n\n```\nf\n```\n\n    g\n", ["A", "b c", "d", "e"]),
        ("+++\r\ntitle = 'T'\r\n+++\r\na", ["a"]),
        ("---\nJust prose\n\n---\nb", ["Just prose", "b"]),
        ("[a](http://b 't') ![c](d) <http://e> `f` [g][r] ~~h~~[^1]\n\n[r]: http://i", ["a g h"]),
        ("| a | b \\| c |\n|--|--|\n| d | e |", ["a", "b | c", "d", "e"]),
        ("> a\n> **b** \\* 2 * 3 &amp; &lt;i> snake_case", ["a b * 2 * 3 & <i> snake_case"]),
        ("<div hidden>\n\na\n\n</div>\n\nb <span hidden>c</span> <!-- d -->e", ["b e"]),
        ("Use <title> here\n\nb", ["Use", "b"]),
        ("", []),
    ],
)
def test_extract_markdown_text_returns_visible_prose(markup, expected):
    assert split_paragraphs(extract_markdown_text(markup)) == expected


@pytest.mark.parametrize(
    ("name", "markup"),
    [
        ("a.html", "<!DOCTYPE html>\r\n<p title=sold>Jos&eacute;<!-- sold -->\r\n<i>sold</i> it</p>"),
        ("a", "<?xml version='1.0'?>\n<html><p title=sold>Jos&eacute; <i>sold</i> it<br></html>"),
        ("a.md", "---\r\nsold: 1\r\n---\r\n> [Jos&eacute;](sold 'sold') `sold`\r\n> *sold* it"),
    ],
)
def test_read_markup_offsets_slice_file(tmp_path, read_with_stub_parser, name, markup):
    (tmp_path / name).write_bytes(markup.encode())
    [(sentence, _)] = read_with_stub_parser(tmp_path / name)
    assert (sentence.document.id, sentence.text) == (name, "José sold it")
    assert [markup[start:end] for start, end in sentence.document_offsets] == ["Jos&eacute;", "sold", "it"]
    assert sentence.document_offsets[1][0] == markup.rindex("sold")


MARKUP_FRAGMENTS = [
    *[
        "a",
        "b",
        "ab",
        "*",
        "**",
        "_",
        "`",
        "~~",
        "[",
        "]",
        "](",
        ")",
        "![",
        "<",
        ">",
        "<i>",
        "</i>",
        "<p>",
        "<!--",
        "-->",
        "&",
        "&amp;",
        "\\",
        "|",
        "#",
        "1.",
        "-",
        "<x:b>",
    ],
    *[" ", "  ", "\t", "\n", "\r\n", "\n\n", "\n> ", "\n- ", "\n|-|-|\n", "[a](b)", "\n[a]: b\n"],
]


@pytest.mark.parametrize("extract_text", [extract_html_text, extract_markdown_text])
@settings(max_examples=400, derandomize=True, deadline=None)
@given(markup=st.lists(st.sampled_from(MARKUP_FRAGMENTS), max_size=25).map("".join))
def test_extracted_letters_map_to_source_in_order(extract_text, markup):
    prose = extract_text(markup)
    letters = [(letter, span) for letter, span in zip(prose.get_text(), prose, strict=True) if letter in "ab"]
    assert [markup[start:end] for _, (start, end) in letters] == [letter for letter, _ in letters]
    assert [span for _, span in letters] == sorted({span for _, span in letters})
