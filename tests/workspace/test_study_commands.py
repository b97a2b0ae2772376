from dataclasses import replace
from functools import partial

import geopandas
import pandas as pd
import pytest
from commands import run_command

from elbowroom.intake import read_wells
from elbowroom.study.core import Study
from elbowroom.study.results import ArchivedStudy, Results, settings_toml
from elbowroom.wells import Role
from elbowroom.workspace.study_file import load_study, save_study


@pytest.fixture
def run(study, tmp_path, monkeypatch):
    """Runs a command beside the saved study `s`, and returns its exit code or its refusal."""
    monkeypatch.chdir(tmp_path)
    save_study(study, tmp_path / "s")
    return lambda line: run_command(*line.split())


@pytest.mark.parametrize(
    ("ending", "read"),
    [("csv", pd.read_csv), ("xlsx", partial(pd.read_excel, engine="openpyxl")), ("gpkg", geopandas.read_file)],
)
def test_effects_are_the_same_in_every_format(run, study, ending, read):
    assert run(f"effects s --out out.{ending}") == 0
    written, expected = read(f"out.{ending}"), study.effects()
    assert written.well_id.tolist() == expected.well_id.tolist()
    for name in ("loss", "loss_low", "loss_high"):
        assert written[name].to_numpy() == pytest.approx(expected[name].to_numpy())


def test_forecast_gives_each_planned_well_the_studys_numbers(run, study, basin):
    basin.planned.dropna(axis=1, how="all").to_csv("planned.csv", index=False)
    assert run("forecast s planned.csv --out out.csv") == 0
    written = pd.read_csv("out.csv").set_index("well_id")
    expected = study.forecast(basin.planned).set_index("well_id")
    assert list(written)[:7] == ["loss", "loss_low", "loss_high", "p90", "p50", "p10", "supported"]
    assert written.p50[expected.index].to_numpy() == pytest.approx(expected.p50.to_numpy(), rel=1e-4)


@pytest.mark.parametrize(
    "line", ["effects cut --out out", "forecast cut s --out out", "report cut --out out", "app cut"]
)
def test_a_truncated_study_is_refused_with_no_output(run, tmp_path, line):
    (tmp_path / "cut").write_bytes((tmp_path / "s").read_bytes()[:-100])
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ELBOWROOM_STUDY", "")  # `app` sets it, and this puts it back
        assert "cut short" in run(line)
    assert not (tmp_path / "out").exists()


def test_no_command_writes_over_the_study_it_reads(run, tmp_path):
    assert "would overwrite" in run("effects s --out ./s")
    assert load_study(tmp_path / "s").fit is not None


def test_an_older_methods_effects_come_with_a_warning_until_it_is_refitted(run, study, tmp_path, capsys):
    save_study(ArchivedStudy(study.wells, archive=replace(Results.of(study), method=0)), tmp_path / "s")
    assert run("effects s --out old.csv") == 0
    assert "Out of date" in capsys.readouterr().err
    assert (run("refit s"), run("effects s --out new.csv")) == (0, 0)
    assert "Out of date" not in capsys.readouterr().err
    assert (tmp_path / "old.csv").read_bytes() == (tmp_path / "new.csv").read_bytes()


def test_downloaded_settings_give_the_same_answer_even_after_a_role_was_changed(run, basin, tmp_path):
    basin.wells.table.dropna(axis=1, how="all").to_csv("wells.csv", index=False)
    wells = read_wells([tmp_path / "wells.csv"])
    rock = wells.named(Role.ROCK)[0]
    edited = Study(wells.with_column(rock, replace(wells.columns[rock], role=Role.LABEL)))
    settings = edited.settings.but(fit=edited.settings.fit.but(seed=3, repeats=1))
    in_dashboard = edited.edited(settings=settings).fitted()
    (tmp_path / "s.toml").write_text(settings_toml(in_dashboard))
    assert run("fit wells.csv --settings s.toml --out again") == 0
    pd.testing.assert_frame_equal(load_study(tmp_path / "again").effects(), in_dashboard.effects())
