"""Reprints the tables of docs/validation.md: `python benchmarks/validation.py`.

The real fields are read from the folder that ELBOWROOM_DATA names. `--wells 50000` times one hold-out of each
model on a synthetic basin instead, and `--basins 10` tests the share of loss found against known truth.
"""

import argparse
import time

import numpy as np
from basins import KINDS, real_studies

from elbowroom.errors import Refusal
from elbowroom.study import effect_checks
from elbowroom.study import validation_wording as wording
from elbowroom.study.core import Study
from elbowroom.study.validation import causal_forecasts, run_trials
from elbowroom.synthetic.basin import make_basin
from elbowroom.synthetic.recipe import Recipe
from elbowroom.validation.calibration import BETWEEN, loss_groups, range_calibration
from elbowroom.validation.models import Model
from elbowroom.validation.schemes import BLIND, GRID, Scheme
from elbowroom.validation.trials import Predictions, standing

PLANTED = (0.05, 0.10, 0.20)


def print_table(header, rows):
    for cells in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(cells)} |")
    print()


def print_grid(study, workers):
    schemes = GRID + BLIND
    trials = run_trials(study, schemes, workers=workers)
    made = {(trial.model, trial.scheme): trial.predictions for trial in trials}

    def cell(model, scheme):
        errors = made[model, scheme] and made[model, scheme].well_errors
        return f"{wording.amount(errors.rmse)} ({errors.median_percentage_error:.0%})" if errors else "failed"

    def gap(result):
        return f"{wording.amount(result.gap)} ± {wording.amount(result.standard_error)}" if result else ""

    rows = [[model.label, *(cell(model, scheme) for scheme in schemes)] for model in Model]
    gaps = ["" if scheme == Scheme.TRAINING else gap(standing(trials, scheme)) for scheme in schemes]
    print_table(["Model", *(scheme.label for scheme in schemes)], [*rows, ["Causal less best other", *gaps]])


def print_checks(study):
    forecasts = causal_forecasts(study)
    _, found, low, high = range_calibration(forecasts).loc[BETWEEN]
    rows = [["Wells between P90 and P10", f"{found:.0%} ({low:.0%} to {high:.0%})"]]
    try:
        delivered = effect_checks.held_out_loss_groups(study, forecasts).delivered
        shown = f"{delivered.value:.0%} ({delivered.low:.0%} to {delivered.high:.0%})" if delivered else "none"
    except Refusal as refusal:
        shown = str(refusal)
    rows.append(["Share of predicted loss found on held-out pads", shown])
    for planted in PLANTED:
        recovered = effect_checks.recover_known_loss(study, planted).recovered
        rows.append([f"Planted loss of {planted:.0%} comes back as", f"{recovered:.1%}"])
    print_table(["Check", "Result"], rows)


def print_field(study, workers):
    name = study.name
    print(f"{name}: {len(study.sample):,} wells in {study.sample.cluster.max() + 1} units; {study.outcome.title}\n")
    print_grid(study, workers)
    print_checks(study)


def print_times(wells):
    study, rows = Study(make_basin(Recipe(wells=wells)).wells), []
    print(f"{len(study.sample):,} synthetic wells\n")
    for model in Model:
        start = time.process_time()
        [trial] = run_trials(study, [Scheme.HOLD_OUT], [model])
        score = trial.failure or f"{trial.predictions.well_errors.r2:.2f}"
        rows.append([model.label, f"{time.process_time() - start:.1f}", score])
    print_table(["Model", "CPU seconds for one fit and forecast", "R²"], rows)


def share_found(recipe):
    """As the check measures it, and as it would be if each well fell short by exactly its true loss."""
    basin = make_basin(recipe)
    study = Study(basin.wells, truth=basin.truth).fitted()
    forecasts = run_trials(study, [Scheme.CROSS_VALIDATION], [Model.CAUSAL])[0].predictions
    noiseless = forecasts.wells.assign(actual=forecasts.wells.stand_alone * (1 - effect_checks.exam(study).true_loss))
    true = loss_groups(Predictions(noiseless), study.sample, effect_checks.crowding_surprise(study)).delivered.value
    found = effect_checks.held_out_loss_groups(study, forecasts).delivered
    return found.value, true, found.low <= true <= found.high


def print_shares_found(count):
    rows = []
    for number, (kind, knobs) in enumerate(KINDS.items(), 1):
        recipes = [Recipe.drawn(100 * number + seed, wells=900, **knobs) for seed in range(count)]
        found, true, covered = np.array([share_found(recipe) for recipe in recipes]).T
        rows.append([kind.capitalize(), f"{found.mean():.0%}", f"{true.mean():.0%}", f"{covered.sum():.0f} of {count}"])
    print_table(["Basins", "Share found, mean", "True share, mean", "Intervals that hold the true share"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wells", type=int)
    parser.add_argument("--basins", type=int)
    parser.add_argument("--workers", type=int, default=1)
    options = parser.parse_args()
    if options.wells:
        print_times(options.wells)
    elif options.basins:
        print_shares_found(options.basins)
    else:
        for field in real_studies().values():
            print_field(field.fitted(), options.workers)
