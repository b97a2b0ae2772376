"""One model under one scheme, and how the models rank."""

import logging
from collections.abc import Iterable
from concurrent.futures import BrokenExecutor
from dataclasses import asdict, dataclass, fields
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from elbowroom.arrays import Floats
from elbowroom.causal.sample import Sample
from elbowroom.errors import Cancelled, Refusal
from elbowroom.metrics import Errors, rmse_gap, rmse_standard_error
from elbowroom.validation.models import Model
from elbowroom.validation.schemes import Scheme

METRICS = [field.name for field in fields(Errors)]


@dataclass(frozen=True, eq=False)
class Predictions:
    """`wells` has `actual`, `predicted`, `pad` and `cluster`, indexed by the tested wells' positions in the sample."""

    wells: pd.DataFrame

    @classmethod
    def of(cls, sample: Sample, predicted: pd.DataFrame) -> Self:
        rows = predicted.index
        return cls(predicted.assign(actual=sample.volume[rows], pad=sample.pad[rows], cluster=sample.cluster[rows]))

    @cached_property
    def error(self) -> Floats:
        return np.asarray(self.wells.predicted - self.wells.actual)

    @cached_property
    def pads(self) -> pd.DataFrame:
        return self.wells.groupby("pad")[["actual", "predicted"]].sum()

    @cached_property
    def well_errors(self) -> Errors:
        return Errors.of(self.wells.actual, self.wells.predicted)

    @cached_property
    def pad_errors(self) -> Errors:
        return Errors.of(self.pads.actual, self.pads.predicted)

    @cached_property
    def rmse_standard_error(self) -> float:
        return rmse_standard_error(self.error, self.wells.cluster.to_numpy())


@dataclass(frozen=True, eq=False)
class Trial:
    """Without `predictions`, `failure` says why."""

    model: Model
    scheme: Scheme
    predictions: Predictions | None
    failure: str = ""


def trial_name(model: Model, scheme: Scheme) -> str:
    return f"{model.label}, {scheme.label.lower()}"


def run_trial(model: Model, scheme: Scheme, sample: Sample, parts: Iterable[pd.DataFrame]) -> Trial:
    """`parts` fits and predicts a split at a time. A model that fails says so in its trial, and the others carry on."""
    try:
        predicted = pd.concat(list(parts)).sort_index()
    except Cancelled:
        raise
    except (MemoryError, BrokenExecutor) as error:  # no fault of the model's
        raise Refusal("The comparison was stopped, most likely for lack of memory. Try fewer workers.") from error
    except Refusal as refusal:
        return Trial(model, scheme, None, f"It could not be fitted to the training part. {refusal}")
    except Exception as error:  # the libraries raise errors of every kind
        logging.getLogger(__name__).debug("%s failed under %s", model, scheme, exc_info=True)
        return Trial(model, scheme, None, f"The model broke down ({type(error).__name__}: {error}).")
    if not np.isfinite(predicted.predicted).all():
        return Trial(model, scheme, None, "The model gave no number for some wells.")
    return Trial(model, scheme, Predictions.of(sample, predicted))


@dataclass(frozen=True)
class Standing:
    """The causal forecast's RMSE less that of the best other model, with the difference's standard error."""

    rival: Model
    rmse: float
    gap: float
    standard_error: float


def standing(trials: Iterable[Trial], scheme: Scheme) -> Standing | None:
    """None until the causal forecast and a rival have both been tried under `scheme`."""
    tried = {trial.model: trial.predictions for trial in trials if trial.scheme == scheme and trial.predictions}
    ours = tried.pop(Model.CAUSAL, None)
    if ours is None or not tried:
        return None
    rival = min(tried, key=lambda model: tried[model].well_errors.rmse)
    gap, error = rmse_gap(ours.error, tried[rival].error, ours.wells.cluster.to_numpy())
    return Standing(rival, ours.well_errors.rmse, gap, error)


def metrics_table(trials: Iterable[Trial], unit: str) -> pd.DataFrame:
    """A row for each trial: the metrics for wells, then for pad totals. A failed trial has only its `note`."""
    rows = []
    for trial in trials:
        flattering = "Flattering: tested on the wells that it learnt from." if trial.scheme == Scheme.TRAINING else ""
        row: dict[str, object] = {"model": trial.model.value, "scheme": trial.scheme.value, "unit": unit}
        if made := trial.predictions:
            row |= asdict(made.well_errors) | {"rmse_standard_error": made.rmse_standard_error}
            row |= {f"pad_{name}": value for name, value in asdict(made.pad_errors).items()}
        rows.append(row | {"note": trial.failure or flattering})
    scores = [name for name in METRICS if name != "count"]
    columns = ["model", "scheme", *scores, "rmse_standard_error", "count", *(f"pad_{name}" for name in METRICS)]
    counts = dict.fromkeys(("count", "outliers", "pad_count", "pad_outliers"), "Int64")
    return pd.DataFrame(rows, columns=[*columns, "unit", "note"]).astype(counts)
