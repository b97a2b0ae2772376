"""Whether the history holds anything like a planned well."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from elbowroom.arrays import Floats
from elbowroom.causal.exposure import TYPICAL, Surroundings
from elbowroom.causal.features import Scale, as_numbers
from elbowroom.causal.first_stage import FirstStage
from elbowroom.frame import Frame
from elbowroom.units import FT_PER_MILE

_TIERS, _MIN_PADS = 5, 5
_CROWDING_SLACK, _RANGE_SLACK = 1.1, 0.15
_MAX_MILES = 10.0

TOO_TIGHT = "Similar rock has not been drilled this tightly"
TOO_FAR = "No fitted well is nearby"
OUT_OF_RANGE = "Its rock or completion is outside the fitted range"


@dataclass(frozen=True, eq=False)
class Support:
    """For each tier of stand-alone yield, the exposure that at least five of its pads have reached."""

    tier_edges: Floats
    most_crowded: Floats
    ranges: tuple[Scale, ...]
    frame: Frame
    well_points_ft: Floats

    @classmethod
    def learn(cls, stage: FirstStage, stand_alone_yield: Floats) -> Self:
        sample = stage.sample
        edges = np.quantile(stand_alone_yield, np.arange(1, _TIERS) / _TIERS)
        wells = pd.DataFrame({"tier": np.digitize(stand_alone_yield, edges), "pad": sample.pad})
        pads = wells.assign(exposure=stage.around.exposure(TYPICAL)).groupby(["tier", "pad"]).exposure.max()
        reached = pads.groupby("tier").apply(lambda tier: tier.nlargest(_MIN_PADS).min())
        # A plan's date is always past the history's, and that alone is no reason to doubt it.
        ranges = tuple(s for s in stage.controls.features.scales if s.name != "first_production_date")
        located = np.isfinite(sample.points_ft).all(axis=1)
        crowded = reached.reindex(range(_TIERS), fill_value=0).to_numpy()
        return cls(edges, crowded, ranges, sample.frame, sample.points_ft[located])

    def doubts(self, table: pd.DataFrame, around: Surroundings, stand_alone_yield: Floats) -> np.ndarray:
        """Why each well lies outside the data; blank where it does not."""
        limit = _CROWDING_SLACK * self.most_crowded[np.digitize(stand_alone_yield, self.tier_edges)]
        strange = np.zeros(len(table), bool)
        for scale in self.ranges:
            if scale.name in table:
                values, slack = as_numbers(table[scale.name]), _RANGE_SLACK * (scale.high - scale.low)
                strange |= (values < scale.low - slack) | (values > scale.high + slack)
        points, far = self.frame.to_feet(table.longitude, table.latitude), np.zeros(len(table), bool)
        if len(self.well_points_ft):
            located = np.isfinite(points).all(axis=1)
            far[located] = self._fitted_wells.query(points[located])[0] > _MAX_MILES * FT_PER_MILE
        return np.select([far, around.exposure(TYPICAL) > limit, strange], [TOO_FAR, TOO_TIGHT, OUT_OF_RANGE], "")

    @cached_property
    def _fitted_wells(self) -> KDTree:
        return KDTree(self.well_points_ft)
