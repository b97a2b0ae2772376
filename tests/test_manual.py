"""The manual's examples run, and its links lead somewhere."""

import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from fields import field

from elbowroom import Settings

ROOT = Path(__file__).parents[1]
MANUAL = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def example(language):
    return re.search(f"```{language}\n(.*?)```", (ROOT / "docs/interfaces.md").read_text("utf-8"), re.S)[1]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    basin = field(700)
    basin.wells.table.drop(columns=["longitude", "latitude"]).to_csv(tmp_path / "wells.csv", index=False)
    basin.planned.drop(columns=["longitude", "latitude"]).to_csv(tmp_path / "planned.csv", index=False)
    (tmp_path / "settings.toml").write_text(example("toml"))
    monkeypatch.chdir(tmp_path)
    return basin


def test_the_listed_settings_are_the_defaults():
    assert Settings.from_toml(example("toml")) == Settings()


def test_the_commands_run(folder):
    for line in example("sh").splitlines():
        subprocess.run([sys.executable, "-m", *shlex.split(line)], check=True)
    assert len(pd.read_excel("effects.xlsx", engine="openpyxl")) == (folder.wells.table.formation == "Upper").sum()
    assert pd.read_csv("forecast.csv").well_id.tolist() == folder.planned.well_id.tolist()


def test_the_python_example_runs(folder, capsys):
    Path("example.py").write_text(example("python"))
    names = runpy.run_path("example.py")
    assert "Neighbours cost the average well" in capsys.readouterr().out
    assert (len(names["effects"]), len(names["forecast"])) == (len(folder.wells), len(folder.planned))
    assert "The recommended plan" in Path("report.html").read_text("utf-8")


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
