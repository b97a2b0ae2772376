"""The well set: what intake produces and everything else reads."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Literal, Self

import numpy as np
import pandas as pd

from elbowroom.arrays import Floats
from elbowroom.digest import digest
from elbowroom.frame import Frame
from elbowroom.laterals import Laterals
from elbowroom.units import BBL_PER_UNIT, MCF_PER_UNIT, typeset

Fluid = Literal["oil", "gas", "boe"]
ENDS = ["heel_longitude", "heel_latitude", "toe_longitude", "toe_latitude"]


class Role(StrEnum):
    """What a column may be used for."""

    LABEL = "label"  # names, filters and geometry: never a control
    OUTCOME = "outcome"  # a cumulative volume over a fixed window
    ROCK = "rock"  # a control, and an effect modifier
    DESIGN = "design"  # a control, and an effect modifier
    CONTEXT = "context"  # a control only
    SPACING = "spacing"  # the treatment, so never a control
    PRODUCTION = "production"  # measured after first production, so never a control
    UNDECIDED = "undecided"  # left out until the user says what it is


@dataclass(frozen=True)
class Column:
    """How a column is shown and used. `fluid` and `months` describe an outcome; `header` is the user's name."""

    label: str
    role: Role
    unit: str = ""
    fluid: Fluid | None = None
    months: float | None = None
    header: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "unit", typeset(self.unit))

    @property
    def plain_unit(self) -> str:
        """The unit in ASCII, for files that programs read."""
        return self.unit.replace("m³", "m3")

    @property
    def field_units(self) -> float | None:
        """Barrels (or Mcf, for gas) in one of this outcome's units; None where the unit is unknown."""
        return (MCF_PER_UNIT if self.fluid == "gas" else BBL_PER_UNIT).get(self.plain_unit)

    @property
    def title(self) -> str:
        return f"{self.label} ({self.unit})" if self.unit else self.label


# Every well table has these columns, blank where unknown. Coordinates are WGS84.
STANDARD: dict[str, tuple[str, Column]] = {
    "well_id": ("str", Column("Well", Role.LABEL)),
    "pad_id": ("str", Column("Surface pad", Role.LABEL)),
    "operator": ("str", Column("Operator", Role.CONTEXT)),
    "formation": ("str", Column("Bench", Role.CONTEXT)),
    "first_production_date": ("datetime64[us]", Column("First production", Role.CONTEXT)),
    "heel_longitude": ("float64", Column("Heel longitude", Role.LABEL, "°")),
    "heel_latitude": ("float64", Column("Heel latitude", Role.LABEL, "°")),
    "toe_longitude": ("float64", Column("Toe longitude", Role.LABEL, "°")),
    "toe_latitude": ("float64", Column("Toe latitude", Role.LABEL, "°")),
    # The lateral's midpoint, or any known location of a well that has no lateral.
    "longitude": ("float64", Column("Longitude", Role.LABEL, "°")),
    "latitude": ("float64", Column("Latitude", Role.LABEL, "°")),
    "tvd_ft": ("float64", Column("Vertical depth", Role.CONTEXT, "ft")),
    "elevation_ft": ("float64", Column("Elevation", Role.LABEL, "ft")),
    "lateral_length_ft": ("float64", Column("Lateral length", Role.CONTEXT, "ft")),
    "proppant_lb_per_ft": ("float64", Column("Proppant", Role.DESIGN, "lb/ft")),
    "fluid_bbl_per_ft": ("float64", Column("Frac fluid", Role.DESIGN, "bbl/ft")),
    "lateral_estimated": ("bool", Column("Lateral estimated", Role.LABEL)),
    "allocated": ("bool", Column("Volume allocated", Role.LABEL)),
    # Why this well may serve as a neighbour but must not be fitted; blank for most wells.
    "set_aside": ("str", Column("Set aside because", Role.LABEL)),
}
MONTHLY_COLUMNS = ["well_id", "month", "days", "oil_bbl", "gas_mcf"]
LEFT_OUT_COLUMNS = ["well_id", "source", "reason"]
REPEATED_ROW = "Another row, bore or sidetrack of the same well, merged with it"
UNPLACED_MONTH = "A monthly row with no id or no month"
FOOTER_ROW = "A total or a note, not a well"
# Rows left out for these reasons are not wells of their own.
SPARE_ROWS = (REPEATED_ROW, UNPLACED_MONTH, FOOTER_ROW)


def standard_table(table: pd.DataFrame) -> pd.DataFrame:
    """`table` with every standard column in its type, and locations filled in from the laterals."""
    columns = {name: _typed(table, name, dtype) for name, (dtype, _) in STANDARD.items()}
    for axis in ("longitude", "latitude"):
        columns[axis] = ((columns[f"heel_{axis}"] + columns[f"toe_{axis}"]) / 2).fillna(columns[axis])
    others = {name: table[name] for name in table if name not in STANDARD}
    return pd.DataFrame(columns | others).reset_index(drop=True)


def _typed(table: pd.DataFrame, name: str, dtype: str) -> pd.Series:
    values = table[name] if name in table else pd.Series(np.nan, index=table.index)
    return values.astype(float) > 0 if dtype == "bool" else values.astype(dtype)


@dataclass(frozen=True, eq=False)
class WellSet:
    """Checked wells, one row each, sorted by id. Treat the tables as read-only: `digest` is computed once.

    `monthly` has one row for each well and calendar month, where NaN is unreported and 0 is shut in.
    `left_out` lists the rows that did not become wells, and `notes` every guess made in reading.
    """

    table: pd.DataFrame
    columns: dict[str, Column]
    monthly: pd.DataFrame | None = None
    left_out: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=LEFT_OUT_COLUMNS, dtype="str"))
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, table: pd.DataFrame, columns: Mapping[str, Column], monthly: pd.DataFrame | None = None) -> Self:
        """From a table with unique ids, standard names and standard units. Other columns start undecided."""
        table = standard_table(table.sort_values("well_id"))
        known = {name: column for name, (_, column) in STANDARD.items()} | dict(columns)
        return cls(table, {name: known.get(name, Column(name, Role.UNDECIDED)) for name in table}, monthly)

    def __len__(self) -> int:
        return len(self.table)

    @cached_property
    def digest(self) -> str:
        return digest(self.table, self.columns, self.monthly)

    @cached_property
    def frame(self) -> Frame:
        return Frame.around(self.table.longitude, self.table.latitude)

    @cached_property
    def laterals(self) -> Laterals:
        return Laterals.of(self.table, self.frame)

    @cached_property
    def points_ft(self) -> Floats:
        """Each well's location on the frame, as rows of (x, y); NaN where it has none."""
        return self.frame.to_feet(self.table.longitude, self.table.latitude)

    def named(self, *roles: Role) -> list[str]:
        """The columns with one of these roles that hold any value."""
        return [n for n, column in self.columns.items() if column.role in roles and self.table[n].notna().any()]

    def column_named(self, text: str) -> str | None:
        """The column that a user means by `text`: its name here or its header in their file, in any case."""
        wanted = text.strip().casefold()
        return next((n for n, c in self.columns.items() if wanted in (n.casefold(), c.header.casefold())), None)

    def with_column(self, name: str, column: Column, values: object = None) -> Self:
        """With one column added, replaced or, without `values`, described anew."""
        table = self.table if values is None else self.table.assign(**{name: values})
        return replace(self, table=table, columns=self.columns | {name: column})
