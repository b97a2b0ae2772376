"""Columns of any kind, with gaps and typos, as numbers that a model can use."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from elbowroom.arrays import Floats
from elbowroom.histories import epoch_days
from elbowroom.units import DAYS_PER_YEAR

_MIN_WELLS_PER_LEVEL, _MAX_LEVELS = 8, 60
_MAX_INTERACTING = 12
_BENDS = np.array([-1.5, -0.75, 0.0, 0.75, 1.5])


def as_numbers(values: pd.Series) -> Floats:
    """Dates become years since 1970."""
    if values.dtype == np.float64:
        return np.asarray(values)
    if pd.api.types.is_datetime64_any_dtype(values):
        return epoch_days(values) / DAYS_PER_YEAR
    return np.asarray(pd.to_numeric(values, errors="coerce").to_numpy(float, na_value=np.nan))


@dataclass(frozen=True)
class Scale:
    """Turns one numeric column into standard scores, held inside the range that was fitted."""

    name: str
    low: float
    high: float
    logged: bool
    centre: float
    spread: float
    has_gaps: bool

    @classmethod
    def learn(cls, name: str, values: Floats) -> Self | None:
        known = values[np.isfinite(values)]
        if len(known) < _MIN_WELLS_PER_LEVEL:
            return None
        # Trimming the ends keeps one mistyped depth from flattening the whole column.
        low, high = np.quantile(known, [0.005, 0.995], method="nearest").tolist()
        if low == high:
            return None
        logged = low > 0 and name != "first_production_date"
        held = np.log(known.clip(low, high)) if logged else known.clip(low, high)
        return cls(name, low, high, logged, float(held.mean()), float(held.std()), len(known) < len(values))

    def score(self, values: Floats) -> Floats:
        held = values.clip(self.low, self.high)
        return np.asarray(((np.log(held) if self.logged else held) - self.centre) / self.spread)


@dataclass(frozen=True, eq=False)
class Features:
    """An encoding learnt from the fitted wells. A label never seen reads as the average one."""

    scales: tuple[Scale, ...]
    levels: dict[str, dict[str, float]]  # each label's share of the wells
    correlation: Floats  # between the scores

    @classmethod
    def learn(cls, table: pd.DataFrame, names: tuple[str, ...]) -> Self:
        scales, levels = [], {}
        for name in names:
            values = table[name]
            if pd.api.types.is_numeric_dtype(values) or pd.api.types.is_datetime64_any_dtype(values):
                scales.append(Scale.learn(name, as_numbers(values)))
                continue
            counts = values.astype("str").value_counts().sort_index().nlargest(_MAX_LEVELS)
            counts = counts[counts.between(_MIN_WELLS_PER_LEVEL, len(table) - _MIN_WELLS_PER_LEVEL)]
            if len(counts):
                levels[name] = (counts / len(table)).to_dict()
        kept = tuple(filter(None, scales))
        scores = np.nan_to_num(_scores(kept, table))
        return cls(kept, levels, scores.T @ scores / len(table) + 0.1 * np.eye(len(kept)))

    @property
    def names(self) -> list[str]:
        """The source column of each column of `matrix`."""
        return [scale.name for scale in self.scales] + [name for name, shares in self.levels.items() for _ in shares]

    def matrix(self, table: pd.DataFrame) -> Floats:
        """Standard scores, with blanks as average, then an indicator for each label."""
        return np.hstack([np.nan_to_num(_scores(self.scales, table)), self._indicators(table)])

    def blocks(self, table: pd.DataFrame) -> list[Floats]:
        """Terms for a ridge model, in groups that each earn their own penalty."""
        scores = _scores(self.scales, table)
        gaps = np.isnan(scores)[:, [scale.has_gaps for scale in self.scales]]
        scores = self._filled(scores)
        bends = np.sqrt((scores[:, :, None] - _BENDS) ** 2 + 0.25).reshape(len(table), -1)
        first, second = np.triu_indices(min(len(self.scales), _MAX_INTERACTING), k=1)
        return [
            np.hstack([scores, gaps]),
            self._indicators(table),
            bends,
            scores[:, first] * scores[:, second],
        ]

    def _filled(self, scores: Floats) -> Floats:
        """Blanks read as what the well's other columns suggest: a recent well's missing frac was a recent one."""
        blank, filled = np.isnan(scores), np.nan_to_num(scores)
        gappy = np.flatnonzero(blank.any(axis=1))
        patterns, pattern_of = np.unique(blank[gappy], axis=0, return_inverse=True)
        for number, gap in enumerate(patterns):
            rows = gappy[pattern_of == number]
            pulls = np.linalg.solve(self.correlation[np.ix_(~gap, ~gap)], self.correlation[np.ix_(~gap, gap)])
            filled[np.ix_(rows, gap)] = filled[np.ix_(rows, ~gap)] @ pulls
        return filled

    def _indicators(self, table: pd.DataFrame) -> Floats:
        blocks = [np.empty((len(table), 0))]
        for name, shares in self.levels.items():
            labels = table[name].astype("str") if name in table else [None] * len(table)
            code = pd.Index(list(shares)).get_indexer(labels)
            # Where every fitted well had a label, an unknown one is the average, not a class of its own.
            unknown = np.fromiter(shares.values(), float) * (sum(shares.values()) > 0.99)
            blocks.append(np.vstack([np.eye(len(shares)), unknown])[code])
        return np.hstack(blocks)


def _scores(scales: tuple[Scale, ...], table: pd.DataFrame) -> Floats:
    scores = np.full((len(table), len(scales)), np.nan)
    for position, scale in enumerate(scales):
        if scale.name in table:
            scores[:, position] = scale.score(as_numbers(table[scale.name]))
    return scores
