"""Each well's production as a running total, which can be read at any point of its life.

A well's own clock counts producing days, so a partial first month or a shut-in neither shortens a window nor
passes for poor rock. A month with no row is a shut-in, as vendors leave those out; a blank is unreported.
"""

import threading
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from cachetools import cached
from numpy.typing import ArrayLike, NDArray

from elbowroom.arrays import Flags, Floats, Ints
from elbowroom.units import DAYS_PER_MONTH, MCF_PER_BOE
from elbowroom.wells import MONTHLY_COLUMNS, Fluid, WellSet

# Unreported months are bridged from those on either side, for at most this share of a window.
MAX_BRIDGED_SHARE = 0.175
# Twelve reports of 30 days each make a year, though five days are missing.
_SHORTFALL_SHARE = 0.02
_MAX_WITHHELD_DAYS, _MAX_UNSEEN_START_DAYS, _MAX_WAIT_DAYS = 370, 20, 92
# Days are spread out by well along one axis, so that one sorted search serves every well.
_DAYS_PER_WELL = 1e6


def epoch_days(dates: ArrayLike) -> Floats:
    """Days since 1970; NaN where unknown."""
    return np.asarray((np.asarray(dates) - np.datetime64(0, "D")) / np.timedelta64(1, "D"))


def calendar_months(dates: pd.Series) -> tuple[Ints, NDArray[np.datetime64]]:
    """A code for each date, and the month of each code. Millions of rows hold few dates, so each is converted once."""
    code, distinct = pd.factorize(dates.to_numpy("datetime64[us]"))
    return code, distinct.astype("datetime64[M]")


def cumulative(wells: WellSet, fluid: Fluid, end_months: ArrayLike, start_months: ArrayLike = 0.0) -> Floats:
    """Each well's barrels (Mcf for gas) between two ages in producing months; NaN where that is not known.

    A row of ages gives a column for each.
    """
    start, end = np.broadcast_arrays(np.asarray(start_months, float), np.asarray(end_months, float))
    rows = np.arange(len(wells)).reshape(-1, *[1] * end.ndim)
    return histories_of(wells).between(fluid, rows, start * DAYS_PER_MONTH, end * DAYS_PER_MONTH)


@dataclass(frozen=True, eq=False)
class Histories:
    """The producing months of all wells, sorted by well and date. Dates are days since 1970."""

    # One value for each month.
    well: Ints
    begins: Floats
    calendar_days: Floats
    producing_days: Floats
    reported: dict[str, Floats]
    # One value for each well of the set. `start` is NaN where the first months are missing from the record.
    start: Floats
    last_report: Floats

    @classmethod
    def of(cls, wells: WellSet) -> Self:
        months, count = _months(wells), len(wells)
        flowing = (months.oil > 0) | (months.gas > 0)
        first, last = (_by_well(pick, months.begins.where(flowing), months.well, count) for pick in (np.fmin, np.fmax))
        stated = epoch_days(wells.table.first_production_date)
        whole = _starts_on_record(months, first, stated)
        life = months[(flowing | months.blank) & months.begins.between(first[months.well], last[months.well])]
        begins, calendar_days, producing_days = _time_on_line(life, stated)
        start = np.where(whole, _by_well(np.fmin, begins, life.well, count), np.nan)
        last_report = _by_well(np.fmax, (months.begins + months.length).mask(months.blank), months.well, count)
        reported = {fluid: life[fluid].to_numpy() for fluid in ("oil", "gas")}
        return cls(life.well.to_numpy(), begins, calendar_days, producing_days, reported, start, last_report)

    @cached_property
    def lifetime_days(self) -> Floats:
        """Each well's producing days so far."""
        return np.bincount(self.well, self.producing_days, len(self.start)).astype(float)

    def between(self, fluid: Fluid, rows: Ints, start_days: ArrayLike, end_days: ArrayLike) -> Floats:
        """These wells' volumes between two counts of producing days, which broadcast against `rows`."""
        if fluid == "boe":
            oil, gas = (self.between(part, rows, start_days, end_days) for part in ("oil", "gas"))
            return oil + gas / MCF_PER_BOE
        rows, start, end = np.broadcast_arrays(rows, start_days, end_days)
        volume, known = np.full(rows.shape, np.nan), np.isfinite(self.start[rows])
        known &= self.lifetime_days[rows] >= end - _SHORTFALL_SHARE * (end - start)
        rows, start, end = rows[known], start[known], end[known]
        (first, last), totals = (self._locate(self._by_producing_day, rows, at) for at in (start, end)), self._totals
        made, bridged = (_read(totals[name], *last) - _read(totals[name], *first) for name in (fluid, f"{fluid} gaps"))
        shortfall = (end - self.lifetime_days[rows]).clip(min=0)
        last_rate = (totals[fluid][last[0] + 1] - totals[fluid][last[0]]) / self.producing_days[last[0]]
        volume[known] = np.where(bridged <= MAX_BRIDGED_SHARE * (end - start), made + shortfall * last_rate, np.nan)
        return volume

    def made_by(self, fluid: Literal["oil", "gas"], rows: Ints, day: Floats) -> Floats:
        """What these wells, whose start must be on record, had made by these dates."""
        totals, opening = self._totals[fluid], np.searchsorted(self.well, rows)
        return np.asarray(_read(totals, *self._locate(self._by_date, rows, day)) - totals[opening])

    @cached_property
    def _by_date(self) -> tuple[Floats, Floats]:
        return self.well * _DAYS_PER_WELL + self.begins, self.calendar_days

    @cached_property
    def _by_producing_day(self) -> tuple[Floats, Floats]:
        before = pd.Series(self.producing_days).groupby(self.well).cumsum().to_numpy() - self.producing_days
        return self.well * _DAYS_PER_WELL + before, self.producing_days

    @cached_property
    def _totals(self) -> dict[str, Floats]:
        """Running totals at the start of each month: of each fluid, and of the days on which it was not reported."""
        amounts = {}
        for fluid, volume in self.reported.items():
            amounts[fluid] = self._bridged(volume)
            amounts[f"{fluid} gaps"] = np.isnan(volume) * self.producing_days
        return {name: np.r_[0, values.cumsum()] for name, values in amounts.items()}

    def _bridged(self, volume: Floats) -> Floats:
        """With each unreported month at the mean of the rates before and after it, or zero if it lacks either."""
        rows = np.isin(self.well, self.well[np.isnan(volume)])
        rate, filled = pd.Series(volume[rows] / self.producing_days[rows]).groupby(self.well[rows]), volume.copy()
        filled[rows] = (rate.ffill() + rate.bfill()).fillna(0) / 2 * self.producing_days[rows]
        return filled

    def _locate(self, clock: tuple[Floats, Floats], rows: Ints, day: Floats) -> tuple[Ints, Floats]:
        """The month in which each day falls, and how far through it."""
        (begins, days), key = clock, rows * _DAYS_PER_WELL + day
        month = np.maximum(np.searchsorted(begins, key, "right") - 1, np.searchsorted(self.well, rows))
        return month, ((key - begins[month]) / days[month]).clip(0, 1)


