"""How the effect varies with completion and rock: the forest, its say in the blend, and whether it is real."""

from dataclasses import dataclass

import numpy as np

from elbowroom.arrays import Floats
from elbowroom.causal.contrasts import Contrasts
from elbowroom.causal.crossfit import clustered_slopes
from elbowroom.causal.exposure import log_effect
from elbowroom.causal.first_stage import FirstStage
from elbowroom.causal.forest import Forest
from elbowroom.causal.response import Response, without_modifiers

# The forest's share of the blend is itself noisy, so it is drawn toward this guess.
_BLEND_GUESS, _BLEND_SPREAD = 0.03, 0.1


@dataclass(frozen=True, eq=False)
class Variation:
    """`score` is how many standard errors better than one common curve the blend predicts held-out pads."""

    forest: Forest | None
    forest_share: float
    score: float

    @property
    def is_real(self) -> bool:
        return self.score > 1.645


def fit_variation(
    stage: FirstStage, contrasts: Contrasts, response: Response, modifiers: Floats, seed: int
) -> Variation:
    parameters, noise = response.parameters.estimate, stage.noise
    effects = [log_effect(each, stage.around, modifiers) for each in (without_modifiers(parameters), parameters)]
    columns = [-stage.surprises(np.column_stack(effects)), response.residual, -noise.whiten(response.held_out_change)]
    common, smooth, residual, change = contrasts.cleaned(response.likeliest_case, np.column_stack(columns)).T
    outcome = smooth + residual
    forest = Forest.grow(stage.average @ modifiers, common, outcome, noise.pad, seed)
    if forest is None:
        return Variation(None, 0.0, 0.0)

    smooth = smooth + change
    gap = forest.held_out[noise.pad] * common - smooth
    share = (gap @ (outcome - smooth) + _BLEND_GUESS / _BLEND_SPREAD**2) / (gap @ gap + _BLEND_SPREAD**-2)
    # The test uses an even blend, since a share chosen on these same pads would flatter it.
    test = clustered_slopes(outcome, np.column_stack([common, smooth + gap / 2 - common]), noise.cluster)
    return Variation(forest, float(np.clip(share, 0, 1)), float(test.estimate[1] / max(test.error[1], 1e-12)))
