from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from elbowroom.causal.support import TOO_TIGHT
from elbowroom.errors import Refusal
from elbowroom.intake import read_planned
from elbowroom.planning.basis import ASSUMED, MEASURED, SET
from elbowroom.planning.decline import Arps
from elbowroom.planning.plan import Bench, Economics, Parents, Timing
from elbowroom.study import plans
from elbowroom.study.plan_tables import counts_table, plan_workbook, prices_table
from elbowroom.study.plan_uploads import forecast_tables
from elbowroom.study.plan_wording import caveats, recommendation
from elbowroom.study.plans import appraise, default_plan, plan_basis
from elbowroom.synthetic.basin import MCF_PER_BBL, cumulative_share
from elbowroom.workspace.exports import excel_bytes
from elbowroom.workspace.study_file import load_study, save_study

# As the first release saved it. Do not edit: it stands for the scenarios in users' files.
FIRST_FORMAT = {
    "format": 1,
    "unit": {
        **{"longitude": -102.3, "latitude": 31.6, "azimuth_deg": 345.0, "width_ft": 5280.0, "setback_ft": 330.0},
        **{"lateral_length_ft": 9000.0, "start_date": "2026-01-01", "drilled": "ignore"},
    },
    "benches": [
        {"name": "Upper", "wells": 5, "spacing_ft": None, "held": False},
        {"name": "Lower", "wells": None, "spacing_ft": 1320.0, "held": True},
    ],
    **{"staggered": False, "proppant_lb_per_ft": 2000.0, "most_per_section": 14, "outcome_unit": None},
    "parents": {"count": 1, "outside_ft": 330.0, "age_years": 3.0},
    "timing": {
        **{"loss_growth": 1.2, "growth_years": 10.0, "hit_multiple": None, "initial_decline": None, "b_factor": None},
        **{"terminal_decline": 0.07, "life_years": 30, "mcf_per_bbl": None},
    },
    "economics": {
        **{"oil_price": 64.0, "gas_price": 2.75, "well_cost_fixed": 2e6, "well_cost_per_ft": 350.0},
        **{"frac_cost_per_lb": 0.1, "royalty": 0.2, "severance_tax": 0.05, "ad_valorem_tax": 0.02},
        **{"opex_per_month": 8000.0, "opex_per_bbl": 7.0, "opex_per_mcf": 0.5, "lead_months": 3},
        **{"discount_rate": 0.1, "hurdle_rate": 0.2, "existing_share": 1.0},
    },
}


@pytest.fixture
def plan(study):
    plan = default_plan(study)
    return plan.but(unit=plan.unit.but(drilled="ignore"), benches=[Bench(name="Upper")])


def test_growth_decline_and_gas_are_measured_from_monthly_data(basin, study, plan):
    timeline, months = plan_basis(study).timeline(plan), np.array([6, 36, 60])
    assert timeline.profile.growth == pytest.approx(basin.recipe.physics.growth, abs=0.06)
    assert timeline.profile.stand_alone[months] == pytest.approx(cumulative_share(months), rel=0.04)
    assert timeline.mcf_per_bbl == pytest.approx(MCF_PER_BBL, rel=0.1)
    assert {timeline.sources[name] for name in ("loss_growth", "b_factor", "hit_multiple", "mcf_per_bbl")} == {MEASURED}


def test_each_horizons_interval_holds_the_true_loss_of_the_same_wells(basin, study):
    horizons, sample = plan_basis(study).horizons, study.sample
    assert list(horizons.losses) == [6, 12, 24, 36]
    for months, loss in horizons.losses.items():
        assert (
            loss.low
            < basin.recipe.physics.loss(sample.table, sample.pairs, months)[horizons.same_wells].mean()
            < loss.high
        )


def test_a_value_that_is_set_wins_over_the_measurement(study, plan):
    timeline = plan_basis(study).timeline(plan.but(timing=Timing(loss_growth=1, b_factor=0, hit_multiple=0)))
    assert (timeline.profile.growth, timeline.profile.decline.b_factor, timeline.hit.value) == (0, 0, 0)
    assert (timeline.sources["b_factor"], timeline.sources["terminal_decline"]) == (SET, ASSUMED)


