import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import sync_playwright

from recon_srl.corpus.labels import Argument, Label, Phrase
from recon_srl.lexicon import Corrections, Lexicon

# Each line is a frame id, then a sentence: VERB or NOUN.n, and each argument as FILLER|FUNCTION|ROLE[|SLOT].
SAMPLE_CORPUS = """
f1 she|subject|r1 buy car|object|r2 dealer|oblique:from|r3
f1 he|subject|r1 buy car|object|r2 today|adverb|r4
f1 we|subject|r1 buy bread|object|r2 town|oblique:in+dat|r5
f1 firm|subject|r1 purchase land|object|r2 auction|oblique:at|r6
f1 she|subject|r1 rent flat|object|r2
f1 he|subject|r1 lease office|object|r2
f2 she|subject|r1 run company|object|r2
f2 he|subject|r1 run company|object|r2
f2 he|subject|r1 manage hotel|object|r2 today|adverb|r4
f3 dog|subject|r1 run park|oblique:to|r3
f3 we|subject|r1 walk home|adverb|r3
f4 museum|subject|r1|r2 acquire painting|object|r2|r1 cash|oblique:for|r7|r3
f5 engine|subject|r2 run
f6 rain
"""
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
EDGE_CASE_WORDS = [
    "</script><script>window.broken=1</script>",
    "<img/src=x/onerror=window.broken=1>",
    "=1+1",
    "@SUM(A1)",
    "[bold]x[/red]",
    "\x1b[31m\x00\x0b",
    "../../up",
    "__proto__",
    "CON",
    "12",
    "a&b\"'<!--",
    "😀é",
    "كتب",
    "{{7*7}}",
    "ü" * 300,
]


def _parse_label(sentence_number, line):
    frame, *words = line.split(" ")
    text, arguments = "", []
    for word_id, word in enumerate(words, 1):
        lemma, *analysis = word.split("|")
        span_fields = {
            "id": word_id,
            "span": (word_id, word_id),
            "offsets": (len(text), len(text) + len(lemma)),
        }
        text += f"{lemma} "
        if analysis:
            slot = f"{frame}.{analysis[-1]}"
            argument_fields = {"function": analysis[0], "role": analysis[1], "slot": slot}
            arguments.append(Argument(lemma=lemma, text=lemma, **span_fields, **argument_fields))
        else:
            pos = "NOUN" if lemma.endswith(".n") else "VERB"
            predicate = Phrase(lemma=lemma.removesuffix(".n"), pos=pos, text=lemma, **span_fields)
    label = Label(sentence=sentence_number, text=f"{text}.", predicate=predicate, frame=frame, arguments=())
    return replace(label, arguments=tuple(arguments), known=not frame.startswith("new:"))


@pytest.fixture(scope="session")
def parse_labels():
    """Return a function that parses lines in the format of `SAMPLE_CORPUS` into unnamed labels."""
    return lambda lines: [
        _parse_label(sentence_number, line)
        for sentence_number, line in enumerate(lines.strip().split("\n"), 1)
    ]


@pytest.fixture(scope="session")
def build_lexicon():
    """Return a function that builds a lexicon and its named labels from unnamed labels."""

    def build_lexicon(labels):
        lexicon = Lexicon.build(labels)
        return lexicon, [lexicon.name(label) for label in labels]

    return build_lexicon


@pytest.fixture(scope="session")
def unnamed_labels(parse_labels):
    """The unnamed labels of `SAMPLE_CORPUS`, and one label with an unknown frame."""
    return parse_labels(SAMPLE_CORPUS + "new:blorf it|subject|r1 blorf")


@pytest.fixture(scope="session")
def sample_lexicon_and_labels(build_lexicon, unnamed_labels):
    """The lexicon and named labels of `SAMPLE_CORPUS`."""
    return build_lexicon(unnamed_labels)


@pytest.fixture(scope="session")
def edge_case_words():
    return EDGE_CASE_WORDS


@pytest.fixture(scope="session")
def edge_case_lexicon_and_labels(parse_labels, build_lexicon):
    """A lexicon and labels in which each of `EDGE_CASE_WORDS` is a verb, a filler and an adposition."""
    lines = [
        f"f{index % 8} {word}|subject|r1 {word} {word}|oblique:{word}|r2"
        for index, word in enumerate(EDGE_CASE_WORDS)
    ]
    return build_lexicon(parse_labels("\n".join(lines)))


@pytest.fixture(scope="session")
def parse_corrections(tmp_path_factory):
    """Return a function that parses YAML text into `Corrections`."""
    path = tmp_path_factory.mktemp("corrections") / "fix.yaml"

    def read_corrections(text):
        path.write_text(text, encoding="utf-8")
        return Corrections.read(path)

    return read_corrections


# Module scope: Playwright keeps an asyncio loop running in this thread, which must not reach other tests.
@pytest.fixture(scope="module")
def browser():
    executable_path = shutil.which("chromium")
    if not executable_path:
        pytest.skip("requires chromium on PATH")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=executable_path, args=CHROMIUM_FLAGS) as chromium,
    ):
        yield chromium
