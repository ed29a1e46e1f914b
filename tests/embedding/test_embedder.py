import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
import torch
from transformers import AutoModel, AutoTokenizer

from recon_srl import Embedder, Syntax
from recon_srl.common.errors import ModelError, SettingError
from recon_srl.corpus import Proposition, Sentence, Word
from recon_srl.embedding.base import EmbeddingSpec
from recon_srl.embedding.embedder import ENGLISH_ENCODER, MULTILINGUAL_ENCODER

VERB_SPEC, MASK_SPEC = EmbeddingSpec("predicate", (2,)), EmbeddingSpec("mask", (-1,))


def make_clauses(text, *verbs):
    words = tuple(Word(form, form, "VERB", "_", "_", 0, "root") for form in text.split(" "))
    return Syntax().analyse_sentence(Sentence(words, tuple(Proposition(verb, "verb", ()) for verb in verbs)))


def embed_clauses(directory, clauses, spec=VERB_SPEC, **settings):
    return Embedder(name=directory, precision="float32", **settings).embed(clauses, [spec])[spec]


def compute_reference_vector(directory, text, word_id, layers):
    pieces = AutoTokenizer.from_pretrained(directory)(
        text.split(), is_split_into_words=True, return_tensors="pt"
    )
    with torch.no_grad():
        states = AutoModel.from_pretrained(directory)(**pieces, output_hidden_states=True).hidden_states
    return sum(
        states[layer][0, slice(*pieces.word_to_tokens(word_id - 1))].mean(0) for layer in layers
    ).numpy()


def approximate_vector(expected):
    return pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("layers", [(0,), (1,), (0, 2), (-1,)])
def test_embed_sums_layers_and_averages_pieces(encoder, layers):
    text = "the king qzxed a bicycle"
    batch = make_clauses(text, 3) + make_clauses("a much longer sentence than that one was bought here", 1)
    assert embed_clauses(encoder, batch, EmbeddingSpec("predicate", layers))[0] == approximate_vector(
        compute_reference_vector(encoder, text, 3, layers)
    )


def test_embed_distinguishes_positions_of_repeated_word(encoder):
    text = "she bought what he bought"
    assert embed_clauses(encoder, make_clauses(text, 2, 5)) == approximate_vector(
        np.stack([compute_reference_vector(encoder, text, i, [2]) for i in (2, 5)])
    )


def test_embed_keeps_alignment_after_word_without_pieces(encoder):
    actual = embed_clauses(encoder, make_clauses("she \u00ad bought it", 2, 3))
    assert actual[1] == approximate_vector(compute_reference_vector(encoder, "she [UNK] bought it", 3, [2]))
    assert np.isfinite(actual).all()


def test_embed_uses_sliding_window_for_long_sentence(encoder):
    words = ["the", "king", "bought", "a", "bicycle"] * 40
    actual = embed_clauses(encoder, make_clauses(" ".join(words), 3, 198))
    assert actual[0] == approximate_vector(compute_reference_vector(encoder, " ".join(words[:46]), 3, [2]))
    assert actual[1] == approximate_vector(compute_reference_vector(encoder, " ".join(words[-46:]), 44, [2]))


def test_exact_mask_replaces_all_pieces_of_word(encoder):
    actual = embed_clauses(encoder, make_clauses("she qzxed it", 2), MASK_SPEC, masks="exact")
    assert actual[0] == approximate_vector(compute_reference_vector(encoder, "she [MASK] it", 2, [-1]))


def test_auxiliary_mask_is_exact_in_first_layer_and_preserves_other_vectors(encoder, empty_cache):
    text, first = "she bought what he sold", EmbeddingSpec("mask", (1,))
    actual = Embedder(name=encoder, precision="float32").embed(make_clauses(text, 2, 5), [first, VERB_SPEC])
    assert actual[first][0] == approximate_vector(
        compute_reference_vector(encoder, "she [MASK] what he sold", 2, [1])
    )
    assert actual[VERB_SPEC][1] == approximate_vector(compute_reference_vector(encoder, text, 5, [2]))


def count_cache_misses(embedder, clauses):
    """Embed `clauses` with `embedder`, and return the number of sentences that miss the cache."""
    submitted_shards = []
    embedder.embed(
        clauses,
        [VERB_SPEC],
        mapper=lambda function, shards: map(function, submitted_shards.extend(shards) or shards),
    )
    return sum(map(len, submitted_shards))


def test_cache_hit_requires_same_text_encoder_and_precision(encoder, make_encoder, empty_cache, tmp_path):
    directory = shutil.copytree(encoder, tmp_path / "encoder")
    embedder, text = Embedder(name=str(directory), precision="float32"), make_clauses("she bought it", 2)
    assert [count_cache_misses(embedder, text), count_cache_misses(embedder, text)] == [1, 0]
    assert count_cache_misses(embedder, text + make_clauses("he bought it", 2)) == 1
    assert count_cache_misses(replace(embedder, precision="bfloat16"), text) == 1
    shutil.copytree(make_encoder(seed=1), directory, dirs_exist_ok=True)
    assert count_cache_misses(embedder, text) == 1


def test_embed_caches_completed_shards_when_interrupted(encoder, demo_clauses, empty_cache):
    def map_then_interrupt(function, shards):
        yield function(shards[0])
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Embedder(name=encoder).embed(demo_clauses, [VERB_SPEC], mapper=map_then_interrupt)
    assert 0 < count_cache_misses(Embedder(name=encoder), demo_clauses) < 150


def test_concurrent_embedders_share_cache(encoder, demo_clauses, empty_cache):
    embed_clauses(encoder, demo_clauses[:1])
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: embed_clauses(encoder, demo_clauses), range(2))
    assert first == approximate_vector(second)
    assert count_cache_misses(Embedder(name=encoder, precision="float32"), demo_clauses) == 0


def test_resolve_for_text_selects_encoder_by_language(demo_sentences, make_sentence, caplog):
    german = [
        make_sentence("Der/DET/2/det Hund/NOUN/3/nsubj bellt/VERB/0/root in/ADP/5/case Bonn/PROPN/3/obl")
    ] * 20
    german += [make_sentence("Sie/PRON/2/nsubj lacht/VERB/0/root")] * 20
    assert [Embedder().resolve_for_text(text).name for text in (demo_sentences, german)] == [
        ENGLISH_ENCODER,
        MULTILINGUAL_ENCODER,
    ]
    Embedder(name=ENGLISH_ENCODER).resolve_for_text(german)
    assert "supports only English" in caplog.text


def test_embed_raises_for_invalid_name_or_layer(encoder, tmp_path):
    with pytest.raises(ModelError, match="cannot load the encoder"):
        embed_clauses(str(tmp_path), make_clauses("she left", 2))
    with pytest.raises(SettingError, match="layers 0 to 3"):
        embed_clauses(encoder, make_clauses("she left", 2), EmbeddingSpec("predicate", (4,)))
