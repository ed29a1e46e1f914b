"""Errors for a Hugging Face encoder that does not load, or that loads but would give meaningless vectors."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import torch
import transformers

from recon_srl.common.errors import ModelError

# Embedding tables are often padded past the vocabulary, but by far less than this.
_MIN_VOCABULARY_FRACTION = 0.5
_HINTS = {
    "configuration": "embedder.name takes a Hugging Face model name or a directory; "
    "the first use needs the network",
    "tokenizer": "Install any package named above, and check that the tokenizer files are complete",
    "weights": "If a weight file is missing, truncated or corrupt, copy or download it again",
}


@contextmanager
def translate_load_errors(name: str, component: str) -> Iterator[None]:
    """Raise a ModelError for any failure to load `component`, a key of `_HINTS`, of the encoder `name`."""
    # The library would list every weight that a truncated encoder without a head leaves unused.
    verbosity = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        yield
    except Exception as error:  # tokenizers raises plain Exception, and unpickling can raise any type
        reason = " ".join(str(error).strip().partition("\n\n")[0].split()) or type(error).__name__
        raise ModelError(
            f"cannot load the encoder {name!r} ({component}): {reason}\n{_HINTS[component]}"
        ) from None
    finally:
        transformers.logging.set_verbosity(verbosity)


def find_model_directory(name: str, revision: str | None = None) -> Path:
    """Return the directory `name`, or the local snapshot of the hub model `name` at `revision`."""
    with translate_load_errors(name, "configuration"):
        return Path(str(transformers.utils.cached_file(name, "config.json", revision=revision))).parent


@cache
def resolve_revision(name: str) -> str:
    """Return the latest commit of the hub model `name`. It stays fixed for the life of the process."""
    return find_model_directory(name).name


def check_tokenizer(name: str, tokenizer: Any, row_count: int | None) -> None:
    """Raise a ModelError unless `tokenizer` fits the `row_count` embeddings of the encoder `name`."""
    special_ids = set(tokenizer.all_special_ids)
    vocabulary = tokenizer.get_vocab()
    # Without tokenizer files, transformers builds a vocabulary of special tokens and no error.
    if not any(index not in special_ids and any(map(str.isalnum, t)) for t, index in vocabulary.items()):
        raise ModelError(
            f"the encoder {name!r} has no tokenizer vocabulary, so every word would be the unknown token. "
            "Save its tokenizer in the same directory, with tokenizer.save_pretrained"
        )
    # Special tokens other than these never reach the model, so they need no embedding.
    used_ids = {*tokenizer("")["input_ids"], tokenizer.mask_token_id or 0, tokenizer.pad_token_id or 0}
    token_count = max(set(vocabulary.values()) - special_ids | used_ids) + 1
    if row_count and not _MIN_VOCABULARY_FRACTION * row_count <= token_count <= row_count:
        raise ModelError(
            f"the tokenizer of the encoder {name!r} has {token_count:,} tokens, but its embedding table has "
            f"{row_count:,} rows. Save the tokenizer that the encoder was trained with"
        )


@torch.no_grad()
def check_missing_weights(
    name: str, model: Any, loading_info: Mapping[str, Collection[str]], sample: Mapping[str, torch.Tensor]
) -> None:
    """Raise a ModelError if `model`, run on `sample`, uses a weight that `loading_info` lists as missing.

    transformers initialises missing weights at random. They are set to NaN here, which reaches the hidden
    states unless the weight is unused, as the pooler that masked language models omit is.
    """
    if not (missing_keys := sorted(loading_info["missing_keys"])):
        return
    state = model.state_dict()
    for key in missing_keys:
        if state[key].is_floating_point():
            state[key].fill_(torch.nan)
    if any(layer.isnan().any() for layer in model(**sample, output_hidden_states=True).hidden_states):
        unexpected_key = min(loading_info["unexpected_keys"], default=None)
        raise ModelError(
            f"the encoder {name!r} is missing {len(missing_keys)} of its weights, such as {missing_keys[0]}"
            + (f", and has unused keys, such as {unexpected_key}" if unexpected_key else "")
            + ". Save the complete, unwrapped model with save_pretrained"
        )
