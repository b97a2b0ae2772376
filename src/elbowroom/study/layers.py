"""What the Effects map can colour wells by."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from elbowroom.arrays import Flags, Floats
from elbowroom.phrases import percent
from elbowroom.study.cache import stage
from elbowroom.study.core import Study
from elbowroom.study.curves import bounded_loss, fitted_traits


class Layer(StrEnum):
    AS_DRILLED = "Loss as drilled"
    AT_SPACING = "Loss at a spacing"
    FOREST = "Forest's own estimate"
    UNCERTAINTY = "Uncertainty"


@dataclass(frozen=True, eq=False)
class Colouring:
    """A value for each fitted well."""

    title: str
    values: Floats
    number_format: str = ".0%"


def colouring(study: Study, layer: Layer, spacing_ft: float) -> Colouring:
    wells = study.result.wells
    match layer:
        case Layer.AS_DRILLED:
            return Colouring("Loss as drilled", wells.loss.to_numpy())
        case Layer.FOREST:
            return Colouring("Loss as drilled, by the forest alone", wells.forest_loss.to_numpy())
        case Layer.UNCERTAINTY:
            return Colouring("Width of the loss's 95% interval", (wells.loss_high - wells.loss_low).to_numpy())
        case Layer.AT_SPACING:
            loss = stage(
                lambda: bounded_loss(study, spacing_ft, fitted_traits(study)), "bounded", study.fit_key, spacing_ft
            )
            return Colouring(f"Loss if bounded at {study.length.text(spacing_ft)}", loss)


def colouring_sentence(study: Study, colours: Colouring, shown: Flags) -> str:
    values = colours.values[shown & np.isfinite(colours.values)]
    if not shown.any():
        return "No fitted well matches these filters."
    if not len(values):
        return "No forest was grown: that takes an effect, effect modifiers and at least 60 pads."
    low, high = np.quantile(values, [0.1, 0.9])
    doubt = "" if study.result.forecaster.loss.detected else " No loss here can be told from zero."
    return f"{colours.title} runs from {percent(low)} to {percent(high)} for eight in ten of these wells.{doubt}"
