"""A missing curve, modelled from the others and scored on wells that the model never saw."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from elbowroom.arrays import Floats, Ints
from elbowroom.errors import Refusal
from elbowroom.geology.logs.log import Log
from elbowroom.metrics import Errors
from elbowroom.splits import group_folds

GOOD_NRMSE = 0.1
_PENALTIES = (0.001, 0.01, 0.1, 1.0)  # for each sample
_MOST_SAMPLES, _FOLDS, _FEWEST_SAMPLES = 40_000, 10, 20


@dataclass(frozen=True, eq=False)
class Filling:
    """`held_out` has `well`, `measured` and `modelled`, with resistivity as its logarithm."""

    logs: tuple[Log, ...]
    held_out: pd.DataFrame
    count: int

    @property
    def nrmse(self) -> float:
        """RMSE over the range of the measured values, without the outliers that would widen it."""
        return Errors.of(self.held_out.measured, self.held_out.modelled).nrmse_without_outliers

    def scores(self) -> pd.DataFrame:
        errors = {well: Errors.of(rows.measured, rows.modelled) for well, rows in self.held_out.groupby("well")}
        rows = [(well, e.nrmse_without_outliers, e.nrmse, e.bias, e.count) for well, e in errors.items()]
        return pd.DataFrame(rows, columns=["well", "nrmse", "nrmse_with_outliers", "bias", "samples"])


class _Model:
    """Ridge regression on the curves, their squares and their products. It stays inside the ranges that it saw."""

    def __init__(self, inputs: Floats, target: Floats, penalty: float) -> None:
        from sklearn.linear_model import Ridge

        self._limits, self._range = np.quantile(inputs, [0.002, 0.998], axis=0), (target.min(), target.max())
        self._centre, self._spread = inputs.mean(axis=0), inputs.std(axis=0).clip(min=1e-12)
        self._ridge = Ridge(penalty * len(target)).fit(self._terms(inputs), target)

    def predict(self, inputs: Floats) -> Floats:
        return np.asarray(self._ridge.predict(self._terms(inputs)).clip(*self._range))

    def _terms(self, inputs: Floats) -> Floats:
        from sklearn.preprocessing import PolynomialFeatures

        scores = (inputs.clip(*self._limits) - self._centre) / self._spread
        return np.asarray(PolynomialFeatures(include_bias=False).fit_transform(scores))


def fill_curve(logs: Sequence[Log], curve: str, others: Sequence[str], seed: int = 0) -> Filling:
    """Fills `curve` wherever all the `others` are there. Values that were themselves filled are never used."""
    names = [curve, *(name for name in others if name != curve)]
    tables = [np.where(log.was_filled(names), np.nan, log.scaled(names)) for log in logs]
    values, well = np.vstack(tables), np.repeat(np.arange(len(logs)), [len(log) for log in logs])
    rows = np.random.default_rng(seed).permutation(np.flatnonzero(np.isfinite(values).all(axis=1)))[:_MOST_SAMPLES]
    if len(names) < 2 or len(rows) < _FEWEST_SAMPLES or len(set(well[rows])) < 2:
        raise Refusal(f"Filling {curve} needs two wells that have it and other curves too, so that it can be tested.")
    target, inputs = values[rows, 0], values[rows, 1:]
    trials = {penalty: _held_out(inputs, target, well[rows], penalty, seed) for penalty in _PENALTIES}
    penalty = min(trials, key=lambda penalty: float(np.sum((trials[penalty] - target) ** 2)))
    model, donor = _Model(inputs, target, penalty), logs[well[rows[0]]]
    filled = [_filled(log, table, curve, model, donor) for log, table in zip(logs, tables, strict=True)]
    held_out = {"well": [logs[n].name for n in well[rows]], "measured": target, "modelled": trials[penalty]}
    return Filling(tuple(log for log, _ in filled), pd.DataFrame(held_out), sum(count for _, count in filled))


def _held_out(inputs: Floats, target: Floats, well: Ints, penalty: float, seed: int) -> Floats:
    modelled = np.empty(len(target))
    for split in group_folds(well, _FOLDS, seed):
        modelled[split.test] = _Model(inputs[split.train], target[split.train], penalty).predict(inputs[split.test])
    return modelled


def _filled(log: Log, values: Floats, curve: str, model: _Model, donor: Log) -> tuple[Log, int]:
    gaps = np.isnan(values[:, 0]) & np.isfinite(values[:, 1:]).all(axis=1)
    if not gaps.any():
        return log, 0
    known_as = donor.find(curve) or curve
    name, modelled = log.find(curve) or known_as, model.predict(values[gaps, 1:])
    column = log.curves.reindex(columns=[name])[name].to_numpy(float, copy=True)
    column[gaps] = 10**modelled if donor.is_logarithmic(curve) else modelled
    marks = log.filled.reindex(log.curves.index)
    marks = marks.assign(**{name: gaps | marks.get(name, False)})
    units = {name: donor.units[known_as]} | log.units
    return replace(log, curves=log.curves.assign(**{name: column}), filled=marks, units=units), int(gaps.sum())
