"""Every compared model behind one call."""

from dataclasses import replace
from enum import StrEnum

import numpy as np
import pandas as pd

from elbowroom.causal.forecaster import Estimation
from elbowroom.causal.sample import Sample, length_scale
from elbowroom.settings import FitSettings
from elbowroom.splits import Split
from elbowroom.validation import rivals


class Model(StrEnum):
    CAUSAL = "causal_forecast"
    OFFSET_AVERAGE = "offset_average"
    LEAST_SQUARES = "least_squares"
    RANDOM_FOREST = "random_forest"
    BOOSTING = "gradient_boosting"
    SVR = "support_vector_regression"
    KRIGING = "kriging"

    @property
    def label(self) -> str:
        special = {Model.CAUSAL: "Elbowroom's causal forecast", Model.OFFSET_AVERAGE: "Offset-well average"}
        return special.get(self, self.replace("_", " ").capitalize())


_RIVALS = {
    Model.OFFSET_AVERAGE: rivals.offset_average,
    Model.LEAST_SQUARES: rivals.least_squares,
    Model.RANDOM_FOREST: rivals.random_forest,
    Model.BOOSTING: rivals.gradient_boosting,
    Model.SVR: rivals.support_vectors,
    Model.KRIGING: rivals.kriging,
}


def predict(model: Model, sample: Sample, split: Split, settings: FitSettings) -> pd.DataFrame:
    """The `predicted` volume of each tested well, indexed by its position in the sample.

    The causal forecast, whose P50 that is, adds `p90`, `p10` and `stand_alone`.
    """
    train, test = sample.take(split.train), sample.take(split.test)
    test = replace(test, volume=np.full(len(test), np.nan))  # so that no model can read the answer
    if model == Model.CAUSAL:
        made = Estimation.run(train, settings).forecaster.forecast(test.table, test.pairs)
        columns = {"predicted": made.p50, "p90": made.p90, "p10": made.p10, "stand_alone": made.stand_alone}
    else:
        log_yield = _RIVALS[model](train, test, settings.seed)
        columns = {"predicted": np.exp(log_yield) * length_scale(test.table, test.frame)}
    return pd.DataFrame(columns, index=np.flatnonzero(split.test))
