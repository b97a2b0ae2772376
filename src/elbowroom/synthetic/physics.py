"""How neighbours truly cost a synthetic well. The estimator shares no code with this file."""

from typing import Literal, Self

import numpy as np
import pandas as pd

from elbowroom.arrays import Floats
from elbowroom.settings import Frozen
from elbowroom.units import DAYS_PER_MONTH, DAYS_PER_YEAR

Falloff = Literal["stretched", "power", "ramp", "step", "circles"]


class Physics(Frozen):
    """`size` scales the loss; a neighbour at `half_distance_ft` costs half as much as one at no distance."""

    size: float = 0.30
    falloff: Falloff = "stretched"
    half_distance_ft: float = 520.0
    steepness: float = 1.7
    vertical_scale: float = 2.0
    barrier: float = 0.2  # the share of interference that is lost between benches
    shielding: float = 0.3  # 1: only the strongest neighbour on each side counts
    saturation: float = 0.8
    parent_weight: float = 1.0
    parent_reach: float = 1.25
    parent_years: float = 2.0
    proppant_on_reach: float = 0.35  # elasticities
    neighbour_share: float = 0.3  # of that elasticity, which follows the neighbour's frac
    porosity_on_reach: float = 0.0
    thickness_on_size: float = -0.5
    overpressure_on_size: float = 0.0  # a step between normal and overpressured rock
    growth: float = 0.30  # the loss at t months is (t / 12) ** growth times the 12-month loss

    @classmethod
    def drawn(cls, rng: np.random.Generator) -> Self:
        """Physics from a wide range, for testing on what the estimator was not built around."""
        return cls(
            size=rng.uniform(0.12, 0.5),
            falloff=rng.choice(["stretched", "power", "ramp", "step", "circles"]).item(),
            half_distance_ft=rng.uniform(350, 800),
            steepness=rng.uniform(1.0, 2.6),
            vertical_scale=rng.uniform(1.0, 3.5),
            barrier=rng.choice([0, 0.3, 0.6]),
            shielding=rng.choice([0, 0, 0.5, 1]),
            saturation=rng.choice([0, 0.5, 1, 2]),
            parent_weight=rng.uniform(0.2, 2.0),
            parent_reach=rng.choice([1, 1, 1.3, 1.6]),
            parent_years=rng.uniform(0.7, 3.5),
            proppant_on_reach=rng.uniform(0, 0.6),
            neighbour_share=rng.choice([0, 0.5]),
            porosity_on_reach=rng.choice([0, 0, 0.8, -0.5]),
            thickness_on_size=rng.choice([0, -0.5, -1]),
            overpressure_on_size=rng.choice([0, 0, 0.25]),
            growth=rng.uniform(0.1, 0.4),
        )

    def loss(self, table: pd.DataFrame, pairs: pd.DataFrame, months: float = 12) -> Floats:
        """Each well's true loss over its first `months`, as a fraction."""
        well, age = pairs.well.to_numpy(), pairs.age_days.to_numpy()
        reach = (
            self.half_distance_ft
            * (table.proppant_lb_per_ft.to_numpy() / 1800) ** self.proppant_on_reach
            * (table.porosity.to_numpy() / 0.08) ** self.porosity_on_reach
        )
        distance = np.hypot(pairs.horizontal_ft, self.vertical_scale * pairs.vertical_ft).to_numpy() / reach[well]
        distance /= pairs.frac_ratio.to_numpy() ** (self.neighbour_share * self.proppant_on_reach)
        drained = -np.expm1(-age.clip(min=0) / (self.parent_years * DAYS_PER_YEAR))
        term = self._closeness(distance) + self.parent_weight * drained * self._closeness(distance / self.parent_reach)
        term *= pairs.overlap.to_numpy() * (1 + age / (months * DAYS_PER_MONTH)).clip(0, 1)
        term *= np.where(pairs.same_zone, 1, 1 - self.barrier)

        strongest = np.zeros((len(table), 2))
        np.maximum.at(strongest, (well, (pairs.side.to_numpy() > 0).astype(int)), term)
        total = self.shielding * strongest.sum(axis=1) + (1 - self.shielding) * np.bincount(well, term, len(table))
        total *= self.size * (table.thickness_ft.to_numpy() / 250) ** self.thickness_on_size
        overpressure = np.tanh((table.pressure_gradient_psi_per_ft.to_numpy() - 0.62) / 0.02)
        total *= 1 + self.overpressure_on_size * overpressure
        effect = np.log1p(self.saturation * total) / self.saturation if self.saturation else total
        return np.asarray(-np.expm1(-effect * (months / 12) ** self.growth))

    def _closeness(self, distance: Floats) -> Floats:
        match self.falloff:
            case "stretched":
                return np.asarray(0.5 ** (distance**self.steepness))
            case "power":
                return np.asarray(1 / (1 + distance ** (1 + self.steepness)))
            case "ramp":
                return (1 - distance / 2).clip(min=0)
            case "step":
                return np.asarray(0.5 - 0.5 * np.tanh(self.steepness * (distance - 1)))
            case "circles":  # the shared area of two equal drainage circles
                gap = (0.404 * distance).clip(max=1)
                return np.asarray(2 / np.pi * (np.arccos(gap) - gap * np.sqrt(1 - gap**2)))
