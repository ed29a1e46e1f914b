"""Word vectors from a Hugging Face encoder."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np
import torch
import transformers

from recon_srl.common.errors import ModelError
from recon_srl.embedding.base import Encoder, Request
from recon_srl.embedding.hardware import has_int8
from recon_srl.embedding.identity import compute_directory_digest, find_weight_files
from recon_srl.embedding.loading import (
    check_missing_weights,
    check_tokenizer,
    find_model_directory,
    translate_load_errors,
)
from recon_srl.embedding.pieces import InputLayout, InputRow
from recon_srl.embedding.pooling import pool_pieces
from recon_srl.embedding.spacing import build_attached_tokenizer

# These take absolute positions and a full attention mask, and do not normalise after the last layer.
BERT_FAMILY = frozenset({"albert", "bert", "camembert", "distilbert", "electra", "roberta", "xlm-roberta"})
_PIECES_PER_BATCH = {"int8": 512, "cpu": 1024, "cuda": 32768}
_MAX_WINDOW_SIZE = 512
# The content is arbitrary: an encoder has the same outlier features for any input.
_CALIBRATION_TEXT = "The old ferry, which nobody had seen since 1999, came back to the island and sank."


class TransformerEncoder(Encoder):
    """Computes a word's vector as the mean of the hidden states of its word pieces.

    Args:
        name: A hub model name or a directory.
        revision: The commit of a hub model, or None for a directory.
        device: The PyTorch device.
        precision: The requested precision. "int8" falls back to "float32" where it is unsupported.
        use_auxiliary_masks: Whether to append each mask as an auxiliary token to the unmasked sentence, in
            the BERT family. That token has the word's position and attends to everything but the word, and no
            other token attends to it. This approximates a true mask at the cost of one token, not one forward
            pass, per verb.
    """

    def __init__(
        self, name: str, *, revision: str | None, device: str, precision: str, use_auxiliary_masks: bool
    ) -> None:
        self.name, self.revision, self.device = name, revision, torch.device(device)
        self._load_options: dict[str, Any] = {"revision": revision, "trust_remote_code": False}
        with translate_load_errors(name, "configuration"):
            self.config = transformers.AutoConfig.from_pretrained(name, **self._load_options)
            self.depth, self.width = self.config.num_hidden_layers, self.config.hidden_size
        is_bert_family = self.config.model_type in BERT_FAMILY
        self.use_auxiliary_masks = use_auxiliary_masks and is_bert_family
        # Other families can have outliers that exceed the 8-bit range.
        self.precision = (
            "float32" if precision == "int8" and not (is_bert_family and has_int8()) else precision
        )
        self._models: dict[int, Any] = {}
        self.fingerprint = f"{revision or self.digest} {self.precision} {self.use_auxiliary_masks}"

    @property
    def uses_spacing(self) -> bool:
        """Whether the tokenizer marks the space before a word. WordPiece does not."""
        return self._attached_tokenizer is not None

    @cached_property
    def digest(self) -> str:
        """The SHA-256 digest of the weights, configuration and tokenizer, equal for a hub model's copy."""
        directory = find_model_directory(self.name, self.revision)
        filename = getattr(self.config, "transformers_weights", None)
        if self.revision and not find_weight_files(directory, filename):
            self._load_model(1)  # downloads the tokenizer and the weights
        with translate_load_errors(self.name, "weights"):
            return compute_directory_digest(directory, find_weight_files(directory, filename))

    def encode(self, requests: Sequence[Request]) -> list[list[np.ndarray]]:
        """Return a float16 array [position, width] for each probe of each of `requests`.

        Raises:
            ModelError: If the encoder cannot be loaded, or a probe is masked and there is no mask token.
        """
        probes = [probe for request in requests for probe in request.probes]
        if self._tokenizer.mask_token_id is None and any(probe.masked for probe in probes):
            raise ModelError(
                f"{self.name} has no mask token: choose a masked language model, or frames=paper"
            )
        model = self._load_model(max(layer for probe in probes for layer in probe.layers))
        rows = [
            row
            for request_index, word_pieces in enumerate(self._tokenize_requests(requests))
            for row in self._layout.build_rows(request_index, requests[request_index], word_pieces)
        ]
        vectors = [
            [np.empty((len(probe.positions), self.width), np.float16) for probe in request.probes]
            for request in requests
        ]
        for batch in _iterate_batches(
            rows, _PIECES_PER_BATCH["int8" if self.precision == "int8" else self.device.type]
        ):
            with torch.inference_mode():
                hidden_states = model(
                    **self._build_inputs(batch, model), output_hidden_states=True
                ).hidden_states
            outputs_by_layers = defaultdict(list)
            for row_index, row in enumerate(batch):
                for output in row.outputs:
                    layers = requests[output[0]].probes[output[1]].layers
                    outputs_by_layers[layers].append((*output[:3], row_index, *output[3:]))
            for layers, outputs in outputs_by_layers.items():
                pooled = pool_pieces([hidden_states[i] for i in layers], [output[3:] for output in outputs])
                for (request_index, probe_index, position_index, *_), vector in zip(
                    outputs, pooled, strict=True
                ):
                    vectors[request_index][probe_index][position_index] = vector
        return vectors

    def _build_inputs(self, batch: Sequence[InputRow], model: Any) -> dict[str, torch.Tensor]:
        length = max(map(len, batch))
        ids = np.full((len(batch), length), self._tokenizer.pad_token_id or 0)
        attention = np.arange(length) < np.array([len(row.pieces) for row in batch])[:, None]
        for row_index, row in enumerate(batch):
            ids[row_index, : len(row)] = row.pieces + [self._layout.mask_id] * len(row.auxiliary_mask_spans)
        inputs = {"input_ids": ids, "attention_mask": attention.astype(np.int64)}
        if any(row.auxiliary_mask_spans for row in batch):
            positions = np.arange(length) * attention
            pairwise_mask = np.repeat(attention[:, None, None], length, axis=2)  # [row, 1, query, key]
            for row_index, row in enumerate(batch):
                for mask_index, (start, stop) in enumerate(row.auxiliary_mask_spans, len(row.pieces)):
                    positions[row_index, mask_index] = start
                    (
                        pairwise_mask[row_index, 0, mask_index, start:stop],
                        pairwise_mask[row_index, 0, mask_index, mask_index],
                    ) = False, True
            # RoBERTa counts positions from just past its padding index.
            positions += getattr(model.embeddings, "padding_idx", -1) + 1
            inputs |= {"position_ids": positions, "attention_mask": pairwise_mask}
        return {name: torch.from_numpy(values).to(self.device) for name, values in inputs.items()}

    def _tokenize_requests(self, requests: Sequence[Request]) -> Iterator[list[list[int]]]:
        """Yield the token IDs of each word of each of `requests`. No piece crosses a word boundary."""
        forms = list({form for request in requests for form in request.forms})
        encoding = self._tokenizer(
            [[form] for form in forms], is_split_into_words=True, add_special_tokens=False
        )
        # A soft hyphen has no pieces, but still needs a token.
        unknown_ids = [self._tokenizer.unk_token_id or 0]
        ids_by_form = dict(zip(forms, encoding["input_ids"], strict=True))
        tokenize_attached = cache(self._tokenize_attached)
        for request in requests:
            word_pieces = [ids_by_form[form] for form in request.forms]
            for position in request.attached_positions:
                word_pieces[position] = tokenize_attached(request.forms[position])
            yield [ids or unknown_ids for ids in word_pieces]

    def _tokenize_attached(self, form: str) -> list[int]:
        # A form can contain spaces, as in Vietnamese, and those keep their marks.
        first_part, _, remainder = form.partition(" ")
        ids = self._attached_tokenizer.encode(first_part).ids
        return ids + self._tokenizer(remainder, add_special_tokens=False)["input_ids"] if remainder else ids

    @cached_property
    def _attached_tokenizer(self) -> Any:
        return build_attached_tokenizer(self._tokenizer)

    @cached_property
    def _tokenizer(self) -> Any:
        with translate_load_errors(self.name, "tokenizer"):
            tokenizer = transformers.AutoTokenizer.from_pretrained(
                self.name, add_prefix_space=True, split_special_tokens=True, **self._load_options
            )
        check_tokenizer(self.name, tokenizer, getattr(self.config, "vocab_size", None))
        return tokenizer

    @cached_property
    def _layout(self) -> InputLayout:
        sample = self._tokenizer("a", return_special_tokens_mask=True)
        ids, special_mask = sample["input_ids"], sample["special_tokens_mask"]
        prefix_ids, suffix_ids = ids[: special_mask.index(0)], ids[len(ids) - special_mask[::-1].index(0) :]
        max_positions = getattr(self.config, "max_position_embeddings", _MAX_WINDOW_SIZE + 2) - 2
        window_size = min(self._tokenizer.model_max_length, max_positions, _MAX_WINDOW_SIZE) - sum(
            special_mask
        )
        return InputLayout(
            prefix_ids, suffix_ids, self._tokenizer.mask_token_id, window_size, self.use_auxiliary_masks
        )

    def _load_model(self, max_layer: int) -> Any:
        """Return the model truncated after `max_layer`, plus one layer if the last is normalised."""
        depth = min(self.depth, max(1, max_layer + (self.config.model_type not in BERT_FAMILY)))
        if depth not in self._models:
            attention: dict[str, Any] = {"attn_implementation": "sdpa"} if self.use_auxiliary_masks else {}
            sample = self._tokenizer(_CALIBRATION_TEXT, return_tensors="pt")
            with translate_load_errors(self.name, "weights"):
                config = transformers.AutoConfig.from_pretrained(self.name, **self._load_options)
                config.num_hidden_layers = depth
                model, loading_info = transformers.AutoModel.from_pretrained(
                    self.name,
                    config=config,
                    dtype=torch.bfloat16 if self.precision == "bfloat16" else torch.float32,
                    output_loading_info=True,
                    **self._load_options,
                    **attention,
                )
            # Truncated, so that the check also fits an encoder with a short window.
            prefix = {key: values[:, : self._layout.window_size] for key, values in sample.items()}
            check_missing_weights(self.name, model, loading_info, prefix)
            if self.precision == "int8":
                # This import takes seconds, and a fully cached run does not need it.
                from recon_srl.embedding.int8 import quantise_model

                quantise_model(model, sample)
            self._models = {depth: model.to(self.device).eval()}
        return self._models[depth]


def _iterate_batches(rows: Sequence[InputRow], max_piece_count: int) -> Iterator[list[InputRow]]:
    """Yield batches of `rows` of about `max_piece_count` tokens, grouped by length to minimise padding."""
    sorted_rows, start = sorted(rows, key=len, reverse=True), 0
    while start < len(sorted_rows):
        batch_size = max(1, max_piece_count // len(sorted_rows[start]))
        yield sorted_rows[start : start + batch_size]
        start += batch_size
