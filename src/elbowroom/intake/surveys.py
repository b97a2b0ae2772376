"""Laterals from directional surveys, by minimum curvature."""

import numpy as np
import pandas as pd
from wellpathpy.mincurve import minimum_curvature_inner

from elbowroom.intake.layout import Layout
from elbowroom.intake.locating import axes
from elbowroom.intake.measuring import Measurer

LANDED_DEG = 80.0
_POSITION = ["station_tvd_ft", "north_ft", "east_ft"]
_ANGLES = ["inclination_deg", "azimuth_deg"]
_NEGATIVE_LETTER = {"north_ft": "S", "east_ft": "W"}


def survey_laterals(measurer: Measurer, ids: pd.DataFrame, points: pd.DataFrame) -> pd.DataFrame:
    """A row for each bore, indexed by its first station's row. One that never reaches 80 degrees has no lateral.

    Heel and toe are in degrees where the stations are located, and otherwise in feet from the surface location.
    """
    for angle, offset in zip(_ANGLES, _NEGATIVE_LETTER, strict=True):
        measurer.layout.require(angle, offset)
    measurer.layout.require("measured_depth_ft")
    stations = _stations(measurer).join([ids, points.reindex(columns=axes("surface"))])
    by_angles = measurer.layout.has("inclination_deg") and measurer.layout.has("azimuth_deg")
    # A vertical hole has no azimuth, and is often left without one.
    stations["azimuth_deg"] = stations.azimuth_deg.mask(stations.azimuth_deg.isna() & (stations.inclination_deg < 2), 0)
    stations = stations.dropna(subset=["key", "measured_depth_ft", *(_ANGLES if by_angles else _POSITION[1:])])
    stations["bore_number"] = stations.groupby(["key", "bore"]).ngroup()
    order = ["bore_number", "measured_depth_ft"]
    stations = stations.drop_duplicates(order, keep="last").sort_values(order)
    if len(stations):
        stations = _integrated(stations) if by_angles else _with_inclination(stations)
    return _landed(stations)


def _stations(measurer: Measurer) -> pd.DataFrame:
    layout, columns = measurer.layout, {}
    for name in ["measured_depth_ft", *_ANGLES, *_POSITION]:
        numeric = [header for header in layout.headers_for(name) if layout.table.is_numeric(header)]
        columns[name] = measurer.values(numeric[0]) * _signs(layout, name, numeric) if numeric else np.nan
    return pd.DataFrame(columns, layout.table.cells.index)


def _signs(layout: Layout, name: str, numeric: list[str]) -> np.ndarray | int:
    """Some offsets are unsigned, with their direction in a column of letters."""
    letters = [header for header in layout.headers_for(name) if header not in numeric]
    if not (letters and name in _NEGATIVE_LETTER):
        return 1
    negative = layout.table.cells[letters[0]].str.upper().str.startswith(_NEGATIVE_LETTER[name])
    return np.where(negative & (layout.table.numbers(numeric[0]) > 0), -1, 1)


def _integrated(stations: pd.DataFrame) -> pd.DataFrame:
    """Each bore starts where its first station says, or else on a curve from the surface."""
    first = ~stations.bore_number.duplicated().to_numpy()
    starts = np.flatnonzero(first)
    # All bores go through the library at once, each led by a vertical station at the surface.
    depth, inclination, azimuth = (
        np.insert(stations[n].to_numpy(), starts, 0) for n in ["measured_depth_ft", *_ANGLES]
    )
    path = np.column_stack(minimum_curvature_inner(depth, np.radians(inclination), np.radians(azimuth))[:3])
    path, surface = np.vstack([[0, 0, 0], path]), starts + np.arange(len(starts))
    bore = np.cumsum(first) - 1
    position = np.delete(path, surface, axis=0) - path[surface][bore]
    position += np.nan_to_num(stations[_POSITION].to_numpy()[starts] - position[starts])[bore]
    return stations.assign(**dict(zip(_POSITION, position.T, strict=True)))


def _with_inclination(stations: pd.DataFrame) -> pd.DataFrame:
    """From the offsets alone: that of the step below each station."""
    step = stations.groupby("bore_number")[["measured_depth_ft", "north_ft", "east_ft"]].diff(-1)
    sine = (np.hypot(step.north_ft, step.east_ft) / -step.measured_depth_ft).clip(upper=1)
    return stations.assign(inclination_deg=np.degrees(np.arcsin(sine)))


def _landed(stations: pd.DataFrame) -> pd.DataFrame:
    top = stations.drop_duplicates("bore_number").reset_index(names="row").set_index("bore_number")
    lateral = stations[(stations.inclination_deg >= LANDED_DEG).groupby(stations.bore_number).cummax()]
    heel, toe = (lateral.drop_duplicates("bore_number", keep=end).set_index("bore_number") for end in ("first", "last"))
    bores = top[["row", "well_id", "key", "bore", *axes("surface")]].assign(
        survey_tvd_ft=lateral.groupby("bore_number").station_tvd_ft.median(),
        survey_length_ft=toe.measured_depth_ft - heel.measured_depth_ft,
    )
    moves = (toe[axes("surface")] - heel[axes("surface")]).abs().max(axis=1) > 0
    for name, end in (("heel", heel), ("toe", toe)):
        bores[[f"{name}_north_ft", f"{name}_east_ft"]] = end[["north_ft", "east_ft"]]
        bores[axes(name)] = end.loc[moves, axes("surface")]
    return bores.set_index("row")
