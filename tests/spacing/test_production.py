import numpy as np
import pandas as pd
import pytest
from pytest import approx

from elbowroom.histories import cumulative
from elbowroom.intake.production import clean_monthly, with_production
from elbowroom.wells import Column, Role, WellSet

NAN, YEAR_BBL = np.nan, 100 * 365.25


def steady(name="A", count=30, start="2020-01"):
    """A well that makes 100 bbl and 600 Mcf on every day."""
    month = pd.date_range(start, periods=count, freq="MS")
    days = month.days_in_month.to_numpy(float)
    return pd.DataFrame({"well_id": name, "month": month, "days": days, "oil_bbl": 100 * days, "gas_mcf": 600 * days})


def changed(rows, at, **values):
    rows.loc[at, list(values)] = list(values.values())
    return rows


def produced(rows, columns=None, **table):
    wells = pd.DataFrame({"well_id": rows.well_id.unique(), **table})
    return with_production(WellSet.of(wells, columns or {}, clean_monthly(rows)))


def first_year(rows, **table):
    wells = produced(pd.concat([rows, steady("Z", 60, "2018-01")]), **table).table
    return wells.oil_12mo_bbl[0]


def one_month(*reports):
    """Days and oil from these (pool, days, oil) reports of one well's January."""
    rows = pd.DataFrame(reports, columns=["pool", "days", "oil_bbl"])
    return clean_monthly(rows.assign(well_id="A", month=pd.Timestamp("2020-01-01"))).loc[:, ["days", "oil_bbl"]]


@pytest.mark.parametrize(
    ("reports", "expected"),
    [
        ([("N", 31, 900), ("N", 31, 900)], [31, 900]),
        ([("N", 10, 900), ("N", 10, 900)], [10, 900]),
        ([("N", 31, 900), ("N", 31, 950)], [31, 950]),
        ([("N", 31, 900), ("N", NAN, NAN)], [31, 900]),
        ([("N", 10, 300), ("N", 21, 600)], [31, 900]),
        ([("N", 31, 500), ("Codell", 30, 500)], [31, 1000]),
        ([("N", 31, 900), ("NOT COMPLETED", 31, 899)], [31, 900]),
        ([("N", 0, NAN), ("NOT COMPLETED", 12, 300)], [12, 300]),
        ([("N", 0, NAN), ("Codell", 0, 0)], [0, 0]),
        ([("N", 31, NAN)], [31, NAN]),
        ([("N", 0, 900)], [NAN, 900]),
        ([("N", 31, -40)], [31, NAN]),
        ([("CONFIDENTIAL", 0, 0)], [NAN, NAN]),
    ],
)
def test_a_months_reports_become_one_row(reports, expected):
    assert one_month(*reports).to_numpy().tolist() == [approx(expected, nan_ok=True)]


def test_a_blank_is_zero_only_in_a_month_of_no_producing_days():
    rows = changed(changed(steady(), 3, days=0, oil_bbl=NAN, gas_mcf=NAN), 4, oil_bbl=NAN, gas_mcf=NAN)
    assert clean_monthly(rows).oil_bbl[3:5].tolist() == approx([0, NAN], nan_ok=True)


def test_daily_reports_add_up_to_months():
    rows = pd.DataFrame({"well_id": "A", "month": pd.date_range("2020-01-22", "2020-02-29"), "oil_bbl": 100.0})
    assert clean_monthly(rows)[["days", "oil_bbl"]].to_numpy().tolist() == [[10, 1000], [29, 2900]]


def test_row_order_and_repeats_change_nothing():
    rows = pd.concat([steady("B"), steady("A", 14)])
    pd.testing.assert_frame_equal(
        clean_monthly(pd.concat([rows, rows]).sample(frac=1, random_state=0)), clean_monthly(rows)
    )


def test_each_fluid_has_a_volume_at_each_horizon_that_a_well_has_reached():
    table = produced(pd.concat([steady("A", 30), steady("B", 11)])).table
    assert table.loc[0, ["oil_6mo_bbl", "gas_12mo_mcf", "boe_24mo"]].tolist() == approx(
        [YEAR_BBL / 2, 6 * YEAR_BBL, 4 * YEAR_BBL], abs=0.1
    )
    assert table.loc[1, ["oil_6mo_bbl", "oil_12mo_bbl"]].tolist() == approx([YEAR_BBL / 2, NAN], abs=0.1, nan_ok=True)
    assert "oil_36mo_bbl" not in table


