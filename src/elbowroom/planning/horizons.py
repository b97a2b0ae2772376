"""What monthly production says of time: the loss at each horizon, the decline, and the hit on existing wells.

Every horizon is fitted on the same wells. Growth and the hit come from ratios of one well's own volumes, in which
its rock and its luck cancel, so they are known far better than the gap between two horizons' intervals suggests.
"""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from elbowroom.arrays import Flags, Floats
from elbowroom.causal.contrasts import Contrasts
from elbowroom.causal.crossfit import Slopes
from elbowroom.causal.finding import average_loss
from elbowroom.causal.first_stage import FirstStage, fit_first_stage
from elbowroom.causal.forecaster import Forecaster
from elbowroom.causal.losses import Estimate
from elbowroom.causal.sample import Sample
from elbowroom.causal.stand_alone import StandAlone
from elbowroom.errors import Refusal
from elbowroom.histories import cumulative
from elbowroom.intake.production import HORIZONS_MONTHS
from elbowroom.planning.decline import Arps
from elbowroom.settings import FitSettings
from elbowroom.units import DAYS_PER_MONTH
from elbowroom.wells import WellSet

DECLINE_MONTHS = np.array([3.0, 6, 9, 12, 18, 24, 30, 36, 48, 60])
_FEWEST_WELLS, _MOST_WELLS, _FEWEST_HIT_PADS = 30, 4000, 10
_LEAST_HIT = 0.02
# Each horizon only rescales the fitted curve, whose shape is itself uncertain.
_CURVE_MISFIT = 0.05
_SPACING_CLASSES = {"Under 4 a section": 0, "4 to 7": 4, "7 to 10": 7, "10 or more": 10}


@dataclass(frozen=True)
class Measured:
    value: float
    error: float  # standard error


@dataclass(frozen=True, eq=False)
class Horizons:
    """`losses` holds the average loss at each number of months, on the sample's wells flagged in `same_wells`.

    `growth` is the power of time with which the log loss grows. `hit` is the log loss of an existing well's
    later rate, as a multiple of the fitted loss to siblings in the new wells' places.
    """

    losses: dict[float, Estimate]
    same_wells: Flags
    growth: Measured | None
    hit: Measured | None


def fit_horizons(wells: WellSet, sample: Sample, model: Forecaster, settings: FitSettings) -> Horizons | None:
    """Out to the longest horizon that enough wells have reached; None without a clear loss, or monthly data for two."""
    if wells.monthly is None or sample.outcome.fluid is None or not model.loss.detected:
        return None
    window = sample.outcome.months or 12.0
    months = np.unique([*HORIZONS_MONTHS, window])
    volumes = cumulative(wells, sample.outcome.fluid, months)[sample.rows]
    for count in range(len(months), max(int(np.searchsorted(months, window)), 1), -1):
        same = _thinned(volumes[:, :count].min(axis=1) > 0, sample, settings.seed)
        if same.sum() >= _FEWEST_WELLS:
            table = pd.DataFrame(volumes[same, :count], columns=months[:count])
            with suppress(Refusal):  # too few pads are this old, so try a shorter horizon
                chosen = replace(sample.take(same), volume=table[window].to_numpy())
                return _compared(fit_first_stage(chosen, settings.but(repeats=1)), table, model, same)
    return None


def fit_decline(wells: WellSet, sample: Sample, effect: Floats, growth: float) -> tuple[Arps, float] | None:
    """The stand-alone decline, and the months to which data back it. Each step compares a well with itself."""
    if wells.monthly is None or sample.outcome.fluid is None:
        return None
    multiple = (DECLINE_MONTHS * DAYS_PER_MONTH / sample.window_days) ** growth
    alone = cumulative(wells, sample.outcome.fluid, DECLINE_MONTHS)[sample.rows] * np.exp(np.outer(effect, multiple))
    both = (alone[:, :-1] > 0) & (alone[:, 1:] > 0)
    steps = int(np.cumprod(both.sum(axis=0) >= _FEWEST_WELLS).sum())
    if steps < 2:
        return None
    earlier, later = (np.where(both, volume, 0).sum(axis=0)[:steps] for volume in (alone[:, :-1], alone[:, 1:]))
    months = DECLINE_MONTHS[: steps + 1]
    return Arps.through(months, np.r_[1, later / earlier].cumprod()), float(months[-1])


