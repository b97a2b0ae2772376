import numpy as np
import pandas as pd
import pytest
from small_fields import RULES, field, measures_in, spot, well

from elbowroom.spacing.completeness import with_completeness
from elbowroom.spacing.ready_made import NO_SPACING_GIVEN, READY_MADE, vendor_caps
from elbowroom.spacing.table import drilled_pairs, planned_pairs
from elbowroom.study.core import Study
from elbowroom.wells import ENDS, WellSet, standard_table


def rows(*others, **columns):
    """(signed distance, overlap, age) of each neighbour assumed for a well with these columns."""
    pairs = drilled_pairs(field(spot("A", **columns), *others), RULES).query("well == 0")
    assert pairs.assumed.all()
    return sorted(zip(pairs.side * pairs.horizontal_ft, pairs.overlap, pairs.age_days, strict=True))


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"spacing_left_ft": 500, "spacing_right_ft": 800}, [(-500, 1, 0), (800, 1, 0)]),
        ({"spacing_left_ft": np.nan, "spacing_right_ft": 800}, [(800, 1, 0)]),
        ({"wells_per_section": 8}, [(-660, 1, 0), (660, 1, 0)]),
        ({"wells_per_section": 1}, []),
        ({"spacing_nearest_ft": 500}, [(-500, 1, 0), (500, 0.5, 0)]),
        ({"spacing_nearest_ft": 500, "spacing_mean_ft": 700}, [(-500, 1, 0), (900, 1, 0)]),
        ({"spacing_nearest_ft": -1}, []),
        ({"spacing_nearest_ft": 0}, []),
        ({"parent_distance_ft": 900, "parent_age_days": 1000}, [(900, 1, 1000)]),
        ({"parent_distance_ft": 900, "parent_count": 2}, [(-1560, 1, 730), (900, 1, 730)]),
        ({"parent_distance_ft": 900, "parent_count": 0}, []),
        ({"parent_distance_ft": 4000, "parent_count": 1}, []),
        ({"parent_age_days": 400}, [(1000, 1, 400)]),
        ({"parent_age_days": -1}, []),
    ],
)
def test_ready_made_columns_become_assumed_neighbours(columns, expected):
    assert rows(**columns) == expected


def test_a_parent_that_is_also_the_nearest_neighbour_counts_once():
    found = rows(spacing_left_ft=500, spacing_right_ft=800, parent_distance_ft=500, parent_age_days=900)
    assert found == [(-500, 1, 900), (800, 1, 0)]


def test_a_cap_is_no_neighbour_even_inside_a_mean():
    capped = [spot(name, spacing_nearest_ft=2000, spacing_mean_ft=2000) for name in "BC"]
    assert rows(*capped, spacing_nearest_ft=500, spacing_mean_ft=1250) == [(-500, 1, 0)]
    assert rows(*capped, spot("D", spacing_nearest_ft=500), spacing_nearest_ft=2000) == []


def test_a_pile_at_the_top_is_a_cap_but_a_favourite_design_is_not():
    measured = np.r_[np.arange(300.0, 1300, 7), [1320] * 30]
    assert vendor_caps(pd.DataFrame({"spacing_nearest_ft": measured})) == {"spacing_nearest_ft": 1320}
    assert vendor_caps(pd.DataFrame({"spacing_nearest_ft": [440, 660, 880, 1320] * 30})) == {}


@pytest.mark.parametrize(
    ("widest", "reason", "relation"), [(2800, NO_SPACING_GIVEN, "Not known"), (900, "", "Stand-alone")]
)
def test_a_blank_is_unknown_only_where_the_table_has_a_cap_for_no_neighbour(widest, reason, relation):
    given = {"A": np.nan, "B": 500, "C": widest, "D": widest}
    wells = with_completeness(field(*(spot(name, spacing_nearest_ft=feet) for name, feet in given.items())))
    assert wells.table.set_aside.fillna("").tolist() == [reason, "", "", ""]
    assert measures_in(wells).relation["A"] == relation


def test_a_guessed_far_side_does_not_make_a_well_bounded():
    assert measures_in(field(spot("A", spacing_nearest_ft=500))).bounded["A"] == "Not known"


def test_laterals_win_over_ready_made_columns():
    pairs = drilled_pairs(field(well("A", spacing_nearest_ft=300), well("B", 900, spacing_nearest_ft=300)), RULES)
    assert pairs.horizontal_ft.round().tolist() == [900, 900]


def test_planned_wells_are_read_with_the_historys_cap():
    history = field(*(spot(name, spacing_left_ft=feet) for name, feet in zip("ABC", (500, 2500, 2500), strict=True)))
    planned = standard_table(pd.DataFrame({"well_id": list("wxyz"), "spacing_left_ft": [700, 2000, 2000, 2500]}))
    assert planned_pairs(history, planned, RULES).well.tolist() == [0, 1, 2]


@pytest.mark.parametrize("lacking", [[], ["longitude", "latitude", "pad_id", "first_production_date"]])
def test_a_table_of_ready_made_columns_finds_the_loss(study, lacking):
    measures = study.measures
    table = study.wells.table.drop(columns=ENDS + lacking).assign(
        spacing_nearest_ft=measures.nearest_any_zone_ft.fillna(2800),
        parent_distance_ft=measures.parent_ft.fillna(2800),
        parent_age_days=measures.parent_age_days.fillna(-1),
        parent_count=measures.parent_count,
    )
    fitted = Study(with_completeness(WellSet.of(table, study.wells.columns | READY_MADE))).fitted()
    effects = fitted.effects().merge(study.truth.table)
    assert len(effects) == len(table)
    assert effects.loss.corr(effects.true_loss) > 0.6


def test_among_laterals_a_missing_one_is_estimated_and_a_vertical_well_has_no_spacing():
    given = {"spacing_nearest_ft": 700}
    missing, vertical = spot("D", 2100, 5000, lateral_length_ft=1e4, **given), spot("E", lateral_length_ft=0.0, **given)
    wells = with_completeness(field(*(well(name, 700 * n, **given) for n, name in enumerate("ABC")), missing, vertical))
    pairs = drilled_pairs(wells, RULES)
    assert (set(pairs.well), pairs.assumed.any()) == ({0, 1, 2, 3}, False)
