import numpy as np
import pandas as pd
import pytest
from intake.field import IDS, csv, field, place, read
from intake.test_formats import zipped

from elbowroom.errors import Refusal
from elbowroom.intake import read_planned
from elbowroom.intake.sources import Source
from elbowroom.settings import SpacingRules
from elbowroom.spacing.table import planned_pairs
from elbowroom.wells import ENDS


@pytest.fixture(scope="module")
def wells():
    extra = {
        "formation": ["Upper"] * 3 + ["Lower"],
        "porosity": [0.06, 0.07, 0.08, 0.03],
        "proppant_lb_per_ft": [900, 1500, 1500, 2200],
    }
    return read(field().assign(**extra, **{"Rock score": [1.0, 2, 3, 4]}), role={"Rock score": "rock"})


def plan(ids=("z", "a"), **columns):
    ends = np.column_stack([*place([2700, 3300], 0), *place([2700, 3300], 8000)])
    return pd.DataFrame(ends, columns=ENDS).assign(well_id=ids, **columns)


def test_planned_wells_keep_their_order_and_take_the_studys_names_and_units(wells):
    columns = {"TVD": 2200, "Porosity (%)": 5, "ROCK SCORE": 9, "Bench": "UPPER", "oil_12mo_bbl": 1e5}
    planned = read_planned(csv(plan(**columns)), wells)
    assert planned.well_id.tolist() == ["z", "a"]
    assert planned.loc[0, ["tvd_ft", "porosity", "rock_score"]].tolist() == pytest.approx([2200 / 0.3048, 0.05, 9])
    assert planned.formation[0] == "Upper"
    assert "oil_12mo_bbl" not in planned


def test_a_summary_of_spacing_beside_the_planned_wells_is_no_well(wells):
    summary = csv(pd.DataFrame({"Case": ["wide", "tight"], "Wells per section": [4, 8], "Spacing (ft)": [1320, 660]}))
    both = Source("plan.zip", zipped(plan_csv=csv(plan()).content, cases_csv=summary.content))
    assert read_planned(both, wells).well_id.tolist() == ["z", "a"]


def test_blanks_are_filled_from_the_study_and_said(wells):
    notes = []
    planned = read_planned(csv(plan(formation=["Upper", "Lower"])), wells, say=notes.append)
    assert planned.tvd_ft.tolist() == [7200, 7500]
    assert planned.porosity.tolist() == [0.07, 0.03]
    assert planned.loc[0, ["proppant_lb_per_ft", "lateral_length_ft"]].tolist() == [2200, 8000]
    assert planned.first_production_date[0] == pd.Timestamp("2023-11-30")
    assert all(any(word in note for note in notes) for word in ("2023-11-30", "Porosity", "Vertical depth", "2,200"))


def test_a_drilled_wells_id_stands_in_for_it_only_in_its_place(wells):
    planned = read_planned(csv(pd.concat([field()[:1], plan(IDS[1:3])[:1]])), wells)
    assert planned.replaces.tolist() == [0, -1]
    pairs = planned_pairs(wells, planned, SpacingRules())
    assert pairs.horizontal_ft.min() == pytest.approx(500, abs=1)


@pytest.mark.parametrize(
    ("table", "cause"),
    [(plan(("a", "a")), "have the id 'a'"), (plan(("a", None)), "row 3 cannot be forecast"),
     (pd.concat([plan(), plan()[:1]]), "row 4: two planned wells have the id 'z'"),
     (plan(toe_latitude=[40.52, None]), "no usable lateral: a")],
)  # fmt: skip
def test_no_planned_well_is_dropped_in_silence(wells, table, cause):
    with pytest.raises(Refusal, match=cause):
        read_planned(csv(table), wells)


@pytest.mark.parametrize("ids", [["a", "A"], ["01", "1"], ["NA", "SA"]])
def test_planned_wells_whose_ids_look_alike_or_blank_each_get_a_row(wells, ids):
    assert read_planned(csv(plan(ids)), wells).well_id.tolist() == ids


def test_two_layouts_under_the_same_ids_are_refused(wells):
    wider = plan().assign(toe_longitude=lambda table: table.toe_longitude + 0.001)
    with pytest.raises(Refusal, match=r"wide\.csv, row 2: two planned wells have the id 'z'"):
        read_planned(Source("plan.zip", zipped(tight_csv=csv(plan()).content, wide_csv=csv(wider).content)), wells)


def test_a_planned_well_far_from_the_field_stays_where_it_is_put(wells):
    far = plan()
    far.loc[1, ["heel_latitude", "toe_latitude"]] += 5
    assert read_planned(csv(far), wells).heel_latitude.tolist() == pytest.approx([40.5, 45.5], abs=0.001)


@pytest.mark.parametrize("frac", [{"proppant_lb_per_ft": [1500, 20_000]}, {"proppant_lb": [12e6, 140e6]}])
def test_an_impossible_frac_is_held_at_the_limit_and_not_made_a_usual_one(wells, frac):
    assert read_planned(csv(plan(**frac)), wells).proppant_lb_per_ft.tolist() == pytest.approx([1500, 12_000], abs=1)
