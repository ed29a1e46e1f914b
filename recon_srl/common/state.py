"""The declaration and validation of a method's fitted state."""

import re
from collections.abc import Mapping
from dataclasses import field, fields
from typing import Any, get_type_hints

import numpy as np
from pydantic import ConfigDict, TypeAdapter, ValidationError

State = dict[str, Any]  # NumPy arrays and JSON values, by attribute name

_DIMENSION_PATTERN = re.compile(r"(?:(?P<factor>\d+)\*)?(?P<name>\w+)(?:\+(?P<offset>\d+))?")


def declare_state(dtype: str | None = None, *shape: int | str) -> Any:
    """Declare a class attribute as saved state, which `fit` sets. Its annotation is its type.

    Args:
        dtype: The dtype of an array; None for a JSON value.
        shape: The array's dimensions. Each is a size or a name, as in "width", "2*width" or
            "feature_names_+1". The name of a list in the state stands for its length, and that of an
            integer setting for its value. Any other name must have one size throughout the class.
    """
    return field(init=False, repr=False, metadata={"dtype": dtype, "shape": shape})


def get_state_declarations(method: Any) -> dict[str, Mapping[str, Any]]:
    """Return the dtype and shape of attribute attribute that `method`'s class declares, by name."""
    return {item.name: item.metadata for item in fields(method) if "dtype" in item.metadata}


def validate_state(method: Any, state: State) -> None:
    """Raise ValueError unless `state` has the keys, types and shapes that `method`'s class declares."""
    declarations, type_hints = (
        get_state_declarations(method),
        get_type_hints(type(method), include_extras=True),
    )
    check_keys(state, declarations)
    sizes = {name: value for name, value in method.get_settings().items() if isinstance(value, int)}
    sizes |= {name: len(value) for name, value in state.items() if isinstance(value, list)}
    # JSON values come first, so that an invalid list is not reported as a wrong array shape.
    for name, declaration in sorted(declarations.items(), key=lambda item: bool(item[1]["dtype"])):
        if declaration["dtype"]:
            _validate_array(name, state[name], declaration["dtype"], declaration["shape"], sizes)
            continue
        adapter = TypeAdapter(tuple[type_hints[name]], config=ConfigDict(strict=True, extra="forbid"))  # type: ignore[valid-type]
        try:
            adapter.validate_python((state[name],))
        except ValidationError as error:
            details = error.errors()[0]
            location = ".".join(map(str, [name, *details["loc"][1:]]))
            raise ValueError(f"{location}: {details['msg'].lower()}") from None


def check_keys(actual: Mapping[str, Any], expected: Mapping[str, Any]) -> None:
    """Raise ValueError unless `actual` has exactly the keys of `expected`."""
    if missing := expected.keys() - actual.keys():
        raise ValueError(f"missing keys {sorted(missing)}")
    if unexpected := actual.keys() - expected.keys():
        raise ValueError(f"unexpected keys {sorted(unexpected)}")


def _validate_array(
    name: str, array: Any, dtype: str, shape: tuple[int | str, ...], sizes: dict[str, int]
) -> None:
    """Check `array` against `dtype` and `shape`, and add the dimension names that it binds to `sizes`."""
    if not isinstance(array, np.ndarray) or array.dtype != dtype or array.ndim != len(shape):
        actual = f"{array.dtype} {array.shape}" if isinstance(array, np.ndarray) else type(array).__name__
        raise ValueError(f"{name} must be a {dtype} array of shape {shape}, found {actual}")
    expected_shape = []
    for dimension, size in zip(shape, array.shape, strict=True):
        if isinstance(dimension, str) and (match := _DIMENSION_PATTERN.fullmatch(dimension)):
            factor, offset = int(match["factor"] or 1), int(match["offset"] or 0)
            dimension = factor * sizes.setdefault(match["name"], (size - offset) // factor) + offset
        expected_shape.append(dimension)
    if array.shape != tuple(expected_shape):
        raise ValueError(f"{name} must have shape {tuple(expected_shape)}, found {array.shape}")
