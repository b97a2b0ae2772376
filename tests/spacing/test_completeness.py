import numpy as np
from pytest import approx
from small_fields import RULES, field, measures_in, pairs_in, spot, well

from elbowroom.spacing.completeness import (
    PLACED_FROM_LOCATION,
    SURROUNDINGS_UNKNOWN,
    area_column,
    completeness,
    with_completeness,
)
from elbowroom.spacing.measures import well_measures
from elbowroom.spacing.table import drilled_pairs
from elbowroom.wells import ENDS, WellSet

LONG = {"lateral_length_ft": 10_000.0}


def area(name, x, drawn, missing=0, day=0):
    labels = {"day": day, "block": name, **LONG}
    known = [well(f"{name} {day} {n}", x + 700 * n, colour="rb"[n % 2], **labels) for n in range(drawn)]
    return known + [spot(f"{name} {day} missing {n}", colour="r", **labels) for n in range(missing)]


def test_a_midpoint_gives_a_lateral_in_the_direction_of_those_around_it():
    wells = with_completeness(field(well("A", **LONG), spot("B", 500, 5000, **LONG), well("C", 1320, **LONG), turn=50))
    assert pairs_in(wells).loc[("A", "B"), ["horizontal_ft", "overlap"]].tolist() == approx([500, 1], abs=0.2)
    assert wells.table.lateral_estimated.tolist() == [False, True, False]
    assert wells.table.set_aside.fillna("").tolist() == ["", PLACED_FROM_LOCATION, ""]


def test_wells_from_one_wellhead_fan_out_at_the_usual_spacing():
    heads = [spot(name, 700, -400, **LONG) for name in "XY"]
    wells = with_completeness(field(well("A", **LONG), well("B", 660, **LONG), *heads))
    assert measures_in(wells).nearest_ft.tolist() == approx([660] * 4, abs=1)
    assert (pairs_in(wells).overlap > 0.99).all()


def test_a_vertical_well_is_given_no_lateral_but_marks_its_child():
    wells = with_completeness(field(well("A", **LONG), spot("B", 200, 5000, day=-900, lateral_length_ft=0.0)))
    assert wells.laterals.drawn.tolist() == [True, False]
    assert wells.table.other_parent.fillna("").tolist() == ["Vertical parent", ""]
    assert wells.table.set_aside.isna().all()


def test_estimating_missing_laterals_takes_away_most_of_the_overstatement(study):
    table, lost = study.wells.table.copy(), np.random.default_rng(0).random(len(study.wells)) < 0.25
    table.loc[lost, ["longitude", "latitude"]] = table.loc[lost, ENDS[:2]].to_numpy()
    table.loc[lost, ENDS] = np.nan
    holed = WellSet.of(table, study.wells.columns)

    def error_ft(wells):
        nearest = well_measures(drilled_pairs(wells, RULES), len(wells), RULES).nearest_ft
        return abs((nearest - study.measures.nearest_ft)[~lost].mean())

    assert error_ft(with_completeness(holed)) < 0.5 * error_ft(holed)


def test_the_area_is_the_label_that_keeps_wells_together_on_the_map():
    assert area_column(field(*area("North", 0, 10, 2), *area("South", 90_000, 10))) == "block"


def test_only_the_area_and_year_that_lack_laterals_are_set_aside():
    wells = field(*area("North", 0, 12), *area("North", 9000, 4, 4, day=800), *area("South", 90_000, 12, 1, day=800))
    table = with_completeness(wells).table
    assert table.well_id[table.set_aside == SURROUNDINGS_UNKNOWN].tolist() == [f"North 800 {n}" for n in range(4)]
    assert completeness(wells).share.tolist() == approx([1, 0.5, 12 / 13])


def test_missing_parents_set_their_possible_children_aside():
    wells = field(*area("North", 0, 0, 6), *area("North", 0, 6, day=800), *area("South", 90_000, 20))
    table = with_completeness(wells).table
    assert table.well_id[table.set_aside.notna()].str.startswith("North 800").tolist() == [True] * 6


def test_missing_wells_of_another_reservoir_are_nobodys_neighbours():
    shale = [each | {"play": "Shale"} for each in (*area("North", 0, 8), *area("South", 90_000, 24, 5))]
    tight = [each | {"play": "Tight"} for each in area("North", 0, 0, 4)]
    assert with_completeness(field(*shale, *tight)).table.set_aside.isna().all()


def test_a_field_with_laterals_missing_everywhere_is_kept_and_warned_of():
    wells = with_completeness(field(*area("North", 0, 10, 10), *area("South", 90_000, 10, 10)))
    assert wells.table.set_aside.isna().all()
    assert "spacing is overstated" in wells.notes[-1]


def test_a_complete_field_is_left_as_it_is():
    wells = field(*area("North", 0, 10))
    assert with_completeness(wells).digest == wells.digest
