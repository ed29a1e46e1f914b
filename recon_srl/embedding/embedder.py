"""Embeds a corpus, running the encoder only for vectors that are not cached."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import lru_cache, partial
from itertools import batched, groupby, pairwise
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from recon_srl.common.errors import ModelError, SettingError
from recon_srl.common.parallel import Mapper
from recon_srl.common.progress import track_progress
from recon_srl.common.settings import Settings
from recon_srl.corpus.sentence import Sentence
from recon_srl.embedding.base import EmbeddingSpec, Encoder, Probe, Request, Vectors
from recon_srl.embedding.cache import open_cache
from recon_srl.embedding.identity import RELOCATION_HINT, EncoderIdentity
from recon_srl.embedding.language import is_english
from recon_srl.syntax.clause import Clause

ENGLISH_ENCODER = "google-bert/bert-base-uncased"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_ENGLISH_ONLY_PATTERN = re.compile(
    r"(.*/)?((distil)?(bert-\w+-(un)?cased|roberta-(base|large))|all-(MiniLM|mpnet)-.*)"
)
_MIN_WORDS_FOR_DETECTION = 50
_SENTENCES_PER_SHARD = 256

logger = logging.getLogger(__name__)


class _EncoderConfig(NamedTuple):
    """The arguments from which a worker builds an identical encoder."""

    name: str
    revision: str | None  # of a hub model
    precision: str
    use_auxiliary_masks: bool
    modification_times: tuple[int, ...]  # so that a long-lived process detects a modified directory


class Embedder(Settings):
    """Computes contextual word vectors with a Hugging Face encoder or an ELMo model.

    Attributes:
        name: A Hugging Face model name, or the directory of such a model or of ELMo. "auto" selects English
            BERT or multilingual MiniLM by the language of the training text.
        precision: The encoder's numeric precision. "auto" selects the fastest that the hardware supports.
        masks: How a masked predicate is embedded. "riding" appends an auxiliary mask token to the sentence's
            forward pass; "exact" runs one more pass for each predicate.
    """

    name: str = "auto"
    precision: Literal["auto", "float32", "bfloat16", "int8"] = "auto"
    masks: Literal["riding", "exact"] = "riding"

    def __post_init__(self) -> None:
        super().__post_init__()
        self._is_resolved = False
        self._is_cache_bounded = False
        self._pinned_identity: EncoderIdentity | None = None

    def resolve_for_text(self, sentences: Sequence[Sentence]) -> Embedder:
        """Return an unpinned copy for training on `sentences`: "auto" resolved, a directory made absolute."""
        if (name := self.name) == "auto":
            name = ENGLISH_ENCODER if is_english(sentences) else MULTILINGUAL_ENCODER
            logger.info(
                "The text %s detected as English, so the encoder is %s",
                "is" if name == ENGLISH_ENCODER else "is not",
                name,
            )
        else:
            self.warn_on_language_mismatch(sentences)
        resolved = replace(self, name=_normalize_name(name))
        resolved._is_resolved = True
        return resolved

    def get_identity(self) -> dict[str, Any] | None:
        """Return the encoder's `revision`, `digest`, `width`, `precision` and `uses_spacing` as JSON values.

        A pinned embedder returns its pin and loads nothing. One that is not pinned and did not come from
        `resolve_for_text` has no encoder in use, and returns None.
        """
        if self._pinned_identity:
            return self._pinned_identity.model_dump()
        return (
            _identify_encoder(_load_encoder(self._build_encoder_config())).model_dump()
            if self._is_resolved
            else None
        )

    def pin_identity(self, identity: Mapping[str, Any] | None) -> Embedder:
        """Return a copy that embeds only with the encoder that `identity` describes.

        Args:
            identity: A result of `get_identity`, of which only `width` is required. None removes the pin.

        Raises:
            ModelError: If `identity` is invalid. The encoder itself is checked by `embed`.
        """
        pinned = copy(self)
        pinned._pinned_identity = None if identity is None else EncoderIdentity.from_json(identity)
        return pinned

    def relocate(self, name: str) -> Embedder:
        """Return a copy with the same pin that loads its encoder from the directory or hub model `name`."""
        relocated = copy(self)
        relocated.name = _normalize_name(replace(self, name=name).name)  # `replace` validates it
        return relocated

    def bound_cache(self) -> Embedder:
        """Return a copy for labelling, whose new vectors evict the oldest of such vectors from the cache."""
        bounded = copy(self)
        bounded._is_cache_bounded = True
        return bounded

    def warn_on_language_mismatch(self, sentences: Sequence[Sentence]) -> bool:
        """Log a warning and return True if the encoder is English-only and `sentences` are not English."""
        has_enough_words = sum(len(sentence.words) for sentence in sentences) >= _MIN_WORDS_FOR_DETECTION
        if is_mismatch := bool(
            has_enough_words and _ENGLISH_ONLY_PATTERN.fullmatch(self.name) and not is_english(sentences)
        ):
            logger.warning(
                "the encoder %s supports only English, but the text is not detected as English. "
                "Train with embedder.name=%s",
                self.name,
                MULTILINGUAL_ENCODER,
            )
        return is_mismatch

    def embed(
        self, clauses: Sequence[Clause], specs: Iterable[EmbeddingSpec], *, mapper: Mapper = map
    ) -> Vectors:
        """Return a float16 array for each spec, with a row per clause or argument in corpus order.

        Each sentence passes through the encoder once, whatever the number of specs.

        Args:
            clauses: The clauses to embed.
            specs: The specs of the vectors to compute.
            mapper: A function like `map`, which runs the encoder on each shard of uncached sentences.

        Raises:
            ModelError: If the encoder cannot be loaded, or differs from the pinned identity.
            SettingError: If a spec names a layer that the encoder does not have.
        """
        if not (specs := list(dict.fromkeys(specs))):
            return {}
        config = self._build_encoder_config()
        encoder = _load_encoder(config)
        self._check_identity(encoder)
        uses_spacing = (self._pinned_identity or encoder).uses_spacing
        layers = {
            spec: tuple(_resolve_layer_index(layer, encoder) for layer in spec.layers) for spec in specs
        }
        vectors = {
            spec: np.empty(
                (sum(len(_get_target_word_ids(clause, spec)) for clause in clauses), encoder.width),
                np.float16,
            )
            for spec in specs
        }
        # The output slices for each uncached probe. A repeated sentence is encoded once.
        cache_misses: dict[Request, dict[Probe, list[np.ndarray]]] = defaultdict(lambda: defaultdict(list))
        row_offsets = dict.fromkeys(specs, 0)
        with open_cache(encoder.fingerprint) as cache:
            for _, group in groupby(clauses, lambda clause: id(clause.sentence)):
                sentence_clauses = list(group)
                request = _build_request(sentence_clauses[0].sentence, uses_spacing=uses_spacing)
                for spec in specs:
                    positions = tuple(
                        word - 1 for clause in sentence_clauses for word in _get_target_word_ids(clause, spec)
                    )
                    if not positions:
                        continue
                    rows = vectors[spec][row_offsets[spec] : row_offsets[spec] + len(positions)]
                    row_offsets[spec] += len(positions)
                    probe = Probe(positions, layers[spec], spec.target == "mask")
                    if (cached := cache.get_vectors(cache.compute_key(request, probe))) is None:
                        cache_misses[request][probe].append(rows)
                    else:
                        rows[:] = cached.reshape(rows.shape)

            requests = [request._replace(probes=tuple(probes)) for request, probes in cache_misses.items()]
            requests.sort(key=lambda request: len(request.forms))
            shards = list(batched(requests, _SENTENCES_PER_SHARD, strict=False))
            results = mapper(partial(_encode_shard, config, encoder.fingerprint), shards)
            for shard, result in zip(track_progress(shards, "Embedding"), results, strict=True):
                entries = []
                for request, arrays in zip(shard, result, strict=True):
                    rows_by_probe = cache_misses[request._replace(probes=())]
                    for probe, array in zip(request.probes, arrays, strict=True):
                        entries.append((cache.compute_key(request, probe), array))
                        for rows in rows_by_probe[probe]:
                            rows[:] = array
                cache.store_vectors(entries, is_evictable=self._is_cache_bounded)
        return vectors

    def unload_encoder(self) -> None:
        """Free the encoder's memory. It is loaded again when it is needed."""
        _load_encoder.cache_clear()

    def _check_identity(self, encoder: Encoder) -> None:
        if (recorded := self._pinned_identity) is None:
            return
        if recorded.revision and encoder.revision:
            weights_match = recorded.revision == encoder.revision
        else:
            weights_match = recorded.digest == encoder.digest if recorded.digest else not recorded.revision
        if not weights_match or recorded.width != encoder.width:
            raise ModelError(
                f"the model was trained with another encoder ({recorded}) than {self.name} "
                f"({_identify_encoder(encoder)}). To use the original encoder, {RELOCATION_HINT}"
            )

    def _choose_precision(self) -> str:
        from recon_srl.embedding.hardware import get_fastest_precision, is_native_precision

        if self.precision != "auto":
            return self.precision
        if self._pinned_identity and (recorded := self._pinned_identity.precision):
            # Both reduced precisions approximate float32, so it is the nearest substitute for either.
            return recorded if is_native_precision(recorded) else "float32"
        return get_fastest_precision()

    def _build_encoder_config(self) -> _EncoderConfig:
        path, revision = Path(self.name), None
        modification_times: tuple[int, ...] = ()
        if path.is_dir():
            modification_times = tuple(
                file.stat().st_mtime_ns for file in sorted(path.iterdir()) if file.is_file()
            )
        elif path.is_absolute() or self.name.startswith(".") or self.name.count("/") > 1:
            raise ModelError(
                f"cannot load the encoder {self.name!r}: no such directory. If it moved, {RELOCATION_HINT}"
            )
        else:
            from recon_srl.embedding.loading import resolve_revision

            pinned_revision = self._pinned_identity.revision if self._pinned_identity else None
            revision = pinned_revision or resolve_revision(self.name)
        return _EncoderConfig(
            self.name, revision, self._choose_precision(), self.masks == "riding", modification_times
        )


