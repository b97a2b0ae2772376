"""Oil wells and gas wells in one field. One outcome cannot speak for both, so they are fitted apart."""

from dataclasses import dataclass

import pandas as pd

from elbowroom.spacing.depletion import GAS_WELL_MCF_PER_BBL
from elbowroom.spacing.ready_made import has_ready_made
from elbowroom.wells import Role, WellSet

_LEAST_SHARE = 0.15
_MOST_LABELS, _LEAST_AGREEMENT = 8, 0.9


@dataclass(frozen=True)
class FluidWindows:
    """The user's column that tells oil wells from gas wells, and its labels for "oil" and "gas", the larger first."""

    column: str
    labels: dict[str, tuple[str, ...]]

    def where(self, fluid: str) -> dict[str, tuple[str, ...]]:
        """The filter that keeps one fluid's wells."""
        return {self.column: self.labels[fluid]}


def fluid_windows(wells: WellSet) -> FluidWindows | None:
    """None unless there are many wells of each kind, and a column of labels sorts nearly all of them."""
    fluid = _main_fluid(wells)
    shares = fluid.value_counts(normalize=True)
    if len(shares) < 2 or shares.min() < _LEAST_SHARE:
        return None
    labels = wells.table.select_dtypes("str").loc[fluid.index]
    few = labels.loc[:, labels.nunique().between(2, min(_MOST_LABELS, len(labels) - 1))]
    counts = {str(name): pd.crosstab(own, fluid) for name, own in few.items()}
    agreement = {name: table.max(axis=1).sum() / len(fluid) for name, table in counts.items()}
    best = max(agreement, key=agreement.__getitem__, default=None)
    if best is None or agreement[best] < _LEAST_AGREEMENT:
        return None
    kinds = counts[best].idxmax(axis=1)
    return FluidWindows(best, {kind: tuple(kinds.index[kinds == kind]) for kind in shares.index})


def _main_fluid(wells: WellSet) -> pd.Series:
    """For each horizontal well that has made either in its first year, "oil" or "gas"."""
    made = {
        column.fluid: wells.table[name] * column.field_units
        for name in wells.named(Role.OUTCOME)
        if (column := wells.columns[name]).months == 12 and column.field_units
    }
    volumes = pd.DataFrame(made, wells.table.index, ["oil", "gas"], float)
    horizontal = wells.laterals.drawn | has_ready_made(wells.table)
    volumes = volumes[horizontal & (volumes.sum(axis=1) > 0)].dropna()
    return (volumes.gas > GAS_WELL_MCF_PER_BBL * volumes.oil).map({True: "gas", False: "oil"})
