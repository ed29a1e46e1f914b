import json
from dataclasses import asdict

import conllu
import numpy as np
import pytest

from recon_srl.common.errors import InputError, ReconError
from recon_srl.corpus import (
    Argument,
    Gold,
    Label,
    Phrase,
    read,
    read_gold,
    read_labels,
    write_jsonl,
    write_labels,
)


def make_label(frame):
    arguments = (Argument(id=1, role="r1", slot=f"{frame}.r1"), Argument(id=6, role="r2", slot=f"{frame}.r2"))
    return Label(sentence=1, predicate=Phrase(id=4, lemma="sell"), frame=frame, arguments=arguments)


def test_write_conllu_changes_only_misc_of_labelled_words(samples_directory, tmp_path):
    first, second = read(samples_directory / "plain.conllu")
    write_labels(tmp_path / "out.conllu", [(first, [make_label("f7")]), (second, [])])
    written = (tmp_path / "out.conllu").read_text("utf-8")
    assert written.startswith(newdoc_line := f"# newdoc id = {first.file}\n")
    assert written.removeprefix(newdoc_line) == (
        (samples_directory / "plain.conllu")
        .read_text("utf-8")
        .replace("4:nsubj\t_", "4:nsubj\tRole=4:r1|Slot=4:f7.r1")
        .replace("Gloss=vend", "Gloss=vend|Frame=f7")
        .replace("SpaceAfter=No", "SpaceAfter=No|Role=4:r2|Slot=4:f7.r2")
    )
    assert conllu.parse(written)[0].filter(id=4)[0]["misc"] == {"Gloss": "vend", "Frame": "f7"}


def test_write_conllu_replaces_existing_labels(samples_directory, tmp_path):
    original = read(samples_directory / "plain.conllu")[0]
    write_labels(tmp_path / "old.conllu.gz", [(original, [make_label("f7")])])
    write_labels(tmp_path / "new.conllu", [(read(tmp_path / "old.conllu.gz")[0], [make_label("f8")])])
    assert "f7" not in (tmp_path / "new.conllu").read_text("utf-8")
    assert read_gold(tmp_path / "new.conllu")[0].gold == {4: Gold("f8", {1: "r1", 6: "r2"})}


@pytest.mark.parametrize("suffix", [".conllu", ".conll2009"])
@pytest.mark.parametrize(
    "name",
    ["up1-english.conllu", "up1-german.conllu", "up2.conllup", "conll2008.txt", "semeval.txt", "salsa.xml"],
)
def test_write_labels_round_trips_each_input_format(
    samples_directory, tmp_path, read_with_stub_parser, convert_gold_to_labels, name, suffix
):
    corpus = read_with_stub_parser(samples_directory / name, trees=str(samples_directory / "story.conllu"))
    write_labels(tmp_path / f"out{suffix}", convert_gold_to_labels(corpus))
    reread_corpus = read_gold(tmp_path / f"out{suffix}")
    assert [gold for _, gold in reread_corpus] == [gold for _, gold in corpus]
    if suffix == ".conllu":
        assert [(s.text, s.propositions) for s, _ in reread_corpus] == [
            (s.text, s.propositions) for s, _ in corpus
        ]
        lines = (tmp_path / "out.conllu").read_text("utf-8").splitlines()
        assert {line.count("\t") for line in lines if line and line[0] != "#"} == {9}


@pytest.mark.parametrize(
    ("task", "record"),
    [
        ("1", "buy_back.Commerce_buy"),
        ("2.1", "buy_back.Commerce_buy firm-:-2-:-Commerce_buy.Buyer old_stock-:-4_5-:-Commerce_buy.Goods"),
        ("2.2", "buy_back.na firm-:-2-:-Buyer old_stock-:-4_5-:-Goods"),
    ],
)
def test_write_semeval_formats_records_for_each_task(
    samples_directory, tmp_path, convert_gold_to_labels, task, record
):
    labelled = convert_gold_to_labels(
        read_gold(samples_directory / "semeval.txt", trees=str(samples_directory / "story.conllu"))
    )
    write_labels(tmp_path / f"task-{task}.txt", labelled)
    write_labels(tmp_path / "named", labelled, format=f"semeval-{task}")
    assert (tmp_path / "named").read_text().splitlines()[0] == f"#20001001 3_6 {record}"
    assert (tmp_path / "named").read_text() == (tmp_path / f"task-{task}.txt").read_text()


