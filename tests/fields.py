"""Small synthetic fields, bent in the ways that tests need."""

from dataclasses import replace
from functools import cache

import numpy as np

from elbowroom.study.core import Study
from elbowroom.synthetic.basin import OUTCOME, make_basin
from elbowroom.synthetic.physics import Physics
from elbowroom.synthetic.recipe import Recipe


@cache
def field(wells=1500, seed=5, size=0.3, **recipe):
    return make_basin(Recipe(wells=wells, seed=seed, physics=Physics(size=size), **recipe))


def with_table(wells, **columns):
    return replace(wells, table=wells.table.assign(**columns))


def times(wells, factor):
    """With each well's production multiplied."""
    return with_table(wells, **{OUTCOME: wells.table[OUTCOME] * factor})


def true_loss(basin, table):
    return table[["well_id"]].merge(basin.truth.table).true_loss.to_numpy()


def planned_error(basin, wells=None):
    """RMSE of the planned wells' loss in points, and the share that their intervals cover."""
    forecast = Study(wells or basin.wells).fitted().forecast(basin.planned)
    truth = true_loss(basin, forecast)
    covered = (forecast.loss_low - 0.005 <= truth) & (truth <= forecast.loss_high + 0.005)
    return 100 * np.sqrt(((forecast.loss - truth) ** 2).mean()), covered.mean()
