from dataclasses import replace

import pytest

from recon_srl.lexicon import export

PRIVATE_VALUE = "anna@example.org"


@pytest.mark.parametrize("export_format", ["json", "csv", "propbank", "framenet"])
def test_export_omits_document_metadata(parse_labels, build_lexicon, tmp_path, export_format):
    raw_labels = parse_labels("f1 firm|subject|r1 purchase land|object|r2")
    lexicon, labels = build_lexicon(raw_labels)
    labels = [replace(label, metadata={"email": PRIVATE_VALUE}) for label in labels]
    export(lexicon, labels, export_format, tmp_path / "export")
    content = "".join(path.read_text("utf-8") for path in tmp_path.rglob("*") if path.is_file())
    assert "land" in content
    assert PRIVATE_VALUE not in content
