"""Recording, pinning and relocating an encoder."""

import json
import pickle
import shutil

import pytest
from huggingface_hub import constants

from recon_srl import Embedder
from recon_srl.common.errors import ModelError
from recon_srl.embedding.loading import resolve_revision

HUB_NAME, OLD_REVISION, NEW_REVISION = "example/encoder", "a" * 40, "b" * 40


def make_pinned_embedder(name, **settings):
    embedder = Embedder(name=str(name), **settings).resolve_for_text([])
    return embedder.pin_identity(json.loads(json.dumps(embedder.get_identity())))


@pytest.fixture
def publish_revision(tmp_path, monkeypatch):
    """Return a function that makes a directory the latest revision of HUB_NAME in an offline hub cache."""
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    repository = tmp_path / "hub" / "models--example--encoder"

    def publish(directory, revision):
        shutil.copytree(directory, repository / "snapshots" / revision)
        (repository / "refs").mkdir(exist_ok=True)
        (repository / "refs" / "main").write_text(revision)
        resolve_revision.cache_clear()
        Embedder().unload_encoder()

    return publish


def test_identity_is_none_without_encoder():
    assert Embedder().get_identity() is None
    assert Embedder(name="/unused").pin_identity(None).get_identity() is None


def test_pinned_revision_is_loaded_after_hub_update(
    publish_revision, encoder, make_encoder, embed_sample, tmp_path, monkeypatch
):
    publish_revision(encoder, OLD_REVISION)
    pinned = make_pinned_embedder(HUB_NAME)
    assert pinned.get_identity()["revision"] == OLD_REVISION
    expected = embed_sample(pinned)
    publish_revision(make_encoder(seed=1), NEW_REVISION)
    monkeypatch.setenv("RECON_SRL_CACHE", str(tmp_path / "other_cache"))
    assert (embed_sample(pickle.loads(pickle.dumps(pinned))) == expected).all()
    assert (embed_sample(Embedder(name=HUB_NAME)) != expected).any()
    assert pinned.resolve_for_text([]).get_identity()["revision"] == NEW_REVISION


def test_worker_loads_revision_of_client(publish_revision, encoder, make_encoder, embed_sample):
    def map_after_update(function, shards):
        publish_revision(make_encoder(seed=1), NEW_REVISION)
        return map(pickle.loads(pickle.dumps(function)), shards)

    publish_revision(encoder, OLD_REVISION)
    actual = embed_sample(Embedder(name=HUB_NAME), mapper=map_after_update)
    assert (actual == embed_sample(Embedder(name=encoder))).all()


def test_worker_with_other_weights_raises(encoder_copy, make_encoder, embed_sample):
    def map_with_other_weights(function, shards):
        shutil.copytree(make_encoder(seed=1), encoder_copy, dirs_exist_ok=True)
        Embedder().unload_encoder()
        return map(function, shards)

    with pytest.raises(ModelError, match="differs from the client's"):
        embed_sample(Embedder(name=str(encoder_copy)), mapper=map_with_other_weights)


def test_relocate_between_hub_and_directory(publish_revision, encoder, make_encoder, embed_sample):
    publish_revision(encoder, OLD_REVISION)
    expected = embed_sample(Embedder(name=encoder))
    assert (embed_sample(make_pinned_embedder(HUB_NAME).relocate(encoder)) == expected).all()
    assert (embed_sample(make_pinned_embedder(encoder).relocate(HUB_NAME)) == expected).all()
    with pytest.raises(ModelError, match=OLD_REVISION):
        embed_sample(make_pinned_embedder(HUB_NAME).relocate(make_encoder(seed=1)))


def test_moved_directory_needs_relocation(encoder_copy, embed_sample, tmp_path):
    pinned = make_pinned_embedder(encoder_copy)
    identity, expected = pinned.get_identity(), embed_sample(pinned)
    moved = encoder_copy.rename(tmp_path / "moved")
    for filename in "README.md", ".DS_Store", "._spiece.model", "training_args.bin", "pytorch_model.bin":
        (moved / filename).write_text("not loaded")
    with pytest.raises(ModelError, match=r"embedder\.name=DIRECTORY to label or evaluate"):
        embed_sample(pinned)
    assert pinned.get_identity() == identity
    assert (embed_sample(pinned.relocate(str(moved))) == expected).all()


@pytest.mark.parametrize("filename", ["model.safetensors", "config.json", "tokenizer.json"])
def test_changed_file_raises_with_both_digests(encoder_copy, embed_sample, filename):
    pinned = make_pinned_embedder(encoder_copy)
    with (encoder_copy / filename).open("ab") as file:
        file.write(b" ")
    with pytest.raises(ModelError) as error:
        embed_sample(pinned)
    for embedder in pinned, make_pinned_embedder(encoder_copy):
        assert embedder.get_identity()["digest"] in str(error.value)


def test_identity_with_only_width_checks_width(encoder, embed_sample):
    assert embed_sample(Embedder(name=encoder).pin_identity({"width": 32})).shape == (3, 32)
    with pytest.raises(ModelError, match=r"width 768.*width 32"):
        embed_sample(Embedder(name=encoder).pin_identity({"width": 768}))


@pytest.mark.parametrize(
    "identity",
    [
        {},
        [],
        {"width": "32"},
        {"width": 0},
        {"width": 1, "revision": "../x"},
        {"width": 1, "precision": "auto"},
    ],
)
def test_pin_rejects_invalid_identity(identity):
    with pytest.raises(ModelError, match="identity is invalid"):
        Embedder().pin_identity(identity)


@pytest.mark.parametrize(
    ("setting", "is_native", "expected"),
    [("auto", True, "bfloat16"), ("auto", False, "float32"), ("float32", True, "float32")],
)
def test_recorded_precision_is_used_where_native(
    encoder, embed_sample, monkeypatch, setting, is_native, expected
):
    monkeypatch.setattr("recon_srl.embedding.hardware.is_native_precision", lambda _: is_native)
    identity = make_pinned_embedder(encoder, precision="bfloat16").get_identity()
    actual = embed_sample(Embedder(name=encoder, precision=setting).pin_identity(identity))
    assert (actual == embed_sample(Embedder(name=encoder, precision=expected))).all()
