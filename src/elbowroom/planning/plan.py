"""A development plan, as the user sets it and as a named scenario saves it.

Saved scenarios must open in every later release: never rename a field or change its meaning, and give
each new field a default that leaves old plans as they were. Lengths are feet and shares are fractions.
"""

from datetime import date
from typing import Literal

from pydantic import Field

from elbowroom.settings import Frozen
from elbowroom.units import FT_PER_MILE

MOST_BENCHES, MOST_WELLS_PER_BENCH = 6, 60


class Unit(Frozen):
    """A rectangle centred on a place. Its `drilled` wells are kept, replaced where inside it, or all ignored."""

    longitude: float = Field(ge=-360, le=360)
    latitude: float = Field(ge=-90, le=90)
    azimuth_deg: float = Field(default=0.0, ge=0, le=360)
    width_ft: float = Field(default=FT_PER_MILE, ge=1000, le=11_000)
    lateral_length_ft: float = Field(default=10_000.0, ge=1000, le=25_000)
    setback_ft: float = Field(default=330.0, ge=0, le=1500)
    start_date: date
    drilled: Literal["keep", "replace", "ignore"] = "keep"


class Bench(Frozen):
    """New wells by count or by spacing; with neither, the best count. A `held` bench is the same at every count."""

    name: str = ""
    wells: int | None = Field(default=None, ge=0, le=MOST_WELLS_PER_BENCH)
    spacing_ft: float | None = Field(default=None, ge=190, le=11_000)
    held: bool = False

    @property
    def is_set(self) -> bool:
        return self.wells is not None or self.spacing_ft is not None


class Parents(Frozen):
    """Imagined older wells in the first bench: none, one on the right, or one on each side."""

    count: int = Field(default=0, ge=0, le=2)
    outside_ft: float = Field(default=330.0, ge=-5500, le=5500)  # from the unit's line; negative is inside
    age_years: float = Field(default=3.0, ge=0.5, le=30)


class Timing(Frozen):
    """`None` takes the value from the data or, where they cannot give it, from a stated assumption."""

    loss_growth: float | None = Field(default=None, ge=1, le=2.5, title="Loss at 3 years over loss at 1 year")
    growth_years: float = Field(default=10.0, ge=1, le=30, title="Years until the loss stops growing")
    hit_multiple: float | None = Field(default=None, ge=0, le=10, title="Hit on existing wells over a sibling's loss")
    initial_decline: float | None = Field(default=None, ge=0.2, le=0.98, title="First-year decline, secant effective")
    b_factor: float | None = Field(default=None, ge=0, le=2, title="Arps b factor")
    terminal_decline: float = Field(default=0.07, ge=0.01, le=0.2, title="Terminal decline a year")
    life_years: int = Field(default=30, ge=5, le=50, title="Longest well life in years")
    mcf_per_bbl: float | None = Field(default=None, ge=0, le=1e6, title="Gas to oil ratio in Mcf/bbl")


class Economics(Frozen):
    """Flat prices and costs in US dollars, before income tax."""

    oil_price: float = Field(default=70.0, ge=0, le=500, title="Oil price in $/bbl")
    gas_price: float = Field(default=2.75, ge=0, le=100, title="Gas price in $/Mcf")
    well_cost_fixed: float = Field(default=2_500_000.0, ge=1000, le=1e9, title="Fixed well cost in $")
    well_cost_per_ft: float = Field(default=350.0, ge=0, le=1e5, title="Lateral cost in $/ft")
    frac_cost_per_lb: float = Field(default=0.10, ge=0, le=10, title="Frac cost in $/lb of proppant")
    royalty: float = Field(default=0.20, ge=0, le=0.9, title="Royalty")
    severance_tax: float = Field(default=0.05, ge=0, le=0.45, title="Severance tax")
    ad_valorem_tax: float = Field(default=0.02, ge=0, le=0.45, title="Ad valorem tax")
    opex_per_month: float = Field(default=8000.0, ge=0, le=1e7, title="Operating cost in $/well/month")
    opex_per_bbl: float = Field(default=7.0, ge=0, le=500, title="Operating cost in $/bbl")
    opex_per_mcf: float = Field(default=0.50, ge=0, le=100, title="Operating cost in $/Mcf")
    lead_months: int = Field(default=3, ge=0, le=36, title="Months from spending to first production")
    discount_rate: float = Field(default=0.10, ge=0, le=1, title="Discount rate")
    hurdle_rate: float = Field(default=0.20, ge=0, le=3, title="Hurdle rate for the last well")
    existing_share: float = Field(default=1.0, ge=0, le=1, title="Our share of the existing wells")


class Plan(Frozen):
    """`outcome_unit`, such as "bbl of oil", is needed only where the study does not know its outcome's unit."""

    format: Literal[1] = 1
    unit: Unit
    benches: tuple[Bench, ...] = Field(default=(Bench(),), min_length=1, max_length=MOST_BENCHES)
    staggered: bool = True
    proppant_lb_per_ft: float | None = Field(default=None, gt=0, le=20_000)
    parents: Parents = Parents()
    most_per_section: int = Field(default=14, ge=4, le=26)
    outcome_unit: str | None = None
    timing: Timing = Timing()
    economics: Economics = Economics()
