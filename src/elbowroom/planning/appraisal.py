"""What each layout of a unit is worth, and which is best. Money follows mean volumes, never medians."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from elbowroom.arrays import Floats
from elbowroom.planning.basis import Basis, Timeline
from elbowroom.planning.decline import Profile
from elbowroom.planning.economics import Products, irr, npv, operating_cash, production_discounts, well_cost
from elbowroom.planning.layouts import Layouts
from elbowroom.planning.outlook import Outlook
from elbowroom.planning.plan import Economics, Plan
from elbowroom.units import FT_PER_MILE

_DRAWS, _SEED = 400, 0
_EFFECT_GRID = np.linspace(0, 2, 41) ** 2
# About the age by which a well has made half of its discounted volume after the first year.
_TYPICAL_AGE_MONTHS = 36


@dataclass(frozen=True, eq=False)
class Worth:
    """For each layout: its cash flow, and its lifetime volume in the outcome's unit, both net of the hit."""

    flows: Floats
    recovery: Floats
    rate: float

    @cached_property
    def npv(self) -> Floats:
        return npv(self.flows, self.rate)

    @cached_property
    def irr(self) -> Floats:
        return irr(self.flows)

    @property
    def capital(self) -> Floats:
        return -self.flows[:, 0]

    @property
    def npv_per_dollar(self) -> Floats:
        return np.asarray(self.npv / np.where(self.capital > 0, self.capital, np.nan))


