"""Surfaces as a measure of rock at any lateral, drilled or planned."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from elbowroom.arrays import Floats
from elbowroom.frame import Frame
from elbowroom.geology.surfaces.surface import Surface
from elbowroom.laterals import Laterals
from elbowroom.progress import Progress, silent

EVERY_BENCH = ""
_STATIONS = 5


@dataclass(frozen=True, eq=False)
class RockMap:
    """A surface on `frame`, for the wells of one bench or for `EVERY_BENCH`."""

    surface: Surface
    frame: Frame
    bench: str = EVERY_BENCH

    def along(self, wells: pd.DataFrame, progress: Progress = silent) -> Floats:
        """For a standard table: the mean at evenly spaced stations on each lateral, or at a well's one location.

        Each station reads its own side of any fault. A well with most of its stations in gaps gets NaN.
        """
        laterals, spot = Laterals.of(wells, self.frame), self.frame.to_feet(wells.longitude, wells.latitude)
        heel, toe = (np.where(laterals.drawn[:, None], end, spot) for end in (laterals.heel, laterals.toe))
        stations = heel[:, None] + (toe - heel)[:, None] * ((np.arange(_STATIONS) + 0.5) / _STATIONS)[:, None]
        if self.bench != EVERY_BENCH:
            stations[(wells.formation.str.casefold() != self.bench.casefold()).to_numpy()] = np.nan
        values = self.surface.at(stations.reshape(-1, 2), progress).reshape(-1, _STATIONS)
        answered = np.isfinite(values).sum(axis=1)
        return np.asarray(np.nansum(values, axis=1) / np.where(2 * answered > _STATIONS, answered, np.nan))


def sampled(maps: tuple[RockMap, ...], wells: pd.DataFrame, progress: Progress = silent) -> Floats:
    """One column, from maps that each serve a bench."""
    return np.asarray(np.fmax.reduce([rock.along(wells, progress) for rock in maps]))


def with_mapped_rock(planned: pd.DataFrame, rock_maps: Mapping[str, tuple[RockMap, ...]]) -> pd.DataFrame:
    """A standard table of planned wells, with each mapped column's blanks read off its surface."""
    for name, maps in rock_maps.items():
        values = planned.reindex(columns=[name])[name].to_numpy(float, copy=True)
        if (blank := np.isnan(values)).any():
            values[blank] = sampled(maps, planned[blank])
            planned = planned.assign(**{name: values})
    return planned
