"""The knobs of a synthetic basin."""

from typing import Any, Self

import numpy as np
from pydantic import Field

from elbowroom.settings import Frozen
from elbowroom.synthetic.physics import Physics


class Recipe(Frozen):
    """Spreads are standard deviations of log volume."""

    wells: int = Field(default=2500, ge=20, le=1_000_000)
    seed: int = 0
    physics: Physics = Physics()
    azimuth_deg: float = 165.0
    benches: int = Field(default=2, ge=1, le=2)
    developed_share: float = 0.45  # of the drilling units on the map
    confounding: float = 1.0  # how strongly operators drill tighter in better rock
    rock_spread: float = 0.30  # shown by the rock columns
    unmapped_spread: float = 0.10  # smooth, and in no column
    hidden_spread: float = 0.0  # changes from unit to unit; operators see it and no column shows it
    pad_spread: float = 0.10
    well_spread: float = 0.14
    failed_share: float = 0.005
    allocated_share: float = 0.0  # of pads, whose volume is metered together and split by length
    unrecorded_share: float = 0.0  # of wells, which interfere but are missing from the table
    infill_follows_results: float = 0.0  # how strongly a lucky first pad attracts infill
    monthly: bool = False

    @classmethod
    def drawn(cls, seed: int, **fixed: Any) -> Self:
        """A basin with physics, size, orientation and noise drawn from wide ranges."""
        rng = np.random.default_rng([seed, 1])
        return cls(
            wells=int(rng.choice([2000, 3000, 5000])),
            seed=seed,
            physics=Physics.drawn(rng),
            azimuth_deg=rng.uniform(0, 360),
            developed_share=rng.uniform(0.25, 0.6),
            confounding=rng.uniform(0.6, 1.3),
            rock_spread=rng.uniform(0.2, 0.35),
            unmapped_spread=rng.uniform(0.05, 0.15),
            pad_spread=rng.uniform(0.07, 0.13),
            well_spread=rng.uniform(0.11, 0.17),
            failed_share=rng.choice([0, 0.01]),
        ).but(**fixed)
