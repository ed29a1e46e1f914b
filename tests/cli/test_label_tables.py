import pytest

from recon_srl import to_dataframe

pd = pytest.importorskip("pandas")


@pytest.mark.parametrize("has_frame", [False, True])
def test_label_table_equals_dataframe(run_cli, model, saved_model_directory, demo_file, has_frame):
    frame = model.lexicon[0].name if has_frame else None
    options = ["--frame", frame] if frame else []
    run_cli("label", saved_model_directory, demo_file, "--out", "a.parquet", *options)
    expected = to_dataframe(model.labels_, frame)
    assert pd.read_parquet("a.parquet").to_json() == pd.DataFrame(expected.to_dict("list")).to_json()
    assert len(expected) >= model.lexicon[0].count


def test_to_dataframe_uses_lexicon_of_empty_result(model):
    table = to_dataframe(model.label([]), frame=model.lexicon[0].name)
    assert table.empty
    assert {slot.name for slot in model.lexicon[0].slots} <= set(table)


@pytest.mark.parametrize("reference", ["no-such-verb", ""])
def test_label_rejects_frame_before_reading(run_cli, saved_model_directory, tmp_path, capsys, reference):
    (tmp_path / "bad.conllu").write_text("not a treebank")
    with pytest.raises(SystemExit) as exit_info:
        run_cli("label", saved_model_directory, "bad.conllu", "--out", "a.csv", "--frame", reference)
    assert "no frame or verb is named" in f"{exit_info.value}{capsys.readouterr().err}"
    assert not (tmp_path / "a.csv").exists()
