"""The type of a table column whose values are JSON values, and the conversion of values to it."""

import json
from collections.abc import Set
from types import GenericAlias, NoneType
from typing import Any, get_args

# bool, int, float, str, a list of one of these such as list[str], or NoneType if all values are null.
type ColumnType = type | GenericAlias

_MAX_EXACT_FLOAT_INTEGER = 2**53


class _LargeInteger:
    """The type of a 64-bit integer that a float cannot represent exactly."""


def infer_value_type(value: Any) -> ColumnType:
    """Return the type of `value`, for `unify_types`; `object` if only JSON text can hold it."""
    if isinstance(value, list):
        item_types = {_infer_scalar_type(item) for item in value}
        item_type = _unify_scalar_types(item_types)
        return object if item_type is object else GenericAlias(list, item_type)
    return _infer_scalar_type(value)


def unify_types(value_types: Set[ColumnType]) -> ColumnType:
    """Return the column type that holds values of all `value_types` without loss. The last resort is str."""
    types = value_types - {NoneType}
    is_list = bool(types) and all(isinstance(value_type, GenericAlias) for value_type in types)
    scalar_type = _unify_scalar_types({get_args(item)[0] for item in types} if is_list else types)
    if scalar_type is object:
        return str
    scalar_type = {NoneType: str, _LargeInteger: int}.get(scalar_type, scalar_type)
    return GenericAlias(list, scalar_type) if is_list else scalar_type


def convert_value(value: Any, column_type: ColumnType) -> Any:
    """Return `value` as a cell of a column of `column_type`: as JSON text if that is str and it is not."""
    if column_type is str and value is not None and not isinstance(value, str):
        return json.dumps(value, ensure_ascii=False, default=str)
    return value


def _infer_scalar_type(value: Any) -> type:
    if type(value) is int and abs(value) > _MAX_EXACT_FLOAT_INTEGER:
        return _LargeInteger if -(2**63) <= value < 2**63 else object
    return type(value) if type(value) in (NoneType, bool, int, float, str) else object


def _unify_scalar_types(value_types: Set[Any]) -> type:
    types = set(value_types) - {NoneType}
    if types in ({int, float}, {int, _LargeInteger}):
        types.remove(int)
    if len(types) > 1 or any(isinstance(value_type, GenericAlias) for value_type in types):
        return object
    return next(iter(types), NoneType)
