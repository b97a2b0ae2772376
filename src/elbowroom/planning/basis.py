"""All that a fitted study gives every plan, and what is assumed where it gives nothing."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from elbowroom.arrays import Floats
from elbowroom.causal.fit import Fit
from elbowroom.causal.losses import Traits
from elbowroom.causal.sample import Sample
from elbowroom.histories import cumulative
from elbowroom.planning.decline import Arps, Profile, growth_exponent
from elbowroom.planning.economics import OUTCOME_UNITS, Products
from elbowroom.planning.horizons import Horizons, Measured, fit_decline, fit_horizons
from elbowroom.planning.plan import Plan, Timing
from elbowroom.planning.site import Acreage
from elbowroom.settings import FitSettings
from elbowroom.wells import Column, Role, WellSet

MEASURED, ASSUMED, SET = "Measured", "Assumed", "Set by you"
ASSUMED_GROWTH, ASSUMED_HIT = Measured(growth_exponent(1.3), 0.12), Measured(1.0, 0.5)
_ASSUMED_MCF_PER_BBL = {"oil": 1.5, "boe": 1.5, "gas": 500.0}
# A measurement vaguer than this says less than the assumption does.
_VAGUEST_GROWTH, _VAGUEST_HIT = 0.15, 1.0
# However well a power of time fits three years, it is carried on beyond them.
_GROWTH_MISFIT = 0.04
_FASTEST_GROWTH, _DRIEST_MCF_PER_BBL, _RATIO_WELLS = 0.6, 1e6, 30


@dataclass(frozen=True)
class Timeline:
    """A plan's timing with every blank filled. `sources` says where each of `Timing`'s values came from."""

    profile: Profile
    growth_error: float
    hit: Measured
    mcf_per_bbl: float
    sources: dict[str, str]

    @property
    def timing(self) -> Timing:
        decline = self.profile.decline
        return Timing(
            loss_growth=3**self.profile.growth,
            growth_years=self.profile.growth_months / 12,
            hit_multiple=self.hit.value,
            initial_decline=decline.initial,
            b_factor=decline.b_factor,
            terminal_decline=decline.terminal,
            life_years=self.profile.life_months // 12,
            mcf_per_bbl=self.mcf_per_bbl,
        )


@dataclass(frozen=True, eq=False)
class Basis:
    """`decline` is backed by data to `history_months`; with none, it is the default."""

    acreage: Acreage
    fit: Fit
    horizons: Horizons | None
    decline: Arps
    history_months: float

    @classmethod
    def of(cls, wells: WellSet, sample: Sample, fit: Fit, settings: FitSettings) -> Self:
        basis = cls(Acreage(wells, sample), fit, fit_horizons(wells, sample, fit.forecaster, settings), Arps(), 0.0)
        effect = -np.log1p(-fit.wells.loss.to_numpy())
        decline, months = fit_decline(wells, sample, effect, (basis.growth or ASSUMED_GROWTH).value) or (Arps(), 0.0)
        return replace(basis, decline=decline, history_months=months)

    @property
    def growth(self) -> Measured | None:
        growth = self.horizons.growth if self.horizons else None
        if growth is None or not growth.error <= _VAGUEST_GROWTH:
            return None
        return Measured(float(np.clip(growth.value, 0, _FASTEST_GROWTH)), float(np.hypot(growth.error, _GROWTH_MISFIT)))

    @property
    def hit(self) -> Measured | None:
        hit = self.horizons.hit if self.horizons else None
        if hit is None or not hit.error <= _VAGUEST_HIT:
            return None
        return replace(hit, value=float(np.clip(hit.value, 0, 10)))

    @cached_property
    def drilled_volume(self) -> Floats:
        """Each well's stand-alone volume over the window: from what it made, else from its rock."""
        wells, alone = self.acreage.wells, self.fit.forecaster.stand_alone
        volume = alone.median(wells.table) * alone.mean_over_median
        volume[self.acreage.sample.rows] = self.fit.wells.volume / (1 - self.fit.wells.loss)
        return volume

    @cached_property
    def drilled_traits(self) -> Traits:
        return self.fit.forecaster.loss.traits(self.acreage.wells.table)

    def outcome(self, plan: Plan) -> Column:
        """The outcome, with the plan's word for its unit where the study has none."""
        known = self.acreage.sample.outcome
        unknown = known.fluid is None or known.field_units is None
        return OUTCOME_UNITS.get(plan.outcome_unit or "", known) if unknown else known

    def products(self, plan: Plan, timeline: Timeline) -> Products:
        return Products.of(self.outcome(plan), timeline.mcf_per_bbl)

    def timeline(self, plan: Plan) -> Timeline:
        given, growth, hit = plan.timing, self.growth or ASSUMED_GROWTH, self.hit or ASSUMED_HIT
        ratio = self._gas_oil_ratio(plan)
        measured: dict[str, object] = {"loss_growth": self.growth, "hit_multiple": self.hit, "mcf_per_bbl": ratio}
        measured |= dict.fromkeys(["initial_decline", "b_factor"], self.history_months or None)
        sources = {
            name: SET if value != field.default else ASSUMED if measured.get(name) is None else MEASURED
            for (name, value), field in zip(given, Timing.model_fields.values(), strict=True)
        }
        decline = Arps(
            _first(given.initial_decline, self.decline.initial),
            _first(given.b_factor, self.decline.b_factor),
            given.terminal_decline,
        )
        exponent = growth.value if given.loss_growth is None else growth_exponent(given.loss_growth)
        window = self.acreage.sample.outcome.months or 12.0
        return Timeline(
            Profile(decline, window, exponent, round(12 * given.growth_years), 12 * given.life_years),
            growth.error if given.loss_growth is None else 0.0,
            hit if given.hit_multiple is None else Measured(given.hit_multiple, 0.0),
            _first(given.mcf_per_bbl, ratio, _ASSUMED_MCF_PER_BBL[self.outcome(plan).fluid or "oil"]),
            sources,
        )

    @cached_property
    def both_fluids(self) -> Floats:
        """Each fitted well's (barrels, Mcf) over one window, where the data give both; else NaN."""
        wells, rows = self.acreage.wells, self.acreage.sample.rows
        priced = {name: wells.columns[name] for name in wells.named(Role.OUTCOME) if wells.columns[name].field_units}
        by_window = {(column.months, column.fluid): name for name, column in priced.items()}
        for months in dict.fromkeys([self.acreage.sample.outcome.months, *(months for months, _ in by_window)]):
            if (months, "oil") in by_window and (months, "gas") in by_window:
                names = by_window[months, "oil"], by_window[months, "gas"]
                return np.column_stack([wells.table[name] * priced[name].field_units for name in names])[rows]
        if wells.monthly is None:
            return np.full((len(rows), 2), np.nan)
        return np.column_stack([cumulative(wells, "oil", 12), cumulative(wells, "gas", 12)])[rows]

    def gas_oil_ratios(self, points_ft: Floats) -> Floats:
        """Mcf for each barrel among the fitted wells nearest to each point; NaN where they do not give both."""
        fluids = self.both_fluids[self.acreage.nearest_wells(points_ft, _RATIO_WELLS)]
        oil, gas = np.where((fluids >= 0).all(axis=2, keepdims=True), fluids, 0).sum(axis=1).T
        ratio = gas / np.maximum(oil, (gas + 1e-9) / _DRIEST_MCF_PER_BBL)
        return np.where(oil + gas > 0, ratio, np.nan)

    def _gas_oil_ratio(self, plan: Plan) -> float | None:
        ratio = float(self.gas_oil_ratios(self.acreage.centre(plan.unit)[None])[0])
        return None if np.isnan(ratio) else ratio


def _first(*values: float | None) -> float:
    return next(value for value in values if value is not None)
