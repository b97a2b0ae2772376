"""Inverse distance weighting."""

from dataclasses import dataclass

import numpy as np

from elbowroom.arrays import Floats
from elbowroom.geology.surfaces.points import ISOTROPY, Anisotropy, ControlPoints, distances, neighbourhoods


@dataclass(frozen=True)
class InverseDistance:
    """The mean of the nearest points, weighted by distance to the minus `power`. It never leaves their range."""

    power: float = 2.0
    neighbours: int = 12
    anisotropy: Anisotropy = ISOTROPY

    def predict(self, points: ControlPoints, at: Floats) -> Floats:
        known, wanted = self.anisotropy.rounded(points.xy), self.anisotropy.rounded(at)
        value = np.full(len(at), np.nan)
        for near in neighbourhoods(points, at, self.neighbours, self.anisotropy):
            apart = distances(known[near.neighbours], wanted[near.targets]).clip(min=1e-14 * points.width)
            apart[~near.in_sight] = np.inf
            weight = (apart.min(axis=1, keepdims=True) / apart) ** self.power
            value[near.targets] = np.einsum("gnt,gn->gt", weight, points.values[near.neighbours]) / weight.sum(axis=1)
        return value
