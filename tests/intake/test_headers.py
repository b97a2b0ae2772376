import pandas as pd
import pytest
from intake.field import ACROSS_FT, assert_is_the_field, field, read

from elbowroom.intake import Question
from elbowroom.wells import ENDS


@pytest.mark.parametrize(
    "headers",
    [
        ["Landing Point Longitude", "Landing Point Latitude", "Terminus Longitude", "Terminus Latitude"],
        [f"{end} (decimal degrees)" for end in ENDS],
    ],
)
def test_other_names_for_a_laterals_ends(headers):
    assert_is_the_field(read(field().rename(columns=dict(zip(ENDS, headers, strict=True)))))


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
