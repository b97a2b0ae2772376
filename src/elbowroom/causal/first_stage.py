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
from elbowroom.causal.crossfit import CrossFit, cluster_folds
from elbowroom.causal.exposure import TYPICAL, Surroundings
from elbowroom.causal.features import Features
from elbowroom.causal.location import Surface, surfaces_for
from elbowroom.causal.noise import Noise
from elbowroom.causal.ridge import Components, Design, estimate_components
from elbowroom.causal.sample import Sample
from elbowroom.errors import Refusal
from elbowroom.progress import Progress, part_of, silent
from elbowroom.settings import FitSettings

MIN_PADS, MIN_CLUSTERS, _MIN_EXPOSED_PADS = 30, 15, 10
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
    design: Design
    penalty: Floats
    residualise: CrossFit
    noise: Noise
    outcome: Floats
    probes: Floats
    boost: Boost | None

    @cached_property
    def average(self) -> sparse.csr_array:
        """Takes values for wells to values for measurements."""
        return averaging(self.meter)

    def expected(self, added: Floats) -> Floats:
        """Each well's held-out prediction of its log yield plus `added`."""
        target = self.outcome + self.average @ added
        return np.asarray(target - self.residualise(target) + (self.boost.held_out if self.boost else 0))[self.meter]

    def surprises(self, per_well: Floats) -> Floats:
        """Residualised and whitened: ready for least squares."""
        return self.noise.whiten(self.residualise(self.average @ per_well))


def fit_first_stage(sample: Sample, settings: FitSettings, progress: Progress = silent) -> FirstStage:
    around = Surroundings.of(sample.pairs, len(sample), sample.window_days)
    _require_enough(sample, around)
    progress(0.0, "Learning the rock, and how noisy wells and pads are")
    meter, controls = meters(sample), Controls.learn(sample)
    average, weight = averaging(meter), np.bincount(meter).astype(float)
    first_well = np.unique(meter, return_index=True)[1]
    pad, cluster = sample.pad[first_well], sample.cluster[first_well]
    local, dense = controls.terms(sample.table, sample.points_ft)
    local = [_indicators(pad), _indicators(cluster), *(average @ terms for terms in local)]
    dense = [average @ terms for terms in dense]

    # Exposure stands in the model while variances are learnt, or its effect would be taken for noise.
    probes = average @ _probes(around)
    pilot = _pilot(Design.of(local, [*dense, probes], weight), average @ sample.log_yield, len(local))
    rough_effect = probes @ pilot.coefficients[-probes.shape[1] :]
    design, penalty = Design.of(local, dense, weight), pilot.penalty[:-1]
    rng = np.random.default_rng(settings.seed)
    splits = [cluster_folds(cluster, settings.folds, rng) for _ in range(settings.repeats)]
    residualise = CrossFit(design, penalty, splits, part_of(progress, 0.4, 0.85))

    progress(0.85, "Trying gradient boosting on what is left")
    residual = residualise(pilot.target - rough_effect)
    boosted = boost(average @ controls.features.matrix(sample.table), residual, splits[0], cluster)
    outcome = pilot.target - (boosted.held_out if boosted else 0)
    noise = Noise(pilot.noise, float(pilot.spreads[0]), 0.0, weight, pad, cluster)
    noise = noise.with_cluster_spread_of(residualise(outcome - rough_effect))
    return FirstStage(sample, controls, around, meter, design, penalty, residualise, noise, outcome, probes, boosted)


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


def _pilot(design: Design, target: Floats, local_blocks: int) -> Components:
    # Starting spreads: pad, cluster and surfaces; intercept, slopes, labels, bends and products; probes.
    relative = np.array([0.3, 0.15, *[0.2] * (local_blocks - 2), 0, 0.2, 0.15, 0.015, 0.02, 0])
    learnt = relative > 0
    level = float(np.median(target))
    spreads = np.where(learnt, relative * max(float(target.std()), 0.01), _UNPENALISED * (1 + abs(level)))
    return estimate_components(design, target, spreads, learnt)


def _indicators(codes: Ints) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(codes)), (np.arange(len(codes)), codes)))
