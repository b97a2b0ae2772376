"""Trends within strata: the engineer's own way of holding rock constant."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from elbowroom.arrays import Floats, Ints
from elbowroom.causal.crossfit import Slopes, clustered_slopes
from elbowroom.causal.losses import Z95

# Below either count a bin's own trend is mostly chance.
MIN_WELLS, MIN_PADS = 30, 8


def quantile_edges(values: Floats, count: int) -> Floats:
    """The inner edges of bins with equal numbers of wells; ties stay together."""
    return np.asarray(np.unique(np.quantile(values, np.arange(1, count) / count)))


def equal_width_edges(values: Floats, count: int) -> Floats:
    """The end bins also take in the outer 1% of wells, so that one mistyped value cannot empty the others."""
    low, high = np.quantile(values, [0.01, 0.99]).tolist()
    return np.asarray(np.unique(np.linspace(low, high, count + 1)[1:-1]))


def quantile_bins(values: Floats, count: int) -> Ints:
    """Codes from 0 for bins with equal numbers of wells."""
    return np.digitize(values, quantile_edges(values, count))


def slope_within(outcome: Floats, measure: Floats, stratum: Ints, cluster: Ints) -> Slopes:
    """The common slope of outcome on measure inside the strata. With one stratum it is the raw trend."""
    return clustered_slopes(_centred(outcome, stratum), _centred(measure, stratum)[:, None], cluster)


@dataclass(frozen=True)
class Trend:
    """A slope of log yield, with its 95% interval; NaN where the wells cannot give one."""

    slope: float
    low: float
    high: float

    @property
    def clear(self) -> bool:
        return self.low > 0 or self.high < 0


@dataclass(frozen=True, eq=False)
class Comparison:
    """Wells to be compared: their log yield, a spacing measure, and their pads and clusters."""

    outcome: Floats
    measure: Floats
    pad: Ints
    cluster: Ints

    def take(self, rows: Ints) -> Self:
        return type(self)(self.outcome[rows], self.measure[rows], self.pad[rows], self.cluster[rows])

    def trend(self, stratum: Ints | None = None) -> Trend:
        """Within these strata, or over all the wells together."""
        stratum = np.zeros(len(self.measure), int) if stratum is None else stratum
        cluster, clusters = pd.factorize(self.cluster)
        if len(clusters) < 3 or np.allclose(_centred(self.measure, stratum), 0):
            return Trend(np.nan, np.nan, np.nan)
        slopes = slope_within(self.outcome, self.measure, stratum, cluster)
        return Trend(*(slopes.estimate[0] + Z95 * slopes.error[0] * np.array([0, -1, 1])).tolist())

    def by_stratum(self, stratum: Ints) -> pd.DataFrame:
        """For each stratum that has wells: its size, its own trend, and the point that its line passes through."""
        members = pd.Series(stratum).groupby(stratum).indices
        table = pd.DataFrame([self.take(rows)._summary() for rows in members.values()], index=list(members))
        return table.assign(thin=(table.wells < MIN_WELLS) | (table.pads < MIN_PADS))

    def _summary(self) -> dict[str, float]:
        least, most = np.quantile(self.measure, [0.02, 0.98])
        return {
            "wells": len(self.measure),
            "pads": len(np.unique(self.pad)),
            **vars(self.trend()),
            "measure": float(self.measure.mean()),
            "outcome": float(self.outcome.mean()),
            "least": least,
            "most": most,
        }


def _centred(values: Floats, stratum: Ints) -> Floats:
    code = pd.factorize(stratum)[0]
    return np.asarray(values - (np.bincount(code, values) / np.bincount(code))[code])