def test_write_jsonl_writes_label_with_unescaped_unicode(tmp_path):
    label = Label(sentence=np.int64(1), text="Zoë\u2028", predicate=Phrase(id=1), frame="f1", arguments=())
    write_jsonl(tmp_path / "a", [label])
    (line,) = (tmp_path / "a").read_text("utf-8").splitlines()
    assert "Zoë" in line
    assert json.loads(line) == json.loads(json.dumps(asdict(label), default=int))


@pytest.mark.parametrize(
    ("name", "options"),
    [("a.xlsx", {}), ("a.jsonl", {"format": "xlsx"}), ("existing.jsonl", {}), ("directory.jsonl", {})],
)
def test_write_labels_rejects_invalid_output_before_consuming_labels(tmp_path, name, options):
    (tmp_path / "existing.jsonl").write_text("original")
    (tmp_path / "directory.jsonl").mkdir()
    labelled = iter(["untouched"])
    with pytest.raises(ReconError):
        write_labels(tmp_path / name, labelled, **options)
    assert (list(labelled), (tmp_path / "existing.jsonl").read_text()) == (["untouched"], "original")


def test_write_labels_failure_preserves_existing_file(samples_directory, tmp_path):
    def generate_labels():
        yield read(samples_directory / "plain.conllu")[0], [make_label("f7")]
        raise InputError("corpus", 1, "broken")

    (tmp_path / "a.jsonl").write_text("old")
    with pytest.raises(InputError):
        write_labels(tmp_path / "a.jsonl", generate_labels(), overwrite=True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_read_labels_accepts_minimal_external_records(tmp_path):
    arguments = [{"id": 6, "role": 1, "slot": 2.5, "score": None}]
    line = json.dumps(
        {"sentence": 3, "predicate": {"id": 4}, "frame": 7, "arguments": arguments, "by": "them"}
    )
    (tmp_path / "a").write_text(f"\ufeff{line}\r\n\r\n", "utf-8")
    expected = Label(
        sentence=3, predicate=Phrase(id=4), frame="7", arguments=(Argument(id=6, role="1", slot="2.5"),)
    )
    assert list(read_labels(tmp_path / "a")) == [expected]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{", "expected a JSON object"),
        ("[" * 5000, "expected a JSON object"),
        ("3", "expected an object"),
        ('{"sentence": 1, "predicate": {"id": 4}, "arguments": []}', "frame: field required"),
        ('{"sentence": 1, "predicate": {"id": "x"}, "frame": "f", "arguments": []}', "predicate.id"),
    ],
    ids=range(5),
)
def test_read_labels_reports_invalid_line(tmp_path, line, message):
    (tmp_path / "a").write_text(f"\n{line}\n")
    with pytest.raises(InputError, match=f"a:2: .*{message}"):
        list(read_labels(tmp_path / "a"))


@pytest.mark.parametrize(("suffix", "column"), [(".conllu", 7), (".conll2009", 10), (".conll2009", 11)])
@pytest.mark.parametrize(
    ("row", "settings"),
    [
        ("1 Go go go VB VB _ _ 0 0 Obj_Co SB _ _", {}),
        ("1 Go go go VB VB _ _ 0 0 SB Obj_Co _ _", {"syntax": "predicted"}),
        ("1 Go go VB VB Go go VB 0 Obj_Co _", {}),
        ("1 Go go VERB VB _ 0 Obj_Co _ _", {}),
    ],
)
def test_write_labels_preserves_case_of_relations(tmp_path, row, settings, suffix, column):
    (tmp_path / "a").write_text(row.replace(" ", "\t"))
    write_labels(tmp_path / f"out{suffix}", [(read(tmp_path / "a", **settings)[0], [])])
    assert (tmp_path / f"out{suffix}").read_text().strip().splitlines()[-1].split("\t")[column] == "Obj_Co"


def test_write_conll2009_preserves_tags_of_unknown_tag_set(tmp_path):
    text = "1 casa casa casa n n gen=f gen=f 0 0 Sentence Sentence _ _\n\n".replace(" ", "\t")
    (tmp_path / "a").write_text(text)
    write_labels(tmp_path / "out.conll09", [(read(tmp_path / "a")[0], [])])
    assert (tmp_path / "out.conll09").read_text() == text
