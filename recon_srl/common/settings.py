"""The base class of objects whose constructor validates and stores settings."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self, dataclass_transform, get_type_hints

from pydantic import TypeAdapter, ValidationError

from recon_srl.common.errors import SettingError


def describe_invalid_setting(name: str, value: object, error: ValidationError) -> str:
    """Return the message for the setting `name`, whose `value` failed validation with `error`."""
    reason = error.errors()[0]["msg"].lower()
    return f"the setting {name} cannot be {value!r}: {reason}"


@dataclass_transform(kw_only_default=True, eq_default=False)
class Settings:
    """Subclasses are keyword-only dataclasses whose values are checked against their annotations.

    Attributes made by `declare_state` are not settings: `fit` sets them, under names that end in `_`.
    """

    def __init_subclass__(cls) -> None:
        dataclass(kw_only=True, eq=False)(cls)

    def __post_init__(self) -> None:
        type_hints = get_type_hints(type(self), include_extras=True)
        for name, value in self.get_settings().items():
            try:
                setattr(self, name, TypeAdapter(type_hints[name]).validate_python(value))
            except ValidationError as error:
                raise SettingError(describe_invalid_setting(name, value, error)) from None

    def get_settings(self) -> dict[str, Any]:
        """Return the constructor's arguments by name."""
        return {field.name: getattr(self, field.name) for field in fields(self) if field.init}  # type: ignore[arg-type]

    @classmethod
    def from_settings(cls, values: Mapping[str, Any]) -> Self:
        """Return an instance with the settings `values`. Raise `SettingError` for an unknown name."""
        valid_names = [field.name for field in fields(cls) if field.init]  # type: ignore[arg-type]
        if unknown_names := values.keys() - valid_names:
            raise SettingError(
                f"{cls.__name__} has no setting {', '.join(sorted(unknown_names))}; "
                f"valid settings: {', '.join(valid_names) or 'none'}"
            )
        return cls(**values)
