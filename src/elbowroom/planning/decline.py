"""A well's volumes through time: a modified Arps decline, less a loss that grows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import least_squares

from elbowroom.arrays import Floats
from elbowroom.units import DAYS_PER_MONTH

CONVENTION = "Modified Arps: hyperbolic, then exponential. Declines are secant effective, per year"


@dataclass(frozen=True)
class Arps:
    """`initial` is 1 − rate after a year / first rate. The hyperbola gives way once it slows to `terminal`."""

    initial: float = 0.72
    b_factor: float = 1.0
    terminal: float = 0.07

    @classmethod
    def through(cls, months: Floats, cumulative: Floats, terminal: float = terminal) -> Self:
        """The decline whose cumulative has this shape. With few points it stays near the default."""

        def misfit(trial: Floats) -> Floats:
            gap = np.log(cls(trial[0], trial[1], terminal).cumulative(months) / cumulative)
            return np.append(gap - gap.mean(), 0.005 * (trial[1] - cls.b_factor))

        initial, b_factor = least_squares(misfit, [cls.initial, cls.b_factor], bounds=([0.2, 0], [0.98, 2])).x
        return cls(float(initial), float(b_factor), terminal)

    def cumulative(self, months: ArrayLike) -> Floats:
        """For a first rate of 1 a day."""
        from petbox.dca import MH  # only planning needs it

        # A first decline that is no steeper than the terminal one is a plain exponential.
        model = MH(1.0, self.initial, self.b_factor, min(self.terminal, 0.999 * self.initial))
        return np.asarray(model.cum(np.asarray(months, float) * DAYS_PER_MONTH))


@dataclass(frozen=True)
class Profile:
    """The log loss of cumulative volume at t months is (t / window) ** `growth` times that over the window.

    After `growth_months` a well keeps whatever share of the stand-alone rate it has reached.
    """

    decline: Arps
    window_months: float
    growth: float
    growth_months: int
    life_months: int

    @cached_property
    def stand_alone(self) -> Floats:
        """The cumulative at each month's end from month 0, over that of the window."""
        made = self.decline.cumulative(np.arange(self.life_months + 1))
        return np.asarray(made / np.interp(self.window_months, np.arange(len(made)), made))

    def monthly(self, effect: Floats) -> Floats:
        """A row of monthly volumes for each log effect, over the stand-alone volume of the window."""
        end, rate = min(self.growth_months, self.life_months), np.diff(self.stand_alone)
        multiple = (np.arange(end + 1) / self.window_months) ** self.growth
        # A gain, which only the plain forest ever claims, has no reason to grow.
        kept = np.exp(-np.outer(effect.clip(min=0), multiple) - effect.clip(max=0)[:, None])
        early = np.diff(self.stand_alone[: end + 1] * kept).clip(min=0)
        return np.hstack([early, early[:, -1:] * (rate[end:] / rate[end - 1])])


def growth_exponent(three_years_over_one: float) -> float:
    return float(np.log(three_years_over_one) / np.log(3))
