"""Small fields laid out in feet on the ellipsoid, without the package's own projection."""

import numpy as np
import pandas as pd
from pyproj import Geod

from elbowroom.settings import SpacingRules
from elbowroom.spacing.measures import drilled_measures
from elbowroom.spacing.neighbours import named_pairs
from elbowroom.spacing.table import drilled_pairs
from elbowroom.wells import WellSet

GEOD, FT, RULES, START = Geod(ellps="WGS84"), 0.3048, SpacingRules(), pd.Timestamp("2020-01-01")


def place(x, y, origin=(-103.5, 32.0), turn=0.0):
    """Longitude and latitude of a point x feet east and y feet north of `origin`, with the field turned clockwise."""
    return GEOD.fwd(*origin, np.degrees(np.arctan2(x, y)) + turn, np.hypot(x, y) * FT)[:2]


def well(name, x=0.0, y=0.0, length=10_000.0, azimuth=0.0, day=0, **columns):
    """A lateral whose heel is at (x, y)."""
    toe = (x + length * np.sin(np.radians(azimuth)), y + length * np.cos(np.radians(azimuth)))
    date = pd.NaT if day is None else START + pd.Timedelta(days=day)
    return {"well_id": name, "heel": (x, y), "toe": toe, "first_production_date": date, "tvd_ft": 9000.0, **columns}


def spot(name, x=None, y=None, day=0, **columns):
    """A well with no lateral and, at most, a location."""
    date = START + pd.Timedelta(days=day)
    return {"well_id": name, "first_production_date": date, **({} if x is None else {"at": (x, y)}), **columns}


def table_of(*wells, **placing):
    rows = [dict(each) for each in wells]
    for row in rows:
        for point, prefix in (("heel", "heel_"), ("toe", "toe_"), ("at", "")):
            if point in row:
                row[f"{prefix}longitude"], row[f"{prefix}latitude"] = place(*row.pop(point), **placing)
    return pd.DataFrame(rows)


def field(*wells, **placing):
    return WellSet.of(table_of(*wells, **placing), {})


def pairs_in(wells, rules=RULES):
    return named_pairs(wells.table, drilled_pairs(wells, rules)).set_index(["well_id", "neighbour_id"]).sort_index()


def measures_in(wells, rules=RULES):
    return drilled_measures(wells, drilled_pairs(wells, rules), rules).set_index(wells.table.well_id)
