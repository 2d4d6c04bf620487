"""What the project declares is what it needs. `.ci/run` installs the wheel itself."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions, version
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
NEEDED = [
    Requirement(line)
    for line in (*PROJECT["dependencies"], *PROJECT["optional-dependencies"]["cluster"])
]
PYTHONS = re.findall(r"Python :: (3\.\d+)", " ".join(PROJECT["classifiers"]))


def test_only_the_pythons_that_ci_checks_are_allowed():
    allowed = SpecifierSet(PROJECT["requires-python"]).filter(f"3.{n}" for n in range(40))
    assert list(allowed) == PYTHONS


@pytest.mark.parametrize("page", ["README.md", "docs/install.md"])
def test_every_documented_install_chooses_the_python_that_ci_installs_on(page):
    lines = re.findall(r"uv tool install[^`\n]*", (ROOT / page).read_text(encoding="utf-8"))
    assert lines
    assert [line for line in lines if f"--python {PYTHONS[-1]} " not in line] == []


@pytest.mark.parametrize("needed", NEEDED, ids=lambda needed: needed.name)
def test_a_dependency_stops_before_its_next_breaking_release(needed):
    tested = Version(version(needed.name))
    breaking = f"{tested.major + 1}" if tested.major else f"0.{tested.minor + 1}"
    assert tested in needed.specifier
    assert breaking not in needed.specifier


def test_every_library_that_is_imported_is_declared():
    imported = set()
    for path in (ROOT / "cliffhanger_otio").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.split(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.split(".")[0])
    names = [name for needed in NEEDED for name in (needed.name, *needed.extras)]
    declared = {canonicalize_name(name) for name in (*names, PROJECT["name"])}
    provided = {
        module
        for module, owners in packages_distributions().items()
        if declared.intersection(map(canonicalize_name, owners))
    }
    assert imported - provided - sys.stdlib_module_names - {"cliffhanger_otio"} == set()
