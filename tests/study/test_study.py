"""A study never refits for nothing, and never answers with a stale fit."""

import numpy as np
import pytest
from fields import field, times, with_table

from elbowroom.errors import Cancelled, Refusal
from elbowroom.settings import FitSettings, Settings
from elbowroom.study import core
from elbowroom.study.core import Study
from elbowroom.synthetic.basin import OUTCOME
from elbowroom.wells import Column, Role


def fitting(study, **fit):
    return study.edited(settings=study.settings.but(fit=study.settings.fit.but(**fit)))


def test_the_same_content_is_never_fitted_twice(study, monkeypatch):
    first = Study(study.wells).fitted()
    monkeypatch.setattr(core, "fit_sample", None)
    assert Study(times(study.wells, 1)).fitted().fit is first.fit
    assert study.edited(name="Renamed", settings=study.settings.but(length_unit="m")).fit is study.fit


def test_any_edit_that_matters_drops_the_fit_and_undoing_it_brings_it_back(study):
    one_cell = times(study.wells, np.where(np.arange(len(study.wells)) == 700, 1.001, 1))
    rules = study.settings.but(spacing=study.settings.spacing.but(max_vertical_ft=400))
    role = study.wells.with_column("porosity", Column("Porosity", Role.LABEL))
    for edited in (
        study.edited(wells=one_cell),
        study.edited(wells=role),
        study.edited(settings=rules),
        fitting(study, seed=1),
    ):
        assert edited.fit is None
        assert edited.previous is study
        with pytest.raises(Refusal, match="no fit"):
            edited.effects()
        assert edited.edited(wells=study.wells, settings=study.settings).fit is study.fit


def test_wells_filtered_out_or_without_an_outcome_are_still_neighbours(study):
    upper = fitting(study, where={"FORMATION": ("upper",)}).sample
    assert set(upper.table.formation) == {"Upper"}
    assert "Lower" in set(study.wells.table.formation.iloc[upper.pairs.neighbour])
    blank = study.edited(wells=with_table(study.wells, **{OUTCOME: study.wells.table[OUTCOME].shift(300)}))
    assert (blank.exclusions[:300] == "No value for the outcome").all()
    assert blank.sample.pairs.neighbour.min() < 300


@pytest.mark.parametrize(
    ("choice", "cause"),
    [
        ({"outcome": "nonesuch"}, "no column 'nonesuch'"),
        ({"outcome": "operator"}, "holds text"),
        ({"controls": (OUTCOME,)}, "cannot be a control"),
        ({"where": {"formation": ("Middle",)}}, "commonest values are: Upper, Lower"),
    ],
)
def test_impossible_choices_are_refused_by_name(study, choice, cause):
    with pytest.raises(Refusal, match=cause):
        fitting(study, **choice).fitted()


def test_gas_wells_are_fitted_on_gas(study):
    oil = study.wells.table[OUTCOME]
    for mcf_per_bbl, fluid in ((3, "oil"), (80, "gas")):
        wells = study.wells.with_column("gas", Column("Gas", Role.OUTCOME, "MMcf", "gas", 12), oil * mcf_per_bbl / 1000)
        assert Study(wells).outcome.fluid == fluid


def test_progress_rises_through_every_fold_and_cancel_stops_the_fit():
    study, reports = Study(field(400, seed=77).wells), []

    def cancel(fraction, message):
        if "fold 3" in message:
            raise Cancelled

    with pytest.raises(Cancelled):
        study.fitted(cancel)
    study.fitted(lambda fraction, message: reports.append((fraction, message)))
    assert [fraction for fraction, _ in reports] == sorted(fraction for fraction, _ in reports)
    assert sum("Holding out fold" in message for _, message in reports) == FitSettings().folds * FitSettings().repeats


def test_settings_survive_toml_and_a_misspelt_one_is_refused():
    settings = Settings(fit=FitSettings(outcome="oil", where={"window": ("petróleo",)}, controls=()))
    assert Settings.from_toml(settings.to_toml()) == settings
    with pytest.raises(Refusal, match=r"spacing\.max_horizontal"):
        Settings.from_toml("[spacing]\nmax_horizontal = 3")
