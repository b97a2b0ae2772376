import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from elbowroom.causal.strata import Comparison, Trend
from elbowroom.charts.strata import paradox_chart
from elbowroom.errors import Refusal
from elbowroom.study.binning import Binning, cut, typed_edges
from elbowroom.study.strata import (
    MOST_DOTS,
    confounders,
    confounding,
    paradox_sentence,
    spacing_measures,
    strata_table,
    stratify,
    trend_by_bin_count,
)


@pytest.fixture(scope="module")
def confounded():
    """Better tiers are drilled tighter, and within each the true slope is -0.1."""
    rng, cluster = np.random.default_rng(0), np.repeat(np.arange(300), 4)
    tier = cluster % 3
    measure = tier + rng.normal(0, 0.5, len(tier))
    outcome = 0.5 * tier - 0.1 * measure + rng.normal(0, 0.05, 300)[cluster] + rng.normal(0, 0.05, len(tier))
    return Comparison(outcome, measure, cluster, cluster), tier


def test_strata_recover_a_slope_that_pooling_reverses(confounded):
    wells, tier = confounded
    assert wells.trend().low > 0
    assert wells.trend(tier).low < -0.1 < wells.trend(tier).high < 0
    assert wells.by_stratum(tier).slope.tolist() == approx([-0.1] * 3, abs=0.02)


def test_the_trend_within_strata_is_least_squares_with_clustered_errors(confounded):
    from statsmodels.regression.linear_model import OLS

    wells, tier = confounded
    design = np.column_stack([wells.measure, np.eye(3)[tier]])
    plain = OLS(wells.outcome, design).fit(cov_type="cluster", cov_kwds={"groups": wells.cluster})
    trend = wells.trend(tier)
    assert [trend.slope, trend.low, trend.high] == approx([plain.params[0], *plain.conf_int()[0]], rel=1e-3)


def test_a_bin_that_cannot_give_a_trend_is_thin_and_gives_none(confounded):
    table = confounded[0].by_stratum((np.arange(1200) < 8).astype(int))
    assert table[["wells", "pads", "thin"]].to_numpy().tolist() == [[1192, 298, False], [8, 2, True]]
    assert table.slope.isna().tolist() == [False, True]


@pytest.mark.parametrize(
    ("values", "binning", "counts"),
    [
        ([1.0, 2, 3, 100], Binning(count=2), {"Under 2.5": 2, "2.5 and over": 2}),
        ([0.0, 0, 10, 20, 100, 100], Binning(count=2, method="width"), {"Under 50": 4, "50 and over": 2}),
        ([1.0, 5, 6, np.nan], Binning(method="typed", edges=(2, 8)), {"Under 2": 1, "2 to 8": 2, "Blank": 1}),
        ([0.0] * 9 + [1.0], Binning(count=3), {"Under 1": 9, "1 and over": 1}),
        ([1.0, 2], Binning(count=1), {"All": 2}),
        (["b", "b", "a", "a", "c", "d", None], Binning(count=3), {"a": 2, "b": 2, "All others": 2, "Blank": 1}),
    ],
)
def test_every_well_lands_in_one_named_bin(values, binning, counts):
    bins = cut(pd.Series(values), "", binning)
    assert dict(zip(bins.names, np.bincount(bins.code), strict=True)) == counts


@pytest.mark.parametrize("text", ["900 1500 2000", "2,000; 1,500; 900", "900, 1500, 2000,", "900,1500,2000"])
def test_edges_are_read_as_people_type_them(text):
    assert typed_edges(text) == (900, 1500, 2000)


@pytest.mark.parametrize("text", ["", "low high", "1,5 2,5", "1 inf", " ".join(map(str, range(30)))])
def test_edges_that_cannot_be_read_are_refused(text):
    with pytest.raises(Refusal, match="bin edges"):
        typed_edges(text)


def test_the_demo_reverses_and_rock_is_why(demo):
    strata = stratify(demo)
    assert strata.pooled.slope > 0 > strata.within.high
    assert paradox_sentence(strata).startswith("The trend reverses")
    assert confounding(demo, "crowding").index[0] == "rock_quality"


def test_a_reversal_is_claimed_only_as_far_as_the_interval_bears_it_out(study):
    raw = replace(stratify(study), pooled=Trend(0.05, 0.02, 0.08))
    assert "could be chance" in paradox_sentence(replace(raw, within=Trend(-0.01, -0.04, 0.02)))
    assert paradox_sentence(replace(raw, within=Trend(0.03, 0.01, 0.05))).startswith("No reversal")


def test_one_bin_is_the_pooled_trend_and_five_are_the_default(study):
    strata, slopes = stratify(study), trend_by_bin_count(study, "crowding", (Binning(),)).slope
    assert [slopes[1], slopes[5]] == approx([strata.pooled.slope, strata.within.slope])


def test_two_confounders_account_for_every_well(study):
    strata = stratify(study, "nearest_ft", (Binning(count=4), Binning("formation")))
    table = strata_table(strata)
    assert len(table) == 8
    assert (
        table.Wells.sum()
        == study.measures.nearest_ft.iloc[study.sample.rows].count()
        == len(study.sample) - strata.omitted
    )


def test_neither_spacing_nor_production_is_offered_as_a_confounder(study):
    assert not {"oil_12mo_bbl", "well_id", "pad_id", *spacing_measures(study)} & set(confounders(study))


def test_feet_and_metres_tell_the_same_story(study):
    metric = study.edited(settings=study.settings.but(length_unit="m"))
    per_100_ft, per_50_m = (stratify(each, "nearest_ft").within.slope for each in (study, metric))
    assert per_50_m == approx(per_100_ft * 50 / 30.48)


def test_the_dots_are_wells_and_both_panels_show_the_same_ones(study):
    strata = stratify(study, "nearest_ft")
    shapes = paradox_chart(strata).layout.shapes
    left, right = (
        sorted(start for shape in shapes if shape.xref == axis for start in re.findall("M(.*?),(.*?)H", shape.path))
        for axis in ("x", "x2")
    )
    wells = zip(-100 * strata.wells.measure, np.exp(strata.wells.outcome), strict=True)
    assert left == right
    assert len(left) == min(MOST_DOTS, len(strata.stratum))
    assert set(left) <= {(f"{x:.6g}", f"{y:.6g}") for x, y in wells}


def test_the_drawn_line_has_the_stated_slope(study):
    strata = stratify(study, "nearest_ft")
    figure = paradox_chart(strata)
    line = next(trace for trace in figure.data if trace.mode == "lines")
    assert -100 * np.diff(np.log(line.y)) / np.diff(line.x) == approx(strata.pooled.slope)
    assert figure.layout.xaxis.range[0] > figure.layout.xaxis.range[1]
