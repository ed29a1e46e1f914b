"""ELMo (Peters et al. 2018), run from its official options and HDF5 weights."""

import hashlib
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np
import torch
from pydantic import BaseModel, Field, PositiveInt, ValidationError
from torch import Tensor
from torch.nn.functional import conv1d
from torch.nn.utils.rnn import pad_sequence

from recon_srl.common.errors import MissingExtraError, ModelError, SettingError
from recon_srl.common.files import PathLike
from recon_srl.common.progress import track_progress
from recon_srl.embedding.base import Encoder, Request

# The official names are these, or longer: elmo_2x4096_512_2048cnn_2xhighway_options.json.
_OPTIONS_PATTERN, _WEIGHTS_PATTERN = "*options.json", "*weights.hdf5"
# ELMo reads UTF-8 bytes, and these five special characters.
SENTENCE_START, SENTENCE_END, WORD_START, WORD_END, PADDING = range(256, 261)
_WORDS_PER_BATCH = 2048  # padding included
_WORDS_PER_CNN_BATCH = 256

CharacterIds = tuple[int, ...]


class EmbeddingOptions(BaseModel):
    """The `char_cnn.embedding` section of ELMo's options file."""

    dim: PositiveInt


class CharacterOptions(BaseModel):
    """The `char_cnn` section of ELMo's options file."""

    embedding: EmbeddingOptions
    filters: list[tuple[PositiveInt, PositiveInt]]
    n_highway: int
    max_characters_per_token: int = Field(ge=3)
    activation: Literal["relu", "tanh"]


class LstmOptions(BaseModel):
    """The `lstm` section of ELMo's options file."""

    n_layers: PositiveInt
    dim: PositiveInt
    projection_dim: PositiveInt
    cell_clip: float
    proj_clip: float
    use_skip_connections: bool


class ElmoOptions(BaseModel):
    """The contents of ELMo's options file."""

    char_cnn: CharacterOptions
    lstm: LstmOptions


def is_elmo(directory: PathLike) -> bool:
    """Return True if `directory` contains an ELMo options file or weights file."""
    return any(any(Path(directory).glob(pattern)) for pattern in (_OPTIONS_PATTERN, _WEIGHTS_PATTERN))


