"""Each well's lateral, from the best that its files give: a line or two ends, a survey, or two holes."""

import numpy as np
import pandas as pd

from elbowroom.arrays import Floats
from elbowroom.frame import Frame
from elbowroom.intake.coordinates import repaired
from elbowroom.intake.heels import estimate_heels
from elbowroom.intake.locating import GEOD, axes, ground_ft
from elbowroom.intake.log import Log, counted
from elbowroom.intake.vocabulary import POINTS
from elbowroom.units import METRES_PER_FT
from elbowroom.wells import ENDS

MIN_LATERAL_FT, MAX_LATERAL_FT = 250.0, 30_000.0
_MIN_REACH_FT, _AT_WELLHEAD_FT, _LANDS_AFTER_FT = 1000.0, 50.0, 600.0
_NEEDED = ["lateral_length_ft", "tvd_ft", "lateral_azimuth_deg", "survey_length_ft", "survey_tvd_ft"]
_OFFSETS = [f"{end}_{axis}_ft" for end in ("heel", "toe") for axis in ("east", "north")]
_CURVED = "Its lateral turns back on itself, so one straight line cannot give its spacing"


def with_laterals(wells: pd.DataFrame, log: Log, centre: Floats | None = None) -> pd.DataFrame:
    """With heel, toe and a location wherever they can be had, and a length of zero for wells known to be vertical.

    `centre` is where the study lies, for planned wells: they may be put as far from it as the user likes.
    """
    wells = wells.assign(**{name: np.nan for name in _NEEDED + _OFFSETS if name not in wells})
    wells = wells.assign(lateral_estimated=False, vertical=False, set_aside=pd.Series(index=wells.index, dtype="str"))
    wells = _without_strays(wells, log, centre)
    for step in (_from_surveys, _from_holes, _from_azimuths, _without_impossible):
        wells = step(wells, log)
    for axis in ("longitude", "latitude"):
        wells[axis] = wells[f"middle_{axis}"].fillna(wells[f"surface_{axis}"]).fillna(wells[f"toe_{axis}"])
    wells.loc[wells[ENDS].isna().any(axis=1), ENDS] = np.nan
    wells.loc[wells.vertical & wells.heel_latitude.isna(), "lateral_length_ft"] = 0.0
    unused = [name for name in (*axes("surface"), "lateral_azimuth_deg") if wells[name].isna().all()]
    return wells.drop(columns=[*_OFFSETS, *unused, "vertical", "survey_length_ft", "survey_tvd_ft", *axes("middle")])


def _without_strays(wells: pd.DataFrame, log: Log, centre: Floats | None) -> pd.DataFrame:
    points = np.vstack([wells[axes(point)].dropna() for point in POINTS])
    if not len(points):
        return wells
    middle = np.median(points, axis=0) if centre is None else centre
    for point in (point for point in POINTS if wells[f"{point}_latitude"].notna().any()):
        wells[axes(point)], mended, stray = repaired(wells[axes(point)].to_numpy(), middle, keep_far=centre is not None)
        log.flag(wells.index[mended], "Coordinates that were swapped, or had lost a sign, are put right")
        log.flag(wells.index[stray], "Stray coordinates, far from every other well, are read as blank")
    return wells


def _moved(start: pd.DataFrame, azimuth_deg: pd.Series, distance_ft: pd.Series) -> Floats:
    longitude, latitude, azimuth, metres = np.vstack([start.to_numpy().T, azimuth_deg, distance_ft * METRES_PER_FT])
    return np.column_stack(GEOD.fwd(longitude, latitude, azimuth, metres)[:2])


