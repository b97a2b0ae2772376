"""The whole estimator, on synthetic basins whose truth is known."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from fields import field, planned_error, times, true_loss, with_table

from elbowroom.causal.finding import Verdict
from elbowroom.causal.forecaster import Estimation
from elbowroom.causal.support import OUT_OF_RANGE, TOO_FAR, TOO_TIGHT
from elbowroom.errors import Refusal
from elbowroom.settings import FitSettings, Settings
from elbowroom.study.core import Study
from elbowroom.study.wording import headline
from elbowroom.synthetic.basin import OUTCOME, make_basin
from elbowroom.synthetic.physics import Physics
from elbowroom.synthetic.recipe import Recipe
from elbowroom.synthetic.rock import ROCK_COLUMNS
from elbowroom.wells import Column, Role, WellSet, standard_table


def test_on_the_demo_the_raw_trend_has_the_wrong_sign_and_the_causal_one_is_right(demo):
    finding, truth = demo.result.finding, true_loss(demo, demo.effects()).mean()
    assert finding.naive.value < 0 < finding.stratified.value < finding.causal.value
    assert finding.causal.low < truth < finding.causal.high


@pytest.mark.parametrize(
    "trouble",
    [
        {},
        {"hidden_spread": 0.15},
        {"allocated_share": 0.7},
        {"infill_follows_results": 1.5},
        {"failed_share": 0.04},
        {"benches": 1},
    ],
    ids=str,
)
def test_planned_wells_loss_is_recovered_with_honest_intervals(trouble):
    error, coverage = planned_error(field(2500, **trouble))
    assert error < 4
    assert coverage >= 0.85


def test_volume_ranges_hold_about_eight_wells_in_ten():
    basin = field(2500)
    wells = Study(basin.wells).fitted().forecast(basin.planned).merge(basin.truth.table)
    assert 0.72 <= wells.realised_bbl.between(wells.p90, wells.p10).mean() <= 0.9
    assert np.sqrt(np.mean(np.log(wells.p50 / wells.true_median_bbl) ** 2)) < 0.13


def test_with_no_true_effect_none_is_claimed_and_every_interval_reaches_zero():
    study = Study(field(size=0).wells).fitted()
    assert headline(study).startswith("No clear effect")
    assert study.effects().loss.mean() < 0.02
    assert (study.effects().loss_low == 0).all()


def test_data_that_contradict_the_constraint_are_said_to():
    basin = field()
    study = Study(times(basin.wells, (1 - true_loss(basin, basin.wells.table)) ** -2)).fitted()
    assert study.result.finding.verdict == Verdict.CONTRADICTED
    assert "contradict" in headline(study)
    assert study.result.departures.effect.estimate[0] < -0.1


def test_row_order_changes_nothing_and_the_seed_little(basin, study):
    shuffled = WellSet.of(basin.wells.table.sample(frac=1, random_state=1), basin.wells.columns, basin.wells.monthly)
    again = Estimation.run(Study(shuffled).sample, FitSettings())
    np.testing.assert_array_equal(again.losses.loss, study.effects().loss)
    other, first = Estimation.run(study.sample, FitSettings(seed=9)).losses.mean(), study.result.finding.causal
    assert 0 < abs(other.value - first.value) < 0.25 * (first.high - first.value) / 1.96


def test_copying_wells_within_their_pads_does_not_shrink_the_intervals(study):
    sample, count = study.sample, len(study.sample)
    rows = np.tile(np.arange(count), 4)
    copied = replace(
        sample,
        rows=sample.rows[rows],
        table=sample.table.iloc[rows].reset_index(drop=True),
        pairs=pd.concat([sample.pairs.assign(well=sample.pairs.well + count * copy) for copy in range(4)]),
        volume=sample.volume[rows],
        pad=sample.pad[rows],
        cluster=sample.cluster[rows],
    )
    once, four_times = (Estimation.run(each, FitSettings()) for each in (sample, copied))
    assert four_times.losses.error.mean() > 0.9 * once.losses.error.mean()
    assert four_times.free_slope.error[0] > 0.9 * once.free_slope.error[0]


def test_variation_is_called_real_only_where_it_is():
    flat = Physics(proppant_on_reach=0, thickness_on_size=0)
    for physics, real in ((flat, False), (flat.but(thickness_on_size=-2), True)):
        fit = Study(make_basin(Recipe(wells=2500, seed=2, physics=physics)).wells).fitted().result
        assert fit.forecaster.loss.variation.is_real == real


def messy(wells):
    rng, table = np.random.default_rng(0), wells.table
    holes = {name: table[name].mask(rng.random(len(table)) < 0.2) for name in [*ROCK_COLUMNS, "operator", "tvd_ft"]}
    county = pd.Series(rng.choice(["Reeves", "Loving", None], len(table)), dtype="str")
    wells = times(with_table(wells, **holes), rng.random(len(table)) > 0.02)
    return wells.with_column("county", Column("County", Role.ROCK), county)


def bare(wells):
    essential = [name for name in wells.table if name.startswith(("well_id", "first", "heel", "toe", OUTCOME))]
    return WellSet.of(wells.table[essential], {OUTCOME: wells.columns[OUTCOME]})


@pytest.mark.parametrize(
    ("spoil", "recipe"), [(messy, {}), (bare, {"benches": 1}), (lambda wells: wells, {"wells": 300})]
)
def test_gaps_text_dry_wells_no_geology_and_small_fields_all_fit(spoil, recipe):
    basin = field(**recipe)
    study = Study(spoil(basin.wells)).fitted()
    estimate = study.result.finding.causal
    assert len(study.effects()) == len(basin.wells)
    assert estimate.low < true_loss(basin, study.effects()).mean() < estimate.high
    assert study.forecast(basin.planned)[["loss", "p90", "p50", "p10"]].notna().all(axis=None)


def test_too_few_pads_or_no_variation_is_refused():
    with pytest.raises(Refusal, match="Too few pads"):
        Study(field(60).wells).fitted()
    table = field().wells.table
    apart = table[~pd.Series(Study(field().wells).groups.cluster).duplicated()].iloc[::2]
    lonely = Study(WellSet.of(apart, field().wells.columns), Settings.checked({"spacing": {"max_horizontal_ft": 300}}))
    with pytest.raises(Refusal, match="no variation in spacing"):
        lonely.fitted()


def test_more_wells_than_the_stated_limit_are_refused(study, monkeypatch):
    monkeypatch.setattr("elbowroom.causal.first_stage.MAX_WELLS", 1000)
    with pytest.raises(Refusal, match="at most 1,000 wells"):
        Estimation.run(study.sample, FitSettings())


def test_plans_outside_the_data_get_numbers_and_a_reason(basin, study):
    pad = basin.planned[basin.planned.pad_id == basin.planned.pad_id.mode()[0]]
    first, ends = pad.iloc[[0]], ["heel_longitude", "toe_longitude"]
    packed = pd.concat([first.assign(**{end: first[end] + 2e-4 * n for end in ends}) for n in range(14)])
    far = first.assign(**{end: first[end] + 3 for end in ends})
    plans = {"": first, TOO_TIGHT: packed, TOO_FAR: far, OUT_OF_RANGE: first.assign(proppant_lb_per_ft=9000.0)}
    for reason, plan in plans.items():
        forecast = study.forecast(standard_table(plan))
        assert set(forecast.unsupported_because) == {reason}
        assert (forecast.supported == (reason == "")).all()
        assert (forecast.p50 > 0).all()
