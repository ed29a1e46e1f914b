import pytest

from recon_srl import Inducer

spacy = pytest.importorskip("spacy")
TEXTS = ["  Acme bought\nBirch. It rained.", "", "Hello!", "She sold it."]


@pytest.fixture(scope="module")
def nlp(saved_model_directory):
    pipeline = pytest.importorskip("en_core_web_sm").load()
    pipeline.add_pipe("recon_srl", config={"model": str(saved_model_directory)})
    return pipeline


def test_pipe_labels_each_batch_in_one_call(nlp, monkeypatch):
    calls, label_sentences = [], Inducer.label
    monkeypatch.setattr(Inducer, "label", lambda *arguments: calls.append(1) or label_sentences(*arguments))
    docs = list(nlp.pipe(TEXTS, batch_size=3))
    assert len(calls) == 2
    lemmas = [[label.predicate.lemma for label in doc._.frames] for doc in docs]
    assert lemmas == [["buy", "rain"], [], [], ["sell"]]
    spans = [docs[0].char_span(*argument.document_offsets) for argument in docs[0]._.frames[0].arguments]
    assert [span.text for span in spans] == ["Acme", "Birch"]


def test_frames_equal_model_labels_and_survive_serialization(nlp, model):
    doc = nlp(TEXTS[0])
    assert spacy.tokens.Doc(nlp.vocab).from_bytes(doc.to_bytes())._.frames == model.label(doc) != []


def test_entry_point_registers_factory_without_importing_pipeline(run_python):
    code = (
        "import spacy, sys; assert spacy.blank('en').has_factory('recon_srl'); "
        "print(*sorted(name for name in sys.modules if name.startswith('recon_srl.')))"
    )
    assert run_python("-c", code).split() == ["recon_srl.pipeline", "recon_srl.pipeline.spacy_component"]