def _from_surveys(wells: pd.DataFrame, log: Log) -> pd.DataFrame:
    """A survey outranks a table's bottom hole and depth, but not a lateral that is already drawn."""
    surveyed = wells.survey_length_ft >= MIN_LATERAL_FT
    if not surveyed.any():
        return wells
    undrawn = wells[surveyed & wells.heel_latitude.isna()]
    rows = undrawn[undrawn.surface_latitude.notna()]
    for end in ("heel", "toe"):
        east, north = rows[f"{end}_east_ft"], rows[f"{end}_north_ft"]
        azimuth = np.degrees(np.arctan2(east, north))
        wells.loc[rows.index, axes(end)] = _moved(rows[axes("surface")], azimuth, np.hypot(east, north))
    log.flag(undrawn.index.difference(rows.index), "A survey cannot be placed without a surface location")
    wells.loc[surveyed & (ground_ft(wells, "heel", "toe") < 0.6 * wells.survey_length_ft), "set_aside"] = _CURVED
    return wells.assign(
        tvd_ft=wells.survey_tvd_ft.where(surveyed).fillna(wells.tvd_ft),
        lateral_length_ft=wells.lateral_length_ft.fillna(wells.survey_length_ft.where(surveyed)),
    )


def _from_holes(wells: pd.DataFrame, log: Log) -> pd.DataFrame:
    reach, length = ground_ft(wells, "surface", "toe"), wells.lateral_length_ft
    # A line drawn from the wellhead, and longer than the lateral, is only the two holes joined up.
    stick = (ground_ft(wells, "surface", "heel") < _AT_WELLHEAD_FT) & (length < 0.98 * reach)
    direction = wells.get("hole_direction", pd.Series("", wells.index, "str")).str[:1].str.lower()
    upright = (direction == "v") | ((direction == "d") & length.isna())
    wanted = (wells.heel_latitude.isna() | stick) & ~upright & reach.between(_MIN_REACH_FT, MAX_LATERAL_FT)
    wells.loc[(upright | (reach < MIN_LATERAL_FT)) & length.isna() & wells.heel_latitude.isna(), "vertical"] = True
    log.flag(wells.index[(reach > MAX_LATERAL_FT)], "Its bottom hole is impossibly far from its surface location")
    if len(rows := wells[wanted]):
        frame = Frame.around(rows.toe_longitude, rows.toe_latitude)
        surface, toe = (frame.to_feet(*rows[axes(point)].to_numpy().T) for point in ("surface", "toe"))
        heel = estimate_heels(surface, toe, rows.lateral_length_ft.to_numpy() * frame.stretch(toe))
        wells.loc[wanted, axes("heel")], wells.loc[wanted, "lateral_estimated"] = frame.to_degrees(*heel.T), True
        log.note(
            f"Laterals are estimated from surface and bottom holes for {counted(len(rows), 'well')}: back from the toe "
            "by the lateral length, along the pad's drilling direction."
        )
    return wells


def _from_azimuths(wells: pd.DataFrame, log: Log) -> pd.DataFrame:
    wanted = wells.heel_latitude.isna() & wells[["lateral_azimuth_deg", "lateral_length_ft"]].notna().all(axis=1)
    if not wanted.any():
        return wells
    for point, heel_at, toe_at in (("middle", -0.5, 0.5), ("toe", -1, 0), ("surface", 0, 1)):
        if len(rows := wells[wanted & wells[f"{point}_latitude"].notna()]):
            for end, share in (("heel", heel_at), ("toe", toe_at)):
                distance = share * rows.lateral_length_ft + _LANDS_AFTER_FT * (point == "surface")
                wells.loc[rows.index, axes(end)] = _moved(rows[axes(point)], rows.lateral_azimuth_deg, distance)
            wells.loc[rows.index, "lateral_estimated"], wanted[rows.index] = True, False
            log.note(f"Laterals are estimated from a location, azimuth and length for {counted(len(rows), 'well')}.")
    return wells


def _without_impossible(wells: pd.DataFrame, log: Log) -> pd.DataFrame:
    drawn = ground_ft(wells, "heel", "toe")
    too_long, too_short = drawn > MAX_LATERAL_FT, drawn < MIN_LATERAL_FT
    log.flag(wells.index[too_long], "Heel and toe are impossibly far apart, and are read as blank")
    log.flag(wells.index[too_short], "Heel and toe are too close together to be a lateral")
    unlike = ~(too_long | too_short) & (np.abs(np.log(drawn.clip(lower=1) / wells.lateral_length_ft)) > np.log(2))
    log.flag(wells.index[unlike], "Its lateral on the map and its stated length differ more than twofold")
    wells.loc[too_long | too_short, axes("heel")] = np.nan
    wells.loc[too_long, axes("toe")] = np.nan
    return wells
