"""A flat map of a field, in feet."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from pyproj import Proj

from elbowroom.arrays import Floats

EARTH_RADIUS_FT = 20_902_000.0


@dataclass(frozen=True)
class Frame:
    """A stereographic projection centred on the field: x east and y north, in feet.

    It keeps angles everywhere, so dividing a short distance by `stretch` makes it true to ground.
    """

    longitude: float
    latitude: float

    @classmethod
    def around(cls, longitude: ArrayLike, latitude: ArrayLike) -> Self:
        """Centred on the median of the located points, which a stray coordinate does not move."""
        points = np.column_stack([longitude, latitude]).astype(float)
        located = points[np.isfinite(points).all(axis=1)]
        return cls(*np.median(located, axis=0).round(2).tolist()) if len(located) else cls(0.0, 0.0)

    def to_feet(self, longitude: ArrayLike, latitude: ArrayLike) -> Floats:
        """Rows of (x, y); NaN where a coordinate is missing."""
        return self._transform(longitude, latitude, inverse=False)

    def to_degrees(self, x_ft: ArrayLike, y_ft: ArrayLike) -> Floats:
        """Rows of WGS84 (longitude, latitude)."""
        return self._transform(x_ft, y_ft, inverse=True)

    @staticmethod
    def stretch(points_ft: Floats) -> Floats:
        """Map distance over ground distance at each point."""
        return np.asarray(1 + (points_ft**2).sum(axis=-1) / (2 * EARTH_RADIUS_FT) ** 2)

    def _transform(self, first: ArrayLike, second: ArrayLike, inverse: bool) -> Floats:
        project = _projection(self.longitude, self.latitude)
        points = np.column_stack(project(np.array(first, float), np.array(second, float), inverse=inverse))
        return np.where(np.isfinite(points), points, np.nan)


@lru_cache(maxsize=32)
def _projection(longitude: float, latitude: float) -> Proj:
    return Proj(proj="stere", lon_0=longitude, lat_0=latitude, ellps="WGS84", units="ft")
