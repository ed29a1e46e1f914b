"""Lookup of role and frame methods by name: built-in ones, entry points, and explicit registrations.

An entry point is imported only when its name is requested. A saved model supplies nothing but that name.
"""

from collections.abc import Mapping
from dataclasses import MISSING, fields
from importlib.metadata import EntryPoint, entry_points
from typing import Any, cast

from recon_srl.common.errors import SettingError
from recon_srl.common.method import Method
from recon_srl.frames import FRAME_METHODS, FrameMethod
from recon_srl.roles import ROLE_METHODS, RoleMethod


class MethodRegistry[M: Method]:
    """The methods that one configuration group can select.

    Attributes:
        group: "roles" or "frames". The entry point group is `recon_srl.GROUP`.
        base_class: The class from which every method of the group derives.
        builtin_classes: The methods of this package, by name.
    """

    def __init__(self, group: str, base_class: Any, builtin_classes: Mapping[str, type[M]]) -> None:
        self.group, self.base_class, self.builtin_classes = group, base_class, builtin_classes
        self._registered_classes: dict[str, type[M]] = {}

    def list_names(self) -> list[str]:
        """Return the names of all methods, without importing any."""
        installed_names = sorted(entry_point.name for entry_point in self._find_entry_points())
        return list(dict.fromkeys([*self.builtin_classes, *self._registered_classes, *installed_names]))

    def get_package_name(self, name: str) -> str | None:
        """Return the name of the distribution that has an entry point for the method `name`, or None."""
        return next(map(_get_package_name, self._find_entry_points(name=name)), None)

    def load_class(self, name: str) -> type[M]:
        """Return the class of the method `name`. Raise `SettingError` unless exactly one loads."""
        installed = self._find_entry_points(name=name)
        providers = [*(["recon-srl"] * (name in self.builtin_classes)), *map(_get_package_name, installed)]
        if len(providers) > 1:
            raise SettingError(
                f"{self.group}={name} is defined by the packages {' and '.join(sorted(providers))}: "
                "rename the method in one of them, or uninstall it"
            )
        if installed:
            return self._load_entry_point(installed[0])
        if method_class := self.builtin_classes.get(name) or self._registered_classes.get(name):
            return method_class
        raise SettingError(f"unknown method {name!r}; valid methods are {', '.join(self.list_names())}")

    def create_method(self, /, name: str, **settings: Any) -> M:
        """Return an unfitted instance of the method `name`, with `settings`."""
        method_class = self.load_class(name)
        for key, default in get_default_settings(method_class).items():
            if default is MISSING and key not in settings:
                raise SettingError(f"the setting {self.group}.{key} needs a value")
        return method_class.from_settings(settings)

    def is_registered(self, method_class: type[M]) -> bool:
        """Return True if `method_class` has its name. Raise `SettingError` if another class has it."""
        if method_class.name not in self.list_names():
            return False
        # Compare paths, not identities: running a notebook's cell again creates a new class.
        selected_path = _get_class_path(self.load_class(method_class.name))
        if selected_path != _get_class_path(method_class):
            raise SettingError(
                f"{_get_class_path(method_class)} has the name {method_class.name!r}, but {self.group}="
                f"{method_class.name} is {selected_path}: set its class attribute `name` to another value"
            )
        return True

    def register_class(self, method_class: type[M]) -> None:
        """Make the name of `method_class` select it. Raise `SettingError` if another class has that name."""
        self.is_registered(method_class)
        self._registered_classes[method_class.name] = method_class

    def _find_entry_points(self, **attributes: Any) -> list[EntryPoint]:
        return list(entry_points(group=f"recon_srl.{self.group}", **attributes))

    def _load_entry_point(self, entry_point: EntryPoint) -> type[M]:
        prefix = (
            f"cannot load {self.group}={entry_point.name} from the package {_get_package_name(entry_point)}"
        )
        try:
            method_class = entry_point.load()
        except Exception as error:
            raise SettingError(
                f"{prefix}: importing {entry_point.value} raised {type(error).__name__}: {error}"
            ) from error
        if not (isinstance(method_class, type) and issubclass(method_class, self.base_class)):
            raise SettingError(
                f"{prefix}: {entry_point.value} is not a subclass of {self.base_class.__name__}"
            )
        if cast(type[M], method_class).name != entry_point.name:
            raise SettingError(f"{prefix}: {entry_point.value} must set name = {entry_point.name!r}")
        return method_class


ROLE_REGISTRY: MethodRegistry[RoleMethod] = MethodRegistry("roles", RoleMethod, ROLE_METHODS)
FRAME_REGISTRY: MethodRegistry[FrameMethod] = MethodRegistry("frames", FrameMethod, FRAME_METHODS)
REGISTRIES: dict[str, MethodRegistry[Any]] = {"roles": ROLE_REGISTRY, "frames": FRAME_REGISTRY}


def register_method[C: type[Method]](method_class: C) -> C:
    """Make a `RoleMethod` or `FrameMethod` subclass selectable and loadable by its name, in this process.

    Returns:
        `method_class`, so that this function can be a class decorator.

    Raises:
        ReconError: If `method_class` is not such a subclass, or another class has its name.
    """
    for registry in REGISTRIES.values():
        if isinstance(method_class, type) and issubclass(method_class, registry.base_class):
            registry.register_class(method_class)
            return method_class
    raise SettingError(f"method_class must be a subclass of RoleMethod or FrameMethod, not {method_class!r}")


def get_default_settings(method_class: type[Method]) -> dict[str, Any]:
    """Return the default of each setting of `method_class`, or `dataclasses.MISSING` if it has none."""
    return {
        field.name: field.default if field.default_factory is MISSING else field.default_factory()
        for field in fields(method_class)
        if field.init
    }


def _get_package_name(entry_point: EntryPoint) -> str:
    return entry_point.dist.name if entry_point.dist else entry_point.module


def _get_class_path(method_class: type) -> str:
    return f"{method_class.__module__}.{method_class.__qualname__}"