def _normalize_name(name: str) -> str:
    return str(Path(name).absolute()) if Path(name).is_dir() else name


def _identify_encoder(encoder: Encoder) -> EncoderIdentity:
    return EncoderIdentity.from_json({name: getattr(encoder, name) for name in EncoderIdentity.model_fields})


@lru_cache(maxsize=1)
def _load_encoder(config: _EncoderConfig) -> Encoder:
    # These modules import torch, which loading and saving a model must not.
    from recon_srl.embedding.elmo import ElmoEncoder, is_elmo
    from recon_srl.embedding.hardware import get_device

    device = get_device()
    if is_elmo(config.name):
        return ElmoEncoder(config.name, device=device)
    from recon_srl.embedding.transformer import TransformerEncoder

    return TransformerEncoder(
        config.name,
        revision=config.revision,
        device=device,
        precision=config.precision,
        use_auxiliary_masks=config.use_auxiliary_masks,
    )


def _build_request(sentence: Sentence, *, uses_spacing: bool) -> Request:
    """Return a request for `sentence` with no probes. It records the spacing only if `uses_spacing`."""
    offset_pairs = pairwise(sentence.offsets if uses_spacing else ())
    return Request(
        tuple(word.form for word in sentence.words),
        (),
        tuple(position for position, (left, right) in enumerate(offset_pairs, 1) if left[1] == right[0]),
    )


def _encode_shard(
    config: _EncoderConfig, fingerprint: str, requests: Sequence[Request]
) -> list[list[np.ndarray]]:
    encoder = _load_encoder(config)
    # The client caches the result under `fingerprint`, so a worker must not substitute another encoder.
    if encoder.fingerprint != fingerprint:
        raise ModelError(
            f"a worker's encoder {config.name} ({encoder.fingerprint}) differs from the client's "
            f"({fingerprint}). Give workers the same files, "
            "and set embedder.precision=float32 if their hardware differs"
        )
    return encoder.encode(requests)


def _resolve_layer_index(layer: float, encoder: Encoder) -> int:
    if 0 < layer < 1:
        return round(layer * encoder.depth)
    if not -encoder.depth - 1 <= layer <= encoder.depth:
        raise SettingError(f"layer {layer} is out of range: the encoder has layers 0 to {encoder.depth}")
    return int(layer) % (encoder.depth + 1)


def _get_target_word_ids(clause: Clause, spec: EmbeddingSpec) -> list[int]:
    if spec.target == "argument":
        return [argument.content for argument in clause.arguments]
    if spec.target == "marker":
        return [argument.marker or argument.content for argument in clause.arguments]
    return [clause.predicate]
