"""Ordinary kriging: the weighted mean with the least expected error under a variogram."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from elbowroom.arrays import Floats
from elbowroom.geology.surfaces.points import ControlPoints, distances, neighbourhoods, solve_weights
from elbowroom.geology.surfaces.variogram import Variogram, fit_variogram

_SOLVED_WHOLE, _SOLVED_WHOLE_WITH_FAULTS, _LOCAL_NEIGHBOURS = 400, 120, 32


def default_neighbours(points: ControlPoints) -> int:
    """Every point while a few systems of equations serve the whole map; otherwise the nearest few."""
    most = _SOLVED_WHOLE_WITH_FAULTS if len(points.faults) else _SOLVED_WHOLE
    return most if len(points) <= most else _LOCAL_NEIGHBOURS


@dataclass(frozen=True)
class Kriging:
    """Passes through every control point. Between them, a nugget smooths the surface."""

    variogram: Variogram
    neighbours: int = _LOCAL_NEIGHBOURS

    @classmethod
    def fitted(cls, points: ControlPoints, seed: int = 0) -> Self:
        return cls(fit_variogram(points, seed=seed), default_neighbours(points))

    def predict(self, points: ControlPoints, at: Floats) -> Floats:
        return self.estimate(points, at)[0]

    def estimate(self, points: ControlPoints, at: Floats) -> tuple[Floats, Floats]:
        """The value at each place, and its standard error. Both are NaN where faults hide every point."""
        sill, anisotropy = self.variogram.sill, self.variogram.anisotropy
        # With a sill of 1 the equations are well scaled whatever the values' unit.
        unit = replace(self.variogram, sill=1.0, nugget=self.variogram.nugget / sill if sill else 0.0)
        known, wanted = anisotropy.rounded(points.xy - points.xy[0]), anisotropy.rounded(at - points.xy[0])
        value, variance = np.full((2, len(at)), np.nan)
        for near in neighbourhoods(points, at, self.neighbours, anisotropy):
            xy = known[near.neighbours]
            apart = distances(xy, wanted[near.targets])
            towards = unit.at(apart * (apart > 1e-10 * points.width))
            ones = np.ones((*xy.shape[:2], 1)), np.ones_like(towards[:, :1])
            solution = solve_weights(unit.at(distances(xy, xy)), towards, *ones, near.in_sight)
            value[near.targets] = np.einsum("gnt,gn->gt", solution[:, :-1], points.values[near.neighbours])
            variance[near.targets] = (solution[:, :-1] * towards).sum(axis=1) + solution[:, -1]
        return value, np.sqrt(sill * variance.clip(min=0))
