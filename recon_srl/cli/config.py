"""The commands' typed, frozen configurations, each built once from the values that Hydra composes."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
    PlainValidator,
    PositiveInt,
    TypeAdapter,
    ValidationError,
    field_validator,
)

from recon_srl.common.errors import SettingError
from recon_srl.common.settings import Settings, describe_invalid_setting
from recon_srl.corpus import Dataset, Reader

# The settings of a pipeline component. Its class validates them, and is too slow to import here.
type Section = Mapping[str, Any]


def _make_section_validator(settings_class: type[Settings]) -> PlainValidator:
    adapter = TypeAdapter(dict[str, Any])
    return PlainValidator(lambda section: settings_class.from_settings(adapter.validate_python(section)))


class _FrozenModel(BaseModel):
    # Hydra parses a path such as 2024 as a number. Extra keys, added with +key=, serve interpolation.
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, extra="ignore", defer_build=True)


class CorpusConfig(_FrozenModel):
    """The settings that select a corpus and how it is read.

    Attributes:
        config_name: The file in conf/ that holds the defaults, without its extension.
        corpus: Paths of files or directories, or "-" for standard input.
        data: A named data set, read before `corpus`.
        split: The split of `data`.
        reader: The reader of the corpus files.
        scheduler: The address of a Dask scheduler, or None to run in this process.
    """

    config_name: ClassVar[str]

    corpus: tuple[str, ...]
    data: Annotated[Dataset, _make_section_validator(Dataset)] | None = None
    split: str
    reader: Annotated[Reader, _make_section_validator(Reader)]
    scheduler: str | None

    @classmethod
    def from_values(cls, values: Mapping[str, Any]) -> Self:
        """Return the configuration with `values`. Raise `SettingError` if one is missing or invalid."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            details = error.errors()[0]
            name = ".".join(part for part in details["loc"] if isinstance(part, str))
            if details["type"] == "missing":
                raise SettingError(f"the setting {name} needs a value") from None
            raise SettingError(describe_invalid_setting(name, details["input"], error)) from None

    @field_validator("corpus", mode="before")
    @classmethod
    def _wrap_single_path(cls, value: object) -> object:
        return value if isinstance(value, list | tuple) else [value]


class TrainConfig(CorpusConfig):
    """The configuration of `train`.

    Attributes:
        roles: The role method's name and settings.
        frames: The frame method's name and settings.
        embedder: The settings of the `Embedder`.
        syntax: The settings of the `Syntax`.
        distillation: The settings of the `Distillation`.
        seed: The random seed.
        seeds: The path of a corrections file with seed words for roles.
        dev: A gold file, or a split of `data`, that is scored after each epoch.
        select_epoch: Whether to keep the epoch that scores best on `dev`.
        out: The output directory.
        overwrite: Whether existing output may be replaced.
    """

    config_name = "train"

    roles: Section
    frames: Section
    embedder: Section
    syntax: Section
    distillation: Section
    seed: NonNegativeInt
    seeds: str | None
    dev: str | None
    select_epoch: bool
    out: str
    overwrite: bool

    def get_inducer_settings(self) -> dict[str, Any]:
        """Return the argument of `Inducer.from_settings`, without the words in the `seeds` file."""
        names = "roles", "frames", "embedder", "syntax", "distillation", "seed"
        return {name: getattr(self, name) for name in names}


class SweepConfig(TrainConfig):
    """The configuration of `sweep`.

    Attributes:
        tune_roles: Whether to tune the threshold of `roles` instead of that of `frames`.
        sample_size: The number of predicates to sample.
        run_count: The number of runs at each threshold.
    """

    tune_roles: bool = False
    sample_size: PositiveInt
    run_count: PositiveInt


class EncoderOverride(_FrozenModel):
    """The one embedder setting that can change after training.

    Attributes:
        name: The new location of the model's encoder, or None if it has not moved.
    """

    name: str | None


class InferenceConfig(CorpusConfig):
    """The settings of the commands that apply a saved model to a corpus.

    Attributes:
        model: The model directory; for `evaluate`, also a JSON Lines file of labels.
        embedder: The location of the model's encoder.
    """

    model: str
    embedder: EncoderOverride


class LabelConfig(InferenceConfig):
    """The configuration of `label`.

    Attributes:
        out: The output file.
        format: The output format, or None to infer it from the extension of `out`.
        frame: A reference to the only frame to write, or None for all frames.
        overwrite: Whether an existing file may be replaced.
    """

    config_name = "label"

    out: str
    format: str | None = None
    frame: str | None = None
    overwrite: bool = False


class ScoringConfig(CorpusConfig):
    """The settings of the commands that print scores.

    Attributes:
        identified: Whether to score predicates and arguments that a system identified itself.
        print_json: Whether to print JSON instead of a table. The setting is named `json`.
    """

    identified: bool
    print_json: Annotated[bool, Field(alias="json")]


class FinetuneConfig(InferenceConfig):
    """The configuration of `finetune`.

    Attributes:
        out: The directory of the new model.
        overwrite: Whether an existing model may be replaced.
    """

    config_name = "finetune"

    out: str
    overwrite: bool = False


class EvaluateConfig(InferenceConfig, ScoringConfig):
    """The configuration of `evaluate`."""

    config_name = "evaluate"


class CompareConfig(ScoringConfig):
    """The configuration of `compare`, whose `corpus` also lists the systems."""

    config_name = "compare"
