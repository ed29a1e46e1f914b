"""Checks the import order that docs/architecture.md specifies."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
PACKAGES = re.findall(r"^\| `([a-z]+)` \|", (ROOT / "docs/architecture.md").read_text("utf-8"), re.MULTILINE)


def find_runtime_imports(node):
    """Yield the dotted names that `node` imports, except under `if TYPE_CHECKING`."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        assert node.level == 0, "imports must be absolute"
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
    is_type_checking = isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
    for child in node.orelse if is_type_checking else ast.iter_child_nodes(node):
        yield from find_runtime_imports(child)


def test_architecture_page_lists_every_package():
    assert sorted(PACKAGES) == sorted(path.parent.name for path in ROOT.glob("recon_srl/*/__init__.py"))


@pytest.mark.parametrize("package", PACKAGES)
def test_package_imports_only_lower_packages(package):
    allowed_packages = PACKAGES[PACKAGES.index(package) :]
    violations = [
        f"{path.relative_to(ROOT)} imports {name}"
        for path in (ROOT / "recon_srl" / package).rglob("*.py")
        for name in find_runtime_imports(ast.parse(path.read_bytes()))
        if name.startswith("recon_srl.") and name.split(".")[1] not in allowed_packages
    ]
    assert violations == []
