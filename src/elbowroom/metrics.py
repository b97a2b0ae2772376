"""How close predictions came. An error is predicted minus actual, so a positive bias is too high."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from elbowroom.arrays import Flags, Floats, Ints
from elbowroom.errors import Refusal

_FENCE = 1.5  # Tukey's, in interquartile ranges beyond the quartiles


@dataclass(frozen=True)
class Errors:
    """`mse` and `error_variance` are in the values' unit squared, and `mse = error_variance + bias²`.

    `nrmse` is RMSE over the range of the actual values. One extreme value widens that range and flatters
    it, so `nrmse_without_outliers` repeats it without the `outliers`. Ratios are fractions, and are NaN
    where they would divide by zero; `median_percentage_error` passes over actual values of zero.
    """

    count: int
    rmse: float
    mae: float
    mse: float
    nrmse: float
    nrmse_without_outliers: float
    outliers: int
    error_variance: float
    bias: float
    r2: float
    median_percentage_error: float

    @classmethod
    def of(cls, actual: ArrayLike, predicted: ArrayLike) -> Self:
        """Over the rows that have both values; `count` says how many did."""
        truth, guess = _complete(actual, predicted)
        error, usual, nonzero = guess - truth, ~_outlying(truth), truth != 0
        mse, relative = float(np.mean(error**2)), np.abs(error[nonzero] / truth[nonzero])
        return cls(
            count=len(error),
            rmse=mse**0.5,
            mae=float(np.abs(error).mean()),
            mse=mse,
            nrmse=_over_range(error, truth),
            nrmse_without_outliers=_over_range(error[usual], truth[usual]),
            outliers=int((~usual).sum()),
            error_variance=float(error.var()),
            bias=float(error.mean()),
            r2=1 - mse / float(truth.var()) if np.ptp(truth) else np.nan,
            median_percentage_error=float(np.median(relative)) if len(relative) else np.nan,
        )


def _outlying(values: Floats) -> Flags:
    """The values beyond a box plot's whiskers."""
    lower, upper = np.quantile(values, [0.25, 0.75])
    reach = _FENCE * (upper - lower)
    return np.asarray((values < lower - reach) | (values > upper + reach))


def standard_error_of_mean(values: Floats, group: Ints) -> float:
    """Counting each group as one draw; NaN for a single group."""
    sums = np.bincount(pd.factorize(group)[0], values - values.mean())
    return float(np.sqrt(sums @ sums * len(sums) / (len(sums) - 1)) / len(values)) if len(sums) > 1 else np.nan


def rmse_standard_error(error: Floats, group: Ints) -> float:
    """How far the RMSE would move on another draw of as many groups, by the delta method."""
    return standard_error_of_mean(_rmse_influence(error), group)


def rmse_gap(error: Floats, other: Floats, group: Ints) -> tuple[float, float]:
    """One model's RMSE less another's on the same rows, and that difference's standard error."""
    return _rms(error) - _rms(other), standard_error_of_mean(_rmse_influence(error) - _rmse_influence(other), group)


@dataclass(frozen=True, eq=False)
class Confusion:
    """`counts[i, j]` is how many of class `labels[i]` were called `labels[j]`."""

    labels: tuple[object, ...]
    counts: Ints

    @classmethod
    def of(cls, actual: ArrayLike, predicted: ArrayLike) -> Self:
        """Classes are sorted, and every row needs both labels."""
        labels, codes = np.unique(np.stack([np.asarray(actual), np.asarray(predicted)]), return_inverse=True)
        truth, call = codes.reshape(2, -1)
        counts = np.bincount(truth * len(labels) + call, minlength=len(labels) ** 2)
        return cls(tuple(labels.tolist()), counts.reshape(len(labels), len(labels)))

    @property
    def accuracy(self) -> float:
        return float(np.trace(self.counts) / self.counts.sum())

    def table(self) -> pd.DataFrame:
        labels = list(self.labels)
        return pd.DataFrame(self.counts, pd.Index(labels, name="actual"), pd.Index(labels, name="predicted"))


def _complete(actual: ArrayLike, predicted: ArrayLike) -> tuple[Floats, Floats]:
    both = np.array([actual, predicted], dtype=float)
    both = both[:, np.isfinite(both).all(axis=0)]
    if both.size == 0:
        raise Refusal("No point has both a measured and a predicted value, so there is no error to measure.")
    return both[0], both[1]


def _rms(error: Floats) -> float:
    return float(np.sqrt(np.mean(error**2)))


def _over_range(error: Floats, truth: Floats) -> float:
    return _rms(error) / float(np.ptp(truth)) if np.ptp(truth) else np.nan


def _rmse_influence(error: Floats) -> Floats:
    return error**2 / (2 * _rms(error) or 1.0)
