"""What must hold for any parameters, and so for any data."""

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from elbowroom.causal.curves import beside_parents, row_of_siblings
from elbowroom.causal.exposure import HIGHEST, LOWEST, TYPICAL, Surroundings, effect_and_slopes, log_effect
from elbowroom.settings import SpacingRules
from elbowroom.spacing.neighbours import neighbour_rows

shapes = st.tuples(*(st.floats(low, high) for low, high in zip(LOWEST, HIGHEST, strict=True)))
neighbour = st.tuples(st.sampled_from([-1, 1]), st.floats(0, 2640), st.floats(-500, 500), st.floats(-500, 4000))
neighbours = st.lists(neighbour, min_size=1, max_size=8)


def effect(shape, rows):
    side, horizontal, vertical, age = np.array(rows).reshape(-1, 4).T
    pairs = neighbour_rows(np.zeros(len(rows)), side, horizontal, vertical_ft=vertical, age_days=age)
    return log_effect(np.array(shape), Surroundings.of(pairs, 1, 365.25), np.empty((1, 0)))[0]


@given(shapes)
def test_no_neighbour_no_loss(shape):
    assert effect(shape, []) == 0


@settings(max_examples=150)
@given(shapes, neighbours, neighbour, st.floats(0, 1), st.floats(0, 3000))
def test_loss_never_falls_as_a_neighbour_comes_closer_ages_or_is_added(shape, rows, extra, nearer, days):
    (side, horizontal, vertical, age), *others = rows
    floor = effect(shape, rows) * (1 - 1e-9) - 1e-12
    assert effect(shape, [(side, horizontal * nearer, vertical, age), *others]) >= floor
    assert effect(shape, [(side, horizontal, vertical * nearer, age), *others]) >= floor
    assert effect(shape, [(side, horizontal, vertical, age + days), *others]) >= floor
    assert effect(shape, [*rows, extra]) >= floor


def test_a_neighbour_drilled_after_the_window_costs_nothing_and_one_halfway_costs_half():
    linear = TYPICAL._replace(saturation=0.0)
    assert effect(linear, [(1, 500, 0, -400)]) == 0
    np.testing.assert_allclose(effect(linear, [(1, 500, 0, -365.25 / 2)]), effect(linear, [(1, 500, 0, 0)]) / 2)


def test_derivatives_match_central_differences(study):
    model, sample = study.result.forecaster.loss, study.sample
    around, modifiers = Surroundings.of(sample.pairs, len(sample), 365.25), model.modifiers.matrix(sample.table)
    at = np.r_[TYPICAL._replace(tail=0.3), model.parameters.estimate[len(TYPICAL) :]]
    steps = 1e-6 * np.eye(len(at))
    central = [
        (log_effect(at + step, around, modifiers) - log_effect(at - step, around, modifiers)) / 2e-6 for step in steps
    ]
    np.testing.assert_allclose(effect_and_slopes(at, around, modifiers)[1], np.transpose(central), atol=2e-4)


def test_the_blended_model_obeys_the_physics_for_every_fitted_well(study):
    model = study.result.forecaster.loss
    traits, count = model.traits(study.sample.table), len(study.sample)
    by_spacing = [model.effect(traits, row_of_siblings(np.full(count, ft), SpacingRules())) for ft in (1500, 900, 500)]
    by_age = [model.effect(traits, beside_parents(np.full(count, 700.0), years)) for years in (0, 0.5, 2, 9)]
    assert (np.diff(by_spacing, axis=0) > 0).all()
    assert (np.diff(by_age, axis=0) >= 0).all()
    alone = model.predict(pd.DataFrame(index=[0]), neighbour_rows([], [], []))
    assert alone.table().to_numpy().tolist() == [[0, 0, 0]]
