"""The rock of a synthetic basin, known at every point."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from elbowroom.arrays import Floats
from elbowroom.frame import Frame
from elbowroom.synthetic.recipe import Recipe
from elbowroom.units import FT_PER_MILE
from elbowroom.wells import Column, Role

FRAME = Frame(-102.3, 31.6)
BENCHES = np.array(["Upper", "Lower"])
BENCH_GAP_FT = 280.0
ROCK_COLUMNS = {
    "porosity": Column("Porosity", Role.ROCK, "fraction"),
    "thickness_ft": Column("Thickness", Role.ROCK, "ft"),
    "water_saturation": Column("Water saturation", Role.ROCK, "fraction"),
    "pressure_gradient_psi_per_ft": Column("Pressure gradient", Role.ROCK, "psi/ft"),
}


@dataclass(frozen=True, eq=False)
class Field:
    """A smooth random surface of unit variance: a sum of plane waves."""

    wavenumbers: Floats
    phases: Floats

    @classmethod
    def drawn(cls, rng: np.random.Generator, miles: float) -> Self:
        return cls(rng.standard_t(5, (2, 64)) / (miles * FT_PER_MILE), rng.uniform(0, 2 * np.pi, 64))

    def at(self, points_ft: Floats) -> Floats:
        return np.asarray(np.cos(points_ft @ self.wavenumbers + self.phases).sum(axis=1) / np.sqrt(32))


class Rock:
    """Points are rows of (x, y) in feet on `FRAME`."""

    def __init__(self, recipe: Recipe) -> None:
        rng = np.random.default_rng([recipe.seed, 2])
        self._recipe = recipe
        self._mapped = [Field.drawn(rng, miles) for miles in (7, 9, 8, 12)]
        self._structure, self._unmapped, self._lower = (Field.drawn(rng, miles) for miles in (20, 4, 9))

    def properties(self, points_ft: Floats) -> pd.DataFrame:
        porosity, thickness, water, pressure = (field.at(points_ft) for field in self._mapped)
        return pd.DataFrame(
            {
                "porosity": 0.08 * np.exp(0.13 * porosity),
                "thickness_ft": 250 * np.exp(0.2 * thickness),
                "water_saturation": 0.36 * np.exp(0.17 * water),
                "pressure_gradient_psi_per_ft": 0.61 * np.exp(0.07 * pressure),
            }
        )

    def depth_ft(self, points_ft: Floats) -> Floats:
        """The upper bench's landing depth."""
        return 8700 + 400 * self._structure.at(points_ft)

    def quality(self, points_ft: Floats, lower_bench: Floats | float = 0.0) -> Floats:
        """The rock's share of a stand-alone well's log volume."""
        porosity, thickness, water, pressure = (field.at(points_ft) for field in self._mapped)
        mapped = 0.6 * porosity + 0.6 * np.tanh(thickness) - 0.45 * water + pressure * (0.35 + 0.15 * porosity)
        unmapped = self._unmapped.at(points_ft) + 0.5 * lower_bench * self._lower.at(points_ft)
        return np.asarray(
            self._recipe.rock_spread * mapped + self._recipe.unmapped_spread * unmapped - 0.08 * lower_bench
        )
