import json
import shutil
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recon_srl import Embedder
from recon_srl.common.errors import MissingExtraError, ModelError, SettingError
from recon_srl.embedding import elmo
from recon_srl.embedding.base import Probe, Request
from recon_srl.embedding.elmo import ElmoEncoder, is_elmo

h5py = pytest.importorskip("h5py")

OPTIONS = {
    "lstm": {
        "n_layers": 2,
        "dim": 6,
        "projection_dim": 4,
        "cell_clip": 3,
        "proj_clip": 3,
        "use_skip_connections": True,
    },
    "char_cnn": {
        "embedding": {"dim": 3},
        "filters": [[1, 4], [3, 5]],
        "n_highway": 1,
        "max_characters_per_token": 12,
        "activation": "relu",
    },
}


def write_model(directory, seed=0):
    """Write a small model with random weights and official-style filenames to `directory`, and return it."""
    (directory / "elmo_2x6_4_options.json").write_text(json.dumps(OPTIONS))
    rng = np.random.default_rng(seed)
    with h5py.File(directory / "elmo_2x6_4_weights.hdf5", "w") as file:
        for name, shape in elmo._compute_expected_shapes(elmo.ElmoOptions(**OPTIONS)).items():
            file[name] = rng.normal(0, 0.5, shape).astype(np.float32)
    return directory


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return ElmoEncoder(write_model(tmp_path_factory.mktemp("elmo")))


def make_request(forms, *layers):
    return Request(tuple(forms), (Probe(tuple(range(len(forms))), layers),))


def test_top_layer_matches_the_reference_implementation(shared):
    directory = shared / "data/elmo"
    # The reference carried its state on, so only the first sentence of each list started from zero.
    sentences = [texts[0].split() for texts in json.loads((directory / "sentences.json").read_text())]
    actual = ElmoEncoder(directory).encode([make_request(forms, 2) for forms in sentences])
    assert len(actual) == 3
    for index, (vectors,) in enumerate(actual):
        with h5py.File(directory / f"lm_embeddings_{index}.hdf5") as file:
            expected = np.hstack(file["0"][...])
        assert vectors.dtype == np.float16
        np.testing.assert_allclose(vectors, expected, rtol=1e-3, atol=1e-5)


@given(st.lists(st.lists(st.text(max_size=15), min_size=1, max_size=6), min_size=1, max_size=4))
def test_encode_is_independent_of_batch(encoder, sentences):
    requests = [make_request(forms, 0, 1, 2) for forms in sentences]
    for request, (batched,) in zip(requests, encoder.encode(requests), strict=True):
        assert batched.shape == (len(request.forms), encoder.width)
        np.testing.assert_allclose(batched, encoder.encode([request])[0][0], atol=0.01)


def test_encode_preserves_order_with_small_batches_and_empty_requests(encoder, monkeypatch):
    requests = [
        make_request("ab", 2),
        Request(("x",), ()),
        make_request("abcdefghijk", 2),
        make_request("c", 2),
    ]
    expected = encoder.encode(requests)
    monkeypatch.setattr(elmo, "_WORDS_PER_BATCH", 8)
    actual = encoder.encode(requests)
    assert actual[1] == []
    for index in 0, 2, 3:
        np.testing.assert_allclose(actual[index][0], expected[index][0], atol=0.01)


def test_encode_sums_layers_and_only_layer_zero_is_context_independent(encoder):
    probes = tuple(Probe((0, 2), layers) for layers in [(0,), (1,), (2,), (0, 1, 2)])
    [(input_layer, first, second, summed)] = encoder.encode([Request(("saw", "a", "saw"), probes)])
    assert np.array_equal(input_layer[0], input_layer[1])
    assert not np.allclose(first[0], first[1], atol=0.01)
    np.testing.assert_allclose(summed, input_layer + first + second, atol=0.02)


def test_fingerprint_depends_on_weights_not_directory(encoder, tmp_path):
    assert ElmoEncoder(write_model(tmp_path)).fingerprint == encoder.fingerprint
    assert ElmoEncoder(write_model(tmp_path, seed=1)).fingerprint != encoder.fingerprint


@pytest.mark.parametrize(
    ("probe", "message"),
    [(Probe((0,), (1,), masked=True), "cannot mask"), (Probe((0,), (0, 4)), "no layer 4")],
)
def test_encode_raises_for_unsupported_probe(encoder, probe, message):
    with pytest.raises(SettingError, match=message):
        encoder.encode([Request(("word",), (probe,))])


def test_encoder_requires_exactly_one_model_in_directory(tmp_path):
    assert not is_elmo(tmp_path)
    with pytest.raises(ModelError, match=r"options\.json, and .* has 0"):
        ElmoEncoder(tmp_path)
    assert is_elmo(write_model(tmp_path))
    shutil.copy(tmp_path / "elmo_2x6_4_weights.hdf5", tmp_path / "lm_weights.hdf5")
    with pytest.raises(ModelError, match=r"weights\.hdf5, and .* has 2"):
        ElmoEncoder(tmp_path)


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("options.json", "{", "invalid json"),
        ("options.json", json.dumps({"lstm": OPTIONS["lstm"]}), "char_cnn field required"),
        (
            "options.json",
            json.dumps(OPTIONS | {"lstm": OPTIONS["lstm"] | {"dim": 7}}),
            "has shape .* specifies",
        ),
        ("options.json", json.dumps(OPTIONS | {"lstm": OPTIONS["lstm"] | {"n_layers": 3}}), "ELMo's weights"),
        ("weights.hdf5", "truncated file", "ELMo's weights"),
    ],
)
def test_corrupt_model_raises_with_reason(tmp_path, file, content, message):
    (write_model(tmp_path) / f"elmo_2x6_4_{file}").write_text(content)
    with pytest.raises(ModelError, match=message):
        ElmoEncoder(tmp_path).encode([make_request(["word"], 1)])


def test_encoder_imports_h5py_on_first_use(tmp_path, monkeypatch):
    write_model(tmp_path)
    monkeypatch.setitem(sys.modules, "h5py", None)
    encoder = ElmoEncoder(tmp_path)
    assert (encoder.depth, encoder.width) == (2, 8)
    with pytest.raises(MissingExtraError, match="pip install 'h5py'"):
        encoder.encode([make_request(["word"], 1)])


def test_pinned_elmo_relocates_and_rejects_other_weights(tmp_path, embed_sample):
    (directory := tmp_path / "elmo").mkdir()
    embedder = Embedder(name=str(write_model(directory)), precision="int8").resolve_for_text([])
    identity, expected = embedder.get_identity(), embed_sample(embedder)
    assert (identity["width"], identity["precision"]) == (8, "float32")
    pinned, moved = embedder.pin_identity(identity), directory.rename(tmp_path / "moved")
    (moved / "README").write_text("not loaded")
    with pytest.raises(ModelError, match=r"embedder\.name=DIRECTORY"):
        embed_sample(pinned)
    assert (embed_sample(pinned.relocate(str(moved))) == expected).all()
    with pytest.raises(ModelError, match=identity["digest"]):
        embed_sample(pinned.relocate(str(write_model(moved, seed=1))))
