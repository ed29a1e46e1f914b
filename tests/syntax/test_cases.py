from recon_srl import Inducer, read


def test_labels_meet_the_shared_expectations(shared, run_python, tmp_path):
    cases = shared / "cases/arguments.conllu"
    Inducer(roles="deep", frames="lemma").fit(read(cases)).save(tmp_path / "model")
    assert " 0 failed" in run_python(shared / "tools/check_cases.py", cases, "model/labels.jsonl")


def test_enhanced_dependencies_are_read_from_conllu(describe_clauses, tmp_path):
    rows = [
        "1 Bo Bo PROPN _ _ 2 nsubj 2:nsubj|4:nsubj:xsubj _",
        "2 vowed vow VERB _ _ 0 root 0:root _",
        "3 Ann Ann PROPN _ _ 2 iobj 2:iobj|4.1:obj _",
        "4 rowing row VERB _ _ 2 xcomp 2:xcomp _",
    ]
    (path := tmp_path / "trees.conllu").write_text("\n".join(rows).replace(" ", "\t") + "\n\n")
    assert describe_clauses(read(path)[0])["row"] == {"subject": "Bo"}