@pytest.mark.parametrize(
    "rows",
    [
        steady(count=12, start="2021-01"),
        changed(steady(), 0, days=3, oil_bbl=300, gas_mcf=1800),
        changed(steady(), 0, oil_bbl=300, gas_mcf=1800).drop(columns="days"),
        changed(steady(), 5, days=10, oil_bbl=1000, gas_mcf=6000),
        changed(steady(), [4, 5, 6], days=0, oil_bbl=NAN, gas_mcf=NAN),
        changed(steady(), [4, 5, 6], oil_bbl=0, gas_mcf=0).drop(columns="days"),
        changed(steady(), [0, 1, 2], days=0, oil_bbl=NAN, gas_mcf=NAN),
        steady().drop(index=[4, 5, 6]),
        changed(steady(), 5, oil_bbl=NAN, gas_mcf=NAN),
        changed(steady(), 5, oil_bbl=NAN),
    ],
)
def test_partial_months_shut_ins_and_short_gaps_do_not_count_against_a_well(rows):
    assert first_year(rows) == approx(YEAR_BBL, abs=0.1)


@pytest.mark.parametrize(
    ("rows", "stated"),
    [
        (changed(steady(), [3, 4, 5, 6], oil_bbl=NAN, gas_mcf=NAN), None),
        (changed(steady(), list(range(6)), days=NAN, oil_bbl=NAN, gas_mcf=NAN), None),
        (changed(steady(), 0, oil_bbl=NAN, gas_mcf=NAN), "2020-01-01"),
        (changed(steady(), list(range(8, 30)), oil_bbl=NAN, gas_mcf=NAN), None),
        (steady(), "2015-03-01"),
    ],
)
def test_a_first_year_that_is_not_on_record_is_blank(rows, stated):
    assert np.isnan(first_year(rows, first_production_date=pd.to_datetime([stated, None])))


def test_wells_already_producing_when_the_file_opens_get_no_first_year():
    rows = pd.concat([*(steady(f"old {n}") for n in range(25)), steady("new", 20, "2020-06")])
    table = produced(rows).table
    assert table.well_id[table.oil_12mo_bbl.notna() | table.first_production_date.notna()].tolist() == ["new"]


def test_a_missing_date_comes_from_the_first_months_days_and_a_given_one_stands():
    rows = pd.concat([changed(steady(name), 0, days=10, oil_bbl=1000) for name in "AB"])
    dates = produced(rows, first_production_date=pd.to_datetime([None, "2020-01-05"])).table.first_production_date
    assert dates.tolist() == [pd.Timestamp("2020-01-22"), pd.Timestamp("2020-01-05")]


def test_a_users_own_outcome_is_kept_beside_the_one_worked_out():
    own = {"oil_12mo_bbl": Column("12-month oil", Role.OUTCOME, "bbl", "oil", 12)}
    table = produced(steady(), own, oil_12mo_bbl=[123.0]).table
    assert (table.oil_12mo_bbl[0], table.oil_12mo_bbl_from_monthly[0]) == (123, YEAR_BBL)


def test_a_fluid_that_is_never_reported_is_not_read_as_zero():
    table = produced(steady().drop(columns="gas_mcf")).table
    assert "oil_12mo_bbl" in table
    assert not {"gas_12mo_mcf", "boe_12mo"} & set(table)


def test_any_window_of_a_wells_life_can_be_read():
    rows = steady()
    rows.loc[12:, "oil_bbl"] /= 2
    volumes = cumulative(produced(rows), "oil", [3, 24, 40], [1, 18, 0])
    assert volumes.tolist() == [approx([YEAR_BBL / 6, YEAR_BBL / 4, NAN], nan_ok=True)]


def test_monthly_volumes_give_back_the_synthetic_first_year(basin):
    ratio = cumulative(basin.wells, "oil", 12) / basin.wells.table.oil_12mo_bbl
    assert ratio.count() > 0.95 * len(ratio)
    assert ratio.median() == approx(1, abs=0.005)
    assert ratio.std() < 0.02


def test_the_dj_basin_agrees_with_a_plain_count_of_producing_days(shared):
    names = {"API_Label": "well_id", "First of Month": "month", "Days Produced": "days", "Formation": "pool"}
    names |= {"Oil Produced": "oil_bbl", "Gas Produced": "gas_mcf"}
    rows = pd.read_csv(shared / "data/dj-niobrara/monthly_production.csv.gz", parse_dates=["First of Month"])
    rows = rows.rename(columns=names)[list(names.values())]
    table = produced(rows).table.set_index("well_id")
    flowing = rows[rows.oil_bbl > 0].sort_values("month").groupby("well_id").filter(lambda well: well.month.is_unique)
    plain = flowing.groupby("well_id").apply(lambda w: np.interp(365.25, w.days.cumsum(), w.oil_bbl.cumsum()))
    error = (table.oil_12mo_bbl / plain - 1).abs().dropna()
    assert len(error) > 700
    assert error.quantile(0.95) < 0.001
