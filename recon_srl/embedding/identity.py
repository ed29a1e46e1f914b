"""What a saved model records about its encoder, and the content digest of an encoder's files."""

import hashlib
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, PositiveInt, ValidationError

from recon_srl.common.errors import ModelError

RELOCATION_HINT = "pass embedder.name=DIRECTORY to label or evaluate"

# In the order in which transformers looks for them. It loads only the first that exists.
_WEIGHT_FILENAMES = (
    "model.safetensors",
    "model.safetensors.index.json",
    "pytorch_model.bin",
    "pytorch_model.bin.index.json",
)
_CONFIG_AND_TOKENIZER_PATTERN = re.compile(
    r"(config|tokenizer|tokenizer_config|special_tokens_map|added_tokens|(entity_)?vocab)\.json"
    r"|(vocab|merges|dict)\.txt|bpe\.codes|adapter_(config|model)\.\w+|[^.].*\.(model|spm|tokenizer)"
)


class EncoderIdentity(BaseModel):
    """The encoder that produced a set of vectors. A field that is None is unknown, and is not checked.

    Attributes:
        revision: The commit of a Hugging Face Hub model. None for a directory.
        digest: The SHA-256 digest of the weights, configuration and tokenizer.
        width: The number of dimensions of a vector.
        precision: The precision in which the encoder ran.
        uses_spacing: Whether words were tokenized in their sentence's spacing, not each after a space.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)

    revision: Annotated[str, Field(pattern=r"^[0-9a-f]{40}$")] | None = None
    digest: Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")] | None = None
    width: PositiveInt
    precision: Literal["float32", "bfloat16", "int8"] | None = None
    uses_spacing: bool = False

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> Self:
        """Return the identity that `values` describes, or raise a ModelError that names the invalid field."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            first_error = error.errors()[0]
            reason = " ".join([*map(str, first_error["loc"]), first_error["msg"].lower()])
            raise ModelError(f"the recorded encoder identity is invalid: {reason}") from None

    def __str__(self) -> str:
        values = self.model_dump(include={"revision", "digest", "width"}, exclude_none=True)
        return ", ".join(f"{name} {value}" for name, value in values.items())


def find_weight_files(directory: Path, configured_filename: str | None = None) -> list[Path]:
    """Return the weight files that transformers loads from `directory`, or from its `configured_filename`."""
    for filename in (configured_filename,) if configured_filename else _WEIGHT_FILENAMES:
        if (path := directory / filename).is_file():
            if path.suffix != ".json":
                return [path]
            shard_names = set(json.loads(path.read_bytes())["weight_map"].values())
            return [directory / name for name in sorted(shard_names)]
    return []


def compute_directory_digest(directory: Path, weight_files: list[Path]) -> str:
    """Return the SHA-256 digest of `weight_files` and the configuration and tokenizer in `directory`."""
    paths = [path for path in directory.iterdir() if _CONFIG_AND_TOKENIZER_PATTERN.fullmatch(path.name)]
    digest = hashlib.sha256()
    for path in [*sorted(filter(Path.is_file, paths)), *weight_files]:
        with path.open("rb") as file:
            digest.update(path.name.encode() + hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()
