"""A small field whose spacing is known by construction, and ways to save it."""

import numpy as np
import pandas as pd
from pyproj import Geod

from elbowroom.intake import Answers, Topic, read_wells
from elbowroom.intake.sources import Source
from elbowroom.settings import SpacingRules
from elbowroom.spacing.table import drilled_pairs

GEOD = Geod(ellps="WGS84")
ACROSS_FT = np.array([0.0, 500, 1200, 2100])
IDS = ["0512370001", "0512370002", "0512370003", "0512370004"]


def place(east_ft, north_ft, origin=(-104.2, 40.5)):
    east, north = np.broadcast_arrays(np.asarray(east_ft, float), np.asarray(north_ft, float))
    start = [np.full(east.shape, value) for value in origin]
    return [
        np.round(a, 8)
        for a in GEOD.fwd(*start, np.degrees(np.arctan2(east, north)), np.hypot(east, north) * 0.3048)[:2]
    ]


def field(origin=(-104.2, 40.5)):
    """Four wells drilled north, the last a bench lower."""
    heel, toe = place(ACROSS_FT, 0, origin), place(ACROSS_FT, 8000, origin)
    return pd.DataFrame(
        {
            "well_id": IDS,
            "well_name": ["Añelo 1", "Añelo 2", "Añelo 3", "Añelo 4"],
            "first_production_date": pd.to_datetime(["2017-02-13", "2020-05-04", "2020-05-21", "2022-11-30"]),
            "heel_longitude": heel[0],
            "heel_latitude": heel[1],
            "toe_longitude": toe[0],
            "toe_latitude": toe[1],
            "tvd_ft": [7200.0, 7200, 7200, 7500],
            "lateral_length_ft": 8000.0,
            "oil_12mo_bbl": [150_000.0, 121_000, 117_500, 98_000],
        }
    )


def csv(table, name="wells.csv", **options):
    return Source(name, table.to_csv(index=False, **options).encode())


def said(**topics):
    """`said(unit={"TVD": "m"}, dates="day-first")`"""
    nested = {topic: value if isinstance(value, dict) else {"": value} for topic, value in topics.items()}
    return Answers({(Topic(topic), subject): a for topic, given in nested.items() for subject, a in given.items()})


def read(*files, **topics):
    sources = [csv(f, f"file{n}.csv") if isinstance(f, pd.DataFrame) else f for n, f in enumerate(files)]
    return read_wells(sources, said(**topics))


def assert_is_the_field(wells, within_ft=1.0):
    pairs, truth = drilled_pairs(wells, SpacingRules()), field()
    assert len(wells) == 4
    assert len(pairs) == 12
    well, other = pairs.well.to_numpy(), pairs.neighbour.to_numpy()
    dates, depth = truth.first_production_date.to_numpy(), truth.tvd_ft.to_numpy()
    np.testing.assert_allclose(pairs.horizontal_ft, np.abs(ACROSS_FT[well] - ACROSS_FT[other]), atol=within_ft)
    np.testing.assert_allclose(pairs.vertical_ft, depth[other] - depth[well], atol=within_ft)
    np.testing.assert_allclose(pairs.overlap, 1, atol=0.02)
    np.testing.assert_allclose(pairs.age_days, (dates[well] - dates[other]) / np.timedelta64(1, "D"))


def months(count=14):
    """A steady 100 bbl and 200 Mcf a day, in whole months from each well's start."""
    starts = field().first_production_date.dt.to_period("M").dt.to_timestamp()
    rows = [
        (i, m) for i, start in zip(IDS, starts, strict=True) for m in pd.date_range(start, periods=count, freq="MS")
    ]
    table = pd.DataFrame(rows, columns=["id", "month"])
    days = table.month.dt.days_in_month
    return table.assign(days=days, oil=100.0 * days, gas=200.0 * days)


def stations():
    """A quarter circle of 600 ft radius from the vertical, then straight north: so the path is known exactly."""
    rows = []
    for well, depth in zip(IDS, field().tvd_ft, strict=True):
        kick, landed = depth - 600, depth - 600 + 300 * np.pi
        rows += [(well, md, 0.0, 0.0, 0.0, md) for md in (0, kick)]
        for angle in np.radians([30, 60]):
            rows.append(
                (well, kick + 600 * angle, np.degrees(angle), 0, 600 * (1 - np.cos(angle)), kick + 600 * np.sin(angle))
            )
        rows += [
            (well, landed + out, 90.0, (0.01, 359.99)[n % 2], 600 + out, depth)
            for n, out in enumerate(range(0, 8001, 1000))
        ]
    return pd.DataFrame(rows, columns=["id", "md", "inc", "azi", "north", "tvd"])


def wellheads():
    longitude, latitude = place(ACROSS_FT, -600)
    return field()[["well_id", "first_production_date"]].assign(Longitude=longitude, Latitude=latitude)
