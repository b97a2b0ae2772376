"""Each definition in docs/definitions.md, on a field small enough to work out on paper."""

import numpy as np
import pytest
from pytest import approx
from small_fields import FT, GEOD, RULES, field, measures_in, pairs_in, spot, table_of, well

from elbowroom.spacing.neighbours import find_neighbours
from elbowroom.spacing.table import planned_pairs
from elbowroom.wells import WellSet, standard_table


@pytest.mark.parametrize(
    ("other", "counts"),
    [
        ({"x": 2630}, True),
        ({"x": 2650}, False),
        ({"x": 600, "tvd_ft": 9499}, True),
        ({"x": 600, "tvd_ft": 8498}, False),
        ({"x": 600, "tvd_ft": np.nan}, True),
        ({"x": 600, "y": 8900}, True),
        ({"x": 600, "y": 9100}, False),
        ({"y": 10_300}, False),
        ({"x": 300, "length": 3000, "azimuth": 24}, True),
        ({"x": 300, "length": 3000, "azimuth": 26}, False),
        ({"x": 600, "y": 10_000, "azimuth": 180}, True),
        ({"x": -5000, "y": 5000, "azimuth": 90}, False),
    ],
)
def test_a_neighbour_is_parallel_alongside_and_within_reach(other, counts):
    assert (("A", "B") in pairs_in(field(well("A"), well("B", **other))).index) == counts


def test_thresholds_are_settings():
    wells = field(well("A"), well("B", 3000), well("C", -500, tvd_ft=9300))
    assert list(pairs_in(wells, RULES.but(max_horizontal_ft=3100, max_vertical_ft=200)).loc["A"].index) == ["B"]


def test_distance_is_the_mean_offset_over_the_shared_length():
    slanted = well("B") | {"heel": (400, 5000), "toe": (1200, 15_000)}
    assert pairs_in(field(well("A"), slanted)).horizontal_ft["A", "B"] == approx(600, abs=0.2)


def test_offsets_of_laterals_that_cross_do_not_cancel():
    crossing = well("B") | {"heel": (-400, 0), "toe": (400, 10_000)}
    assert pairs_in(field(well("A"), crossing)).horizontal_ft["A", "B"] == approx(200, abs=0.2)


def test_overlap_is_a_share_of_this_wells_length():
    overlap = pairs_in(field(well("long"), well("short", 500, 2000, length=4000))).overlap
    assert (overlap["long", "short"], overlap["short", "long"]) == (0.4, 1.0)


@pytest.mark.parametrize("drilled", [{}, {"y": 10_000, "azimuth": 180}])
def test_east_is_right_whichever_way_a_well_was_drilled(drilled):
    side = pairs_in(field(well("A", **drilled), well("east", 500), well("west", -500))).side["A"]
    assert side.to_dict() == {"east": "right", "west": "left"}


def test_vertical_distance_is_subsea_where_elevations_are_given():
    wells = field(
        well("A", elevation_ft=3000), well("B", 500, tvd_ft=9200, elevation_ft=3150), well("C", -500, tvd_ft=9200)
    )
    vertical = pairs_in(wells).vertical_ft
    assert (vertical["A", "B"], vertical["B", "A"], vertical["A", "C"]) == (50, -50, 200)


def test_age_is_positive_when_the_neighbour_is_older():
    age = pairs_in(field(well("old"), well("new", 500, day=400))).age_days
    assert (age["new", "old"], age["old", "new"]) == (400, -400)


@pytest.mark.parametrize(("day", "relations"), [(180, ["Sibling", "Sibling"]), (181, ["Parent", "Child"])])
def test_siblings_start_within_180_days(day, relations):
    assert measures_in(field(well("A"), well("B", 500, day=day))).relation.tolist() == relations


def test_same_zone_goes_by_label_and_only_then_by_depth():
    wells = field(
        well("A", formation="Upper"),
        well("deep", 300, tvd_ft=9300, formation="Upper"),
        well("other", 600, formation="Lower"),
        well("near", 900, tvd_ft=9090),
        well("far", 1200, tvd_ft=9110),
    )
    assert pairs_in(wells).same_zone["A"].to_dict() == {"deep": True, "other": False, "near": True, "far": False}


def test_bounded_counts_sides_with_a_same_zone_neighbour_within_1320_ft():
    wells = field(well("A"), well("B", 660), well("C", 1960), well("D", 3400), well("E", 3500, tvd_ft=9300))
    assert measures_in(wells).bounded.tolist() == ["Half bounded", "Bounded", "Half bounded", "Unbounded", "Unbounded"]


def test_wells_per_section_is_a_mile_over_the_mean_spacing():
    measures = measures_in(field(well("A"), well("B", 440), well("C", 1320)))
    assert measures.wells_per_section.tolist() == approx([12, 8, 6], rel=1e-3)


