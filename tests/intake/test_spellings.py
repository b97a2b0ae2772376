"""Ids that look like blanks, or like each other, and labels spelt in several ways."""

import pandas as pd
import pytest
from intake.field import IDS, csv, field, months, read

from elbowroom.errors import Refusal
from elbowroom.intake import read_planned
from elbowroom.wells import ENDS, REPEATED_ROW

NAMES = ["a", "b", "c", "d"]


def named(ids):
    return field().drop(columns="well_name").assign(well_id=ids)


def history(ids):
    return months().assign(id=lambda rows: rows.id.map(dict(zip(IDS, ids, strict=True))))


@pytest.mark.parametrize("ids", [["a", "A", "b", "c"], ["01", "1", "001", "2"], ["NA", "SA", "None", "na"]])
def test_wells_that_one_table_tells_apart_stay_apart_in_every_file(ids):
    monthly = history(ids).assign(oil=lambda rows: rows.oil * (1 + rows.index // 14))
    wells = read(named(ids).drop(columns="oil_12mo_bbl"), pd.DataFrame({"well_id": ids, "toc": [1, 2, 3, 4]}), monthly)
    table = wells.table.set_index("well_id").loc[ids]
    assert (len(wells), len(wells.left_out)) == (4, 0)
    assert table.toc.tolist() == [1, 2, 3, 4]
    assert table.oil_12mo_bbl.tolist() == pytest.approx([36_525 * n for n in (1, 2, 3, 4)])


def test_other_ids_still_match_in_any_case_beside_those_kept_apart():
    wells = read(named(["a", "A", "b", "c"]), pd.DataFrame({"well_id": ["A", "B", "C"], "toc": [2, 3, 4]}))
    assert wells.table.set_index("well_id").toc.dropna().to_dict() == {"A": 2, "b": 3, "c": 4}


def test_one_well_typed_in_two_ways_is_not_made_its_own_neighbour():
    wells = read(pd.concat([named(NAMES), named(NAMES)[:1].assign(well_id="A", oil_12mo_bbl=1e5)]))
    assert (len(wells), wells.left_out.reason.tolist()) == (4, [REPEATED_ROW])


def test_a_well_renamed_in_its_history_keeps_all_of_it():
    monthly = history(NAMES)
    later = monthly[5:14].assign(id="A", gas=1.0)
    wells = read(named(NAMES), pd.concat([monthly.drop(range(6, 14)), later]))
    assert (wells.monthly.well_id == "a").sum() == 14


def test_the_history_of_a_namesake_is_not_taken_for_a_wells_own():
    wells = read(named(NAMES), pd.concat([history(NAMES), history(NAMES)[:14].assign(id="A", oil=1.0)]))
    assert wells.monthly.oil_bbl.min() == 2800
    assert wells.left_out.well_id.tolist() == ["A"]


def test_a_word_that_stands_for_many_wells_ids_is_a_blank():
    wells = read(named(["a", "NA", "NA", "d"]))
    assert (len(wells), wells.left_out.reason.tolist()) == (2, ["No id"] * 2)


def test_a_bench_is_one_bench_however_it_is_typed():
    wells = read(named(NAMES).assign(formation=["Wolfcamp A", "WOLFCAMP_A", "Wolfcamp A", "wolfcamp-a."]))
    planned = read_planned(csv(named(NAMES).assign(formation=["Wolfcamp  A.", "Wolfcamp A+", None, "B"])), wells)
    assert set(wells.table.formation) == {"Wolfcamp A"}
    assert planned.formation.fillna("").tolist() == ["Wolfcamp A", "Wolfcamp A+", "", "B"]


def test_two_files_that_give_the_same_ids_to_other_wells_are_refused():
    elsewhere = named(NAMES).assign(**field((-104.0, 40.5))[ENDS])
    with pytest.raises(Refusal, match=r"file0\.csv, file1\.csv give the same ids"):
        read(named(NAMES), elsewhere)
