"""Forecasts for planned wells that users bring, as they read them."""

import numpy as np
import pandas as pd

from elbowroom.geology.rock_map import with_mapped_rock
from elbowroom.planning.outlook import some_losses, total_band
from elbowroom.spacing.table import planned_pairs
from elbowroom.study.core import Study
from elbowroom.study.plan_tables import forecast_columns, unit_suffix
from elbowroom.study.plans import plain_forest

_ALL = "Wells with no pad"


def forecast_tables(study: Study, planned: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row for each well, and one for each pad, whose band allows for the errors that its wells share."""
    model, rules = study.result.forecaster, study.settings.spacing
    planned = with_mapped_rock(planned, study.rock_maps)
    pairs = planned_pairs(study.wells, planned, rules)
    forecast, plain = model.forecast(planned, pairs), plain_forest(study).volume(planned, pairs)
    parents = forecast.losses.loss * model.loss.parent_share(planned, pairs, rules.sibling_days)
    columns = forecast_columns(study, forecast, np.ones(len(planned), bool), parents, plain)
    wells = pd.DataFrame({"Well": planned.well_id.to_numpy(), **columns, "Outside the data": forecast.doubt})

    pads, unit = [], unit_suffix(study)
    for pad, rows in planned.groupby(planned.pad_id.fillna(_ALL).to_numpy()).indices.items():
        band = total_band(model.stand_alone, forecast.stand_alone[rows], some_losses(forecast.losses, rows))
        volumes = {f"P90{unit}": band.p90, f"P50{unit}": band.p50, f"P10{unit}": band.p10}
        pads.append({"Pad": pad, "Wells": len(rows), "Loss (%)": 100 * forecast.losses.loss[rows].mean(), **volumes})
    return wells, pd.DataFrame(pads)
