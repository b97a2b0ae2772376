"""Laterals as straight lines on the field's map."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from elbowroom.arrays import Flags, Floats, Ints
from elbowroom.frame import Frame

# Axes are folded into the half-turn from 50° west of north to 130°, whose seam few fields drill along.
_FOLD_TOWARDS = np.array([np.sin(np.radians(40)), np.cos(np.radians(40))])


@dataclass(frozen=True, eq=False)
class Laterals:
    """Heels and toes as rows of (x, y) in feet; NaN for a well without a lateral."""

    heel: Floats
    toe: Floats

    @classmethod
    def of(cls, table: pd.DataFrame, frame: Frame) -> Self:
        return cls(
            frame.to_feet(table.heel_longitude, table.heel_latitude),
            frame.to_feet(table.toe_longitude, table.toe_latitude),
        )

    @cached_property
    def middle(self) -> Floats:
        return (self.heel + self.toe) / 2

    @cached_property
    def length(self) -> Floats:
        return np.asarray(np.hypot(*(self.toe - self.heel).T))

    @cached_property
    def drawn(self) -> Flags:
        return self.length > 0

    @cached_property
    def along(self) -> Floats:
        """Unit vectors along each lateral, the same whichever way it was drilled."""
        direction = (self.toe - self.heel) / np.where(self.drawn, self.length, np.nan)[:, None]
        return np.asarray(direction * np.where(direction @ _FOLD_TOWARDS < 0, -1, 1)[:, None])

    @cached_property
    def right(self) -> Floats:
        return np.column_stack([self.along[:, 1], -self.along[:, 0]])

    def parallel(self, well: Ints, other: Ints, max_angle_deg: float) -> Flags:
        """Whether each pair runs within this angle, either way round. False where either has no lateral."""
        east, north = self.along.T
        cosine = east[well] * east[other] + north[well] * north[other]
        return np.asarray(np.abs(cosine) >= np.cos(np.radians(max_angle_deg)))