def type_curves(wells: WellSet, sample: Sample, alone: StandAlone, wells_per_section: Floats) -> pd.DataFrame | None:
    """Mean cumulatives by class of spacing, over what the same rock would make alone in the outcome's window.

    Each curve is of the same wells throughout, out to the longest horizon that a third of the wells have reached.
    """
    outcome = sample.outcome
    if wells.monthly is None or outcome.fluid is None or outcome.field_units is None:
        return None
    months = np.arange(0, max(HORIZONS_MONTHS) + 1, 3)
    made = cumulative(wells, outcome.fluid, months[1:])[sample.rows] / outcome.field_units
    reached = np.isfinite(made).cumprod(axis=1).astype(bool)
    count = int((reached.mean(axis=0) >= 1 / 3).sum())
    expected, curves = alone.median(sample.table) * alone.mean_over_median, {}
    spacing = np.digitize(np.nan_to_num(wells_per_section), list(_SPACING_CLASSES.values())) - 1
    for position, name in enumerate(_SPACING_CLASSES):
        if count and (same := reached[:, count - 1] & (spacing == position)).sum() >= _FEWEST_WELLS:
            curves[f"{name} ({same.sum():,} wells)"] = np.r_[0, made[same, :count].sum(axis=0) / expected[same].sum()]
    return pd.DataFrame(curves, months[: count + 1]) if curves else None


def _thinned(keep: Flags, sample: Sample, seed: int) -> Flags:
    """Whole clusters at random, where there are more wells than this fit has any use for."""
    lots = np.random.default_rng(seed).random(sample.cluster.max() + 1)
    return np.asarray(keep & (lots[sample.cluster] * keep.sum() <= _MOST_WELLS))


@dataclass(frozen=True, eq=False)
class _Comparison:
    stage: FirstStage
    contrasts: Contrasts

    def slopes(self, outcome: Floats, *treatments: Floats) -> Slopes:
        """Failed wells are pulled in, and the outcome is put on the scale of the noise that the contrasts expect."""
        surprise = self.stage.surprises(outcome.clip(*np.quantile(outcome, [0.01, 0.99])))
        scale = max(float(surprise.std()), 1e-9)
        fit = self.contrasts.slopes(surprise / scale, self.stage.surprises(np.column_stack(treatments)))
        return Slopes(fit.estimate * scale, fit.covariance * scale**2)


def _compared(stage: FirstStage, volumes: pd.DataFrame, model: Forecaster, same: Flags) -> Horizons:
    sample, comparison = stage.sample, _Comparison(stage, Contrasts.of(stage))
    window, last = sample.outcome.months or 12.0, float(volumes.columns[-1])
    effects = {months: model.loss.effect(sample.table, sample.pairs, months * DAYS_PER_MONTH) for months in volumes}
    ratios = {months: np.log(volumes[months] / volumes[window]).to_numpy() for months in volumes}
    losses = {
        float(months): average_loss(_with_misfit(comparison.slopes(sample.log_yield + ratios[months], effect)), effect)
        for months, effect in effects.items()
    }
    other = last if last > window else float(volumes.columns[0])
    extra = comparison.slopes(ratios[other] + effects[other] - effects[window], effects[other])
    multiple, span = max(1 - float(extra.estimate[0]), 0.05), float(np.log(other / window))
    growth = Measured(float(np.log(multiple)) / span, float(extra.error[0]) / multiple / abs(span))
    hit = _hit(comparison, model, np.expm1(ratios[last]), effects[window], last) if last > window else None
    return Horizons(losses, same, growth, hit)


def _with_misfit(slope: Slopes) -> Slopes:
    return Slopes(slope.estimate, slope.covariance + (_CURVE_MISFIT * slope.estimate) ** 2)


def _hit(comparison: _Comparison, model: Forecaster, later: Floats, effect: Floats, last: float) -> Measured | None:
    """From wells that gained neighbours after the window: `later` is their volume since, over the window's."""
    sample = comparison.stage.sample
    pairs, window = sample.pairs, sample.window_days / DAYS_PER_MONTH
    arrival = (-pairs.age_days.to_numpy() / DAYS_PER_MONTH).clip(window, last)
    opening, closing = Arps().cumulative([window, last])
    share_after = (closing - Arps().cumulative(np.nan_to_num(arrival, nan=last))) / (closing - opening)
    on_line = pairs.assign(overlap=pairs.overlap * share_after, age_days=pairs.age_days.clip(lower=0))
    added = model.loss.effect(sample.table, on_line) - effect
    if len(np.unique(sample.pad[added > _LEAST_HIT])) < _FEWEST_HIT_PADS:
        return None
    fit = comparison.slopes(np.log(later.clip(min=0.01)), added, effect)
    return Measured(-float(fit.estimate[0]), float(fit.error[0]))
