import numpy as np
import pandas as pd
import pytest
from intake.field import ACROSS_FT, assert_is_the_field, field, place, read

from elbowroom.intake import Question
from elbowroom.intake.vocabulary import Outcome, outcome_in
from elbowroom.wells import ENDS, Role


@pytest.mark.parametrize(
    "headers",
    [
        ["Landing Point Longitude", "Landing Point Latitude", "Terminus Longitude", "Terminus Latitude"],
        [f"{end} (decimal degrees)" for end in ENDS],
        ["lon1", "lat1", "lon2", "lat2"],
        ["X_1", "Y_1", "X_2", "Y_2"],
        ["Longitude 1 (WGS84)", "Latitude 1 (WGS84)", "Longitude 2 (WGS84)", "Latitude 2 (WGS84)"],
        ["from_lon", "from_lat", "to_lon", "to_lat"],
    ],
)
def test_other_names_for_a_laterals_ends(headers):
    assert_is_the_field(read(field().rename(columns=dict(zip(ENDS, headers, strict=True)))))


def test_numbered_points_from_which_wells_fan_out_are_wellheads_and_not_heels():
    table = field().rename(columns={"toe_longitude": "lon2", "toe_latitude": "lat2"}).drop(columns=ENDS[:2])
    table["lon1"], table["lat1"] = place([920, 940, 960, 980], -600)
    wells = read(table)
    assert wells.table.lateral_estimated.all()
    assert_is_the_field(wells, within_ft=5)


@pytest.mark.parametrize(("header", "per_ft"), [("Depth (ft)", 1), ("depth_m", 0.3048), ("Landing Depth", 1)])
def test_a_bare_depth_is_vertical(header, per_ft):
    assert_is_the_field(read(field().drop(columns="tvd_ft").assign(**{header: field().tvd_ft * per_ft})))


@pytest.mark.parametrize("header", ["Depth (ft)", "Depth"])
def test_a_bare_depth_that_grows_with_the_lateral_is_asked_about(header):
    length = np.array([5000, 8000, 6000, 8000])
    table = field().drop(columns=["tvd_ft", "lateral_length_ft"]).assign(**{header: 7500 + length})
    table["toe_longitude"], table["toe_latitude"] = place(ACROSS_FT, length)
    with pytest.raises(Question, match="looks like measured depth"):
        read(table)
    assert read(table, column={header: "ignore"}).table.tvd_ft.isna().all()
    assert read(table, column={header: "tvd_ft"}).table.tvd_ft[0] == 12_500


def test_other_depths_are_not_taken_for_the_laterals():
    assert read(field().assign(Depth=15_000)).named(Role.UNDECIDED) == ["depth"]
    table = field().drop(columns="tvd_ft").assign(**{"Depth to top (ft)": 7000})
    assert read(table, pd.DataFrame({"well_id": table.well_id, "depth": 7100, "toc": 2})).table.tvd_ft.isna().all()


@pytest.mark.parametrize(
    ("header", "outcome"),
    [("Year 1 Oil", Outcome("oil", 12)), ("Gas Yr1 (MMcf)", Outcome("gas", 12, "MMcf")), ("Y1_OIL", Outcome("oil", 12)),
     ("One year oil", Outcome("oil", 12)), ("Year 2 Oil", None), ("Year 10 Oil", None), ("Year 1 Oil Rate", None)],
)  # fmt: skip
def test_only_the_first_of_the_numbered_years_is_a_cumulative_volume(header, outcome):
    assert outcome_in(header) == outcome


@pytest.mark.parametrize("header", ["Date on Production", "Turn in line date", "First Prod (YYYY-MM-DD)"])
def test_other_names_for_first_production(header):
    assert_is_the_field(read(field().rename(columns={"first_production_date": header})))


@pytest.mark.parametrize(("spelt", "date"), [("dd/mm/yyyy", "2020-04-03"), ("MM/DD/YYYY", "2020-03-04")])
def test_a_format_in_the_header_settles_the_date_order(spelt, date):
    table = field().drop(columns="first_production_date").assign(**{f"First production ({spelt})": "03/04/2020"})
    assert (read(table).table.first_production_date == pd.Timestamp(date)).all()


def test_a_local_grid_is_placed_by_its_origin_and_unit():
    table = field().drop(columns=ENDS).assign(heel_x=ACROSS_FT + 900, heel_y=700, toe_x=ACROSS_FT + 900, toe_y=8700)
    with pytest.raises(Question, match="local grid"):
        read(table)
    assert_is_the_field(read(table, crs="+proj=tmerc +lat_0=31.9 +lon_0=-102.1 +units=ft"))
