import numpy as np
import pandas as pd
from intake.field import field, read

from elbowroom.settings import SpacingRules
from elbowroom.spacing.neighbours import named_pairs
from elbowroom.spacing.table import drilled_pairs, planned_pairs


def second_undated(**columns):
    table = field().assign(**columns)
    return read(table.assign(first_production_date=table.first_production_date.mask(table.index == 1)))


def age_of_second_seen_from_last(wells):
    return drilled_pairs(wells, SpacingRules()).set_index(["well", "neighbour"]).age_days[3, 1]


def test_an_undated_producer_starts_with_its_pad_or_else_its_nearest_well():
    dates = field().first_production_date
    assert age_of_second_seen_from_last(second_undated(pad_id=list("abbc"))) == (dates[3] - dates[2]).days
    assert age_of_second_seen_from_last(second_undated()) == (dates[3] - dates[0]).days


def test_an_undated_well_that_never_produced_is_not_on_line():
    wells = second_undated(oil_12mo_bbl=[1e5, np.nan, 1e5, 1e5])
    assert np.isnan(age_of_second_seen_from_last(wells))
    assert "not yet on line: 1." in wells.notes[-1]


def test_an_undated_producer_is_a_planned_wells_parent():
    wells = second_undated()
    planned = wells.table[3:].assign(first_production_date=pd.Timestamp("2030-01-01")).reset_index(drop=True)
    assert (planned_pairs(wells, planned, SpacingRules()).age_days > 2000).tolist() == [True] * 4


def test_a_likely_date_is_never_written_as_an_age():
    wells = second_undated()
    pairs = named_pairs(wells.table, drilled_pairs(wells, SpacingRules()))
    undated = (pairs[["well_id", "neighbour_id"]] == wells.table.well_id[1]).any(axis=1)
    assert pairs.age_days.isna().tolist() == undated.tolist()
