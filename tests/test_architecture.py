"""Imports run one way, and heavy libraries stay off the path to the first answer."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "src/elbowroom"
LAYERS = [
    "spacing",
    "intake",
    "geology",
    "synthetic",
    "causal",
    "planning",
    "validation",
    "study",
    "charts",
    "workspace",
    "report",
    "ui",
    "cli",
]


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def rank(part):
    """Top-level modules come before every layer."""
    return LAYERS.index(part) if part in LAYERS else -1


def modules():
    entry_points = {PACKAGE / "__init__.py", PACKAGE / "__main__.py"}
    return [(path, path.relative_to(PACKAGE).parts[0]) for path in PACKAGE.rglob("*.py") if path not in entry_points]


def test_every_package_has_its_place_and_imports_only_from_those_before_it():
    assert {folder.parent.name for folder in PACKAGE.glob("*/__init__.py")} == set(LAYERS)
    backwards = [
        f"{path.relative_to(PACKAGE)} imports {name}"
        for path, layer in modules()
        for name in imports_of(path)
        if name.startswith("elbowroom.") and rank(name.split(".")[1]) > rank(layer)
    ]
    assert backwards == []


def test_only_the_ui_package_imports_streamlit():
    users = {layer for path, layer in modules() if any(name.startswith("streamlit") for name in imports_of(path))}
    assert users == {"ui"}


@pytest.mark.parametrize(
    ("module", "absent"),
    [
        ("elbowroom.cli", {"pandas", "numpy", "streamlit"}),
        ("elbowroom.ui.launch", {"pandas", "scipy"}),
        ("elbowroom.ui.shell", {"econml", "sklearn", "lightgbm", "geopandas", "statsmodels"}),
    ],
)
def test_start_up_imports_no_heavy_library(module, absent):
    code = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert module in loaded
    assert not absent & set(loaded)
