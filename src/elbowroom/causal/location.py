"""Location as a control: smooth surfaces that absorb the rock that no column shows."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from elbowroom.arrays import Floats, Ints
from elbowroom.units import FT_PER_MILE

# The resolution is fixed in miles, so that a larger basin gets more terms, not blurrier ones.
_COMMON_MILES, _BENCH_MILES = (2.0, 6.0), (6.0,)
_MIN_WELLS_PER_BENCH = 30
_GRID = 2**20  # nodes along each axis in a node's key


@dataclass(frozen=True, eq=False)
class Surface:
    """Quadratic B-splines on a square grid, keeping only the nodes that touch a fitted well."""

    step_ft: float
    benches: tuple[str, ...]  # empty for a surface that all benches share
    nodes: Ints

    @classmethod
    def covering(cls, points_ft: Floats, bench: pd.Series, miles: float, benches: tuple[str, ...]) -> Self:
        keys, weights = _stencils(points_ft, bench, miles * FT_PER_MILE, benches)
        return cls(miles * FT_PER_MILE, benches, np.unique(keys[weights > 0]))

    def basis(self, points_ft: Floats, bench: pd.Series) -> sparse.csr_array:
        keys, weights = _stencils(points_ft, bench, self.step_ft, self.benches)
        column = np.searchsorted(self.nodes, keys).clip(max=len(self.nodes) - 1)
        used = (self.nodes[column] == keys) & (weights > 0)
        return sparse.csr_array((weights[used], (np.nonzero(used)[0], column[used])), (len(keys), len(self.nodes)))


def surfaces_for(points_ft: Floats, bench: pd.Series) -> tuple[Surface, ...]:
    """Common surfaces at several scales, and each bench's departure from them."""
    located = np.isfinite(points_ft).all(axis=1)
    if not located.any():
        return ()
    counts = bench[located].value_counts()
    benches = tuple(sorted(counts.index[counts >= _MIN_WELLS_PER_BENCH]))
    common = [Surface.covering(points_ft, bench, miles, ()) for miles in _COMMON_MILES]
    own = [Surface.covering(points_ft, bench, miles, benches) for miles in _BENCH_MILES if len(benches) > 1]
    return (*common, *own)


def _stencils(points_ft: Floats, bench: pd.Series, step_ft: float, benches: tuple[str, ...]) -> tuple[Ints, Floats]:
    """Each point's nine nodes and their weights; the weights are zero where it has no place on the surface."""
    layer = pd.Index(benches).get_indexer(bench) if benches else np.zeros(len(bench), int)
    placed = np.isfinite(points_ft).all(axis=1) & (layer >= 0)
    scaled = np.nan_to_num(points_ft) / step_ft
    nearest = np.rint(scaled)
    offset = scaled - nearest
    weights = np.stack([(0.5 - offset) ** 2 / 2, 0.75 - offset**2, (0.5 + offset) ** 2 / 2], axis=-1)
    index = nearest.astype(np.int64)[:, :, None] + np.array([-1, 0, 1]) + _GRID // 2
    keys = (layer[:, None, None] * _GRID + index[:, 0, :, None]) * _GRID + index[:, 1, None, :]
    both = weights[:, 0, :, None] * weights[:, 1, None, :] * placed[:, None, None]
    return keys.reshape(-1, 9), both.reshape(-1, 9)
