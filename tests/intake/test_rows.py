"""Ids, dates, coordinates and repeats: every row is used rightly or accounted for."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from intake.field import IDS, assert_is_the_field, csv, field, months, read, stations, wellheads
from pyproj import Transformer

from elbowroom.errors import Refusal
from elbowroom.intake import Question
from elbowroom.intake.dates import parse_dates
from elbowroom.intake.formats import read_table
from elbowroom.intake.heels import estimate_heels
from elbowroom.intake.ids import identify
from elbowroom.study.accounts import Accounts
from elbowroom.study.core import Study
from elbowroom.wells import ENDS, REPEATED_ROW, Role

WELL = field()


def dates(*cells, **options):
    return (
        parse_dates(read_table(csv(pd.DataFrame({"id": "a", "day": cells}))), "day", **options)
        .dt.strftime("%F")
        .tolist()
    )


def projected(crs, names=("x", "y")):
    table, project = WELL.drop(columns=ENDS), Transformer.from_crs(4326, crs, always_xy=True).transform
    for end in ("heel", "toe"):
        table[[f"{end} {name}" for name in names]] = np.column_stack(
            project(WELL[f"{end}_longitude"], WELL[f"{end}_latitude"])
        )
    return table


@pytest.mark.parametrize(
    "cell",
    ["2021-03-14T08:00:00Z", "2021/3/14", "20210314", "3/14/21 12:00:00 AM", "14/03/2021", "14.03.2021", "14-Mar-21",
     "March 14, 2021", "14 marzo 2021", "Sunday, March 14th 2021", "44269", "44269.5", "1615680000000"],
)  # fmt: skip
def test_a_date_is_read_in_any_spelling(cell):
    assert dates(cell) == ["2021-03-14"]


@pytest.mark.parametrize(
    "cells",
    [("2021-03",), ("03/2021",), ("202103",), ("Mar-21",), ("01/03/2021", "01/04/2021"), ("3/1/2021", "4/1/2021")],
)
def test_a_month_is_its_first_day(cells):
    assert dates(*cells)[0] == "2021-03-01"


def test_the_order_of_day_and_month_is_never_guessed():
    with pytest.raises(Question, match="3 February 2021 or 2 March 2021"):
        dates("02/03/2021", "04/05/2021")
    with pytest.raises(Question):
        dates("21-03-14", "18-01-15")
    with pytest.raises(Refusal, match="mixes month-first"):
        dates("03/14/2021", "15/03/2021")
    assert dates("02/03/2021", "04/05/2021", order="day-first") == ["2021-03-02", "2021-05-04"]
    assert dates("02/03/2021", "24/05/2021")[0] == "2021-03-02"


@pytest.mark.parametrize(
    ("spelt", "known"),
    [("512370001", "05-123-70001"), ("05123700010100", "0512370001"), ("512370001.0", "051237000100"),
     ("5.12370001E+12", "0512370001"), ("00/01-12-062-19W5/2", "100011206219W500"), ("pad a-1h", "Pad  A-1H"),
     ("200/a-012-B/094-H-05/00", "200A012B094H0502"), ("123", "000123")],
)  # fmt: skip
def test_spellings_of_one_well_match(spelt, known):
    assert identify(pd.Series([spelt])).key[0] == identify(pd.Series([known])).key[0]


@pytest.mark.parametrize(
    "ids",
    [[f"4230130000000{n}" for n in range(4)], [f"90000000{n}" for n in range(4)], ["1-12H", "11-2H", "112H", "1E5"]],
)
def test_ids_that_are_not_api_numbers_stay_as_they_are(ids):
    assert set(read(WELL.assign(well_id=ids)).table.well_id) == set(ids)


def test_rounded_ids_are_refused_unless_another_column_has_them():
    with pytest.raises(Refusal, match="scientific notation"):
        read(WELL.assign(well_id="5.12E+08"))
    assert read(WELL.assign(well_id="5.12E+08", API=IDS)).table.well_id.tolist() == IDS


@pytest.mark.parametrize("order", [1, -1])
def test_a_sidetrack_or_a_repeat_is_merged_and_listed_whatever_the_order(order):
    bores = WELL.assign(well_id=WELL.well_id + "0100")
    pilot = WELL[:1].assign(well_id=IDS[0] + "0000", toe_longitude=WELL.toe_longitude[0] + 3e-4, oil_12mo_bbl=np.nan)
    wells = read(pd.concat([bores, pilot, bores[1:2]])[::order])
    assert_is_the_field(wells)
    assert wells.left_out.reason.tolist() == [REPEATED_ROW] * 2


def test_tables_join_by_name_where_they_share_no_id():
    wells = read(WELL, pd.DataFrame({"Well": WELL.well_name.str.upper(), "TOC": [1.0, 2, 3, 4]})[::-1])
    assert wells.table.toc.tolist() == [1, 2, 3, 4]


def test_a_table_that_matches_no_well_is_refused():
    with pytest.raises(Refusal, match=r"None of the wells in file1\.csv"):
        read(WELL, pd.DataFrame({"well_id": ["x1", "x2"], "stages": 15}))
    with pytest.raises(Refusal, match=r"None of the wells in file0\.csv"):
        read(WELL.drop(columns=ENDS), WELL[ENDS].assign(API=[f"420017000{n}" for n in range(4)]))


def test_a_first_column_with_an_unknown_header_names_the_wells_and_the_guess_is_shown():
    wells = read(WELL.drop(columns="well_name").rename(columns={"well_id": "Bohrung"}))
    assert wells.table.well_id.tolist() == IDS
    assert "'Bohrung' as well id" in wells.notes[0]


def test_stages_add_up_to_their_well():
    stages = pd.DataFrame([(i, n, 4e5) for i in IDS for n in range(1, 41)], columns=["API", "Stage", "Proppant (lb)"])
    first = read(WELL, stages).table.iloc[0]
    assert (first.proppant_lb_per_ft, first.stage_spacing_ft) == (2000, 200)


def test_every_row_is_in_the_accounts():
    odd = pd.concat(
        [
            WELL,
            WELL[:1],
            WELL[:1].assign(well_id=None),
            WELL[:1].assign(
                well_id="0512379999", hole_direction="Vertical", lateral_length_ft=None, **dict.fromkeys(ENDS)
            ),
        ]
    )
    odd.loc[odd.well_id == IDS[3], "oil_12mo_bbl"] = np.nan
    accounts = Accounts.of(Study(read(odd)))
    assert len(accounts.rows) == len(odd)
    assert accounts.sentence == "6 wells read: 3 to fit, 1 kept only as neighbours, 2 left out."
    assert (accounts.rows.reason != "").sum() == 4


def test_impossible_values_are_blanked_and_flagged():
    table = read(WELL.assign(tvd_ft=[7200, 276_939, -999, 7500], oil_12mo_bbl=[1e5, 1e5, 1e5, "tbd"])).table
    assert table.tvd_ft.isna().tolist() == [False, True, True, False]
    assert "impossible 'tvd_ft'" in table["flags"][1]
    assert np.isnan(table.oil_12mo_bbl[3])
    assert "'tbd'" in table["flags"][3]


@pytest.mark.parametrize("rows", [[2], [0, 1, 2, 3]])
@pytest.mark.parametrize("fault", [lambda ends: ends[:, [1, 0, 3, 2]], np.abs])
def test_swapped_or_unsigned_coordinates_are_put_right(rows, fault):
    table = WELL.copy()
    table.loc[rows, ENDS] = fault(table.loc[rows, ENDS].to_numpy())
    wells = read(table)
    np.testing.assert_allclose(wells.table[ENDS], WELL[ENDS])
    assert any("swapped" in note or "sign" in note for note in wells.notes)


def test_a_stray_well_loses_its_place_and_a_second_field_does_not():
    far = field((-80.2, 40.1)).assign(well_id=list("abcd"))
    assert read(pd.concat([WELL, WELL.assign(well_id=list("wxyz")), far])).laterals.drawn.all()
    table = read(pd.concat([WELL, far[:1]])).table
    assert np.isnan(table.latitude[4])
    assert "Stray" in table["flags"][4]


def test_a_grid_is_asked_for_unless_a_header_or_a_column_names_it():
    with pytest.raises(Question, match="EPSG code"):
        read(projected(2231))
    assert_is_the_field(read(projected(2231), crs="EPSG:2231"))
    assert_is_the_field(read(projected(2231).assign(EPSG=2231)))
    assert_is_the_field(read(projected(26713, ("X (NAD27 UTM 13N)", "Y (NAD27 UTM 13N)"))))
    with pytest.raises(Refusal, match="not a known coordinate system"):
        read(projected(2231), crs="somewhere")


def test_a_file_with_no_datum_beside_one_in_nad27_is_asked_about():
    old = projected(4267, ("longitude NAD27", "latitude NAD27"))[:2]
    with pytest.raises(Question, match=r"file1\.csv names no datum"):
        read(old, WELL[2:])
    assert_is_the_field(read(old, WELL[2:], crs={"file1.csv": "WGS84"}))


def test_depths_below_sea_level_give_the_same_separation():
    assert_is_the_field(read(WELL.drop(columns="tvd_ft").assign(TVDSS_ft=4800 - WELL.tvd_ft)))
    ground = np.array([4800, 4900, 4700, 4850])
    assert_is_the_field(read(WELL.assign(tvd_ft=WELL.tvd_ft + ground - 4800, KB_ft=ground)))


def test_minimum_curvature_lands_a_circular_build_exactly_in_any_row_order():
    surveys = stations()[["id", "md", "inc", "azi"]].sample(frac=1, random_state=0)
    wells = read(wellheads(), surveys)
    assert_is_the_field(wells)
    np.testing.assert_allclose(wells.table[ENDS], WELL[ENDS], atol=2e-6)
    np.testing.assert_allclose(
        wells.table[["tvd_ft", "lateral_length_ft"]], WELL[["tvd_ft", "lateral_length_ft"]], atol=0.1
    )


@pytest.mark.parametrize(
    ("files", "cause"),
    [((wellheads(),), "Surface locations alone"), ((stations(),), "without surface locations"),
     ((wellheads(), stations()[["id", "md", "inc"]]), "no values for azimuth"),
     ((WELL, months()[["id", "month", "days"]]), "no values for monthly oil")],
)  # fmt: skip
def test_files_that_cannot_give_spacing_or_volumes_say_what_they_lack(files, cause):
    with pytest.raises(Refusal, match=cause):
        read(*files)


@given(st.floats(0, 360), st.floats(-900, 900), st.booleans())
def test_wells_that_fan_out_from_one_spot_are_drawn_parallel(azimuth, off_centre_ft, one_is_short):
    along = np.array([np.sin(np.radians(azimuth)), np.cos(np.radians(azimuth))])
    across, length = np.array([along[1], -along[0]]), np.array([5000.0 if one_is_short else 9000, *[9000] * 4])
    heel = np.outer(np.arange(-2, 3) * 600 + off_centre_ft, across) + 500 * along
    found = estimate_heels(np.zeros((5, 2)), heel + np.outer(length, along), length)
    assert np.hypot(*(found - heel).T).max() < 0.1 * abs(off_centre_ft) + 1


def test_columns_can_be_renamed_ignored_and_given_roles():
    odd = WELL.rename(columns={"toe_latitude": "north end"}).assign(mystery=[1.0, 2, 3, 4], note="text")
    wells = read(odd, column={"north end": "toe_latitude", "well_name": "ignore"})
    assert_is_the_field(wells)
    assert (wells.named(Role.UNDECIDED), wells.columns["note"].role) == (["mystery"], Role.LABEL)
    assert "well_name" not in wells.table
    chosen = read(odd, column={"north end": "toe_latitude"}, role={"Mystery": "rock"})
    assert chosen.columns["mystery"] == replace(wells.columns["mystery"], role=Role.ROCK)
    assert chosen.notes[-1] == 'Read with: --column "north end=toe_latitude" --role Mystery=rock'


@pytest.mark.parametrize(
    "answer", [{"unit": {"tvdd": "m"}}, {"dates": "uk"}, {"role": {"x": "rock"}}, {"unit": {"tvd_ft": "bbl"}}]
)
def test_an_answer_that_fits_nothing_is_refused(answer):
    with pytest.raises(Refusal):
        read(WELL, **answer)


def test_an_id_that_ends_in_point_zero_is_kept_beside_others_with_a_point():
    ids = ["7.0", "7.1", "7.10", "8.0"]
    assert read(field().assign(well_id=ids)).table.well_id.tolist() == ids


@pytest.mark.parametrize(("name", "is_a_well"), [("Mean #", True), ("Sum*", True), ("Total:", False)])
def test_only_a_bare_summary_word_makes_a_row_a_total(name, is_a_well):
    table = WELL.copy()
    table.iloc[-1, 0] = name
    assert len(read(csv(table))) == len(WELL) - (not is_a_well)
