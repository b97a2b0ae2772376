"""The headline under other curves and controls that a reasonable engineer might have chosen."""

from dataclasses import replace

import numpy as np

from elbowroom.arrays import Floats
from elbowroom.causal.exposure import Shape, effect_and_slopes
from elbowroom.causal.finding import Finding
from elbowroom.causal.forecaster import Estimation
from elbowroom.causal.losses import as_loss
from elbowroom.causal.threads import threaded

_CURVES = {
    "Exponential decay with distance": {"log_steepness": 0.0, "tail": 0.0},
    "A sharp edge to the drainage area": {"log_steepness": np.log(2.5), "tail": -0.3},
    "A long tail of distant neighbours": {"log_steepness": np.log(2.0), "tail": 1.0},
    "Only the nearest neighbour on each side": {"shielding": 1.0},
    "Neighbours that add up with no saturation": {"saturation": 0.0},
}
# Blocks of the first stage to drop. From the end they are products, bends, labels and slopes; 0 is the fine surface.
_CONTROLS = {
    "Straight-line controls only": [-1, -2],
    "No operator or bench labels": [-3],
    "A coarser map of the rock": [0],
}


def alternatives(estimation: Estimation, finding: Finding) -> dict[str, float]:
    shifts = _other_curves(estimation) | _other_controls(estimation)
    return {name: finding.headline.value + shift for name, shift in shifts.items()}


def _other_curves(estimation: Estimation) -> dict[str, float]:
    """Pin some parameters, and let the rest follow along their covariance: one Gauss-Newton step."""
    stage, fitted = estimation.stage, estimation.response.parameters
    modifiers = estimation.forecaster.loss.modifiers.matrix(stage.sample.table)
    effect, slopes = effect_and_slopes(fitted.estimate, stage.around, modifiers)
    pull = np.exp(-effect) @ slopes / len(effect) @ fitted.covariance
    shifts = {}
    for name, pinned in _CURVES.items():
        at = [Shape._fields.index(field) for field in pinned]
        moved = np.linalg.solve(fitted.covariance[np.ix_(at, at)], list(pinned.values()) - fitted.estimate[at])
        shifts[name] = float(pull[at] @ moved)
    return shifts


def _other_controls(estimation: Estimation) -> dict[str, float]:
    """Refit the curve's size with some blocks switched off, against the same fit with all of them."""
    stage, model = estimation.stage, estimation.stage.model
    exposure = stage.average @ estimation.exposure
    weighed = model.noise.weigh(np.column_stack([stage.outcome, exposure]))
    moments = model.design.moments(weighed)

    def loss(dropped: list[int]) -> float:
        spreads = model.spreads.copy()
        spreads[dropped] = 1e-6
        explained: Floats = replace(model, spreads=spreads).ridge(model.gram).solve(moments)
        covariance, variance = exposure @ weighed - moments[:, 1] @ explained
        return float(as_loss(-covariance / variance * estimation.exposure).mean())

    baseline, *others = threaded(loss, [[], *_CONTROLS.values()], len(exposure))
    return {name: other - baseline for name, other in zip(_CONTROLS, others, strict=True)}
