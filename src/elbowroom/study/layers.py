"""What the Effects map can colour wells by."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from elbowroom.arrays import Flags, Floats
from elbowroom.planning.plan import Plan
from elbowroom.study.cache import stage
from elbowroom.study.core import Study
from elbowroom.study.curves import bounded_loss, fitted_traits, usual_spacing_ft
from elbowroom.study.plans import best_wells_per_section


class Layer(StrEnum):
    AS_DRILLED = "Loss as drilled"
    AT_SPACING = "Loss at a spacing"
    FOREST = "Forest's own estimate"
    UNCERTAINTY = "Uncertainty"
    BEST_COUNT = "Best wells per section"


LAYERS_EXPLAINED = (
    "**Loss as drilled** is to each well's real neighbours. **Loss at a spacing** puts every well in the same even "
    "row, so that only rock and completion differ. **Forest's own estimate** comes from the causal forest alone: "
    "decision trees that sort pads by how hard neighbours hit them, which is one part of the answer. **Uncertainty** "
    "is the width of the 95% interval. **Best wells per section** uses What-if's prices and costs."
)


@dataclass(frozen=True, eq=False)
class Colouring:
    """A value for each fitted well."""

    title: str
    values: Floats
    number_format: str = ".0%"
    limits: tuple[float, float] | None = None


def colouring(study: Study, layer: Layer, spacing_ft: float, plan: Plan | None = None) -> Colouring:
    """`plan` supplies the prices and costs behind the best count."""
    wells = study.result.wells
    match layer:
        case Layer.AS_DRILLED:
            return Colouring("Loss as drilled", wells.loss.to_numpy())
        case Layer.FOREST:
            return Colouring("Loss as drilled, by the causal forest alone", wells.forest_loss.to_numpy())
        case Layer.UNCERTAINTY:
            return Colouring("Width of the loss's 95% interval", (wells.loss_high - wells.loss_low).to_numpy())
        case Layer.BEST_COUNT:
            return Colouring("Best wells per section in one bench", best_wells_per_section(study, plan), ".0f")
        case Layer.AT_SPACING:
            # One scale for every spacing, so that the map darkens as the slider tightens.
            darkest = max(1.4 * float(np.quantile(_loss_at(study, usual_spacing_ft(study)), 0.98)), 0.05)
            title = f"Loss inside a row at {study.length.text(spacing_ft)}"
            return Colouring(title, _loss_at(study, spacing_ft), limits=(0.0, min(darkest, 1.0)))


def _loss_at(study: Study, spacing_ft: float) -> Floats:
    return stage(lambda: bounded_loss(study, spacing_ft, fitted_traits(study)), "bounded", study.fit_key, spacing_ft)


def colouring_sentence(study: Study, colours: Colouring, shown: Flags) -> str:
    values = colours.values[shown & np.isfinite(colours.values)]
    if not shown.any():
        return "No fitted well matches these filters."
    if not len(values):
        return "No forest was grown: that takes an effect, rock or completion columns, and at least 60 pads."
    low, high = (format(end, colours.number_format) for end in np.quantile(values, [0.1, 0.9]))
    doubt = "" if study.result.forecaster.loss.detected else " No loss here can be told from zero."
    return f"{colours.title} runs from {low} to {high} for eight in ten of these wells.{doubt}"
