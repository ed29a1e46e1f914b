from pathlib import Path

import pytest

from recon_srl.corpus import Argument, Label, Phrase, Reader


@pytest.fixture(scope="session")
def samples_directory():
    """The directory with a small synthetic corpus in each format."""
    return Path(__file__).with_name("samples")


def require_spacy_model(model):
    pytest.importorskip(model, reason=f"needs the spaCy model {model}")
    return model


@pytest.fixture(scope="session")
def english_parser():
    return require_spacy_model("en_core_web_sm")


@pytest.fixture(scope="session")
def german_parser():
    return require_spacy_model("de_core_news_sm")


@pytest.fixture(scope="session")
def read_with_stub_parser(tmp_path_factory):
    """Return a reader function with a stub parser, which attaches every word of a passage to the first."""
    pytest.importorskip("spacy")
    model_directory = tmp_path_factory.mktemp("flat-model")
    (model_directory / "meta.json").write_text("{}")

    def parse_flat(passage):
        forms = passage.tokens or passage.text.split()
        return [
            (
                passage.text,
                [[form, "_", "X", "_", "_", min(index, 1), "dep"] for index, form in enumerate(forms)],
            )
        ]

    def read_sources(*sources, recorded_shards=None, **settings):
        def map_shards(_, shards):
            for shard in shards:
                if recorded_shards is not None:
                    recorded_shards.append(shard)
                yield [parse_flat(passage) for passage in shard.passages]

        return list(
            Reader(parser=str(model_directory), **settings).read_annotated(*sources, mapper=map_shards)
        )

    return read_sources


@pytest.fixture(scope="session")
def convert_gold_to_labels():
    """Return a function that converts gold annotation to the pairs that `write_labels` takes."""

    def generate_labels(sentence, gold):
        for proposition in sentence.get_all_propositions():
            frame, roles = gold[proposition.predicate]
            yield Label(
                sentence=sentence.number,
                predicate=Phrase(id=proposition.predicate, lemma=proposition.lemma, pos=proposition.pos),
                frame=frame,
                arguments=tuple(
                    Argument(id=word_id, role=roles[word_id], slot=f"{frame}.{roles[word_id]}")
                    for word_id in sorted(roles)
                ),
            )

    return lambda corpus: [
        (item.sentence, list(generate_labels(item.sentence, item.get_all_gold()))) for item in corpus
    ]
