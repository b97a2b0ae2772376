"""What a well would make with no neighbours. This part is a prediction, not a causal effect."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from elbowroom.arrays import Floats
from elbowroom.causal.first_stage import Controls, FirstStage
from elbowroom.causal.ridge import Design
from elbowroom.causal.sample import length_scale
from elbowroom.causal.trees import Trees
from elbowroom.frame import Frame

# A new well this close to a fitted one, midpoint to midpoint, is in the same drilling unit.
_SAME_UNIT_FT = 1500.0
_QUANTILES = (np.arange(500) + 0.5) / 500
_MIN_METERED = 100


@dataclass(frozen=True, eq=False)
class StandAlone:
    """`errors` are evenly spaced quantiles of log(actual / predicted) on held-out clusters, failed wells included.

    Of their spread, `shared_spread` is common to the wells of a pad.
    """

    controls: Controls
    frame: Frame
    coefficients: Floats
    trees: Trees | None
    well_points_ft: Floats
    unit_effects: Floats
    errors: Floats
    shared_spread: float

    @classmethod
    def fit(cls, stage: FirstStage, effect: Floats, held_out_error: Floats) -> Self:
        """`effect` is each fitted well's log effect, which is added back to its production."""
        noise, sample = stage.noise, stage.sample
        target = stage.outcome + stage.average @ effect
        coefficients, weighed = stage.model.fit(target[:, None])
        unit_effects = stage.model.noise.cluster_spread**2 * np.bincount(noise.cluster, weighed[:, 0])
        located = np.isfinite(sample.points_ft).all(axis=1)
        return cls(
            stage.controls,
            sample.frame,
            coefficients[:, 0],
            stage.boost.trees if stage.boost else None,
            sample.points_ft[located],
            unit_effects[sample.cluster[located]],
            np.quantile(_single_well_errors(stage, held_out_error), _QUANTILES),
            float(np.hypot(noise.pad_spread, noise.cluster_spread)),
        )

    @property
    def mean_over_median(self) -> float:
        return float(np.exp(self.errors - np.median(self.errors)).mean())

    def median(self, table: pd.DataFrame) -> Floats:
        """Each well's median volume, in the outcome's unit."""
        points = self.frame.to_feet(table.longitude, table.latitude)
        local, dense = self.controls.terms(table, points)
        log_yield = Design.of(local, dense, np.ones(len(table))).predict(self.coefficients)
        if self.trees is not None:
            log_yield += self.trees.total(self.controls.features.matrix(table))
        located = np.isfinite(points).all(axis=1)
        nearest = self._fitted_wells.query(points[located], distance_upper_bound=_SAME_UNIT_FT)[1]
        log_yield[located] += np.append(self.unit_effects, 0.0)[nearest]
        return np.asarray(np.exp(log_yield + np.median(self.errors)) * length_scale(table, self.frame))

    @cached_property
    def _fitted_wells(self) -> KDTree:
        return KDTree(self.well_points_ft)


def _single_well_errors(stage: FirstStage, held_out_error: Floats) -> Floats:
    """Allocated pads hide their wells' scatter, so they are left out or, if few others remain, given it back."""
    weight = stage.noise.weight[stage.meter]
    if (weight == 1).sum() >= _MIN_METERED:
        return np.asarray(held_out_error[weight == 1])
    scatter = np.random.default_rng(0).standard_normal(len(weight)) * stage.noise.well_spread
    return np.asarray(held_out_error + scatter * np.sqrt(1 - 1 / weight))
