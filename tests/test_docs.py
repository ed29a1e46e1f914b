"""Checks the settings tables, the settings docstrings and the API reference against the code."""

import inspect
import json
import re
from annotationlib import Format
from dataclasses import MISSING, fields
from importlib import import_module
from pathlib import Path

import pytest
import yaml

from recon_srl import Distillation, Embedder, Syntax
from recon_srl.common.settings import Settings
from recon_srl.corpus import Dataset, Reader
from recon_srl.frames import FRAME_METHODS
from recon_srl.roles import ROLE_METHODS

DOCS = Path(__file__).resolve().parents[1] / "docs"
SETTINGS_PAGES = ["settings.md", "formats.md", "data.md", "graph-paper.md", "role-paper.md"]
# Each configurable class, with its configuration group and its method name.
CONFIGURABLE_CLASSES = {
    Embedder: ("embedder", None),
    Syntax: ("syntax", None),
    Distillation: ("distillation", None),
    Reader: ("reader", None),
    Dataset: ("data", None),
    **{method: ("roles", name) for name, method in ROLE_METHODS.items()},
    **{method: ("frames", name) for name, method in FRAME_METHODS.items()},
}


def find_subclasses(base_class):
    subclasses = {cls for cls in base_class.__subclasses__() if cls.__module__.startswith("recon_srl.")}
    return subclasses.union(*map(find_subclasses, subclasses))


def parse_tables(markdown):
    """Yield each table in `markdown` as its header and its rows, without backticks."""
    for table in re.findall(r"(?:^\|.*\n)+", markdown, re.MULTILINE):
        header, _, *rows = [
            [cell.strip() for cell in line.replace("`", "").split("|")[1:-1]] for line in table.splitlines()
        ]
        yield header, rows


def read_documented_defaults(group, method_name):
    """Return the text of the default of each setting that the docs list for `group` and `method_name`."""
    defaults = {}
    for page in SETTINGS_PAGES:
        for header, rows in parse_tables((DOCS / page).read_text("utf-8")):
            for index, title in enumerate(header):
                if title == f"{group}={method_name}" or (
                    header[0] == f"{group}." and title == (method_name or "default")
                ):
                    defaults |= {row[0]: row[index] for row in rows if row[index]}
                elif title.lower() == "default":
                    defaults |= {
                        row[0].removeprefix(f"{group}."): row[index]
                        for row in rows
                        if row[0].startswith(f"{group}.") and row[0] != f"{group}.*"
                    }
    return defaults


def get_default(field):
    default = field.default if field.default_factory is MISSING else field.default_factory()
    return None if default is MISSING else json.loads(json.dumps(default))


def list_api_entries():
    """Return (module name, dotted name, parameter list) for each name in the tables of api.md."""
    _, *sections = re.split(r"^## ", (DOCS / "api.md").read_text("utf-8"), flags=re.MULTILINE)
    return [
        (section.split("`")[1], name, parameters)
        for section in sections
        for cell in re.findall(r"^\| (`.*?) \|", section, re.MULTILINE)
        for name, parameters in re.findall(r"`([\w.]+)(?:\((.*?)\))?`", cell)
    ]


@pytest.mark.parametrize("settings_class", CONFIGURABLE_CLASSES)
def test_docs_list_every_setting_with_its_default(settings_class):
    documented = read_documented_defaults(*CONFIGURABLE_CLASSES[settings_class])
    actual = {name: None if text == "none" else yaml.safe_load(text) for name, text in documented.items()}
    assert actual == {field.name: get_default(field) for field in fields(settings_class) if field.init}


@pytest.mark.parametrize("settings_class", sorted(find_subclasses(Settings), key=lambda cls: cls.__name__))
def test_docstring_documents_every_setting(settings_class):
    # An inherited setting can be documented in the base class.
    sections = [(cls.__doc__ or "").partition("Attributes:")[2] for cls in settings_class.__mro__]
    documented = set(re.findall(r"^\s+(\w+): \S", "\n".join(sections), re.MULTILINE))
    assert {field.name for field in fields(settings_class) if field.init} - documented == set()


@pytest.mark.parametrize(("module_name", "dotted_name", "parameters"), list_api_entries())
def test_api_reference_name_and_parameters_exist(module_name, dotted_name, parameters):
    name, _, member_name = dotted_name.partition(".")
    target = getattr(import_module(module_name), name)
    if member_name:
        assert hasattr(target, member_name) or member_name in inspect.get_annotations(target)
    if parameters:
        function = getattr(target, member_name) if member_name else target
        signature = inspect.signature(function, annotation_format=Format.STRING)
        assert set(re.findall(r"\w+", parameters)) <= set(signature.parameters)


def test_api_reference_covers_top_level_names():
    documented = {name for module_name, name, _ in list_api_entries() if module_name == "recon_srl"}
    assert set(import_module("recon_srl").__all__) <= documented
