import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from elbowroom.errors import Refusal
from elbowroom.splits import chosen_groups, control_point_split, group_folds, hold_out, later_years, spatial_blocks


def field(seed):
    rng = np.random.default_rng(seed)
    group = rng.integers(120, size=600)
    years = (2012 + rng.integers(10, size=120)[group] - 2 * (rng.random(600) < 0.1)).astype(str)
    return group, rng.random((120, 2))[group] * [3, 1], pd.Series(pd.to_datetime(years))


@given(st.integers(0, 10**6))
def test_no_group_is_ever_on_both_sides(seed):
    group, points, dates = field(seed)
    singles = [hold_out(group, 0.2, seed), later_years(dates, group, 0.2), chosen_groups(group, np.arange(600) < 3)]
    for split in [*singles, *group_folds(group, 10, seed), *spatial_blocks(points, group, 5)]:
        assert split.train.any()
        assert split.test.any()
        assert not set(group[split.train]) & set(group[split.test])


@given(st.integers(0, 10**6))
def test_folds_and_blocks_test_each_row_once_and_shares_are_as_asked(seed):
    group, points, _ = field(seed)
    blocks = spatial_blocks(points, group, 5)
    for splits in (group_folds(group, 10, seed), blocks):
        assert (sum(split.test for split in splits) == 1).all()
    for split in (hold_out(group, 0.2, seed), *blocks):
        assert split.test.mean() == pytest.approx(0.2, abs=0.025)


def test_no_training_point_lies_inside_a_spatial_block():
    group, points, _ = field(0)
    for split in spatial_blocks(points, group, 6):
        tested, others = points[split.test], points[split.train]
        assert not ((others > tested.min(axis=0)) & (others < tested.max(axis=0))).all(axis=1).any()


def test_unlocated_groups_are_never_tested_in_a_block():
    group, points, _ = field(0)
    points[group < 10] = np.nan
    assert all(split.train[group < 10].all() for split in spatial_blocks(points, group, 4))


def test_later_years_learn_only_from_earlier_ones():
    group, _, dates = field(0)
    dates[:5] = pd.NaT
    split = later_years(dates, group, 0.2)
    assert dates[split.train].max().year < dates[split.test].min().year
    assert split.test[dates >= dates[split.test].min()].all()
    assert not (split.train | split.test)[:5].any()


def test_close_control_points_stay_in_training_and_duplicates_stay_together():
    grid = np.mgrid[:10, :10].reshape(2, -1).T.astype(float)
    points = np.vstack([grid, grid[:30] + 0.01, grid[50:]])
    split = control_point_split(points, 0.2, seed=0, keep_within=0.1)
    assert split.train[:30].all()
    assert split.train[100:130].all()
    assert (split.test[50:100] == split.test[130:]).all()
    assert split.test[:130].sum() == 26


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: hold_out([1, 1, 1], 0.2, 0), "nothing to learn from"),
        (lambda: chosen_groups([1, 2], np.zeros(2, bool)), "Nothing is held out"),
        (lambda: spatial_blocks(np.full((3, 2), np.nan), [1, 2, 3], 2), "need coordinates"),
        (lambda: later_years(pd.Series(pd.to_datetime(["2020-01-01", "2020-06-01"])), [1, 2], 0.2), "two calendar"),
    ],
)
def test_an_impossible_split_is_refused_with_its_cause(attempt, cause):
    with pytest.raises(Refusal, match=cause):
        attempt()


def test_a_few_remote_points_do_not_slice_a_field_into_strips():
    points = np.vstack([np.random.default_rng(0).random((400, 2)), [[0.5, 60], [0.5, -60]]])
    for split in spatial_blocks(points, np.arange(402), 4):
        assert np.ptp(points[:400][split.test[:400]], axis=0).max() < 0.7
