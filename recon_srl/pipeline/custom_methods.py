"""Checks that a model with a user's own methods can be saved, and loads with the same classes."""

import json
import logging
from collections.abc import Mapping
from copy import copy
from dataclasses import fields
from typing import Any

import numpy as np

from recon_srl.common.errors import ModelError, SettingError
from recon_srl.common.method import Method
from recon_srl.pipeline.manifest import Manifest
from recon_srl.pipeline.registry import REGISTRIES

logger = logging.getLogger(__name__)

_CONFIG_KEY = "custom_methods"  # in the training configuration


def check_trainable(**methods: Method) -> None:
    """Raise `SettingError` if one of `methods`, by group, has another's name or unsavable settings.

    A method that is not registered can be trained and saved, so it gets only a warning.
    """
    for group, method in _select_custom_methods(methods).items():
        registry, class_name = REGISTRIES[group], type(method).__name__
        if not isinstance(method, registry.base_class):
            raise SettingError(f"{group} must be a name or a {registry.base_class.__name__}, not {method!r}")
        try:
            json.dumps(method.get_settings())
        except TypeError as error:
            raise SettingError(f"the settings of {class_name} must be JSON values: {error}") from None
        if not registry.is_registered(type(method)):
            logger.warning(
                "%s is not registered. The model can be saved, but loading it needs a call to "
                "recon_srl.register_method(%s), or an entry point named %r in the group recon_srl.%s",
                class_name,
                class_name,
                method.name,
                group,
            )


def describe_custom_methods(**methods: Method) -> dict[str, Any]:
    """Return the training configuration's record of the classes and packages of `methods`, by group.

    Raises:
        ModelError: If the state of one of the fitted `methods` would not load.
    """
    descriptions = {}
    for group, method in _select_custom_methods(methods).items():
        _check_state(method)
        package_name = REGISTRIES[group].get_package_name(method.name)
        descriptions[group] = {"class": type(method).__name__, "package": package_name}
    return {_CONFIG_KEY: descriptions} if descriptions else {}


def check_loadable(manifest: Manifest) -> None:
    """Raise `ModelError` unless each custom method's name in `manifest` selects the class that saved it."""
    for group, description in manifest.training_config.get(_CONFIG_KEY, {}).items():
        registry, name, class_name = REGISTRIES[group], manifest.settings[group]["name"], description["class"]
        if name not in registry.list_names():
            remedy = (
                f"it is in the package {description['package']}, which is not installed"
                if description["package"]
                else f"import its class, and call recon_srl.register_method({class_name}) before loading, "
                f"or install a package with that entry point in the group recon_srl.{group}"
            )
            raise ModelError(f"the model needs the method {group}={name}: {remedy}")
        if (selected_name := registry.load_class(name).__name__) != class_name:
            raise ModelError(f"the model needs the class {class_name}, but {group}={name} is {selected_name}")


def _select_custom_methods(methods: Mapping[str, Method]) -> dict[str, Method]:
    return {
        group: method
        for group, method in methods.items()
        if type(method) not in REGISTRIES[group].builtin_classes.values()
    }


def _check_state(method: Method) -> None:
    """Raise `ModelError` if the state of `method` would not load, and warn of undeclared attributes."""
    class_name = type(method).__name__
    try:
        state = {
            name: value if isinstance(value, np.ndarray) else _convert_to_json(name, value)
            for name, value in method.get_state().items()
        }
        copy(method).restore_state(state)
    except (AttributeError, ValueError) as error:
        raise ModelError(f"the state of {class_name} does not match its declarations: {error}") from None
    declared_names = {field.name for field in fields(method)}
    if names := sorted(name for name in vars(method).keys() - declared_names if not name.startswith("_")):
        logger.warning(
            "A loaded %s will lack the attributes %s. To save them, declare them with declare_state",
            class_name,
            ", ".join(names),
        )


def _convert_to_json(name: str, value: Any) -> Any:
    """Return the `value` of the attribute `name` as loading would. Raise ValueError if it is not JSON."""
    try:
        return json.loads(json.dumps(value))
    except TypeError as error:
        raise ValueError(f"{name}: {error}") from None
