"""Whether held-out wells fall where the causal forecast's ranges and losses say that they will."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from elbowroom.arrays import Floats, Ints
from elbowroom.causal.allocation import averaging, meters
from elbowroom.causal.losses import Z95, Estimate
from elbowroom.causal.sample import Sample
from elbowroom.causal.strata import quantile_bins
from elbowroom.errors import Refusal
from elbowroom.metrics import standard_error_of_mean
from elbowroom.validation.trials import Predictions

BETWEEN = "Between P90 and P10"
_GROUPS = 5
_LEAST_LOSS = 0.005
_LEAST_UNITS, _LEAST_CONTRAST = 10, 1e-6
# A failed well counts as no worse than this, in log volume either way, or a handful would decide the test.
_SURPRISE_LIMIT = 1.0


def range_calibration(forecasts: Predictions) -> pd.DataFrame:
    """For each claim about a well's volume: the share `promised`, and the share `found` with its 95% interval."""
    wells = forecasts.wells
    claims = {
        "Above P90": (0.9, wells.actual > wells.p90),
        "Above P50": (0.5, wells.actual > wells.predicted),
        "Above P10": (0.1, wells.actual > wells.p10),
        BETWEEN: (0.8, wells.actual.between(wells.p90, wells.p10)),
    }
    rows = []
    for promised, held in claims.values():
        margin = Z95 * standard_error_of_mean(held.to_numpy(float), wells.cluster.to_numpy())
        rows.append([promised, *(held.mean() + margin * np.array([0, -1, 1])).clip(0, 1)])
    return pd.DataFrame(rows, list(claims), ["promised", "found", "low", "high"])


@dataclass(frozen=True, eq=False)
class LossGroups:
    """Held-out wells in groups of rising predicted loss.

    `groups` has `wells`, the `predicted` loss, and the loss `found` against the stand-alone forecast, with
    its interval. `delivered` is loss found for each unit predicted: 1 where the predicted losses are of
    the right size, and 0 where there are none. It is None where too few drilling units hold wells that differ.
    """

    groups: pd.DataFrame
    delivered: Estimate | None


def loss_groups(forecasts: Predictions, sample: Sample, crowding_surprise: Floats) -> LossGroups:
    """For forecasts of every well. `crowding_surprise` is each well's exposure less what its rock predicts.

    Any loss that goes with the rock is built into the stand-alone forecast, and would be "found" whether
    real or not. So `delivered` uses only the surprise, as an instrument.
    """
    wells, meter = forecasts.wells, meters(sample)
    effect = np.log(wells.stand_alone / wells.predicted).to_numpy()
    if effect.max() < _LEAST_LOSS:
        raise Refusal("The model predicts no loss for any held-out well, so there are no groups to compare.")
    limits = np.exp([-_SURPRISE_LIMIT, _SURPRISE_LIMIT])
    shortfall = -np.log((wells.actual / wells.predicted).clip(*limits).to_numpy())
    # The forecast is a median, so the skew that failed wells give to every group alike is taken out.
    shortfall = shortfall - shortfall.mean() + np.median(shortfall)
    # An allocated pad says nothing of its single wells.
    effect, shortfall, surprise = ((averaging(meter) @ each)[meter] for each in (effect, shortfall, crowding_surprise))
    group, cluster = quantile_bins(effect, _GROUPS), sample.cluster
    rows = [_group(effect[group == n], shortfall[group == n], cluster[group == n]) for n in np.unique(group)]
    return LossGroups(pd.DataFrame(rows), _delivered(effect, effect + shortfall, surprise, cluster))


def _group(effect: Floats, shortfall: Floats, cluster: Ints) -> dict[str, float]:
    found = Estimate.of_log_effect((effect + shortfall).mean(), standard_error_of_mean(shortfall, cluster))
    predicted = float(-np.expm1(-effect.mean()))
    return {"wells": len(effect), "predicted": predicted, "found": found.value, "low": found.low, "high": found.high}


def _delivered(predicted: Floats, found: Floats, surprise: Floats, cluster: Ints) -> Estimate | None:
    """From wells against others of their own drilling unit.

    Between units, surprisingly tight spacing marks good rock that no column shows, which would hide the loss.
    """
    instrument = surprise - (averaging(cluster) @ surprise)[cluster]
    strength = float(np.mean(instrument * predicted))
    if strength <= 0 or len(np.unique(cluster[np.abs(instrument) > _LEAST_CONTRAST])) < _LEAST_UNITS:
        return None
    ratio = float(np.mean(instrument * found)) / strength
    margin = Z95 * standard_error_of_mean(instrument * (found - ratio * predicted), cluster) / strength
    return Estimate(ratio, ratio - margin, ratio + margin)
