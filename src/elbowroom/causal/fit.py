"""One whole fit, as it is saved with a study."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from elbowroom.causal.alternatives import alternatives
from elbowroom.causal.checks import Check, run_checks
from elbowroom.causal.exposure import TYPICAL
from elbowroom.causal.finding import Finding, find
from elbowroom.causal.forecaster import Estimation, Forecaster
from elbowroom.causal.free_curve import Departures, free_departures
from elbowroom.causal.losses import as_loss
from elbowroom.causal.sample import Sample, length_scale
from elbowroom.causal.threads import one_blas_thread
from elbowroom.progress import Progress, part_of, silent
from elbowroom.settings import FitSettings

# Raise this whenever a change alters a fit's numbers or the classes that it is saved as.
METHOD_VERSION = 1


@dataclass(frozen=True, eq=False)
class Fit:
    """`wells` has a row for each well of the sample, in its order:

    well_id, pad, cluster
    loss, loss_low, loss_high     as drilled
    sibling_loss, parent_loss     its two parts, which add up to `loss`
    forest_loss                   the forest's own estimate
    volume, held_out_volume       actual, and with this well's cluster held out of the first stage and the curve
    rock_quality                  held-out log yield from the controls alone, with no spacing
    exposure, expected_exposure   crowding at a fixed curve: actual, and held out from the controls
    yield_surprise                log yield less `rock_quality`
    """

    forecaster: Forecaster
    finding: Finding
    wells: pd.DataFrame
    checks: tuple[Check, ...]
    alternatives: dict[str, float]  # the headline under other curves and controls
    departures: Departures


def fit_sample(sample: Sample, settings: FitSettings, progress: Progress = silent) -> Fit:
    estimation = Estimation.run(sample, settings, part_of(progress, 0, 0.85))
    progress(0.85, "Checking how far to trust it")
    with one_blas_thread():
        wells = _well_results(estimation)
        finding = find(estimation, wells.rock_quality.to_numpy())
        others = alternatives(estimation, finding)
        checks = run_checks(estimation, finding, others)
        return Fit(estimation.forecaster, finding, wells, checks, others, free_departures(estimation))


def _well_results(estimation: Estimation) -> pd.DataFrame:
    stage, losses, sample = estimation.stage, estimation.losses, estimation.stage.sample
    rock_quality = stage.expected(np.zeros(len(sample)))
    exposure = stage.around.exposure(TYPICAL)
    measured = stage.average @ exposure
    held_out = stage.expected(losses.effect) - losses.effect - estimation.response.held_out_change[stage.meter]
    from_parents = estimation.forecaster.loss.parent_share(sample.table, sample.pairs, sample.rules.sibling_days)
    return pd.DataFrame(
        {
            "well_id": sample.table.well_id,
            "pad": sample.pad,
            "cluster": sample.cluster,
            **losses.table(),
            "sibling_loss": losses.loss * (1 - from_parents),
            "parent_loss": losses.loss * from_parents,
            "forest_loss": as_loss(losses.forest_effect),
            "volume": sample.volume,
            "held_out_volume": np.exp(held_out) * length_scale(sample.table, sample.frame),
            "rock_quality": rock_quality,
            "exposure": exposure,
            "expected_exposure": (measured - stage.residualise(measured))[stage.meter],
            "yield_surprise": sample.log_yield - rock_quality,
        }
    )