def test_one_wells_npv_matches_a_plain_loop_on_its_mean_volume(study, plan):
    timing = Timing(initial_decline=0.7, b_factor=1, terminal_decline=0.01, life_years=10, mcf_per_bbl=2)
    appraisal = appraise(
        study, plan.but(timing=timing, proppant_lb_per_ft=1500, unit=plan.unit.but(lateral_length_ft=10_000))
    )
    forecast, value = appraisal.outlook.forecast, -7_500_000
    assert forecast.mean[0] != pytest.approx(forecast.p50[0], rel=1e-3)
    for month in range(120):
        # A harmonic decline of 70% has a nominal rate of 7/3 a year.
        share = np.log((1 + 7 / 36 * (month + 1)) / (1 + 7 / 36 * month)) / np.log(1 + 7 / 3)
        value += max(forecast.mean[0] * share * 48.172 - 8000, 0) / 1.1 ** ((3 + month + 0.5) / 12)
    assert appraisal.worth.npv[1] == pytest.approx(value, rel=1e-6)


def test_an_added_well_is_credited_only_with_what_the_unit_gains(study, plan):
    table = counts_table(study, appraise(study, plan)).set_index("New wells")
    average, added = table["Average well (% of stand-alone)"], table["Each added well (% of stand-alone)"]
    assert added[[7, 8]].mean() == pytest.approx((8 * average[8] - 6 * average[6]) / 2)
    assert added[8] < average[8] - 10


def test_a_flat_loss_higher_prices_or_a_plain_forest_each_call_for_more_wells(study, plan):
    appraisal = appraise(study, plan)
    assert appraisal.best_of(appraisal.without_growth) > appraisal.best > 2
    assert appraisal.best_of(plans.plain_worth(study, appraisal)) > appraisal.best
    counts = prices_table(appraisal)["Best count"]
    assert counts.is_monotonic_increasing and counts.iloc[0] < counts.iloc[-1]


def test_the_last_well_clears_the_hurdle_and_the_next_does_not(study, plan):
    appraisal = appraise(study, plan.but(economics=Economics(hurdle_rate=0.8)))
    last = appraisal.last_over_hurdle
    assert 0 < last < appraisal.best
    assert appraisal.incremental_irr[last] > 0.8 > appraisal.incremental_irr[last + 1]


def test_chances_sum_to_one_around_the_best_and_bands_hold_the_curve(study, plan):
    appraisal = appraise(study, plan)
    low, high = appraisal.low_and_high
    assert appraisal.chance_best.sum() == pytest.approx(1)
    assert abs(appraisal.chance_best.argmax() - appraisal.best) <= 1
    assert (low.npv < appraisal.worth.npv)[1:].all() and (appraisal.worth.npv < high.npv)[1:].all()


def test_what_is_taken_from_an_existing_well_comes_off_the_npv(study, plan):
    beside = plan.but(parents=Parents(count=2, outside_ft=100))
    counted, ignored = appraise(study, beside), appraise(study, beside.but(economics=Economics(existing_share=0)))
    assert counted.hit_value[0] == 0 and (np.diff(counted.hit_value[2:9]) > 0).all()
    assert ignored.worth.npv - counted.worth.npv == pytest.approx(counted.hit_value)


def test_a_units_band_is_narrower_than_its_wells_but_wider_than_independent_errors_give(study, plan):
    outlook = appraise(study, plan).outlook
    band, one = outlook.band(8), np.log(outlook.forecast.p10 / outlook.forecast.p90)[outlook.layouts.layout == 8].mean()
    assert 1.3 * one / np.sqrt(8) < np.log(band.p10 / band.p90) < 0.9 * one


