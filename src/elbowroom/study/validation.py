"""A study's model comparison, blind tests and errors. Each trial is cached as it finishes."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise, product

import numpy as np
import pandas as pd

from elbowroom.errors import Refusal
from elbowroom.progress import Progress, part_of, silent
from elbowroom.splits import Split
from elbowroom.study.cache import finished, stage
from elbowroom.study.core import Study
from elbowroom.validation.models import Model, predict
from elbowroom.validation.schemes import BLIND, BLOCKS, FOLDS, GRID, Scheme, splits_for
from elbowroom.validation.trials import Predictions, Trial, metrics_table, run_trial, trial_name
from elbowroom.validation.workers import Mapper, shared_map

Picked = tuple[int, ...]  # the clusters that the user chose to hold out
# Rough relative costs, which order the work and pace the progress bar.
_COST = dict.fromkeys(Model, 1.0) | {Model.OFFSET_AVERAGE: 0.1, Model.LEAST_SQUARES: 0.1, Model.CAUSAL: 4.0}
_FITS = {Scheme.CROSS_VALIDATION: FOLDS, Scheme.SPATIAL_BLOCKS: BLOCKS}


def cross_fitted(study: Study) -> Predictions:
    """The fit's own predictions, known at once.

    A well's drilling unit is held out of the production model and the loss curve, but the tuning and the causal
    forest saw every well. So these are a little kinder than a trial, which refits everything.
    """
    predicted = study.result.wells.held_out_volume.to_frame("predicted")
    return stage(lambda: Predictions.of(study.sample, predicted), "cross-fitted", study.fit_key)


def scheme_splits(study: Study, scheme: Scheme, picked: Picked = ()) -> list[Split]:
    seed = study.settings.fit.seed
    return stage(lambda: splits_for(scheme, study.sample, seed, picked), "splits", study.fit_key, scheme, picked)


def run_trials(
    study: Study,
    schemes: Sequence[Scheme],
    models: Sequence[Model] = tuple(Model),
    picked: Picked = (),
    progress: Progress = silent,
    workers: int = 1,
) -> list[Trial]:
    """Every model under every scheme, quickest first. `workers` processes share all the fits."""
    cost = {(model, scheme): _COST[model] * _FITS.get(scheme, 1) for model, scheme in product(models, schemes)}
    order = sorted(cost, key=cost.__getitem__)
    marks = np.cumsum([0, *map(cost.__getitem__, order)]) / sum(cost.values())
    # Splitting fills the sample's caches, so it must be over before another thread copies the sample to the workers.
    splits = {scheme: _splits_or_reason(study, scheme, picked) for scheme in schemes}
    with shared_map(workers) as mapper:
        started = {
            (model, scheme): _start(study, model, scheme, splits[scheme], picked, part_of(progress, *span), mapper)
            for (model, scheme), span in zip(order, pairwise(marks), strict=True)
        }
        trials = {task: stage(finish, *_key(study, *task, picked)) for task, finish in started.items()}
    return [trials[task] for task in cost]


def finished_trials(study: Study, schemes: Sequence[Scheme], picked: Picked = ()) -> list[Trial]:
    """Those that are ready now."""
    found = (finished(*_key(study, model, scheme, picked)) for model, scheme in product(Model, schemes))
    return [trial for trial in found if trial is not None]


def causal_forecasts(study: Study) -> Predictions | None:
    """The causal forecast's cross-validated predictions, if they are ready."""
    trial: Trial | None = finished(*_key(study, Model.CAUSAL, Scheme.CROSS_VALIDATION, ()))
    return trial.predictions if trial else None


def best_known(study: Study) -> Predictions:
    """Every well's held-out prediction: from full cross-validation once that has run, and until then the fit's."""
    return causal_forecasts(study) or cross_fitted(study)


def validate(study: Study, progress: Progress = silent, workers: int = 1) -> pd.DataFrame:
    """The metrics of each model under each scheme, blind tests included."""
    trials = run_trials(study, GRID + BLIND, progress=progress, workers=workers)
    return metrics_table(trials, study.outcome.plain_unit)


def _key(study: Study, model: Model, scheme: Scheme, picked: Picked) -> tuple[object, ...]:
    return "trial", study.fit_key, model, scheme, picked if scheme == Scheme.PICKED else ()


def _splits_or_reason(study: Study, scheme: Scheme, picked: Picked) -> list[Split] | str:
    try:
        return scheme_splits(study, scheme, picked)
    except Refusal as refusal:
        return str(refusal)


def _start(
    study: Study,
    model: Model,
    scheme: Scheme,
    splits: list[Split] | str,
    picked: Picked,
    progress: Progress,
    mapper: Mapper,
) -> Callable[[], Trial]:
    """Hands a trial's fits to `mapper`, and returns the function that waits for them."""
    if done := finished(*_key(study, model, scheme, picked)):
        return lambda: done
    if isinstance(splits, str):
        return partial(Trial, model, scheme, None, splits)
    sample = study.sample
    parts = mapper(partial(predict, model, sample, settings=study.settings.fit), splits)
    return lambda: run_trial(model, scheme, sample, _reported(parts, len(splits), trial_name(model, scheme), progress))


def _reported(parts: Iterator[pd.DataFrame], count: int, name: str, progress: Progress) -> Iterator[pd.DataFrame]:
    for done in range(count):
        progress(done / count, f"{name}: part {done + 1} of {count}" if count > 1 else name)
        yield next(parts)
