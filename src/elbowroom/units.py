"""Oilfield units. Inside the package lengths are feet; outcomes keep the unit that they came in."""

from dataclasses import dataclass
from typing import Literal, TypeVar

import pandas as pd

from elbowroom.arrays import Floats

METRES_PER_FT = 0.3048
FT_PER_MILE = 5280.0
DAYS_PER_YEAR = 365.25
DAYS_PER_MONTH = DAYS_PER_YEAR / 12
MCF_PER_BOE = 6.0

_BBL_PER_M3 = 1 / 0.158987294928
_MCF_PER_M3 = 1 / METRES_PER_FT**3 / 1000
BBL_PER_UNIT = {"bbl": 1.0, "Mbbl": 1e3, "m3": _BBL_PER_M3, "thousand m3": 1e3 * _BBL_PER_M3, "boe": 1.0}
MCF_PER_UNIT = {
    "Mcf": 1.0,
    "MMcf": 1e3,
    "Bcf": 1e6,
    "m3": _MCF_PER_M3,
    "thousand m3": 1e3 * _MCF_PER_M3,
    "million m3": 1e6 * _MCF_PER_M3,
}

Amount = TypeVar("Amount", float, Floats, pd.Series)


def typeset(unit: str) -> str:
    """A unit as people read it. Files and options spell it in ASCII."""
    return unit.replace("m3", "m³")


@dataclass(frozen=True)
class Length:
    """The unit in which a user reads and types distances."""

    symbol: Literal["ft", "m"] = "ft"

    @property
    def per_ft(self) -> float:
        return 1.0 if self.symbol == "ft" else METRES_PER_FT

    def from_ft(self, feet: Amount) -> Amount:
        return feet * self.per_ft

    def to_ft(self, shown: Amount) -> Amount:
        return shown / self.per_ft

    def text(self, feet: float) -> str:
        return f"{self.from_ft(feet):,.0f} {self.symbol}"
