"""Ways to hold data back. Rows that share a `group` label never fall on both sides of a split."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from elbowroom.arrays import Flags, Floats, Ints
from elbowroom.errors import Refusal


@dataclass(frozen=True, eq=False)
class Split:
    """Flags over the same rows. A row may be in neither part, but never in both."""

    train: Flags
    test: Flags


def group_folds(group: ArrayLike, folds: int, seed: int) -> list[Split]:
    """Cross-validation: each row is tested once. With fewer groups than folds, each group is a fold."""
    code = _codes(group)
    fold = (np.random.default_rng(seed).permutation(code.max() + 1) % folds)[code]
    return [_holding_out(fold == number) for number in np.unique(fold)]


def hold_out(group: ArrayLike, share: float, seed: int) -> Split:
    """Random groups that come as near as they can to `share` of the rows."""
    code = _codes(group)
    rank = np.random.default_rng(seed).permutation(code.max() + 1)[code]
    return _holding_out(rank < _nearest_cut(np.bincount(rank), share))


def chosen_groups(group: ArrayLike, picked: Flags) -> Split:
    """The picked rows, with the rest of their groups."""
    code = _codes(group)
    return _holding_out(np.isin(code, code[picked]))


def spatial_blocks(points: Floats, group: ArrayLike, blocks: int) -> list[Split]:
    """Each of `blocks` compact areas with about equal rows is tested in turn. Unlocated groups always train."""
    code = _codes(group)
    centres = pd.DataFrame(points).groupby(code).mean().to_numpy()
    located = np.flatnonzero(np.isfinite(centres).all(axis=1))
    if len(located) < 2:
        raise Refusal("Spatial blocks need coordinates, and too few of these have any.")
    return [_holding_out(np.isin(code, block)) for block in _carve(located, centres, np.bincount(code), blocks)]


def later_years(dates: pd.Series, group: ArrayLike, share: float) -> Split:
    """The last calendar years, about `share` of the dated rows, predicted from the years before.

    Earlier rows in a tested row's group take no part, and nor do rows with no date.
    """
    code, year = _codes(group), dates.dt.year.to_numpy(float, na_value=np.nan)
    years, counts = np.unique(year[np.isfinite(year)], return_counts=True)
    if len(years) < 2:
        raise Refusal("Testing on later years needs first production dates in at least two calendar years.")
    first_tested = years[-_nearest_cut(counts[::-1], share)]
    test = year >= first_tested
    return _checked(Split((year < first_tested) & ~np.isin(code, code[test]), test))


def control_point_split(points: Floats, share: float, seed: int, keep_within: float = 0.0) -> Split:
    """A random `share` of the locations; rows at one location stay together.

    Points with another location within `keep_within` (in the points' unit) stay in training, where they
    teach short-range variation. If that leaves too few to test, the closest pairs are the ones kept.
    """
    places, place = np.unique(points, axis=0, return_inverse=True)
    gap = KDTree(places).query(places, k=2)[0][:, 1]
    shuffled = np.random.default_rng(seed).permutation(len(places))
    order = shuffled[np.argsort(np.where(gap > keep_within, -np.inf, -gap)[shuffled], kind="stable")]
    return _holding_out(np.isin(place.ravel(), order[: max(round(share * len(places)), 1)]))


def _codes(group: ArrayLike) -> Ints:
    return np.unique(np.asarray(group), return_inverse=True)[1]


def _holding_out(test: Flags) -> Split:
    return _checked(Split(~test, test))


def _checked(split: Split) -> Split:
    if not split.test.any():
        raise Refusal("Nothing is held out, so there is nothing to test on.")
    if not split.train.any():
        raise Refusal("Holding these out leaves nothing to learn from.")
    return split


def _nearest_cut(sizes: Ints, share: float) -> int:
    """How many leading items come nearest to `share` of the total: at least one, and not all of several."""
    taken = np.cumsum(sizes)[: max(len(sizes) - 1, 1)]
    return int(np.abs(taken - share * sizes.sum()).argmin()) + 1


def _carve(members: Ints, centres: Floats, sizes: Ints, blocks: int) -> list[Ints]:
    """Cut across the longer side, and again within each part."""
    if blocks == 1 or len(members) == 1:
        return [members]
    # Measured between quartiles, or a few remote wells would slice the dense middle into thin strips.
    longer = np.ptp(np.quantile(centres[members], [0.25, 0.75], axis=0), axis=0).argmax()
    ordered = members[np.argsort(centres[members, longer], kind="stable")]
    half = blocks // 2
    cut = _nearest_cut(sizes[ordered], half / blocks)
    return _carve(ordered[:cut], centres, sizes, half) + _carve(ordered[cut:], centres, sizes, blocks - half)
