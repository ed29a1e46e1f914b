"""A Hydra configuration source that generates `roles=NAME` and `frames=NAME` from registered classes."""

import builtins
from dataclasses import MISSING

from hydra.core.config_search_path import ConfigSearchPath
from hydra.core.object_type import ObjectType
from hydra.core.plugins import Plugins
from hydra.errors import CompactHydraException
from hydra.plugins.config_source import ConfigResult, ConfigSource
from hydra.plugins.search_path_plugin import SearchPathPlugin
from omegaconf import OmegaConf
from pydantic_core import to_jsonable_python

from recon_srl.common.errors import SettingError

_GROUPS = "roles", "frames"


class MethodConfigError(SettingError, CompactHydraException):
    """A method that cannot be loaded. Hydra prints it without a traceback."""


class MethodConfigSource(ConfigSource):
    """Provides each method's default settings, and imports a method only if a run selects it.

    It follows conf/ in the search path, so Hydra asks it only for methods that have no file there.
    """

    @staticmethod
    def scheme() -> str:
        """Return the URL scheme of this source."""
        return "recon-srl-methods"

    def available(self) -> bool:
        """Return True: this source needs no files."""
        return True

    def is_group(self, config_path: str) -> bool:
        """Return True if `config_path` is a group of methods."""
        return config_path in _GROUPS

    def is_config(self, config_path: str) -> bool:
        """Return True if `config_path` is GROUP/NAME for a registered method."""
        group, name = _split_config_path(config_path)
        return name in self.list(group, ObjectType.CONFIG)

    def load_config(self, config_path: str) -> ConfigResult:
        """Return the name and the default settings of the method at `config_path`."""
        from recon_srl.pipeline.registry import REGISTRIES, get_default_settings

        group, name = _split_config_path(config_path)
        try:
            defaults = get_default_settings(REGISTRIES[group].load_class(name))
        except SettingError as error:
            raise MethodConfigError(str(error)) from error
        settings = {key: "???" if value is MISSING else value for key, value in defaults.items()}
        config = OmegaConf.create({"name": name, **to_jsonable_python(settings, serialize_unknown=True)})
        return ConfigResult(self.provider, self.full_path(), config, header={"package": None})

    def list(self, config_path: str, results_filter: ObjectType | None) -> builtins.list[str]:
        """Return the names of the methods in the group `config_path`, unless `results_filter` is GROUP."""
        if not self.is_group(config_path) or results_filter is ObjectType.GROUP:
            return []
        from recon_srl.pipeline.registry import REGISTRIES

        return REGISTRIES[config_path].list_names()


class MethodSearchPath(SearchPathPlugin):
    """Appends the `MethodConfigSource` to Hydra's search path."""

    def manipulate_search_path(self, search_path: ConfigSearchPath) -> None:
        """Append the source to `search_path`."""
        search_path.append("recon-srl", f"{MethodConfigSource.scheme()}://")


def register_method_configs() -> None:
    """Make registered methods options of Hydra's `roles` and `frames` groups. Call it before Hydra starts."""
    for plugin_class in MethodConfigSource, MethodSearchPath:
        Plugins.instance().register(plugin_class)


def _split_config_path(config_path: str) -> tuple[str, str]:
    group, _, name = config_path.removesuffix(".yaml").partition("/")
    return group, name
