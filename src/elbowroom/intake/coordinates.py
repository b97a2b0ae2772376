"""Coordinates in any system as WGS84 degrees, with swapped and stray ones found."""

import re
from functools import lru_cache

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pyproj import CRS, Transformer
from pyproj.exceptions import ProjError

from elbowroom.arrays import Flags, Floats
from elbowroom.errors import Refusal
from elbowroom.intake.tables import Table

WGS84 = "EPSG:4326"
_EARTH_SEMI_MAJOR_M = 6_378_137.0
_STRAY_DEG, _FIELD_DEG, _MIN_WELLS_ELSEWHERE = 3.0, 1.5, 4


@lru_cache(maxsize=64)
def crs_named(text: str) -> CRS:
    """From an EPSG code, a name such as "NAD27 / Texas Central", or a definition."""
    tidy = re.sub(r"^(NAD|WGS)[ _-]?(?:19)?(\d\d)$", r"\1\2", text.strip(), flags=re.I)
    try:
        # A definition that names a grid or an init file would have PROJ open that file.
        crs = None if re.search(r"grids\s*=|init\s*=|file\s*[=\[]", tidy, re.I) else CRS.from_user_input(tidy)
    except (ProjError, ValueError):
        crs = None
    if crs is None or not (crs.is_geographic or crs.is_projected):
        raise Refusal(f"'{text[:80]}' is not a known coordinate system. Give its EPSG code, such as EPSG:26913.")
    return crs


def to_degrees(x: ArrayLike, y: ArrayLike, crs: str) -> Floats:
    """Rows of WGS84 (longitude, latitude); NaN where a point is blank or outside the system."""
    points = np.column_stack([x, y]).astype(float)
    if crs not in (WGS84, "OGC:CRS84"):
        points = np.column_stack(_transformer(crs).transform(*points.T.copy()))
    return np.where(np.isfinite(points).all(axis=1, keepdims=True), points, np.nan)


@lru_cache(maxsize=64)
def _transformer(text: str) -> Transformer:
    crs = crs_named(text)
    # Where PROJ knows no datum shift it applies none, which is right only for a modern, Earth-centred datum.
    modern = crs.ellipsoid is not None and crs.ellipsoid.semi_major_metre == _EARTH_SEMI_MAJOR_M
    try:
        return Transformer.from_crs(crs, WGS84, always_xy=True, allow_ballpark=modern)
    except ProjError as error:
        raise Refusal(f"No shift from the datum of '{crs.name}' to WGS84 is known. Give its EPSG code.") from error


def parse_coordinates(table: Table, header: str) -> pd.Series:
    """Numbers, or degrees with minutes and seconds, or with a hemisphere's letter in place of a sign."""
    values, text = table.numbers(header), table.cells[header]
    if len(rest := text[values.isna()].dropna().str.upper().str.replace(",", ".")):
        number = r"([0-9]+(?:\.[0-9]+)?)"
        mark = "[°º:D'’\"”\u2032\u2033 ]"
        angle = f"^[-−NSEWO]? *{number}(?:{mark}+{number}(?:{mark}+{number})?)?{mark}*[NSEWO]?$"
        parts = rest.str.extract(angle).astype(float)
        size = parts[0] + parts[1].fillna(0) / 60 + parts[2].fillna(0) / 3600
        values = values.fillna(size.mask(rest.str.contains("[-−SWO]"), -size))
    return values


def in_degrees(points: Floats) -> bool:
    known = np.abs(points[np.isfinite(points).all(axis=1)])
    return not len(known) or bool(np.median(known.max(axis=1)) <= 360)


def all_swapped(points: Floats) -> bool:
    """Whether most latitudes are impossible or Antarctic, and would not be as longitudes."""
    longitude, latitude = np.nanmedian(points, axis=0)
    return bool(not -60 <= latitude <= 90 and -60 <= longitude <= 90)


def repaired(points: Floats, centre: Floats, keep_far: bool = False) -> tuple[Floats, Flags, Flags]:
    """The points; which were put right by a swap or a sign; and which lie alone, far from `centre`, and are blanked."""
    far = np.abs(points - centre).max(axis=1) > _STRAY_DEG
    points, mended = points.copy(), np.zeros(len(points), bool)
    for turned in (points[:, ::-1].copy(), points * [-1, 1], points * [1, -1], -points):
        fits = far & ~mended & (np.abs(turned - centre).max(axis=1) <= _FIELD_DEG)
        points[fits], mended = turned[fits], mended | fits
    far &= ~mended
    impossible = (np.abs(points) > [180, 90]).any(axis=1) | (points == 0).any(axis=1)
    stray = far & impossible
    if far.any() and not keep_far:
        # A second field, however far off, is no stray.
        cell = pd.DataFrame(np.floor(points[far] / _STRAY_DEG))
        stray[far] |= cell.groupby([0, 1])[0].transform("size").to_numpy() < _MIN_WELLS_ELSEWHERE
    points[stray] = np.nan
    return points, mended, stray
