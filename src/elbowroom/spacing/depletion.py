"""How far a parent had drained its rock when a child started, from monthly production.

Raw barrels would measure the parent's rock. So its cumulative is taken over its own first-year volume, and that
multiple is turned into the age at which the field's typical well has made it.
"""

import threading
from dataclasses import dataclass
from typing import Literal, Self
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from cachetools import cached

from elbowroom.arrays import Floats, Ints
from elbowroom.histories import Histories, histories_of
from elbowroom.units import DAYS_PER_YEAR
from elbowroom.wells import WellSet

GAS_WELL_MCF_PER_BBL = 15.0
_MIN_WELLS_PER_AGE, _MAX_WELLS_IN_CURVE = 10, 4000
_AGES_DAYS = DAYS_PER_YEAR * np.r_[0 : 2 : 1 / 12, 2:6:0.25, 6:31]
# Late in life the typical curve is nearly flat, and a well that holds up a little better would seem ancient.
_MAX_AGEING = 3.0


@dataclass(frozen=True, eq=False)
class Depletion:
    """`typical` is the typical well's multiple at each of `ages_days`. `first_year` has a value for each well."""

    histories: Histories
    fluid: Literal["oil", "gas"]
    first_year: Floats
    ages_days: Floats
    typical: Floats

    @classmethod
    def of(cls, histories: Histories) -> Self:
        oil, gas = (np.nansum(histories.reported[fluid]) for fluid in ("oil", "gas"))
        fluid: Literal["oil", "gas"] = "gas" if gas > GAS_WELL_MCF_PER_BBL * oil else "oil"
        first_year = histories.between(fluid, np.arange(len(histories.start)), 0, DAYS_PER_YEAR)
        rows = np.flatnonzero(first_year > 0)
        rows = rows[:: len(rows) // _MAX_WELLS_IN_CURVE + 1, None]
        day = histories.start[rows] + _AGES_DAYS
        multiple = histories.made_by(fluid, rows, day) / first_year[rows]
        # Chained steps, since the wells that are old enough differ from one age to the next.
        steps = pd.DataFrame(np.diff(np.where(day <= histories.last_report[rows], multiple, np.nan)))
        steps = steps.loc[:, steps.count() >= _MIN_WELLS_PER_AGE]
        typical = np.r_[0, steps.median().clip(lower=1e-6).cumsum()]
        return cls(histories, fluid, first_year, _AGES_DAYS[: len(typical)], typical)

    def days(self, parent: Ints, age_days: Floats, child_start: Floats) -> Floats:
        """Each parent's depletion as an age, which never falls as the child starts later; plain age if unknown."""
        known = (age_days > 0) & (self.first_year[parent] > 0) & (len(self.typical) > 1)
        if not known.any():
            return age_days
        parent, day, days = parent[known], child_start[known], age_days.copy()
        multiple = self.histories.made_by(self.fluid, parent, day) / self.first_year[parent]
        last_pace = (self.ages_days[-1] - self.ages_days[-2]) / (self.typical[-1] - self.typical[-2])
        age = np.interp(multiple, self.typical, self.ages_days) + last_pace * (multiple - self.typical[-1]).clip(min=0)
        # Past its last report, a parent ages as the typical well does.
        since_report = (day - self.histories.last_report[parent]).clip(min=0)
        days[known] = np.minimum(age + since_report, _MAX_AGEING * age_days[known])
        return days


@cached(WeakKeyDictionary(), key=lambda wells: wells, lock=threading.Lock())
def depletion_of(wells: WellSet) -> Depletion:
    """Worked out once for each well set."""
    return Depletion.of(histories_of(wells))


def with_depletion(pairs: pd.DataFrame, wells: WellSet, parent: Ints, child_start: Floats) -> pd.DataFrame:
    """`parent` is each row's neighbour as a row of `wells`, negative where it is not one; dates are as `start_days`."""
    if wells.monthly is None:
        return pairs
    days, drilled = pairs.age_days.to_numpy().copy(), parent >= 0
    days[drilled] = depletion_of(wells).days(parent[drilled], days[drilled], child_start[drilled])
    return pairs.assign(depletion_days=days)
