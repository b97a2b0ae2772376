from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from elbowroom.errors import Refusal
from elbowroom.planning import slots
from elbowroom.planning.benches import shared_counts
from elbowroom.planning.layouts import in_benches
from elbowroom.planning.plan import Bench, Parents, Unit
from elbowroom.planning.site import Nearby
from elbowroom.study.plan_tables import planned_wells, wells_table
from elbowroom.study.plans import appraise, default_plan, plan_basis, plan_for
from elbowroom.synthetic.rock import BENCH_GAP_FT, FRAME, Rock
from elbowroom.wells import standard_table

UNIT = Unit(longitude=0, latitude=0, start_date=date(2030, 1, 1))


@pytest.fixture
def alone(study):
    """Six wells in one bench, with no drilled well counted."""
    plan = default_plan(study)
    return plan.but(unit=plan.unit.but(drilled="ignore"), benches=[Bench(name="Upper", wells=6)])


def test_eight_wells_in_a_mile_are_660_ft_apart_and_330_ft_from_the_lines():
    offsets, spacing = slots.evenly(UNIT, 8, 0)
    assert (spacing, offsets[0], offsets[-1]) == (660, -2310, 2310)
    assert [slots.count_at(UNIT, feet) for feet in (660, 880, 1320)] == [8, 6, 4]


@given(
    st.integers(1, 20),
    st.floats(0, 1000),
    st.sampled_from([-0.25, 0, 0.25]),
    st.lists(st.floats(-2600, 2600), min_size=1, max_size=6),
)
def test_no_new_well_breaks_a_setback(count, setback, lean, existing):
    unit = UNIT.but(setback_ft=setback)
    for offsets in slots.evenly(unit, count, lean)[0], slots.between(unit, np.array(existing), count):
        assert len(offsets) == count
        assert np.abs(offsets).max() <= 2640 - setback + 1e-6


def test_five_wells_over_four_make_a_w_and_equal_benches_a_wine_rack():
    (upper, _), (lower, _) = slots.rack(UNIT, [5, 4], [-0.25, 0.25])
    assert (upper.tolist(), lower.tolist()) == ([-2112, -1056, 0, 1056, 2112], [-1584, -528, 528, 1584])
    (upper, _), (lower, _) = slots.rack(UNIT, [4, 4], [-0.25, 0.25])
    assert (lower - upper).tolist() == [660] * 4


def test_infill_fills_the_slots_that_existing_wells_left():
    every = slots.evenly(UNIT, 8, 0)[0]
    assert slots.between(UNIT, every[[1, 5]], 6) == pytest.approx(np.delete(every, [1, 5]))


def test_edge_wells_lose_less_than_inner_ones(study, alone):
    loss = wells_table(study, appraise(study, alone))["Loss (%)"].to_numpy()
    assert loss == pytest.approx(loss[::-1], rel=1e-3)
    assert 0.4 * loss[2] < loss[0] < 0.75 * loss[2]


def test_a_layout_loses_what_the_same_wells_lose_in_a_forecast(study):
    appraisal = appraise(study)
    page, command = wells_table(study, appraisal), study.forecast(standard_table(planned_wells(appraisal)))
    assert page["To parents (%)"].max() > 1
    assert page["Loss (%)"].to_numpy() == pytest.approx(100 * command.loss.to_numpy())
    assert page["To parents (%)"].to_numpy() == pytest.approx(100 * command.parent_loss.to_numpy())
    assert page["P50 (bbl)"].sum() == pytest.approx(command.p50.sum(), rel=0.03)


def test_a_parent_costs_more_when_nearer_and_when_older(study, alone):
    def from_parent(**parents):
        return wells_table(study, appraise(study, alone.but(parents=Parents(count=1, **parents))))[
            "To parents (%)"
        ].sum()

    assert 0 < from_parent(outside_ft=800) < from_parent(outside_ft=200) < from_parent(outside_ft=200, age_years=8)


def test_staggered_benches_lose_less_than_stacked_ones(study, alone):
    both = alone.but(benches=[Bench(name="Upper", wells=4), Bench(name="Lower", wells=4)])
    stacked, staggered = (wells_table(study, appraise(study, both.but(staggered=each))) for each in (False, True))
    assert staggered["Loss (%)"].mean() < stacked["Loss (%)"].mean()


def test_a_held_bench_is_the_same_at_every_count(study, alone):
    layouts = appraise(study, alone.but(benches=[Bench(name="Upper"), Bench(name="Lower", wells=3, held=True)])).layouts
    assert layouts.counts.tolist() == [[count, 3] for count in range(15)]


def test_the_better_bench_gets_more_of_the_wells(study, alone):
    basis, plan = plan_basis(study), alone.but(benches=[Bench(name="Upper"), Bench(name="Lower")])
    rock = in_benches(basis.acreage, plan, basis.acreage.rock(plan.unit))
    counts = shared_counts(basis, plan, rock.assign(porosity=np.quantile(study.sample.table.porosity, [0.05, 0.95])))
    assert counts.sum(axis=1).tolist() == list(range(0, 30, 2))
    assert (counts[:, 1] >= counts[:, 0]).all() and counts[2].tolist() == [0, 4]


def test_a_place_brings_its_rock_direction_and_bench_gap(basin, study):
    unit, acreage = default_plan(study).unit, plan_basis(study).acreage
    rock = acreage.rock(unit).set_index("formation")
    truth = Rock(basin.recipe).properties(FRAME.to_feet([unit.longitude], [unit.latitude]))
    assert unit.azimuth_deg % 180 == pytest.approx(basin.recipe.azimuth_deg, abs=0.5)
    assert rock.tvd_ft["Lower"] - rock.tvd_ft["Upper"] == pytest.approx(BENCH_GAP_FT, abs=25)
    assert rock.porosity["Upper"] == pytest.approx(truth.porosity[0], rel=0.08)


def test_the_default_unit_is_undrilled_and_next_to_drilled_wells(study):
    near = Nearby.of(study.wells, default_plan(study).unit, 1500)
    assert near.alongside.any() and not near.inside.any()


def test_a_full_pad_has_no_room_unless_its_wells_are_replaced(study):
    fullest = study.sample.rows[study.sample.pad == pd.Series(study.sample.pad).mode()[0]][0]
    bench = [Bench(name=study.wells.table.formation[fullest])]
    plan = plan_for(study, plan_basis(study).acreage.unit_of(fullest)).but(benches=bench)
    assert appraise(study, plan).best == 0
    assert appraise(study, plan.but(unit=plan.unit.but(drilled="replace"))).best >= 3


def test_a_bench_that_the_study_lacks_is_refused(study, alone):
    with pytest.raises(Refusal, match="'Middle'"):
        appraise(study, alone.but(benches=[Bench(name="Middle")]))
