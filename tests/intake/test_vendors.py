"""Each source's own headers, units and traps."""

import numpy as np
import pandas as pd
import pytest
from intake.field import ACROSS_FT, IDS, assert_is_the_field, csv, field, months, place, read, stations, wellheads
from pyproj import Transformer

from elbowroom.intake import Question
from elbowroom.intake.sources import Source
from elbowroom.intake.vocabulary import Outcome, family_role, outcome_in
from elbowroom.settings import SpacingRules
from elbowroom.spacing.table import drilled_pairs
from elbowroom.wells import ENDS, Role

WELL, HEAD, MONTH, STATION = field(), wellheads(), months(), stations()
DASHED = [f"{i[:2]}-{i[2:5]}-{i[5:]}" for i in IDS]
BBL_PER_M3, MCF_PER_E3M3 = 6.28981, 35.3147


def table(columns):
    return pd.DataFrame({header: getattr(values, "values", values) for header, values in columns.items()})


def assert_steady_production(wells):
    np.testing.assert_allclose(wells.table.oil_6mo_bbl, 18_262.5, rtol=1e-3)
    np.testing.assert_allclose(wells.table.gas_12mo_mcf, 73_050, rtol=1e-3)


@pytest.mark.parametrize("spelt", [str, str.upper])
def test_enverus(spelt):
    header = table({
        "API_UWI": DASHED, "API_UWI_14": [f"{i}-00-00" for i in DASHED], "WellPadID": "P1", "ENVOperator": "A",
        "ENVInterval": "NIOBRARA B", "Latitude": HEAD.Latitude, "Longitude": HEAD.Longitude,
        "Latitude_BH": WELL.toe_latitude, "Longitude_BH": WELL.toe_longitude, "TVD_FT": WELL.tvd_ft,
        "ElevationKB_FT": 4800, "UpperPerf_FT": 7600, "PerfInterval_FT": 7950, "LateralLength_FT": 8000,
        "FirstProdDate": WELL.first_production_date, "ProppantIntensity_LBSPerFT": 1800,
        "TotalWaterPumped_GAL": 8e6, "TotalFluidPumped_BBL": 320_000, "First12MonthOil_BBL": WELL.oil_12mo_bbl,
        "EffectivePorosity_PCT": 7.5, "Isopach_FT": 210, "EUR_MBBL": 400, "PeakProd_BOE": 30_000,
    })  # fmt: skip
    monthly = table({"API_UWI": MONTH.id, "ProducingMonth": MONTH.month, "ProducingDays": MONTH.days,
                     "LiquidsProd_BBL": MONTH.oil, "GasProd_MCF": MONTH.gas})  # fmt: skip
    surveys = table({"API_UWI": STATION.id, "MeasuredDepth_FT": STATION.md, "Inclination_DEG": STATION.inc,
                     "Azimuth_DEG": STATION.azi, "N_S": STATION.north, "E_W": 0})  # fmt: skip
    wells = read(*(part.rename(columns=spelt) for part in (monthly, surveys, header)))
    assert_is_the_field(wells)
    assert_steady_production(wells)
    first = wells.table.iloc[0]
    assert (first.well_id, first.pad_id, first.lateral_estimated) == ("05-123-70001", "P1", False)
    assert (first.fluid_bbl_per_ft, first.porosity, first.oil_12mo_bbl) == (40, 0.075, 150_000)
    assert wells.named(Role.ROCK) == ["porosity", "thickness_ft"]
    assert len(wells.named(Role.PRODUCTION)) == 2


def test_drillinginfo_whose_key_changes_name_and_may_be_zero():
    header = table({
        "API14": [IDS[0] + "0000", "0", IDS[2] + "0100", IDS[3] + "0000"], "API10": [None, IDS[1], None, None],
        "Surface Hole Latitude (WGS84)": HEAD.Latitude, "Surface Hole Longitude (WGS84)": HEAD.Longitude,
        "Bottom Hole Latitude (WGS84)": WELL.toe_latitude, "Bottom Hole Longitude (WGS84)": WELL.toe_longitude,
        "DI Lateral Length": [8000, None, 8000, 8000], "Gross Perforated Interval": 8000,
        "True Vertical Depth": WELL.tvd_ft, "Target Formation": "NIOBRARA",
        "First Prod Date": WELL.first_production_date,
    })  # fmt: skip
    monthly = table({"API/UWI": MONTH.id.astype(int), "Monthly Production Date": MONTH.month, "Monthly Oil": MONTH.oil,
                     "Monthly Gas": MONTH.gas, "Days": MONTH.days})  # fmt: skip
    wells = read(header, monthly)
    assert_is_the_field(wells)
    assert_steady_production(wells)
    assert wells.table.lateral_estimated.all()