class ElmoEncoder(Encoder):
    """Runs the ELMo model in `directory` on `device`.

    Layer 0 is the context-independent word vector, and layers 1 and 2 are the LSTM outputs, forward half
    first. Every sentence starts from a zero state, so its vectors do not depend on the rest of the corpus.
    """

    def __init__(self, directory: PathLike, device: str = "cpu") -> None:
        self.device, self.precision = device, "float32"
        self.options_file, self.weights_file = (
            _find_single_file(directory, _OPTIONS_PATTERN),
            _find_single_file(directory, _WEIGHTS_PATTERN),
        )
        try:
            self.options = ElmoOptions.model_validate_json(self.options_file.read_bytes())
        except ValidationError as error:
            first_error = error.errors()[0]
            reason = f"{'.'.join(map(str, first_error['loc']))} {first_error['msg'].lower()}".strip()
            raise ModelError(f"{self.options_file} does not contain ELMo's options: {reason}") from None
        self.depth = self.options.lstm.n_layers
        self.width = 2 * self.options.lstm.projection_dim

    @cached_property
    def digest(self) -> str:
        """The SHA-256 digest of the weights and options."""
        with self.weights_file.open("rb") as weights:
            digest = hashlib.file_digest(weights, "sha256")
        digest.update(self.options.model_dump_json().encode())
        return digest.hexdigest()

    @property
    def fingerprint(self) -> str:  # type: ignore[override]
        """The key of this encoder's vectors in the cache."""
        return f"elmo-{self.digest}"

    @torch.inference_mode()
    def encode(self, requests: Sequence[Request]) -> list[list[np.ndarray]]:
        """Return a float16 array [position, width] for each probe of each of `requests`.

        Raises:
            SettingError: If a probe is masked, or names a layer above `depth`.
        """
        probes = [probe for request in requests for probe in request.probes]
        if any(probe.masked for probe in probes):
            raise SettingError("ELMo cannot mask a word: use frames=paper, or a masked language model")
        max_layer = max((layer for probe in probes for layer in probe.layers), default=0)
        if max_layer > self.depth:
            raise SettingError(
                f"ELMo has no layer {max_layer}: choose among 0 to {self.depth}, as in frames.layers=[0,1]"
            )
        vectors: list[list[np.ndarray]] = [[] for _ in requests]
        for batch in track_progress(list(_iterate_batches(requests)), "Embedding"):
            layers = self._compute_layers([requests[index].forms for index in batch], max_layer).cpu().numpy()
            for row, index in enumerate(batch):
                words = layers[:, row, 1:]  # [layer, word, width], without the start token
                vectors[index] = [
                    words[np.ix_(probe.layers, probe.positions)].sum(axis=0).astype(np.float16)
                    for probe in requests[index].probes
                ]
        return vectors

    @cached_property
    def _weights(self) -> dict[str, Tensor]:
        try:
            import h5py
        except ImportError:
            raise MissingExtraError("ELMo", "h5py") from None
        weights = {}
        try:
            with h5py.File(self.weights_file, "r") as file:
                for name, shape in _compute_expected_shapes(self.options).items():
                    array = np.asarray(file[name], np.float32)
                    if array.shape != shape:
                        raise ModelError(
                            f"{name} in {self.weights_file} has shape {array.shape}, "
                            f"but {self.options_file} specifies {shape}"
                        )
                    weights[name] = torch.from_numpy(array).to(self.device)
        except (OSError, KeyError) as error:
            raise ModelError(f"{self.weights_file} does not contain ELMo's weights: {error}") from None
        return weights

    def _compute_layers(self, sentences: Sequence[Sequence[str]], max_layer: int) -> Tensor:
        """Return [layer, sentence, word, width] up to `max_layer`, with start and end tokens included."""
        vocabulary: dict[CharacterIds, int] = {}
        ids = [
            torch.tensor(
                [vocabulary.setdefault(word, len(vocabulary)) for word in self._encode_characters(forms)]
            )
            for forms in sentences
        ]
        character_ids = torch.tensor(list(vocabulary), device=self.device)  # [word, character]
        words = torch.cat([self._embed_words(chunk) for chunk in character_ids.split(_WORDS_PER_CNN_BATCH)])
        inputs = words[pad_sequence(ids, batch_first=True)]  # [sentence, word, projection]

        # Reverses each sentence and leaves its padding at the end, where it cannot affect any word.
        steps = torch.arange(inputs.shape[1], device=self.device)
        lengths = torch.tensor([len(sentence) for sentence in ids], device=self.device)[:, None]
        reversed_indices = torch.where(steps < lengths, lengths - 1 - steps, steps)[..., None].expand_as(
            inputs
        )

        forward, backward = inputs, inputs.gather(1, reversed_indices)
        layers = [torch.cat([inputs, inputs], dim=-1)]
        for layer in range(max_layer):
            forward, backward = self._run_lstm(forward, 0, layer), self._run_lstm(backward, 1, layer)
            layers.append(torch.cat([forward, backward.gather(1, reversed_indices)], dim=-1))
        return torch.stack(layers)

    def _encode_characters(self, forms: Sequence[str]) -> Iterator[CharacterIds]:
        max_byte_count = self.options.char_cnn.max_characters_per_token - 2
        words = [tuple(form.encode(errors="ignore")[:max_byte_count]) for form in forms]
        for word in (SENTENCE_START,), *words, (SENTENCE_END,):
            yield WORD_START, *word, WORD_END, *[PADDING] * (max_byte_count - len(word))

    def _embed_words(self, character_ids: Tensor) -> Tensor:
        """Embed `character_ids` by convolutions, max pooling, highway layers and a projection."""
        weights, options = self._weights, self.options.char_cnn
        characters = weights["char_embed"][character_ids].transpose(1, 2)  # [word, channel, character]
        pooled = [
            conv1d(characters, weights[f"CNN/W_cnn_{i}"][0].permute(2, 1, 0), weights[f"CNN/b_cnn_{i}"]).amax(
                -1
            )
            for i in range(len(options.filters))
        ]
        words = getattr(torch, options.activation)(torch.cat(pooled, dim=-1))  # [word, filter]
        for i in range(options.n_highway):
            gate = self._apply_affine(words, f"CNN_high_{i}", "carry").sigmoid()
            words = gate * self._apply_affine(words, f"CNN_high_{i}", "transform").relu() + (1 - gate) * words
        return self._apply_affine(words, "CNN_proj", "proj")

    def _apply_affine(self, inputs: Tensor, group: str, name: str) -> Tensor:
        return inputs @ self._weights[f"{group}/W_{name}"] + self._weights[f"{group}/b_{name}"]

    def _run_lstm(self, inputs: Tensor, direction: int, layer: int) -> Tensor:
        """Run TensorFlow's projected LSTM, whose clipping `torch.nn.LSTM` lacks: [sentence, word,
        projection].

        c_t = clip(sigma(f + 1) c_{t-1} + sigma(i) tanh(j))        h_t = clip((sigma(o) tanh(c_t)) P)
        """
        options, cell_path = self.options.lstm, _get_cell_path(direction, layer)
        input_weights, recurrent_weights = self._weights[f"{cell_path}/W_0"].chunk(2)
        hidden_state = inputs.new_zeros(len(inputs), options.projection_dim)
        cell_state = inputs.new_zeros(len(inputs), options.dim)
        hidden_states = []
        for projected_input in (inputs @ input_weights).add_(self._weights[f"{cell_path}/B"]).unbind(1):
            input_gate, candidate, forget_gate, output_gate = torch.addmm(
                projected_input, hidden_state, recurrent_weights
            ).chunk(4, dim=-1)
            cell_state = (forget_gate + 1).sigmoid() * cell_state + input_gate.sigmoid() * candidate.tanh()
            cell_state = cell_state.clamp(-options.cell_clip, options.cell_clip)
            hidden_state = (output_gate.sigmoid() * cell_state.tanh()) @ self._weights[f"{cell_path}/W_P_0"]
            hidden_state = hidden_state.clamp(-options.proj_clip, options.proj_clip)
            hidden_states.append(hidden_state)
        outputs = torch.stack(hidden_states, dim=1)
        return outputs + inputs if layer and options.use_skip_connections else outputs