def test_pad_bands_hold_about_eight_in_ten_planned_pads(basin, study):
    pads = forecast_tables(study, basin.planned)[1].set_index("Pad")
    realised = basin.planned.merge(basin.truth.table).groupby("pad_id").realised_bbl.sum()[pads.index]
    assert 0.68 < realised.between(pads["P90 (bbl)"], pads["P10 (bbl)"]).mean() < 0.92


def test_an_optimum_at_the_edge_of_the_range_or_beyond_the_data_is_said_to_be(study, plan):
    assert recommendation(study, appraise(study, plan)).startswith("Drill ")
    assert caveats(study, appraise(study, plan)) == []
    cheap = plan.but(economics=Economics(oil_price=400), timing=Timing(loss_growth=1), most_per_section=24)
    assert TOO_TIGHT in " ".join(caveats(study, appraise(study, cheap)))
    narrow = appraise(study, cheap.but(most_per_section=4))
    assert "still rising" in recommendation(study, narrow) and "edge of the range" in caveats(study, narrow)[0]


def test_nothing_is_drilled_when_nothing_pays(study, plan):
    appraisal = appraise(study, plan.but(economics=Economics(oil_price=5, gas_price=0)))
    assert recommendation(study, appraisal).startswith("Drill no wells")
    assert np.isnan(appraisal.worth.irr).all()
    assert excel_bytes(plan_workbook(study, appraisal))


def test_the_map_of_best_density_follows_the_rock_and_agrees_with_the_page(study, plan):
    density, acreage = plans.best_wells_per_section(study, plan), plan_basis(study).acreage
    assert np.corrcoef(density, study.result.wells.rock_quality)[0, 1] > 0.7
    for position in np.flatnonzero(study.sample.table.formation == "Upper")[::150]:
        unit = acreage.unit_at(study.sample.points_ft[position]).but(drilled="ignore")
        appraisal = appraise(study, plan.but(unit=unit))
        assert density[position] == pytest.approx(appraisal.wells_per_section[appraisal.best], abs=1.3)


def test_the_workbook_adds_up_and_its_wells_can_be_forecast_again(study, tmp_path):
    appraisal, path = appraise(study), tmp_path / "plan.xlsx"
    path.write_bytes(excel_bytes(plan_workbook(study, appraisal)))
    sheets = pd.read_excel(path, sheet_name=None, engine="openpyxl")
    monthly, decline = sheets["Monthly volumes"], sheets["Decline"].iloc[0]
    first_year = monthly[monthly["Month on line"] <= 12].groupby("Well", sort=False)["Oil (bbl)"].sum().to_numpy()
    assert first_year == pytest.approx(appraisal.outlook.forecast.mean[appraisal.layouts.layout == appraisal.shown])
    arps = Arps(decline["First-year decline (% secant effective)"] / 100, decline["b factor"])
    assert decline["First oil rate (bbl/day)"] * arps.cumulative([12])[0] == pytest.approx(first_year[0], rel=0.03)
    assert "Royalty" in sheets["Assumptions"].Assumption.tolist()
    again = study.forecast(read_planned(path, study.wells))
    assert 100 * again.loss.to_numpy() == pytest.approx(sheets["Forecast"]["Loss (%)"].to_numpy(), abs=0.05)


def test_a_scenario_in_the_first_format_opens(study):
    plan = plans.scenario(replace(study, scenarios={"Old": FIRST_FORMAT}), "Old")
    appraisal = appraise(study, plan)
    assert appraisal.layouts.counts[appraisal.shown].tolist() == [5, 4]
    assert (appraisal.well_cost, plan.economics.oil_price) == (2e6 + 9000 * 550, 64)


def test_scenarios_are_saved_with_the_study_and_never_overwritten(study, plan, tmp_path):
    named = plans.with_scenario(study, " Base  case ", plan)
    save_study(named, tmp_path / "study.elbowroom")
    assert plans.scenario(load_study(tmp_path / "study.elbowroom"), "Base case") == plan
    with pytest.raises(Refusal, match="already"):
        plans.with_scenario(named, "Base case", plan)
