"""Logs averaged over zones: one row for each well and zone, ready to be mapped."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from elbowroom.arrays import Flags, Floats
from elbowroom.geology.logs.curves import KINDS
from elbowroom.geology.logs.log import ZONE, Log
from elbowroom.wells import Column, Role

WHOLE_LOG = "Whole log"
_LEAST_COVER = 0.5


@dataclass(frozen=True, eq=False)
class ZoneAverages:
    """`table` has well, zone, longitude, latitude, `filled_share` and the `columns`."""

    table: pd.DataFrame
    columns: dict[str, Column]

    @property
    def zones(self) -> list[str]:
        return list(self.table.zone.unique())


def zone_averages(logs: Sequence[Log], curves: Sequence[str], facies: Mapping[str, pd.Series]) -> ZoneAverages:
    """Curves as measured, with resistivity as a geometric mean, and each facies' share of the classified depths.

    An average needs half of its zone. A top or thickness that the log's own ends cut off is left blank.
    """
    zoned = any(ZONE in log.labels for log in logs)
    classes = sorted({name for calls in facies.values() for name in calls.dropna().unique()})
    rows = []
    for log in logs:
        zones = log.label(ZONE) if zoned else pd.Series(WHOLE_LOG, log.curves.index)
        (codes, names), values = pd.factorize(zones), log.scaled(curves)
        for code, zone in enumerate(names):
            inside = codes == code
            row = {"well": log.name, "zone": zone, "longitude": log.longitude, "latitude": log.latitude}
            shares = _shares(facies[log.name][inside], classes) if log.name in facies else {}
            rows.append(row | _extent(log, inside) | _means(log, values, inside, curves) | shares)
    table, columns = pd.DataFrame(rows), _columns(logs, curves, classes)
    return ZoneAverages(table, {name: c for name, c in columns.items() if name in table and table[name].notna().any()})


def _columns(logs: Sequence[Log], curves: Sequence[str], classes: Sequence[str]) -> dict[str, Column]:
    columns = {"top": Column("Zone top", Role.ROCK, "ft"), "thickness": Column("Zone thickness", Role.ROCK, "ft")}
    for curve in curves:
        found, log = next(((name, log) for log in logs if (name := log.find(curve))), (curve, logs[0]))
        label = KINDS[found].label if found in KINDS else found
        columns[f"mean {curve}"] = Column(label, Role.ROCK, log.units.get(found, ""))
    return columns | share_columns(classes)


def share_columns(classes: Sequence[str]) -> dict[str, Column]:
    return {f"share {name}": Column(f"Share of {name}", Role.ROCK, "fraction") for name in classes}


def _extent(log: Log, inside: Flags) -> dict[str, float]:
    depth = log.depth_ft[inside]
    top = depth.min() if depth.min() > log.depth_ft.min() else np.nan
    base = depth.max() + log.step_ft if depth.max() < log.depth_ft.max() else np.nan
    return {"top": float(top), "thickness": float(base - top)}


def _means(log: Log, values: Floats, inside: Flags, curves: Sequence[str]) -> dict[str, float]:
    """`values` are the log's scaled curves."""
    counts = np.isfinite(values[inside]).sum(axis=0)
    means = np.nansum(values[inside], axis=0) / np.where(counts >= _LEAST_COVER * inside.sum(), counts, np.nan)
    averages = {
        f"mean {curve}": 10**mean if log.is_logarithmic(curve) else mean
        for curve, mean in zip(curves, means, strict=True)
    }
    return averages | {"filled_share": float(log.was_filled(curves)[inside].any(axis=1).mean())}


def _shares(calls: pd.Series, classes: Sequence[str]) -> dict[str, float]:
    if calls.notna().mean() < _LEAST_COVER:
        return {}
    shares = calls.value_counts(normalize=True)
    return {f"share {name}": float(shares.get(name, 0.0)) for name in classes}
