"""The fitted model as a whole: stand-alone volume, less the loss to neighbours, within the data's support."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from elbowroom.arrays import Floats
from elbowroom.causal.contrasts import Contrasts
from elbowroom.causal.crossfit import Slopes
from elbowroom.causal.exposure import Surroundings
from elbowroom.causal.features import Features
from elbowroom.causal.first_stage import FirstStage, fit_first_stage
from elbowroom.causal.losses import Z95, Losses, LossModel
from elbowroom.causal.response import Response, fit_response, prior_for
from elbowroom.causal.sample import Sample, length_scale
from elbowroom.causal.stand_alone import StandAlone
from elbowroom.causal.support import Support
from elbowroom.causal.threads import one_blas_thread
from elbowroom.causal.variation import fit_variation
from elbowroom.progress import Progress, part_of, silent
from elbowroom.settings import FitSettings


@dataclass(frozen=True, eq=False)
class Forecast:
    """Volumes are in the outcome's unit. `doubt` says why a well is outside the data, and is blank otherwise."""

    losses: Losses
    stand_alone: Floats
    p90: Floats
    p50: Floats
    p10: Floats
    mean: Floats
    doubt: np.ndarray

    def table(self) -> pd.DataFrame:
        return self.losses.table().assign(
            p90=self.p90,
            p50=self.p50,
            p10=self.p10,
            supported=self.doubt == "",
            mean=self.mean,
            stand_alone_p50=self.stand_alone,
            unsupported_because=self.doubt,
        )


@dataclass(frozen=True, eq=False)
class Forecaster:
    loss: LossModel
    stand_alone: StandAlone
    support: Support

    def forecast(self, table: pd.DataFrame, pairs: pd.DataFrame) -> Forecast:
        """For a standard well table; `pairs.well` counts along it."""
        losses, alone = self.loss.predict(table, pairs), self.stand_alone.median(table)
        p50 = alone * (1 - losses.loss)
        low, middle, high = np.quantile(self.stand_alone.errors, [0.1, 0.5, 0.9])
        effect_margin = 1.2816 * losses.error  # the normal's 90th percentile
        around = Surroundings.of(pairs, len(table), self.loss.window_days)
        return Forecast(
            losses,
            alone,
            p50 * np.exp(-np.hypot(middle - low, effect_margin)),
            p50,
            p50 * np.exp(np.hypot(high - middle, effect_margin)),
            p50 * self.stand_alone.mean_over_median,
            self.support.doubts(table, around, alone / length_scale(table, self.stand_alone.frame)),
        )


@dataclass(frozen=True, eq=False)
class Estimation:
    """A forecaster with its workings, from which the diagnostics are drawn. It is never saved."""

    stage: FirstStage
    contrasts: Contrasts
    response: Response
    free_slope: Slopes
    forecaster: Forecaster
    losses: Losses
    held_out_error: Floats

    @cached_property
    def exposure(self) -> Floats:
        """What the checks vary: each well's fitted effect or, where none was detected, its fixed exposure."""
        return self.losses.effect if self.losses.detected else self.stage.fixed_exposure

    @cached_property
    def exposure_residual(self) -> Floats:
        return self.stage.residualise(self.stage.average @ self.exposure)

    @classmethod
    def run(cls, sample: Sample, settings: FitSettings, progress: Progress = silent) -> Self:
        with one_blas_thread():
            stage = fit_first_stage(sample, settings, part_of(progress, 0, 0.5))
            contrasts, features = Contrasts.of(stage), Features.learn(sample.table, sample.modifiers)
            modifiers = features.matrix(sample.table)
            response = fit_response(stage, contrasts, modifiers, prior_for(features), part_of(progress, 0.5, 0.75))
            progress(0.75, "Growing the causal forest")
            variation = fit_variation(stage, contrasts, response, modifiers, settings.seed)
            # At zero size a fitted shape would be chosen by the noise, so the test of any effect uses a fixed one.
            free = contrasts.slopes(stage.outcome_surprise, stage.surprises(stage.fixed_exposure)[:, None])
            detected = bool(free.estimate[0] < -Z95 * free.error[0])
            model = LossModel(response.parameters, features, variation, sample.window_days, detected)

            progress(0.9, "Forecasting stand-alone volumes")
            losses = model.predict(sample.table, sample.pairs)
            error = (stage.average @ (sample.log_yield + losses.effect))[stage.meter] - stage.expected(losses.effect)
            alone = StandAlone.fit(stage, losses.effect, error)
            support = Support.learn(stage, alone.median(sample.table) / length_scale(sample.table, sample.frame))
        return cls(stage, contrasts, response, free, Forecaster(model, alone, support), losses, error)
