"""The thin-plate spline: the surface that bends least, with or without faults."""

from dataclasses import dataclass

import numpy as np

from elbowroom.arrays import Flags, Floats
from elbowroom.geology.surfaces.points import (
    ISOTROPY,
    Anisotropy,
    ControlPoints,
    distances,
    neighbourhoods,
    solve_weights,
)

_THIN = 0.02  # points this narrow for their length are a line, and say nothing of the slope across it
_OVERSHOOT = 0.5  # of the range of a target's neighbours
_LEAST_SMOOTHING = 1e-9


@dataclass(frozen=True)
class Spline:
    """A plane plus a sum of r² log r, with r in units of the points' spacing.

    Without `smoothing` it passes through every point. Where it would swing far beyond the range of the
    values around, it gives no answer. Each target uses only the points that no fault hides from it.
    """

    smoothing: float = 0.0
    neighbours: int = 32
    anisotropy: Anisotropy = ISOTROPY

    def predict(self, points: ControlPoints, at: Floats) -> Floats:
        unit = points.spacing * np.sqrt(self.anisotropy.ratio)
        known, wanted = (self.anisotropy.rounded(xy - points.xy[0]) / unit for xy in (points.xy, at))
        value = np.full(len(at), np.nan)
        least_room = float(0.05 * np.ptp(points.values) + 1e-6 * np.abs(points.values).max())
        for near in neighbourhoods(points, at, self.neighbours, self.anisotropy):
            xy, targets = _on_own_axes(known[near.neighbours], wanted[near.targets], near.in_sight)
            between = _bending(xy, xy) + max(self.smoothing, _LEAST_SMOOTHING) * np.eye(xy.shape[1])
            plane_at = _plane(targets).transpose(0, 2, 1)
            weight = solve_weights(between, _bending(xy, targets), _plane(xy), plane_at, near.in_sight)[:, :-3]
            around = points.values[near.neighbours]
            found = np.einsum("gnt,gn->gt", weight, around)
            value[near.targets] = _unless_wild(found, np.where(near.in_sight, around, np.nan), least_room)
        return value


def _unless_wild(found: Floats, around: Floats, least_room: float) -> Floats:
    """The slope within one tight cluster of points, carried far out, is mostly noise."""
    low, high = np.nanmin(around, axis=1, keepdims=True), np.nanmax(around, axis=1, keepdims=True)
    room = np.maximum(_OVERSHOOT * (high - low), least_room)
    return np.where((found >= low - room) & (found <= high + room), found, np.nan)


def _on_own_axes(xy: Floats, targets: Floats, in_sight: Flags) -> tuple[Floats, Floats]:
    """Centred on each group's points and turned to their axes, with any axis too thin to measure set to zero."""
    weight = (in_sight / in_sight.sum(axis=1, keepdims=True))[..., None]
    centre = (xy * weight).sum(axis=1, keepdims=True)
    variance, axes = np.linalg.eigh(((xy - centre) * weight).transpose(0, 2, 1) @ (xy - centre))
    axes *= (variance > _THIN**2 * variance[:, 1:])[:, None]
    return (xy - centre) @ axes, (targets - centre) @ axes


def _bending(first: Floats, second: Floats) -> Floats:
    apart = distances(first, second)
    return np.asarray(apart**2 * np.log(apart.clip(min=1e-30)))


def _plane(xy: Floats) -> Floats:
    return np.concatenate([np.ones_like(xy[..., :1]), xy], axis=-1)
