"""Tokenization in the sentence's own spacing."""

import string
from dataclasses import replace

import pytest
import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from recon_srl import Embedder, Syntax
from recon_srl.corpus import Proposition, Sentence, Word
from recon_srl.corpus.surface import locate_tokens
from recon_srl.embedding.base import EmbeddingSpec

VERB_SPEC, MASK_SPEC = EmbeddingSpec("predicate", (2,)), EmbeddingSpec("mask", (1,))
SPECIAL_TOKENS = {"bos": "<s>", "pad": "<pad>", "eos": "</s>", "unk": "<unk>", "mask": "<mask>"}


@pytest.fixture(scope="module", params=["sentencepiece", "byte_level"])
def spacing_encoder(request, tmp_path_factory):
    """A random encoder with a piece for each character, and one for the space mark."""
    if request.param == "sentencepiece":
        characters = "▁" + string.ascii_lowercase + ",.'他买了书"
        steps = pre_tokenizers.Sequence([pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()])
    else:
        characters, steps = sorted(pre_tokenizers.ByteLevel.alphabet()), pre_tokenizers.ByteLevel()
    vocabulary = {piece: index for index, piece in enumerate([*SPECIAL_TOKENS.values(), *characters])}
    backend = Tokenizer(models.BPE(vocabulary, [], unk_token="<unk>"))
    backend.pre_tokenizer = steps
    backend.post_processor = processors.BertProcessing(("</s>", 2), ("<s>", 0))
    directory = tmp_path_factory.mktemp("spacing_encoder")
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=backend, **{f"{name}_token": token for name, token in SPECIAL_TOKENS.items()}
    ).save_pretrained(directory)
    torch.manual_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=32,
        intermediate_size=32,
        num_attention_heads=2,
        num_hidden_layers=2,
        initializer_range=0.2,
    )
    transformers.BertModel(config).save_pretrained(directory)
    return str(directory)


def make_clauses(text, forms):
    """Return the clause of the second of `forms`, which are separated by "|"."""
    forms = forms.split("|")
    words = tuple(Word(form, form, "VERB", "_", "_", 0, "root") for form in forms)
    sentence = Sentence(words, (Proposition(2, "verb", ()),), text=text, offsets=locate_tokens(forms, text))
    return Syntax().analyse_sentence(sentence)


def embed_verb(embedder, text, forms, spec=VERB_SPEC):
    return embedder.embed(make_clauses(text, forms), [spec])[spec][0]


def compute_reference_vector(directory, text, start, end):
    """Return the mean vector of the pieces of the characters `start` to `end`, tokenizing `text` whole."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(directory, add_prefix_space=True)
    pieces = tokenizer(text, return_tensors="pt", return_offsets_mapping=True)
    offsets = pieces.pop("offset_mapping")[0]
    with torch.no_grad():
        states = transformers.AutoModel.from_pretrained(directory)(**pieces).last_hidden_state[0]
    return states[(offsets[:, 0] >= start) & (offsets[:, 0] < end)].mean(0).numpy()


@pytest.mark.parametrize(
    ("text", "forms", "start", "end"),
    [
        ("他买了书", "他|买|了|书", 1, 2),
        ("l'aime, dit il.", "l'|aime|,|dit|il|.", 2, 6),
        ("a,b c", "a|,|b c", 1, 2),
    ],
)
def test_vectors_match_tokenization_of_original_text(spacing_encoder, text, forms, start, end):
    actual = embed_verb(Embedder(name=spacing_encoder, precision="float32"), text, forms)
    assert actual == pytest.approx(compute_reference_vector(spacing_encoder, text, start, end), abs=0.01)


def test_cache_distinguishes_spacings_of_same_words(spacing_encoder, empty_cache):
    embedder = Embedder(name=spacing_encoder)
    assert (embed_verb(embedder, "a b.", "a|b|.") != embed_verb(embedder, "a b .", "a|b|.")).any()


def test_riding_mask_of_attached_word_is_exact_in_first_layer(spacing_encoder):
    embedder = Embedder(name=spacing_encoder, precision="float32")
    expected = embed_verb(replace(embedder, masks="exact"), "a,b", "a|,|b", MASK_SPEC)
    assert embed_verb(embedder, "a,b", "a|,|b", MASK_SPEC) == pytest.approx(expected, abs=0.01)


def test_identity_without_spacing_tokenizes_each_word_after_space(spacing_encoder):
    embedder = Embedder(name=spacing_encoder).resolve_for_text([])
    assert embedder.get_identity()["uses_spacing"]
    actual = embed_verb(embedder.pin_identity({"width": 32, "uses_spacing": False}), "a,b", "a|,|b")
    assert (actual == embed_verb(embedder, "a , b", "a|,|b")).all()
    assert (actual != embed_verb(embedder.pin_identity(embedder.get_identity()), "a,b", "a|,|b")).any()


def test_wordpiece_shares_cache_entry_between_spacings(encoder, empty_cache):
    embedder = Embedder(name=encoder).resolve_for_text([])
    assert not embedder.get_identity()["uses_spacing"]
    embed_verb(embedder, "she left .", "she|left|.")
    submitted_shards = []
    embedder.embed(
        make_clauses("she left.", "she|left|."),
        [VERB_SPEC],
        mapper=lambda function, shards: map(function, submitted_shards.extend(shards) or shards),
    )
    assert not submitted_shards
