"""Cash flows and their measures. A flow is the outlay, then one amount for each month."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np
from scipy.optimize import brentq

from elbowroom.arrays import Floats
from elbowroom.errors import Refusal
from elbowroom.planning.plan import Economics
from elbowroom.units import BBL_PER_UNIT, MCF_PER_BOE, MCF_PER_UNIT
from elbowroom.wells import Column, Role

ASSUMED_PROPPANT_LB_PER_FT = 2000.0
OUTCOME_UNITS = {
    **{f"{unit} of oil": Column("", Role.OUTCOME, unit, "oil") for unit in BBL_PER_UNIT if unit != "boe"},
    **{f"{unit} of gas": Column("", Role.OUTCOME, unit, "gas") for unit in MCF_PER_UNIT},
    "boe": Column("", Role.OUTCOME, "boe", "boe"),
}
_TRIAL_RATES = np.expm1(np.linspace(np.log(0.1), np.log(101), 140))  # from −90% to 10,000% a year


@dataclass(frozen=True)
class Products:
    """The oil and gas that come with one unit of the outcome."""

    oil_bbl: float
    gas_mcf: float

    @classmethod
    def of(cls, outcome: Column, mcf_per_bbl: float) -> Self:
        if outcome.fluid is None or (scale := outcome.field_units) is None:
            raise Refusal("The outcome's fluid or unit is not known, so it cannot be priced. Say what it measures.")
        if outcome.fluid == "gas":
            if mcf_per_bbl == 0:
                raise Refusal("The outcome is gas, so the gas to oil ratio cannot be 0. For dry gas, make it large.")
            return cls(scale / mcf_per_bbl, scale)
        oil = scale if outcome.fluid == "oil" else scale / (1 + mcf_per_bbl / MCF_PER_BOE)
        return cls(oil, oil * mcf_per_bbl)

    def margin(self, terms: Economics, price_multiple: float = 1.0) -> float:
        """Dollars left from one unit of the outcome after royalty, taxes and variable operating cost."""
        revenue = price_multiple * (self.oil_bbl * terms.oil_price + self.gas_mcf * terms.gas_price)
        kept = (1 - terms.royalty) * (1 - terms.severance_tax - terms.ad_valorem_tax)
        return revenue * kept - self.oil_bbl * terms.opex_per_bbl - self.gas_mcf * terms.opex_per_mcf


def well_cost(terms: Economics, lateral_length_ft: float, proppant_lb_per_ft: float | None) -> float:
    frac_per_ft = terms.frac_cost_per_lb * (proppant_lb_per_ft or ASSUMED_PROPPANT_LB_PER_FT)
    return terms.well_cost_fixed + lateral_length_ft * (terms.well_cost_per_ft + frac_per_ft)


def operating_cash(monthly_volume: Floats, margin: float | Floats, terms: Economics) -> Floats:
    """A well stops at its economic limit, so no month loses money."""
    return (monthly_volume * margin - terms.opex_per_month).clip(min=0)


def discounts(months: int, rate: float) -> Floats:
    """Factors for a flow of this many months: an effective annual rate, with cash at mid-month."""
    return np.asarray((1 + rate) ** -(np.r_[0, np.arange(months) + 0.5] / 12))


def production_discounts(months: int, terms: Economics) -> Floats:
    """Factors for the months on line, which begin some time after the outlay."""
    return discounts(terms.lead_months + months, terms.discount_rate)[1 + terms.lead_months :]


def npv(flows: Floats, rate: float) -> Floats:
    """For one flow, or a row of flows."""
    return np.asarray(flows @ discounts(flows.shape[-1] - 1, rate))


def irr(flows: Floats) -> Floats:
    """For each row, the highest rate at which NPV falls through zero; NaN where it never does.

    An added well speeds production up, so its flow can turn negative again and have a second, lower root.
    """
    months = flows.shape[1] - 1
    values = flows @ _trial_discounts(months)
    rates = np.full(len(flows), np.nan)
    for row, step in zip(*np.nonzero((values[:, :-1] > 0) & (values[:, 1:] <= 0)), strict=True):
        rates[row] = brentq(lambda rate, flow: npv(flow, rate), *_TRIAL_RATES[step : step + 2], args=(flows[row],))
    return rates


@lru_cache(maxsize=8)
def _trial_discounts(months: int) -> Floats:
    return np.column_stack([discounts(months, rate) for rate in _TRIAL_RATES])