def test_later_infill_counts_today_but_not_at_drill():
    wells = field(well("A"), well("B", 1000), well("C", -400, day=900), well("D", 100, day=900, tvd_ft=9300))
    a = measures_in(wells).loc["A"]
    assert [a.nearest_ft, a.nearest_today_ft, a.nearest_any_zone_today_ft] == approx([1000, 400, 100], abs=0.2)
    assert (a.bounded, a.bounded_today) == ("Half bounded", "Bounded")


def test_a_child_knows_its_nearest_and_its_oldest_parent():
    child = measures_in(field(well("child", day=1000), well("old", 2000), well("near", -700, day=600))).loc["child"]
    assert [child.parent_count, child.parent_ft, child.parent_age_days] == approx([2, 700, 1000], abs=0.2)


def test_no_neighbour_is_a_blank_and_never_a_capped_distance():
    alone = measures_in(field(well("A"), well("B", 5000))).loc["A"]
    assert alone.relation == "Stand-alone"
    assert alone[["nearest_ft", "nearest_any_zone_today_ft", "wells_per_section", "parent_ft"]].isna().all()


def test_undated_wells_have_spacing_today_but_no_relation():
    a = measures_in(field(well("A", day=None), well("B", 500))).loc["A"]
    assert (a.relation, a.bounded, a.bounded_today) == ("Not known", "Not known", "Half bounded")


def test_a_well_without_a_lateral_is_not_called_stand_alone():
    assert measures_in(field(well("A"), spot("B"))).relation.tolist() == ["Stand-alone", "Not known"]


@pytest.mark.parametrize(
    ("other", "relation"),
    [
        (well("B", -5000, 5000, azimuth=90, day=-400), "Crossing parent"),
        (well("B", -5000, 5000, azimuth=90, day=-400, tvd_ft=7000), "Stand-alone"),
        (well("B", -5000, 5000, azimuth=90, day=400), "Stand-alone"),
        (well("B", 0, 10_200, day=-400), "Stand-alone"),
        (spot("B", 300, 5000, day=-4000, tvd_ft=12_000), "Vertical parent"),
        (spot("B", 300, 5000, day=-4000, tvd_ft=5000), "Stand-alone"),
        (spot("B", 900, 5000, day=-4000, tvd_ft=12_000), "Stand-alone"),
    ],
)
def test_an_older_well_through_the_same_rock_is_marked(other, relation):
    assert measures_in(field(well("A"), other)).relation["A"] == relation


@pytest.mark.parametrize("origin", [(-103.5, 32.0), (-68.8, -38.3), (-121.0, 57.0), (179.99, 65.0)])
@pytest.mark.parametrize("miles_out", [0, 400])
def test_distances_are_true_to_ground_within_a_thousandth(origin, miles_out):
    """Most wells lie at `origin`, so the map is centred there and the pair may be far from its centre."""
    outpost = GEOD.fwd(*origin, 70, miles_out * 5280 * FT + 9000)[:2]
    centre = table_of(*(well(f"centre {n}", -3000 * n) for n in range(5)), origin=origin)
    pair = table_of(well("A"), well("B", 2000), origin=outpost, turn=33)
    wells = WellSet.of(centre.merge(pair, how="outer"), {})
    ground_ft = (
        GEOD.inv(*pair.loc[0, ["heel_longitude", "heel_latitude"]], *pair.loc[1, ["heel_longitude", "heel_latitude"]])[
            2
        ]
        / FT
    )
    assert pairs_in(wells).horizontal_ft["A", "B"] == approx(ground_ft, rel=1e-3)


def test_planned_wells_get_the_rows_that_they_would_have_once_drilled():
    drilled, planned = [well("far", 90_000), well("parent")], [well("x1", 600, day=900), well("x2", 1200, day=900)]
    as_planned = planned_pairs(field(*drilled), standard_table(table_of(*planned)), RULES)
    assert as_planned[["well", "neighbour"]].to_numpy().tolist() == [[0, 1], [0, 3], [1, 0], [1, 3]]
    as_drilled = pairs_in(field(*drilled, *planned)).loc[["x1", "x2"]]
    assert sorted(as_planned.horizontal_ft) == approx(sorted(as_drilled.horizontal_ft), abs=0.1)


def test_alternative_layouts_share_their_parents_but_never_each_other():
    wells = field(well("a", 500), well("b", 800), well("parent"))
    pairs = find_neighbours(wells.table, wells.frame, RULES, layout=np.array([0, 1, -1]))
    assert pairs[["well", "neighbour"]].to_numpy().tolist() == [[0, 2], [1, 2], [2, 0], [2, 1]]


def test_a_drilled_well_that_is_planned_again_is_not_its_own_neighbour():
    planned = standard_table(table_of(well("A", replaces=0)))
    assert planned_pairs(field(well("A"), well("B", 600)), planned, RULES).neighbour.tolist() == [2]
