import pandas as pd
import pytest
from intake.field import csv, field, months, read

from elbowroom.errors import Refusal
from elbowroom.intake import Question

HEADERS = field().drop(columns="oil_12mo_bbl")


def numbered(count=14, first=1):
    rows = months(count)
    return pd.DataFrame({"id": rows.id, "month": rows.groupby("id").cumcount() + first, "oil_bbl": 3000.0})


def by_column(spell, count=14):
    rows = months(count)
    return rows.pivot(index="id", columns="month", values="oil").rename(columns=spell).reset_index()


@pytest.mark.parametrize(("header", "first"), [("month", 1), ("Months on production", 0), ("month_index", 1)])
def test_numbered_months_count_from_first_production(header, first):
    wells = read(HEADERS, numbered(first=first).rename(columns={"month": header}))
    assert wells.monthly.month.tolist() == months().month.tolist()
    assert wells.table.oil_12mo_bbl.tolist() == pytest.approx([36_000] * 4, rel=0.003)


def test_a_numbered_first_month_may_be_what_was_left_of_a_calendar_month():
    rows = numbered().assign(oil_bbl=months().oil)
    start = HEADERS.first_production_date
    rows.loc[rows.month == 1, "oil_bbl"] = 100.0 * (start.dt.days_in_month - start.dt.day + 1).to_numpy()
    assert read(HEADERS, rows).table.oil_12mo_bbl.tolist() == pytest.approx([36_525] * 4)


def test_months_up_to_twelve_with_no_year_are_asked_about():
    with pytest.raises(Question, match="calendar months"):
        read(HEADERS, numbered(12))
    wells = read(HEADERS, numbered(12), column={"month": "month_number"})
    assert wells.table.oil_12mo_bbl.tolist() == pytest.approx([36_000] * 4, rel=0.003)


def test_numbered_months_need_dates():
    with pytest.raises(Refusal, match="no well has a date"):
        read(HEADERS.drop(columns="first_production_date"), numbered())


@pytest.mark.parametrize("spelling", ["%Y-%m", "%b-%y", "%m/01/%Y", "oil_%Y_%m", "Oil (bbl) %B %Y", "%Y%m", "%Y-%m-%d"])
def test_a_column_for_each_month_reads_like_a_row_for_each(spelling):
    wells = read(HEADERS, csv(by_column(lambda month: month.strftime(spelling)), "oil.csv"))
    long = read(HEADERS, months()[["id", "month", "oil"]])
    pd.testing.assert_frame_equal(wells.monthly, long.monthly)


def test_numbered_columns_beside_the_wells_are_months_unless_they_only_rise():
    wells = read(HEADERS.assign(**{f"oil_m{n}_bbl": 3000.0 for n in range(1, 13)}))
    assert wells.table.oil_12mo_bbl.tolist() == pytest.approx([36_000] * 4, rel=0.003)
    assert read(HEADERS.assign(**{f"oil_m{n}_bbl": 3000.0 * n for n in range(1, 13)})).monthly is None


def test_the_fluid_of_bare_months_is_not_guessed():
    bare = by_column(lambda month: f"{month:%Y-%m}")
    with pytest.raises(Refusal, match="monthly oil or monthly gas"):
        read(HEADERS, bare)
    assert read(HEADERS, bare, column={"volume": "gas_mcf"}).table.gas_12mo_mcf.notna().all()


def test_oil_and_gas_in_files_or_rows_of_their_own_are_joined():
    rows = months()
    rows.loc[3, "oil"] = 0.0
    oil, gas = rows.drop(columns="gas"), rows.drop(columns=["oil", "days"])
    together = read(HEADERS, rows).monthly
    for files in ([oil, gas], [gas, oil], [pd.concat([oil, gas])]):
        pd.testing.assert_frame_equal(read(HEADERS, *files).monthly, together)
