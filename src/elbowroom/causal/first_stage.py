"""Predict production and layout from rock, design and location, so that only surprises remain."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from elbowroom.arrays import Floats, Ints
from elbowroom.causal.allocation import averaging, meters
from elbowroom.causal.boosting import Boost, boost
from elbowroom.causal.crossfit import CrossFit, scattered_folds
from elbowroom.causal.exposure import TYPICAL, Surroundings, fixed_exposure
from elbowroom.causal.features import Features
from elbowroom.causal.location import Surface, surfaces_for
from elbowroom.causal.noise import Noise
from elbowroom.causal.ridge import Design, MixedModel, learn_spreads
from elbowroom.causal.sample import Sample
from elbowroom.errors import Refusal
from elbowroom.progress import Progress, part_of, silent
from elbowroom.settings import FitSettings

MIN_PADS, MIN_CLUSTERS, _MIN_EXPOSED_PADS = 30, 15, 10
MAX_WELLS = 300_000  # about 9 GiB
_UNPENALISED = 10.0


@dataclass(frozen=True, eq=False)
class Controls:
    """The terms from which stand-alone production is predicted."""

    features: Features
    surfaces: tuple[Surface, ...]

    @classmethod
    def learn(cls, sample: Sample) -> Self:
        # An effect modifier must be a control too, or its own uplift would pass for an effect.
        names = tuple(dict.fromkeys((*sample.modifiers, *sample.controls)))
        return cls(Features.learn(sample.table, names), surfaces_for(sample.points_ft, sample.table.formation))

    def terms(self, table: pd.DataFrame, points_ft: Floats) -> tuple[list[sparse.csr_array], list[Floats]]:
        local = [surface.basis(points_ft, table.formation) for surface in self.surfaces]
        return local, [np.ones((len(table), 1)), *self.features.blocks(table)]


@dataclass(frozen=True, eq=False)
class FirstStage:
    """Its rows are measurements: a metered well, or a whole allocated pad. `meter` gives each well's row.

    `outcome` is log yield with failed wells pulled in and any boosted prediction taken off.
    `probes` is exposure at fixed shapes: short and long reach, for all neighbours and then for parents.
    """

    sample: Sample
    controls: Controls
    around: Surroundings
    meter: Ints
    model: MixedModel
    residualise: CrossFit
    noise: Noise
    outcome: Floats
    probes: Floats
    boost: Boost | None

    @cached_property
    def average(self) -> sparse.csr_array:
        """Takes values for wells to values for measurements."""
        return averaging(self.meter)

    @cached_property
    def outcome_surprise(self) -> Floats:
        return self.noise.whiten(self.residualise(self.outcome))

    @cached_property
    def fixed_exposure(self) -> Floats:
        return fixed_exposure(self.around)

    def expected(self, added: Floats) -> Floats:
        """Each well's held-out prediction of its log yield plus `added`."""
        target = self.outcome + self.average @ added
        return np.asarray(target - self.residualise(target) + (self.boost.held_out if self.boost else 0))[self.meter]

    def surprises(self, per_well: Floats) -> Floats:
        """Residualised and whitened: ready for least squares."""
        return self.noise.whiten(self.residualise(self.average @ per_well))


def fit_first_stage(sample: Sample, settings: FitSettings, progress: Progress = silent) -> FirstStage:
    if len(sample) > MAX_WELLS:
        raise Refusal(f"A fit takes at most {MAX_WELLS:,} wells, and this has {len(sample):,}. Filter to one area.")
    around = Surroundings.of(sample.pairs, len(sample), sample.window_days)
    _require_enough(sample, around)
    progress(0.0, "Learning the rock, and how noisy wells and pads are")
    meter, controls = meters(sample), Controls.learn(sample)
    average, weight = averaging(meter), np.bincount(meter).astype(float)
    first_well = np.unique(meter, return_index=True)[1]
    pad, cluster = sample.pad[first_well], sample.cluster[first_well]
    local, dense = ([average @ terms for terms in kind] for kind in controls.terms(sample.table, sample.points_ft))

    # Exposure stands in the model while variances are learnt, or its effect would be taken for noise.
    probes = average @ _probes(around)
    target = average @ sample.log_yield
    pilot, coefficients, target = _pilot(Design.of(local, [*dense, probes], weight), target, pad, cluster)
    rough_effect = probes @ coefficients[-probes.shape[1] :]
    model = MixedModel(Design.of(local, dense, weight), pilot.noise, pilot.spreads[:-1])
    rng, centres = np.random.default_rng(settings.seed), averaging(sample.cluster) @ sample.points_ft
    splits = [scattered_folds(centres, settings.folds, rng)[cluster] for _ in range(settings.repeats)]
    residualise = CrossFit(model, splits, part_of(progress, 0.35, 0.85))

    progress(0.85, "Trying gradient boosting on what is left")
    residual = residualise(target - rough_effect)
    boosted = boost(average @ controls.features.matrix(sample.table), residual, cluster)
    outcome = target - (boosted.held_out if boosted else 0)
    noise = pilot.noise.with_cluster_spread_of(residualise(outcome - rough_effect))
    return FirstStage(sample, controls, around, meter, model, residualise, noise, outcome, probes, boosted)


def _require_enough(sample: Sample, around: Surroundings) -> None:
    pads, clusters = len(np.unique(sample.pad)), len(np.unique(sample.cluster))
    if pads < MIN_PADS or clusters < MIN_CLUSTERS:
        raise Refusal(
            f"Too few pads to tell spacing from rock: {len(sample):,} wells on {pads} pads in {clusters} drilling "
            f"units. At least {MIN_PADS} pads in {MIN_CLUSTERS} units are needed, so add wells or loosen the filter."
        )
    exposure = around.exposure(TYPICAL)
    unusual = np.abs(exposure - np.median(exposure)) > 0.05
    if len(np.unique(sample.pad[unusual])) < _MIN_EXPOSED_PADS:
        raise Refusal(
            "There is no variation in spacing to learn from: nearly every well has the same neighbours, or none. "
            "Add pads that were drilled at other spacings."
        )
    if np.ptp(sample.log_yield) < 1e-6:
        raise Refusal("Every well has the same outcome for its length, so there is nothing to explain.")


def _probes(around: Surroundings) -> Floats:
    shapes = [TYPICAL._replace(log_half_distance=np.log(feet)) for feet in (400, 850)]
    siblings = np.column_stack([around.exposure(shape._replace(parent_weight=0.0)) for shape in shapes])
    everyone = np.column_stack([around.exposure(shape) for shape in shapes])
    return np.hstack([siblings, everyone - siblings])


def _pilot(design: Design, target: Floats, pad: Ints, cluster: Ints) -> tuple[MixedModel, Floats, Floats]:
    # Starting spreads, relative to the target's: each surface; intercept, slopes, labels, bends, products; probes.
    relative = np.array([*[0.3] * (design.block[-1] - 5), 0, 0.15, 0.12, 0.015, 0.015, 0])
    scale = max(float(np.subtract(*np.quantile(target, [0.84, 0.16]))) / 2, 0.01)
    spreads = np.where(relative > 0, relative * scale, _UNPENALISED * (1 + np.abs(target).mean()))
    noise = Noise(0.4 * scale, 0.3 * scale, 0.15 * scale, design.weight, pad, cluster)
    return learn_spreads(MixedModel(design, noise, spreads), target, relative > 0)