@pytest.mark.parametrize("dropped", [[], ["Deviation Angle", "Deviation Azimuth"]])
def test_s_and_p_whose_offsets_are_unsigned(dropped):
    longitude, latitude = place(ACROSS_FT, 8600)
    header = table({"UWI": [f"{i}0000" for i in IDS], "Operator Name": "A", "Hole Direction": "HORIZONTAL",
                    "Comp Date": WELL.first_production_date.dt.strftime("%m/%d/%Y"), "Elevation Kb": 4800,
                    "Latitude": latitude, "Longitude": longitude})  # fmt: skip
    surveys = table({"UWI": STATION.id, "Measured Depth": STATION.md, "TV Depth": STATION.tvd,
                     "Deviation Angle": STATION.inc, "Deviation Azimuth": 180, "Deviation N/S": STATION.north,
                     "N/S": "S", "Deviation E/W": 0, "E/W": "E"})  # fmt: skip
    wells = read(header, surveys.drop(columns=dropped))
    assert_is_the_field(wells)
    np.testing.assert_allclose(wells.table.toe_latitude, WELL.heel_latitude, atol=1e-5)


NOVI = table({
    "API10": [int(i) for i in IDS], "LateralLength": 4500, "TVD": 4000, "FirstProductionDate": "3/4/2020",
    "FirstCompletionProppantMass": 9e6, "FirstCompletionFluidVolume": 42 * 180_000, "Cum12MOil": WELL.oil_12mo_bbl,
    "ClosestWellXY": [2800, 2800, 600, 500], "ClosestTwoAvgXY": [2800, 2800, 1700, 550], "ParentCount": [0, 0, 1, 0],
    "ParentDaysOnline": [-1, -1, 900, -1],
})  # fmt: skip


@pytest.mark.parametrize("snake", [False, True])
def test_novi_with_no_location_is_in_feet_and_gallons_and_its_cap_is_no_neighbour(snake):
    headers = NOVI.columns.str.replace(r"(?<=[a-z])(?=[A-Z\d])|(?<=M)(?=O)", "_", regex=True).str.upper()
    wells = read(NOVI.set_axis(headers, axis=1) if snake else NOVI)
    first, pairs = wells.table.iloc[0], drilled_pairs(wells, SpacingRules())
    assert (first.well_id, first.tvd_ft, first.first_production_date.month) == (IDS[0], 4000, 3)
    assert (first.proppant_lb_per_ft, first.fluid_bbl_per_ft) == pytest.approx((2000, 40))
    assert set(pairs.well) == {2, 3}
    assert pairs.query("age_days > 0").age_days.tolist() == [900]


def test_north_dakota_whose_pools_add_up_and_whose_confidential_months_are_not_zero():
    half = table({"API_WELLNO": MONTH.id + "0000", "ReportDate": MONTH.month.dt.strftime("%m/%d/%Y"), "Pool": "BAKKEN",
                  "Oil": MONTH.oil / 2, "Wtr": 5, "Gas": MONTH.gas / 2, "Days": MONTH.days, "Lat": 40.5,
                  "Long": -104.2})  # fmt: skip
    assert_steady_production(read(WELL, pd.concat([half, half.assign(Pool="SANISH")])))
    half.loc[:5, ["Pool", "Oil", "Gas", "Days"]] = ["CONFIDENTIAL", 0, 0, 0]
    assert read(WELL, half).table.oil_6mo_bbl.isna().tolist() == [True, False, False, False]


def test_colorado_whose_api_comes_in_pieces_and_whose_rows_repeat():
    monthly = table({"ApiCountyCode": 123, "ApiSequenceNumber": MONTH.id.str[5:], "ApiSidetrack": 0,
                     "ReportYear": MONTH.month.dt.year, "ReportMonth": MONTH.month.dt.month, "DaysProduced": MONTH.days,
                     "OilProduced": MONTH.oil, "GasProduced": MONTH.gas})  # fmt: skip
    assert_steady_production(read(WELL, pd.concat([monthly, monthly, monthly.assign(ApiSidetrack=1)])))


def test_geoscout_with_two_datums_and_hemisphere_letters():
    origin = (-116.8, 54.4)
    true, surface = field(origin), place(ACROSS_FT, -600, origin)
    old = Transformer.from_crs(4326, 4267, always_xy=True).transform(true.toe_longitude, true.toe_latitude)
    header = table({
        "CPA Well ID": [f"100/0{n}-12-062-19W5/00" for n in range(1, 5)], "Well Name": WELL.well_name,
        "Surf-Hole Latitude (NAD83)": [f"{y}N" for y in surface[1]],
        "Surf-Hole Longitude (NAD83)": [f"{-x}W" for x in surface[0]],
        "Bot-Hole Latitude (NAD27)": [f"{y}N" for y in old[1]],
        "Bot-Hole Longitude (NAD27)": [f"{-x}W" for x in old[0]],
        "TVD (m)": WELL.tvd_ft * 0.3048, "On Prod YYYY/MM/DD": WELL.first_production_date.dt.strftime("%Y/%m/%d"),
        "First 12 mo. Total OIL (m3)": 20_000, "First 12 mo. Total GAS (e3m3)": 9000,
    })  # fmt: skip
    rock = table({"UWI": [f"1000{n}1206219W502" for n in range(1, 5)], "Porosity (%)": 6})
    wells = read(Source("geoscout.csv", header.to_csv(index=False).encode("cp1252")), rock)
    assert_is_the_field(wells)
    np.testing.assert_allclose(wells.table[ENDS], true[ENDS], atol=3e-5)
    assert wells.table.porosity.tolist() == [0.06] * 4
    assert [wells.columns[name].unit for name in wells.named(Role.OUTCOME)] == ["m³", "thousand m³"]


