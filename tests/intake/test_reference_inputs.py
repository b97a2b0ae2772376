import numpy as np
import pandas as pd
import pytest

from elbowroom.errors import Refusal
from elbowroom.intake import read_wells
from elbowroom.settings import FitSettings, Settings, SpacingRules
from elbowroom.spacing.neighbours import named_pairs
from elbowroom.study.accounts import Accounts
from elbowroom.study.core import Study
from elbowroom.wells import Role

IDS = ["well_id", "neighbour_id"]


@pytest.mark.parametrize("start", ["clean", "datums", "enverus", "metric", "novi", "survey", "titled", "web"])
def test_one_field_saved_many_ways_gives_the_expected_pairs(shared, start):
    study = Study(read_wells(sorted((shared / "inputs/same").glob(f"{start}*"))))
    pairs = named_pairs(study.wells.table, study.pairs)
    pairs[IDS] = pairs[IDS].map(lambda well: well.replace("-", "")[:10])
    expected = pd.read_csv(shared / "inputs/expected_pairs.csv", dtype=dict.fromkeys(IDS, str))
    assert pairs[IDS].to_numpy().tolist() == expected[IDS].to_numpy().tolist()
    for name, within in {"horizontal_ft": 10, "vertical_ft": 10, "overlap": 0.02, "age_days": 1}.items():
        np.testing.assert_allclose(pairs[name].astype(float), expected[name], atol=within)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("ids_rounded_by_excel", "scientific notation"),
        ("ambiguous_dates", "day and month"),
        ("wellheads_only", "Surface locations alone"),
    ],
)
def test_files_that_must_stop_name_their_cause(shared, name, cause):
    with pytest.raises(Refusal, match=cause):
        read_wells([shared / f"inputs/stop/{name}.csv"])


def test_vaca_muerta_agrees_with_its_published_distances_and_no_production_is_a_control(shared):
    folder = shared / "data/vaca-muerta"
    wells = read_wells([folder / "wells.csv", folder / "laterals.geojson"])
    fit = FitSettings(outcome="ip365_oil_mm3", where={"ventana": ("petróleo",)})
    study = Study(wells, Settings(fit=fit, spacing=SpacingRules(max_vertical_ft=5000)))
    published = pd.read_csv(folder / "published_pairs.csv", dtype={"child": str, "parent": str})
    both = published.merge(named_pairs(wells.table, study.pairs), left_on=["child", "parent"], right_on=IDS)
    assert len(both) > 700
    assert (both.horizontal_ft * 0.3048 - both.perp_m).abs().median() < 3
    assert (len(wells), study.outcome.unit) == (4625, "thousand m³")
    assert not [name for name in study.sample.controls if "oil" in name or "gas" in name or name in ("gor", "n_meses")]
    assert wells.table.tvd_ft.between(3000, 20_000).sum() == wells.table.tvd_ft.count() > 1800


def test_the_three_dj_files_join_with_no_options(shared):
    wells = read_wells(sorted((shared / "data/dj-niobrara").iterdir()))
    assert (len(wells), wells.table.well_id[0][:7]) == (831, "05-123-")
    assert Accounts.of(Study(wells)).fitted.sum() > 780
    assert {"proppant_lb_per_ft", "fluid_bbl_per_ft"} <= set(wells.named(Role.DESIGN))
    assert wells.table.stages.max() < 818
