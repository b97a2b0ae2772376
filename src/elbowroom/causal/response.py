"""Fit the exposure curve: Gauss-Newton on residual against residual, orthogonal at every step."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.optimize import lsq_linear
from scipy.special import softmax

from elbowroom.arrays import Floats, Ints
from elbowroom.causal.contrasts import Contrasts, mixture
from elbowroom.causal.crossfit import Slopes
from elbowroom.causal.exposure import HIGHEST, LOWEST, SHAPE_COUNT, SPREAD, TYPICAL, effect_and_slopes
from elbowroom.causal.features import Features
from elbowroom.causal.first_stage import FirstStage
from elbowroom.progress import Progress, silent

_MAX_STEPS, _HELD_OUT_FOLDS = 12, 10
_CONVERGED = 0.4  # a step's length, in standard errors
_MAX_MOVE = 1.5  # in prior standard deviations
# Prior spread of a modifier's pull on log reach and log size, for each standard deviation of the modifier.
_ON_REACH, _ON_SIZE = 0.055, 0.045
# Most columns hardly matter and a few matter a lot, so each modifier's spread is scaled by one of these.
_RELEVANCE, _RELEVANCE_ODDS = np.array([0.1, 0.7, 1.6]), np.array([0.6, 0.2, 0.2])
# Fracture half-length grows roughly as the cube root of the job's size.
_PROPPANT_ON_REACH = 0.3


@dataclass(frozen=True, eq=False)
class Prior:
    mean: Floats
    spread: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True, eq=False)
class Response:
    """The fitted parameters, and the whitened residual at them.

    `held_out_change` is how each measurement's residualised effect moves when the parameters are refitted
    without its fold, by one Gauss-Newton step.
    """

    parameters: Slopes
    residual: Floats
    held_out_change: Floats
    likeliest_case: Floats


def prior_for(modifiers: Features) -> Prior:
    count = len(modifiers.names)
    on_reach = np.zeros(count)
    for position, scale in enumerate(modifiers.scales):
        if scale.name == "proppant_lb_per_ft" and scale.logged:
            on_reach[position] = _PROPPANT_ON_REACH * scale.spread
    # Many modifiers share one budget of variation, so that adding columns does not add noise.
    thinning = min(1.0, np.sqrt(6 / max(count, 1)))
    return Prior(
        np.r_[TYPICAL, on_reach, np.zeros(count)],
        np.r_[SPREAD, np.repeat([_ON_REACH, _ON_SIZE], count) * thinning],
        np.r_[LOWEST, np.full(2 * count, -1.0)],
        np.r_[HIGHEST, np.full(2 * count, 1.0)],
    )


def fit_response(
    stage: FirstStage, contrasts: Contrasts, modifiers: Floats, prior: Prior, progress: Progress = silent
) -> Response:
    base, parameters, damping, last = prior, prior.mean, 1.0, np.zeros(len(prior.mean))
    for step in range(_MAX_STEPS):
        progress(1 - 0.7**step, f"Fitting the loss curve, step {step + 1}")
        effect, slopes = effect_and_slopes(parameters, stage.around, modifiers)
        residualised = stage.residualise(stage.average @ np.column_stack([effect, slopes]))
        surprises = stage.noise.whiten(residualised)
        residual, slopes = stage.outcome_surprise + surprises[:, 0], -surprises[:, 1:]
        # Linearised here, the problem is a regression of `working` on `slopes` about the prior's mean.
        working = residual + slopes @ (parameters - prior.mean)
        cases = contrasts.cases(working, slopes, prior.spread**-2)
        both, shares = np.column_stack([slopes, working]), [share for share, _ in cases]
        grams = [both.T @ contrasts.cleaned(case, both) for _, case in cases]
        prior = _with_relevance(base, np.average(grams, axis=0, weights=shares))
        precision, solutions = prior.spread**-2, [_bounded(gram, prior) for gram in grams]
        move = np.average(solutions, axis=0, weights=shares) - parameters
        converged = np.sum((slopes @ move) ** 2) + precision @ move**2 < _CONVERGED**2
        damping = damping / 2 if (precision * move) @ last < 0 else min(1.0, 1.3 * damping)
        last = move * damping / max(1.0, float(np.abs(move / prior.spread).max()) / _MAX_MOVE)
        parameters, residual = parameters + last, residual - slopes @ last
        if converged:
            break

    parts = [
        (share, Slopes(solution, contrasts.slopes_given(case, working, slopes, precision).covariance))
        for (share, case), solution in zip(cases, solutions, strict=True)
    ]
    likeliest, fold = max(cases, key=lambda case: case[0])[1], stage.noise.cluster % _HELD_OUT_FOLDS
    shifts = _held_out_shifts(contrasts.cleaned(likeliest, np.column_stack([slopes, residual])), precision, fold)
    change = (residualised[:, 1:] * shifts[fold]).sum(axis=1)
    return Response(Slopes(parameters, mixture(parts).covariance), residual, change, likeliest)


def _held_out_shifts(columns: Floats, precision: Floats, fold: Ints) -> Floats:
    """For each fold, the parameters' move when it is left out. `columns` holds the slopes, then the residual."""
    total = columns[:, :-1].T @ columns[:, :-1] + np.diag(precision)
    grams = (columns[fold == part].T @ columns[fold == part] for part in range(_HELD_OUT_FOLDS))
    return np.array([-np.linalg.solve(total - gram[:-1, :-1], gram[:-1, -1]) for gram in grams])


def _with_relevance(prior: Prior, gram: Floats) -> Prior:
    """Loosen or tighten each modifier's prior, in turn, by the evidence that it matters given the others."""
    count = (len(prior.spread) - SHAPE_COUNT) // 2
    spread = prior.spread.copy()
    for modifier in [*range(count)] * 2:
        own = SHAPE_COUNT + modifier + np.array([0, count])
        evidence, strength = [], []
        for relevance in _RELEVANCE:
            spread[own] = relevance * prior.spread[own]
            posterior = gram[:-1, :-1] + np.diag(spread**-2)
            inverse = np.linalg.inv(posterior)
            fit = gram[:-1, -1] @ inverse @ gram[:-1, -1]
            evidence.append((fit - np.linalg.slogdet(posterior)[1]) / 2 - np.log(spread).sum())
            strength.append(np.sum(1 - np.diag(inverse)[own] / spread[own] ** 2))
        # The single spread that shrinks as much as the average of the three does.
        wanted = softmax(evidence + np.log(_RELEVANCE_ODDS)) @ strength
        spread[own] = np.interp(wanted, strength, _RELEVANCE) * prior.spread[own]
    return replace(prior, spread=spread)


def _bounded(gram: Floats, prior: Prior) -> Floats:
    """The best parameters inside their bounds, from the Gram matrix of (slopes, working outcome)."""
    root = cholesky(gram[:-1, :-1] + np.diag(prior.spread**-2))
    target = solve_triangular(root, gram[:-1, -1], trans="T")
    shift = lsq_linear(root, target, (prior.low - prior.mean, prior.high - prior.mean), method="bvls").x
    return np.asarray((prior.mean + shift).clip(prior.low, prior.high))


def without_modifiers(parameters: Floats) -> Floats:
    return np.where(np.arange(len(parameters)) < SHAPE_COUNT, parameters, 0.0)