def test_argentina_is_metric_and_adds_both_sands():
    ids = dict(zip(IDS, range(160001, 160005), strict=True))
    header = field((-68.6, -38.3))[[*ENDS, "first_production_date"]].assign(
        idpozo=ids.values(), sigla=list("abcd"), tvd=WELL.tvd_ft * 0.3048
    )
    frac = table({"idpozo": list(ids.values()), "longitud_rama_horizontal_m": 2438.4,
                  "agua_inyectada_m3": 320_000 / BBL_PER_M3,
                  "arena_bombeada_nacional_tn": [5000, 0, 7257.48, 5000],
                  "arena_bombeada_importada_tn": [2257.48, 7257.48, 0, 2257.48]})  # fmt: skip
    monthly = table({"idpozo": MONTH.id.map(ids), "anio": MONTH.month.dt.year, "mes": MONTH.month.dt.month,
                     "prod_pet": MONTH.oil / BBL_PER_M3, "prod_gas": MONTH.gas / MCF_PER_E3M3,
                     "tef": MONTH.days})  # fmt: skip
    wells = read(header, frac, monthly)
    assert_is_the_field(wells)
    assert_steady_production(wells)
    np.testing.assert_allclose(wells.table[["proppant_lb_per_ft", "fluid_bbl_per_ft"]], [[2000, 40]] * 4, rtol=1e-4)


BARE = WELL.drop(columns="lateral_length_ft").rename(columns={"tvd_ft": "TVD"})
METRIC = BARE.assign(TVD=BARE.TVD * 0.3048).drop(columns="oil_12mo_bbl")


def test_a_depth_that_could_be_either_unit_is_asked_about_and_the_answer_holds():
    with pytest.raises(Question, match="'TVD' names no unit") as asked:
        read(METRIC)
    assert list(asked.value.choices) == ["ft", "m"]
    assert_is_the_field(read(METRIC, unit={"tvd": "m"}))
    assert_is_the_field(read(METRIC, unit="m"))


def test_a_unit_is_told_from_size_from_the_map_or_from_a_stacked_file_and_the_guess_is_shown():
    assert_is_the_field(read(BARE))
    assert_is_the_field(read(METRIC[:2], BARE[2:]))
    wells = read(csv(METRIC.assign(LateralLength=2438.4)))
    assert_is_the_field(wells)
    assert "wells.csv: 'TVD' is read in m (judged from the laterals' length on the map)." in wells.notes


def test_a_volume_in_one_unit_does_not_settle_a_depth_in_another():
    with pytest.raises(Question, match="'TVD' names no unit"):
        read(METRIC.assign(oil_12mo_bbl=BARE.oil_12mo_bbl))


def test_stacked_outcomes_take_the_first_files_unit():
    metric = WELL[2:].assign(oil_12mo_m3=WELL.oil_12mo_bbl / BBL_PER_M3).drop(columns="oil_12mo_bbl")
    wells = read(WELL[:2], metric)
    assert wells.named(Role.OUTCOME) == ["oil_12mo_bbl"]
    np.testing.assert_allclose(wells.table.oil_12mo_bbl, WELL.oil_12mo_bbl, rtol=1e-5)


@pytest.mark.parametrize(
    ("header", "outcome"),
    [("ip365_oil_mm3", Outcome("oil", 12, "thousand m3")), ("CUM_24M_GAS", Outcome("gas", 24)),
     ("First Year Oil (Mbbl)", Outcome("oil", 12, "Mbbl")), ("180 day gas MMcf", Outcome("gas", 6, "MMcf")),
     ("IP90 oil", None), ("Last12MonthOil_BBL", None), ("Cum12MOilPerFt", None), ("eur_oil_mm3", None)],
)  # fmt: skip
def test_only_a_volume_over_a_fixed_first_window_is_an_outcome(header, outcome):
    assert outcome_in(header) == outcome


@pytest.mark.parametrize(
    ("header", "role"),
    [("TOC_wt_pct", Role.ROCK), ("OilSaturation", Role.ROCK), ("ClustersPerStage", Role.DESIGN),
    ("GOR", Role.PRODUCTION),
     ("EUR per stage", Role.PRODUCTION), ("Oil per lb proppant", Role.PRODUCTION),
     ("recovery_pct_ooip", Role.PRODUCTION),
     ("ParentCumOil", Role.SPACING), ("Field_Code", Role.LABEL), ("Number of clusters", Role.DESIGN),
     ("mystery", None)],
)  # fmt: skip
def test_other_columns_take_a_role_from_their_words(header, role):
    assert family_role(header) == role
