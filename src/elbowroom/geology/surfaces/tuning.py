"""Settings, and the blend of methods, chosen by cross-validation among the control points."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Any, TypeAlias, TypeVar

import numpy as np
from pydantic import Field
from scipy.optimize import nnls

from elbowroom.arrays import Floats
from elbowroom.geology.surfaces.inverse_distance import InverseDistance
from elbowroom.geology.surfaces.kriging import Kriging, default_neighbours
from elbowroom.geology.surfaces.natural import NaturalNeighbour
from elbowroom.geology.surfaces.points import ISOTROPY, Anisotropy, ControlPoints, Interpolator
from elbowroom.geology.surfaces.spline import Spline
from elbowroom.geology.surfaces.variogram import Variogram, fit_variogram, variogram_fits
from elbowroom.progress import Progress, silent
from elbowroom.settings import Frozen

_POWERS, _NEIGHBOURS = (1.0, 1.5, 2.0, 3.0, 4.0), (4, 8, 16, 32)
_SMOOTHINGS = (0.0, 0.003, 0.03, 0.15, 0.6, 3.0, 20.0, 200.0)
_FOLDS, _MOST_HELD_OUT, _FEWEST_TO_TUNE = 10, 600, 6
_RESAMPLES, _LEAST_WEIGHT = 100, 0.04
Tuned = TypeVar("Tuned", InverseDistance, Spline)


class Method(StrEnum):
    AUTO = "auto"
    IDW = "idw"
    NATURAL = "natural"
    SPLINE = "spline"
    KRIGING = "kriging"


class SurfaceSettings(Frozen):
    """Whatever is left as None is tuned."""

    power: float | None = Field(default=None, gt=0, le=10)
    neighbours: int | None = Field(default=None, ge=1, le=200)
    smoothing: float | None = Field(default=None, ge=0, le=1e6)
    anisotropy: float | None = Field(default=None, ge=1, le=20)
    azimuth_deg: float | None = Field(default=None, ge=-360, le=360)
    seed: int = 0


@dataclass(frozen=True)
class Blend:
    """A weighted mean of methods. Where one has no answer, the others share its weight."""

    members: tuple[InverseDistance | Spline | Kriging, ...]
    weights: tuple[float, ...]

    def predict(self, points: ControlPoints, at: Floats) -> Floats:
        values = np.column_stack([member.predict(points, at) for member in self.members])
        total = np.isfinite(values) @ np.array(self.weights)
        value = np.nan_to_num(values) @ np.array(self.weights) / np.where(total > 0, total, np.nan)
        if (unanswered := total == 0).any():
            value[unanswered] = InverseDistance().predict(points, at[unanswered])
        return np.asarray(value)


Model: TypeAlias = InverseDistance | NaturalNeighbour | Spline | Kriging | Blend


@dataclass(frozen=True, eq=False)
class Tuner:
    """Each method with its best settings for these points. It sees no others."""

    points: ControlPoints
    settings: SurfaceSettings
    _tried: dict[Interpolator, Floats] = field(default_factory=dict, init=False)

    def tuned(self, method: Method, progress: Progress = silent) -> Model:
        if method == Method.AUTO:
            return self._blend(progress)
        progress(0.0, "Tuning the method")
        if method == Method.NATURAL:
            return NaturalNeighbour()
        if method == Method.KRIGING:
            return self.kriging
        return self.spline if method == Method.SPLINE else self.idw

    @cached_property
    def kriging(self) -> Kriging:
        ratio, azimuth = self.settings.anisotropy, self.settings.azimuth_deg
        variogram = self._variograms[-1]
        if ratio is not None or azimuth is not None:
            found = variogram.anisotropy
            chosen = Anisotropy(ratio or found.ratio, found.azimuth_deg if azimuth is None else azimuth % 180)
            variogram = fit_variogram(self.points, chosen, seed=self.settings.seed)
        return Kriging(variogram, self._neighbours)

    @cached_property
    def idw(self) -> InverseDistance:
        best = self._best_anisotropy(InverseDistance(self.settings.power or 2.0, self.settings.neighbours or 8))
        best = self._best(best, "power", _POWERS)
        return self._best(best, "neighbours", _NEIGHBOURS)

    @cached_property
    def spline(self) -> Spline:
        best = self._best(Spline(self.settings.smoothing or 0.0, self._neighbours), "smoothing", _SMOOTHINGS)
        return self._best_anisotropy(best)

    def _errors(self, method: Interpolator) -> Floats:
        """On points that were held out a tenth at a time. No answer counts as the values' mean."""
        if method not in self._tried:
            self._tried[method] = np.concatenate(
                [
                    np.nan_to_num(method.predict(rest, held.xy), nan=rest.values.mean()) - held.values
                    for rest, held in self._folds
                ]
            )
        return self._tried[method]

    @cached_property
    def _variograms(self) -> list[Variogram]:
        """The first is isotropic, and the last has the anisotropy that fits best."""
        return variogram_fits(self.points, None, self.settings.seed)

    @cached_property
    def _folds(self) -> list[tuple[ControlPoints, ControlPoints]]:
        order = np.random.default_rng(self.settings.seed).permutation(len(self.points))
        folds = [fold[:_MOST_HELD_OUT] for fold in np.array_split(order, min(_FOLDS, len(order)))]
        needed = folds[: int(np.ceil(_MOST_HELD_OUT / len(folds[0])))]
        rests = (np.delete(np.arange(len(order)), held) for held in needed)
        return [(self.points.subset(rest), self.points.subset(held)) for rest, held in zip(rests, needed, strict=True)]

    @property
    def _neighbours(self) -> int:
        return self.settings.neighbours or default_neighbours(self.points)

    def _best(self, method: Tuned, setting: str, options: Iterable[Any]) -> Tuned:
        if getattr(self.settings, setting) is not None or len(self.points) < _FEWEST_TO_TUNE:
            return method
        candidates = [replace(method, **{setting: option}) for option in options]
        return min(candidates, key=lambda candidate: float(np.sum(self._errors(candidate) ** 2)))

    def _best_anisotropy(self, method: Tuned) -> Tuned:
        """None, the variogram's, or half way between."""
        full = self.kriging.variogram.anisotropy
        options = [ISOTROPY, replace(full, ratio=full.ratio**0.5), full]
        return self._best(replace(method, anisotropy=full), "anisotropy", options)

    def _blend(self, progress: Progress) -> Blend:
        progress(0.0, "Fitting the variogram")
        members: list[InverseDistance | Spline | Kriging] = [self.kriging]
        if len(self.points) < _FEWEST_TO_TUNE:
            return Blend(tuple(members), (1.0,))
        if self.settings.anisotropy is None:
            members.append(Kriging(self._variograms[0], self._neighbours))
        progress(0.3, "Tuning the spline and inverse distance")
        members += [self.spline, self.idw]
        progress(0.8, "Weighing the methods by cross-validation")
        weights = _steady_weights(np.column_stack([self._errors(member) for member in members]), self.settings.seed)
        kept = np.flatnonzero(weights >= _LEAST_WEIGHT)
        return Blend(tuple(members[n] for n in kept), tuple((weights[kept] / weights[kept].sum()).tolist()))


def _steady_weights(errors: Floats, seed: int) -> Floats:
    """Half by the mixture with the least squared error over resamples, and half by each method's own error.

    With few points the best mixture is largely luck, and the plainer weights steady it.
    """
    rng, (count, methods) = np.random.default_rng(seed), errors.shape
    scaled = errors / (np.linalg.norm(errors, axis=0).min() or 1.0)
    total = np.zeros(methods)
    for rows in rng.integers(count, size=(_RESAMPLES, count)):
        # The last equation keeps the weights from zero; scaled to sum to one, they solve the constrained problem.
        weights = nnls(np.vstack([scaled[rows], np.ones(methods)]), np.r_[np.zeros(count), 1.0])[0]
        total += weights / weights.sum()
    merit = (scaled**2).sum(axis=0).clip(min=1e-12) ** -2
    return np.asarray((total / _RESAMPLES + merit / merit.sum()) / 2)
