"""Damaged encoder directories, and PyTorch builds without the private operators."""

from types import SimpleNamespace

import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoTokenizer, BertTokenizer

from recon_srl import Embedder
from recon_srl.common.errors import ModelError
from recon_srl.embedding import hardware


def rewrite_weights(directory, transform):
    path = directory / "model.safetensors"
    weights = {key: value.clone() for key, value in load_file(path).items()}
    save_file(transform(weights), path, metadata={"format": "pt"})


@pytest.mark.parametrize("pattern", ["tokenizer*", "tokenizer.json"])
def test_missing_tokenizer_raises(encoder_copy, embed_sample, pattern):
    for path in encoder_copy.glob(pattern):
        path.unlink()
    with pytest.raises(ModelError, match="no tokenizer"):
        embed_sample(Embedder(name=str(encoder_copy)))


@pytest.mark.parametrize("token_count", [20, 5000])
def test_tokenizer_of_other_size_raises(encoder_copy, embed_sample, token_count):
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *(f"w{i}" for i in range(token_count - 5))]
    BertTokenizer(vocab={token: index for index, token in enumerate(tokens)}).save_pretrained(encoder_copy)
    with pytest.raises(ModelError, match=f"{token_count:,} tokens, but its embedding table"):
        embed_sample(Embedder(name=str(encoder_copy)))


def test_missing_tokenizer_dependency_is_named(encoder_copy, embed_sample, monkeypatch):
    def raise_import_error(*_, **__):
        raise ImportError("\nYou need to install\nfugashi to use MecabTokenizer.")

    monkeypatch.setattr(AutoTokenizer, "from_pretrained", raise_import_error)
    with pytest.raises(ModelError, match="install fugashi"):
        embed_sample(Embedder(name=str(encoder_copy)))


def test_prefixed_weight_keys_raise(encoder_copy, embed_sample):
    rewrite_weights(encoder_copy, lambda weights: {f"module.{key}": value for key, value in weights.items()})
    with pytest.raises(ModelError, match=r"is missing \d+ of its weights.*module\."):
        embed_sample(Embedder(name=str(encoder_copy)))


@pytest.mark.parametrize("precision", ["float32", "bfloat16", "int8"])
@pytest.mark.parametrize(
    "key", ["embeddings.position_embeddings.weight", "encoder.layer.2.attention.self.key.weight"]
)
def test_one_missing_weight_raises(encoder_copy, embed_sample, key, precision):
    rewrite_weights(encoder_copy, lambda weights: {k: v for k, v in weights.items() if k != key})
    with pytest.raises(ModelError, match=key):
        embed_sample(Embedder(name=str(encoder_copy), precision=precision))


def test_missing_pooler_leaves_vectors_unchanged(encoder, encoder_copy, embed_sample):
    rewrite_weights(encoder_copy, lambda weights: {k: v for k, v in weights.items() if "pooler" not in k})
    assert (embed_sample(Embedder(name=str(encoder_copy))) == embed_sample(Embedder(name=encoder))).all()


@pytest.mark.parametrize("fraction", [0, 0.001, 0.5, 0.999])
@pytest.mark.parametrize(
    "filename", ["model.safetensors", "pytorch_model.bin", "tokenizer.json", "config.json"]
)
def test_truncated_file_raises(encoder_copy, embed_sample, filename, fraction):
    path = encoder_copy / filename
    if filename == "pytorch_model.bin":
        torch.save(load_file(encoder_copy / "model.safetensors"), path)
        (encoder_copy / "model.safetensors").unlink()
    content = path.read_bytes().strip()
    path.write_bytes(content[: int(fraction * len(content))])
    with pytest.raises(ModelError, match="cannot load the encoder"):
        embed_sample(Embedder(name=str(encoder_copy)))


@pytest.mark.parametrize("precision", ["auto", "int8"])
@pytest.mark.parametrize(
    "operators",
    [
        {},
        {"qlinear_prepack": lambda: None},
        {"qlinear_prepack": lambda *_: None, "qlinear_pointwise": lambda *_: torch.zeros(2, 3)},
    ],
    ids=["missing", "other_signature", "wrong_result"],
)
def test_unusable_private_operators_fall_back_to_float32(
    encoder, encoder_copy, embed_sample, monkeypatch, operators, precision
):
    monkeypatch.setattr(torch.ops, "onednn", SimpleNamespace(**operators))
    monkeypatch.delattr(torch.cpu, "_is_avx512_bf16_supported")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert hardware.get_fastest_precision() == "float32"
    embedder = Embedder(name=str(encoder_copy), precision=precision).resolve_for_text([])
    assert embedder.get_identity()["precision"] == "float32"
    actual = embed_sample(embedder)
    # With this mapper, only vectors that are cached under the float32 fingerprint can be returned.
    cached = embed_sample(Embedder(name=encoder, precision="float32"), mapper=lambda *_: [])
    assert (actual == cached).all()
