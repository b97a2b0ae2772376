import pandas as pd
import pytest
from commands import run_command
from intake.field import field

from elbowroom.settings import Settings, SpacingRules
from elbowroom.synthetic.basin import make_basin
from elbowroom.synthetic.recipe import Recipe
from elbowroom.workspace.study_file import load_study


@pytest.fixture
def run(monkeypatch, tmp_path, capsys):
    """Runs a command in an empty folder, and returns its exit status or message, and its standard error."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: (run_command(*arguments), capsys.readouterr().err)


def test_spacing_needs_no_production_and_follows_its_settings(run, tmp_path):
    field().drop(columns="oil_12mo_bbl").to_csv("wells.csv", index=False)
    (tmp_path / "s.toml").write_text(Settings(spacing=SpacingRules(max_horizontal_ft=600)).to_toml())
    status, said = run("spacing", "wells.csv", "--out", "pairs.csv", "--settings", "s.toml")
    assert (status, "within 600 ft across" in said) == (0, True)
    pairs = pd.read_csv("pairs.csv", dtype=str)
    assert pairs.iloc[0, :4].tolist() == ["0512370001", "0512370002", "right", "500.0"]
    assert len(pairs) == 2


def test_a_question_names_the_option_that_answers_it(run, tmp_path):
    field().assign(first_production_date=["02/03/2020", "03/04/2020"] * 2).to_csv("wells.csv", index=False)
    message, _ = run("spacing", "wells.csv", "--out", "pairs.csv")
    assert "--dates wells.csv=day-first" in message
    assert not (tmp_path / "pairs.csv").exists()
    assert run("spacing", "wells.csv", "--out", "pairs.csv", "--dates", "wells.csv=day-first")[0] == 0
    assert pd.read_csv("pairs.csv").age_days[0] == -32


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--out", "wells.csv"], "would overwrite"), (["--out", "s", "--where", "bench"], "COLUMN=VALUE")],
)
def test_a_refused_fit_writes_nothing(run, tmp_path, options, cause):
    field().to_csv("wells.csv", index=False)
    assert cause in run("fit", "wells.csv", *options)[0]
    assert [path.name for path in tmp_path.iterdir()] == ["wells.csv"]
    assert len(pd.read_csv("wells.csv")) == 4


def test_fit_takes_the_users_headers_and_accounts_for_rows_and_columns(run, tmp_path):
    table = make_basin(Recipe(wells=400, seed=3)).wells.table.dropna(axis=1, how="all")
    table = table.drop(columns=["longitude", "latitude", "lateral_estimated"]).assign(
        **{"Lease Side": ["East", "East", "East", "West"] * (len(table) // 4) + ["West"] * (len(table) % 4)},
        **{"Score A": table.index % 7, "Score B": table.index % 5, "EUR": 3 * table.oil_12mo_bbl},
    )
    table.rename(columns={"oil_12mo_bbl": "Year One"}).to_csv("wells.csv", index=False)
    options = ["--outcome", "year one", "--where", "Lease Side=east", "--include", "Score A", "--accounts", "rows.csv"]
    status, said = run("fit", "wells.csv", "--out", "s.study", *options)
    assert status == 0
    controls = load_study(tmp_path / "s.study").sample.controls
    assert "score_a" in controls
    assert not {"score_b", "eur", "year_one"} & set(controls)
    assert "left out: Score B. --include" in said
    west = (table["Lease Side"] == "West").sum()
    assert f"{west}  Neighbour only: Outside the chosen filter" in said
    assert (pd.read_csv("rows.csv").reason == "Outside the chosen filter").sum() == west
