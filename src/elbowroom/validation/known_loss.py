"""Multiply a known loss into real production, fit again, and see how much of it comes back.

This shows whether the field's wells could reveal a loss of that size. It cannot show that bias is gone:
any bias is in both fits, and cancels.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import brentq

from elbowroom.arrays import Floats
from elbowroom.causal.allocation import averaging, meters
from elbowroom.causal.fit import Fit, fit_sample
from elbowroom.causal.losses import Estimate, as_loss
from elbowroom.causal.sample import Sample
from elbowroom.errors import Refusal
from elbowroom.progress import Progress, silent
from elbowroom.settings import FitSettings

_VERTICAL_SCALE, _PARENT_WEIGHT = 2.0, 1.5
_LARGEST_SIZE = 50.0


@dataclass(frozen=True)
class Recovery:
    """The average well's loss: as `planted`, as fitted `before` and `after`, and the extra that was `recovered`."""

    planted: float
    recovered: float
    before: Estimate
    after: Estimate
    after_if_whole: float  # what `after` would be if all of the planted loss came back

    @property
    def share(self) -> float:
        return self.recovered / self.planted

    @property
    def margin(self) -> float:
        """Half the refit's interval, as a share of volume. Noise cancels between the fits, but not in a finding."""
        return (self.after.high - self.after.low) / 2 / (1 - self.after.value)


def planted_losses(sample: Sample, mean_loss: float) -> Floats:
    """Each well's share of a loss that follows its neighbours, by a formula that the estimator does not use."""
    crowding, meter = _crowding(sample), meters(sample)
    crowding = (averaging(meter) @ crowding)[meter]  # an allocated pad would report one loss for all its wells
    if as_loss(_LARGEST_SIZE * crowding).mean() <= mean_loss:
        raise Refusal(f"Too few wells have neighbours for the average well to lose {mean_loss:.0%}. Try less.")
    size = brentq(lambda size: as_loss(size * crowding).mean() - mean_loss, 0, _LARGEST_SIZE)
    return as_loss(size * crowding)


def recover(sample: Sample, fit: Fit, settings: FitSettings, mean_loss: float, progress: Progress = silent) -> Recovery:
    """`fit` is that of the unchanged `sample`, under the same settings."""
    planted, kept = planted_losses(sample, mean_loss), 1 - fit.wells.loss
    refit = fit_sample(replace(sample, volume=sample.volume * (1 - planted)), settings, progress)
    extra, whole = 1 - (1 - refit.wells.loss) / kept, 1 - kept * (1 - planted)
    return Recovery(mean_loss, float(extra.mean()), fit.finding.causal, refit.finding.causal, float(whole.mean()))


def _crowding(sample: Sample) -> Floats:
    """Neighbours count on a straight line, from 1 at no distance to 0 at twice the field's usual spacing."""
    pairs = sample.pairs[sample.pairs.age_days > -sample.window_days]
    distance = np.hypot(pairs.horizontal_ft, _VERTICAL_SCALE * pairs.vertical_ft.fillna(0))
    closeness = (1 - distance / (2 * distance.groupby(pairs.well).min().median())).clip(lower=0)
    on_line = (1 + pairs.age_days / sample.window_days).clip(upper=1)
    weight = np.where(pairs.age_days > sample.rules.sibling_days, _PARENT_WEIGHT, 1.0)
    return np.bincount(pairs.well, closeness * on_line * weight * pairs.overlap, len(sample)).astype(float)
