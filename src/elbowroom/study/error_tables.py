"""The measures of a forecast's error, each with a plain name and meaning, as tables of text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from elbowroom.metrics import Errors
from elbowroom.study.validation_wording import amount, hundredths


@dataclass(frozen=True)
class Measure:
    """One `field` of `Errors`."""

    field: str
    kind: Literal["volume", "squared", "share", "ratio", "count"]
    name: str
    meaning: str

    def text(self, errors: Errors, unit: str) -> str:
        value = getattr(errors, self.field)
        if np.isnan(value):
            return "none"
        match self.kind:
            case "volume":
                return amount(value, unit)
            case "squared":
                return amount(value, squared(unit))
            case "share":
                return f"{value:.1%}"
            case "ratio":
                return hundredths(value)
            case "count":
                return f"{value:,}"


MAIN = (
    Measure(
        "median_percentage_error",
        "share",
        "Typical miss",
        "Half the forecasts come closer than this to the actual volume.",
    ),
    Measure("mae", "volume", "Average miss (MAE)", "The average size of a miss, whether high or low."),
    Measure("rmse", "volume", "Weighted miss (RMSE)", "The same, but large misses count for more."),
    Measure("bias", "volume", "Bias", "Predicted minus actual, on average. A P50 tends to run a little low."),
    Measure("r2", "ratio", "R²", "The share of the variation foreseen: 1 is perfect, 0 is no use."),
)
FURTHER = (
    Measure("nrmse", "share", "NRMSE", "RMSE as a share of the range from the smallest volume to the largest."),
    Measure("nrmse_without_outliers", "share", "NRMSE, no outliers", "The same without outliers, which flatter it."),
    Measure("outliers", "count", "Outliers", "How many actual volumes lie far from the rest."),
    Measure("mse", "squared", "MSE", "Mean squared error: RMSE squared."),
    Measure("error_variance", "squared", "Error variance", "The misses' scatter: MSE less the bias squared."),
)


def squared(unit: str) -> str:
    if not unit:
        return ""
    return f"{unit}²" if unit.isalpha() else f"({unit})²"


def errors_table(errors: Mapping[Any, Errors], unit: str, measures: Sequence[Measure]) -> pd.DataFrame:
    """A row for each key, and a column for each measure."""
    rows = [{measure.name: measure.text(each, unit) for measure in measures} for each in errors.values()]
    return pd.DataFrame(rows, pd.Index(list(errors)))
