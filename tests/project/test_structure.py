"""The shape of the package."""

import ast
from collections import Counter
from pathlib import Path

from conftest import QUICK

import cliffhanger_otio


def test_imports_run_one_way():
    stages = ["core", "media", "encoders", "analysis", "matching", "inserts", "picks"]
    stages += ["scoring", "training", "edit", "export", "api", "editor", "cli"]
    root = Path(cliffhanger_otio.__file__).parent
    for place, stage in enumerate(stages):
        for path in (root / stage).rglob("*.py"):
            depth = len(path.relative_to(root).parts)
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
                if isinstance(node, ast.ImportFrom) and node.level == depth:
                    names = [node.module] if node.module else [name.name for name in node.names]
                    assert {name.split(".")[0] for name in names}.isdisjoint(stages[place + 1 :]), (
                        path
                    )


def test_no_two_classes_share_a_name():
    names = Counter(
        node.name
        for path in Path(cliffhanger_otio.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.ClassDef)
    )
    assert [name for name, count in names.items() if count > 1] == []


def test_the_quick_subset_names_only_what_exists():
    assert [name for name in QUICK if not (Path(__file__).parents[1] / name).exists()] == []
