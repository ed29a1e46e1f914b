"""Composition of typed configurations from Hydra's defaults and overrides."""

import json
import re
from collections.abc import Callable, Sequence
from contextlib import chdir
from pathlib import Path
from typing import Any, cast

from hydra import compose, initialize_config_module
from hydra.core.hydra_config import HydraConfig
from hydra.errors import HydraException, MissingConfigException
from hydra.types import RunMode
from hydra.utils import get_original_cwd
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import MissingMandatoryValue, OmegaConfBaseException

from recon_srl.cli.config import CorpusConfig
from recon_srl.cli.console import USER_ERRORS, configure_process, describe_error, run_as_command
from recon_srl.cli.method_configs import MethodConfigError, register_method_configs
from recon_srl.cli.multirun import SCORES_FILENAME
from recon_srl.common.errors import SettingError
from recon_srl.common.run_log import run_logger
from recon_srl.evaluation import Evaluation

CALLBACK_TARGETS = ("recon_srl.cli.multirun.MultirunSummary",)  # the classes that Hydra may instantiate

_OVERRIDE_PATTERN = re.compile(r"[+~]*[A-Za-z_][\w./@]*=")
_CONFIG_GROUPS = ("data", "experiment", "frames", "roles")


def parse_arguments[C: CorpusConfig](
    config_class: type[C], arguments: Sequence[str] | None, **options: Any
) -> C:
    """Return the configuration for a command line.

    Args:
        config_class: The class of the result.
        arguments: Corpus paths and `key=value` overrides. The name of an existing file is a path.
        options: The command's options, by setting name. Those that are None or False count as unset.
    """
    arguments = arguments or []
    overrides = [item for item in arguments if _OVERRIDE_PATTERN.match(item) and not Path(item).exists()]
    corpus = [item for item in arguments if item not in overrides]
    values = {
        name: str(value) if isinstance(value, Path) else value
        for name, value in {"corpus": corpus, **options}.items()
        if value
    }
    return compose_config(config_class, overrides, **values)


def compose_config[C: CorpusConfig](config_class: type[C], overrides: Sequence[str], **values: Any) -> C:
    """Return a `config_class` built from its defaults in conf/, Hydra's `overrides`, and `values`.

    `values` bypass Hydra's override grammar and interpolation, so they can hold any file name.
    """
    if duplicates := values.keys() & {override.partition("=")[0] for override in overrides}:
        raise SettingError(f"{min(duplicates)} is given twice: remove the override {min(duplicates)}=")
    try:
        config = _compose_dict_config(config_class.config_name, overrides)
    except MethodConfigError:
        raise
    except HydraException as error:
        raise SettingError(_describe_hydra_error(error, config_class.config_name, overrides)) from None
    for key in values.keys() & config.keys():
        config[key] = None
    return config_class.from_values(_resolve_config(config) | values)


def run_hydra_job[C: CorpusConfig](
    job: Callable[[C], Evaluation | None], config_class: type[C], config: DictConfig
) -> Evaluation | None:
    """Run `job` on `config` as a `config_class`. Return its scores, and write them to the run's directory.

    The job runs in the directory where the application was started, so that `hydra.job.chdir=true` does
    not change the meaning of relative paths in settings and environment variables.
    """
    hydra_config = HydraConfig.get()
    (scores_path := Path(hydra_config.runtime.output_dir, SCORES_FILENAME)).unlink(missing_ok=True)
    # Exiting on an error would also end the other jobs of a multirun.
    process_context = configure_process if hydra_config.mode is RunMode.MULTIRUN else run_as_command
    with process_context(), chdir(get_original_cwd()):
        try:
            scores = job(config_class.from_values(_resolve_config(config)))
        except USER_ERRORS as error:
            run_logger.error("The job failed: %s", describe_error(error))
            raise
        scores_path.write_text(json.dumps(scores and scores.to_json()), "utf-8")
    return scores


def _compose_dict_config(config_name: str, overrides: Sequence[str]) -> DictConfig:
    register_method_configs()
    with initialize_config_module("recon_srl.conf"):
        return compose(config_name, list(overrides))


def _resolve_config(config: DictConfig) -> dict[str, Any]:
    try:
        return cast(dict[str, Any], OmegaConf.to_container(config, resolve=True, throw_on_missing=True))
    except MissingMandatoryValue as error:
        raise SettingError(f"the setting {error.full_key} needs a value") from None
    except OmegaConfBaseException as error:
        raise SettingError(str(error).partition("\n")[0]) from None


def _describe_hydra_error(error: HydraException, config_name: str, overrides: Sequence[str]) -> str:
    """Return a one-line message for `error` that lists the valid options or settings, if there are any."""
    first_line = str(error).strip().partition("\n")[0]
    if isinstance(error, MissingConfigException) and error.options:
        group, _, option = str(error.missing_cfg_file).partition("/")
        return f"there is no {group}={option}: use {', '.join(error.options)}"
    if not (match := re.match(r"Could not override '(.+?)'", first_line)):
        hint = "Quote a value that has special characters: \"key='a (b)'\""
        return f"cannot parse the settings {' '.join(overrides)}: {first_line}. {hint}"
    group_overrides = [item for item in overrides if item.partition("=")[0] in _CONFIG_GROUPS]
    config = _compose_dict_config(config_name, group_overrides if config_name == "train" else [])
    section = match[1].rpartition(".")[0]
    node = OmegaConf.select(config, section) if section else config
    parent = node if isinstance(node, DictConfig) else config
    prefix = f"{section}." if section and parent is node else ""
    valid_names = ", ".join(prefix + str(key) for key in parent)
    return f"there is no setting {match[1]}; valid settings are {valid_names}"