@cached(WeakKeyDictionary(), key=lambda wells: wells, lock=threading.Lock())
def histories_of(wells: WellSet) -> Histories:
    """Worked out once for each well set."""
    return Histories.of(wells)


def _by_well(pick: np.ufunc, values: ArrayLike, well: ArrayLike, count: int) -> Floats:
    result = np.full(count, np.nan)
    pick.at(result, np.asarray(well), np.asarray(values))
    return result


def _read(totals: Floats, month: Ints, share: Floats) -> Floats:
    return np.asarray(totals[month] + share * (totals[month + 1] - totals[month]))


def _months(wells: WellSet) -> pd.DataFrame:
    monthly = pd.DataFrame(columns=MONTHLY_COLUMNS) if wells.monthly is None else wells.monthly
    code, ids = pd.factorize(monthly.well_id)
    month, calendar = calendar_months(monthly.month)
    begins, length = epoch_days(calendar)[month], (epoch_days(calendar + 1) - epoch_days(calendar))[month]
    oil, gas, days = (monthly[name].to_numpy(float) for name in ("oil_bbl", "gas_mcf", "days"))
    well = pd.Index(wells.table.well_id).get_indexer(ids)[code]
    columns = {"well": well, "begins": begins, "length": length, "days": days}
    months = pd.DataFrame(columns | {"oil": oil, "gas": gas, "blank": np.isnan(oil) & np.isnan(gas)})
    order = np.argsort(well * _DAYS_PER_WELL + begins, kind="stable")
    return months.take(order[well[order] >= 0])


def _starts_on_record(months: pd.DataFrame, first: Floats, stated: Floats) -> Flags:
    """Whether a well's first volume is its first production, and not the end of withheld or uncollected months."""
    early = months[months.begins < first[months.well]]
    ends, since = early.begins + early.length, np.fmax(early.begins, stated[early.well])

    def days(rows: pd.Series) -> Floats:
        return np.bincount(early.well, (ends - since).clip(lower=0) * rows, len(first)).astype(float)

    withheld, idle = days(early.blank), days(~early.blank)
    # With no date to go by, years of blanks are a template's empty cells: no state withholds for so long.
    hidden = (withheld > _MAX_UNSEEN_START_DAYS) & (np.isfinite(stated) | (withheld <= _MAX_WITHHELD_DAYS))
    opening = months.begins.min()
    wait = np.where(first == opening, _MAX_UNSEEN_START_DAYS, _MAX_WAIT_DAYS)
    cut_off = np.isnan(stated) & (first == opening) & _opens_midstream(first, opening)
    return np.asarray(~(hidden | cut_off | (first - stated - idle > wait)))


def _opens_midstream(first: Floats, opening: float) -> bool:
    """Whether far more wells seem to start in the file's first month than in any other."""
    later = np.unique(first[first > opening], return_counts=True)[1]
    return bool(len(later) and (first == opening).sum() >= max(20, 3 * later.max()))


def _time_on_line(life: pd.DataFrame, stated: Floats) -> tuple[Floats, Floats, Floats]:
    """When each month's production began, the days from then to the month's end, and the days produced."""
    well, begins, length, days = (life[name].to_numpy() for name in ("well", "begins", "length", "days"))
    opening = np.diff(well, prepend=-1) != 0
    rate = (life.oil.fillna(0) + life.gas.fillna(0) / MCF_PER_BOE) / length
    # Without a count of days, a first month is as long as its date says or else as its volume suggests.
    by_volume = length * (rate / rate.groupby(well).shift(-1)).fillna(1).clip(1 / 31, 1).to_numpy()
    by_date = begins + length - stated[well]
    first_days = np.where((by_date > 0) & (by_date < length), by_date, by_volume)
    producing = np.where(days > 0, np.minimum(days, length), np.where(opening, first_days, length))
    calendar = np.where(opening, producing, length)
    return begins + length - calendar, calendar, producing
