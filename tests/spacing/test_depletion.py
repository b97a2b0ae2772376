from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from small_fields import RULES, START, field, table_of, well

from elbowroom.spacing.table import drilled_pairs, planned_pairs
from elbowroom.wells import standard_table

MONTHS = pd.date_range(START, periods=48, freq="MS")
DECLINE = MONTHS.days_in_month.to_numpy() * 500 / (1 + 0.15 * np.arange(48))
OTHERS = [well(f"other {n}", 50_000 + 6000 * n) for n in range(15)]


def with_parent(volumes, *more):
    histories = {each["well_id"]: DECLINE for each in OTHERS} | {"parent": volumes}
    monthly = pd.concat(
        pd.DataFrame({"well_id": name, "month": MONTHS[: len(oil)], "days": np.nan, "oil_bbl": oil, "gas_mcf": np.nan})
        for name, oil in histories.items()
    )
    return replace(field(well("parent"), *OTHERS, *more), monthly=monthly)


def depletion(wells, day):
    return planned_pairs(wells, standard_table(table_of(well("child", 600, day=day))), RULES).depletion_days.item()


@pytest.mark.parametrize("size", [0.2, 1, 5])
def test_a_parent_with_the_typical_decline_is_as_depleted_as_it_is_old_whatever_its_size(size):
    assert depletion(with_parent(size * DECLINE), 1000) == approx(1000, rel=0.01)


def test_a_parent_stops_depleting_while_it_is_shut_in():
    wells = with_parent(np.where(np.arange(48) < 18, DECLINE, 0))
    assert [depletion(wells, day) for day in (600, 1400)] == approx([547, 547], rel=0.01)


def test_a_parent_ages_on_after_its_last_report():
    assert depletion(with_parent(DECLINE[:24]), 3000) == approx(3000, rel=0.01)


def test_a_parent_with_no_first_year_has_its_plain_age():
    assert depletion(with_parent(3 * DECLINE[:5]), 1000) == 1000


def test_drilled_and_planned_children_see_the_same_depletion():
    volumes = DECLINE * np.linspace(1, 0.3, 48)
    pairs = drilled_pairs(with_parent(volumes, well("child", 600, day=1000)), RULES)
    assert pairs.depletion_days.tolist() == approx([depletion(with_parent(volumes), 1000), -1000])
    assert pairs.depletion_days[0] < 900


@pytest.mark.parametrize("seed", range(5))
def test_depletion_never_falls_as_the_child_starts_later(seed):
    rng = np.random.default_rng(seed)
    wells = with_parent(DECLINE * rng.choice([0, 0.3, 1, 4], 48))
    children = standard_table(table_of(*(well(str(day), 600, day=day) for day in range(-40, 2500, 20))))
    days = planned_pairs(wells, children, RULES).query("neighbour >= @children.shape[0]").depletion_days
    assert len(days) == len(children)
    assert (np.diff(days) >= -1e-6).all()