@dataclass(frozen=True, eq=False)
class Appraisal:
    """Arrays run along the layouts. A count is an index into them, so 0 is to drill nothing more."""

    plan: Plan
    outlook: Outlook
    timeline: Timeline
    products: Products

    @classmethod
    def of(cls, basis: Basis, plan: Plan, outlook: Outlook) -> Self:
        timeline = basis.timeline(plan)
        return cls(plan, outlook, timeline, basis.products(plan, timeline))

    @property
    def layouts(self) -> Layouts:
        return self.outlook.layouts

    @property
    def terms(self) -> Economics:
        return self.plan.economics

    @property
    def well_cost(self) -> float:
        return well_cost(self.terms, self.plan.unit.lateral_length_ft, self.plan.proppant_lb_per_ft)

    @cached_property
    def spacing_ft(self) -> Floats:
        """In the benches that vary."""
        varied = [not bench.held for bench in self.plan.benches]
        with np.errstate(divide="ignore"):
            return np.asarray(1 / (1 / self.layouts.spacing_ft[:, varied]).mean(axis=1))

    @property
    def wells_per_section(self) -> Floats:
        return FT_PER_MILE / self.spacing_ft

    @cached_property
    def monthly(self) -> Floats:
        """Each planned well's mean monthly volumes, before its economic limit."""
        return self._monthly(self.timeline.profile)

    @cached_property
    def worth(self) -> Worth:
        return self._worth(self.monthly)

    @cached_property
    def best(self) -> int:
        return self.best_of(self.worth)

    @property
    def shown(self) -> int:
        """The plan's own layout."""
        return self.best if self.layouts.own is None else self.layouts.own

    @property
    def shown_irr(self) -> float:
        return float(irr(self.worth.flows[[self.shown]])[0])

    @cached_property
    def without_growth(self) -> Worth:
        """Were the loss to stay as it is over the outcome's window."""
        return self._worth(self._monthly(replace(self.timeline.profile, growth=0.0)))

    @cached_property
    def last_over_hurdle(self) -> int:
        """The count after which no further wells earn the hurdle rate on the cash that they add."""
        return int(npv(self.worth.flows[: self.layouts.steps], self.terms.hurdle_rate).argmax())

    @cached_property
    def incremental_share(self) -> Floats:
        """What each of a step's new wells adds to the unit over the window, as a share of a well alone."""
        layouts, steps = self.layouts, self.layouts.steps
        made, alone = (
            layouts.totals(each)[:steps] for each in (self.outlook.forecast.mean, self.outlook.stand_alone_mean)
        )
        count = layouts.counts.sum(axis=1)[:steps]
        return np.append(np.nan, np.diff(made) / np.diff(count) / (alone[1:] / count[1:]))

    @cached_property
    def incremental_irr(self) -> Floats:
        return np.append(np.nan, irr(np.diff(self.worth.flows[: self.layouts.steps], axis=0)))

    @cached_property
    def hit_value(self) -> Floats:
        """The present value that each layout takes from the existing wells."""
        return np.asarray(self._margin * self.taken_from_existing() @ self._discounts)

    @cached_property
    def chance_best(self) -> Floats:
        """For each step, over what is uncertain in the rock, the loss, its growth and the hit."""
        rng, steps = np.random.default_rng(_SEED + 1), self.layouts.steps
        luck = _luck(self.outlook.alone.shared_spread, rng)
        hit = self.timeline.hit
        hit_error = (hit.error / hit.value * rng.standard_normal((_DRAWS, 1))).clip(min=-1) if hit.value else 0.0
        value = self.worth.npv + self._margin * (self._volume_draws * luck - self._discounted_volume)
        return np.bincount((value - hit_error * self.hit_value)[:, :steps].argmax(axis=1), minlength=steps) / _DRAWS

    @cached_property
    def low_and_high(self) -> tuple[Worth, Worth]:
        """Each layout at the P90 and the P10 of its discounted volume."""
        alone, rng = self.outlook.alone, np.random.default_rng(_SEED + 1)
        volumes = np.exp(alone.errors)
        own_variance = max(float(volumes.var() / volumes.mean() ** 2) - alone.shared_spread**2, 0)
        spread = np.sqrt(alone.shared_spread**2 + own_variance / self.layouts.counts.sum(axis=1).clip(min=1))
        ratios = self._volume_draws * _luck(spread, rng) / self._discounted_volume.clip(min=1e-12)
        low, high = np.quantile(ratios, [0.1, 0.9], axis=0)[:, self.layouts.layout, None]
        return self._worth(self.monthly * low), self._worth(self.monthly * high)

    def best_of(self, worth: Worth) -> int:
        return int(worth.npv[: self.layouts.steps].argmax())

    def at_prices(self, multiple: float) -> Worth:
        """With oil and gas prices both at this multiple of the plan's."""
        return self._worth(self.monthly, multiple)

    def by_plain_forest(self, volume: Floats, alone: Floats) -> Worth:
        """The same decline, growth, hit and economics, on the plain forest's medians."""
        mean = alone * self.outlook.alone.mean_over_median
        return self._worth(mean[:, None] * self.timeline.profile.monthly(np.log(alone / volume)))

    def well_npv(self, layout: int) -> Floats:
        """Of each of one layout's wells on its own account, before the hit on existing wells."""
        cash = operating_cash(self.monthly[self.layouts.layout == layout], self._margin, self.terms)
        return np.asarray(cash @ self._discounts - self.well_cost)

    def produced(self, layout: int) -> Floats:
        """Monthly volumes of one layout's wells, each to its economic limit."""
        monthly = self.monthly[self.layouts.layout == layout]
        return np.asarray(monthly * (operating_cash(monthly, self._margin, self.terms) > 0))

    def taken_from_existing(self, margin: float | None = None) -> Floats:
        """Each layout's monthly hit on our share of the existing wells, while they are economic."""
        economic = operating_cash(self._existing, self._margin if margin is None else margin, self.terms) > 0
        lost = -np.expm1(-self.timeline.hit.value * self.outlook.hits.added)
        return np.asarray(self.terms.existing_share * lost @ (self._existing * economic))

    @property
    def _margin(self) -> float:
        return self.products.margin(self.terms)

    def _monthly(self, profile: Profile) -> Floats:
        return self.outlook.stand_alone_mean[:, None] * profile.monthly(self.outlook.forecast.losses.effect)

    def _worth(self, monthly: Floats, price_multiple: float = 1.0) -> Worth:
        margin, layouts = self.products.margin(self.terms, price_multiple), self.layouts
        cash, taken = operating_cash(monthly, margin, self.terms), self.taken_from_existing(margin)
        waiting = np.zeros((len(layouts), self.terms.lead_months))
        flows = np.column_stack(
            [-self.well_cost * layouts.counts.sum(axis=1), waiting, layouts.totals(cash) - margin * taken]
        )
        recovery = layouts.totals(np.einsum("wm,wm->w", monthly, cash > 0)) - taken.sum(axis=1)
        return Worth(flows, recovery, self.terms.discount_rate)

    @cached_property
    def _existing(self) -> Floats:
        """What the wells that are hit would have made in each month of the plan."""
        hits, life = self.outlook.hits, self.timeline.profile.life_months
        whole = np.pad(hits.stand_alone[:, None] * self.timeline.profile.monthly(hits.effect), ((0, 0), (0, 1)))
        return np.asarray(
            np.take_along_axis(whole, (hits.age_months[:, None] + np.arange(life)).clip(max=life), axis=1)
        )

    @cached_property
    def _discounts(self) -> Floats:
        return production_discounts(self.timeline.profile.life_months, self.terms)

    @cached_property
    def _discounted_volume(self) -> Floats:
        return np.asarray(self._discounted(self.outlook.forecast.losses.effect[None])[0])

    @cached_property
    def _volume_draws(self) -> Floats:
        """Discounted volumes, a row for each joint draw of the loss and of its growth."""
        growth = self.timeline.growth_error * np.random.default_rng(_SEED + 2).standard_normal((_DRAWS, 1))
        later = (_TYPICAL_AGE_MONTHS / self.timeline.profile.window_months) ** growth
        return self._discounted(self.outlook.forecast.losses.draws(_DRAWS, _SEED) * later)

    def _discounted(self, effects: Floats) -> Floats:
        per_unit = np.interp(effects, _EFFECT_GRID, self.timeline.profile.monthly(_EFFECT_GRID) @ self._discounts)
        return self.layouts.totals((per_unit * self.outlook.stand_alone_mean).T).T


def _luck(spread: Floats | float, rng: np.random.Generator) -> Floats:
    """Lognormal, with a mean of 1."""
    return np.asarray(np.exp(spread * rng.standard_normal((_DRAWS, 1)) - np.square(spread) / 2))