def _find_single_file(directory: PathLike, pattern: str) -> Path:
    files = list(Path(directory).glob(pattern))
    if len(files) != 1:
        raise ModelError(
            f"an ELMo directory needs one file named {pattern}, and {directory} has {len(files)}"
        )
    return files[0]


def _get_cell_path(direction: int, layer: int) -> str:
    return f"RNN_{direction}/RNN/MultiRNNCell/Cell{layer}/LSTMCell"


def _compute_expected_shapes(options: ElmoOptions) -> dict[str, tuple[int, ...]]:
    """Return the shape of each weight array that `options` specifies."""
    feature_count = sum(filter_count for _, filter_count in options.char_cnn.filters)
    cell_size, projection_size, channel_count = (
        options.lstm.dim,
        options.lstm.projection_dim,
        options.char_cnn.embedding.dim,
    )
    shapes: dict[str, tuple[int, ...]] = {
        "char_embed": (PADDING + 1, channel_count),
        "CNN_proj/W_proj": (feature_count, projection_size),
        "CNN_proj/b_proj": (projection_size,),
    }
    for i, (kernel_size, filter_count) in enumerate(options.char_cnn.filters):
        shapes |= {
            f"CNN/W_cnn_{i}": (1, kernel_size, channel_count, filter_count),
            f"CNN/b_cnn_{i}": (filter_count,),
        }
    for i in range(options.char_cnn.n_highway):
        for name in "carry", "transform":
            shapes |= {
                f"CNN_high_{i}/W_{name}": (feature_count, feature_count),
                f"CNN_high_{i}/b_{name}": (feature_count,),
            }
    for cell_path in (
        _get_cell_path(direction, layer) for direction in (0, 1) for layer in range(options.lstm.n_layers)
    ):
        shapes[f"{cell_path}/W_0"] = (2 * projection_size, 4 * cell_size)
        shapes[f"{cell_path}/B"] = (4 * cell_size,)
        shapes[f"{cell_path}/W_P_0"] = (cell_size, projection_size)
    return shapes


def _iterate_batches(requests: Sequence[Request]) -> Iterator[list[int]]:
    """Yield batches of the indices of `requests` with probes, grouped by length to minimise padding."""
    request_indices = [index for index, request in enumerate(requests) if request.probes]
    request_indices.sort(key=lambda index: -len(requests[index].forms))
    start = 0
    while start < len(request_indices):
        batch_size = max(1, _WORDS_PER_BATCH // (len(requests[request_indices[start]].forms) + 2))
        yield request_indices[start : start + batch_size]
        start += batch_size
