import numpy as np
import pytest
import pyxirr
from hypothesis import given
from hypothesis import strategies as st

from elbowroom.errors import Refusal
from elbowroom.planning.decline import Arps, Profile, growth_exponent
from elbowroom.planning.economics import OUTCOME_UNITS, Products, irr, npv, operating_cash, well_cost
from elbowroom.planning.plan import Economics
from elbowroom.wells import Column, Role


def flow(outlay, **by_month):
    """Amounts named m1, m2 and so on arrive in the middle of that month."""
    amounts = np.zeros(61)
    amounts[0] = outlay
    amounts[[int(name[1:]) for name in by_month]] = list(by_month.values())
    return amounts


def test_npv_matches_a_case_worked_by_hand():
    # 60 / 1.1^(0.5/12) = 59.7622 and 60 / 1.1^(12.5/12) = 54.3293
    assert npv(flow(-100, m1=60, m13=60), 0.10) == pytest.approx(14.0915, abs=1e-4)
    assert npv(flow(-100, m1=60, m13=60), 0.0) == 20


def test_irr_matches_cases_worked_by_hand():
    # Twice the outlay, or half of it, comes back after 23.5 months.
    assert irr(np.array([flow(-100, m24=200), flow(-100, m24=50)])) == pytest.approx(
        [2 ** (12 / 23.5) - 1, 0.5 ** (12 / 23.5) - 1]
    )


@pytest.mark.parametrize(
    "amounts", [flow(0), flow(-100), flow(-100, m5=-3), flow(100, m5=3), flow(-100, m12=150, m24=-100)]
)
def test_a_flow_whose_npv_never_changes_sign_has_no_irr(amounts):
    assert np.isnan(irr(amounts[None])[0])


def test_of_two_roots_irr_is_the_one_above_which_the_outlay_stops_paying():
    # −100 + 230 x − 132 x² has roots at 10% and 20% when its terms are a year apart.
    assert irr(flow(0, m1=-100, m13=230, m25=-132)[None])[0] == pytest.approx(0.20)


@given(st.floats(0.5, 4), st.floats(0.01, 0.2))
def test_npv_and_irr_agree_with_pyxirr(payback, decline):
    cash = np.exp(-decline * np.arange(120))
    amounts = np.r_[-1, payback * cash / cash.sum()]
    half_months = np.zeros(240)
    half_months[0], half_months[1::2] = amounts[0], amounts[1:]
    rate = irr(amounts[None])[0]
    assert npv(amounts, 0.1) == pytest.approx(pyxirr.npv(1.1 ** (1 / 24) - 1, half_months))
    assert pyxirr.npv((1 + rate) ** (1 / 24) - 1, half_months) == pytest.approx(0, abs=1e-6)


def test_margin_and_well_cost_match_cases_worked_by_hand():
    # (70 + 2 × 2.75) × 0.8 × 0.93 − 7 − 2 × 0.5, and 2.5 million + 10,000 × (350 + 0.10 × 1,500)
    assert Products.of(OUTCOME_UNITS["bbl of oil"], 2.0).margin(Economics()) == pytest.approx(48.172)
    assert well_cost(Economics(), 10_000, 1500) == 7_500_000


@pytest.mark.parametrize(
    ("unit", "oil_bbl", "gas_mcf"),
    [("thousand m3 of oil", 6289.81, 18_869.4), ("million m3 of gas", 11_771.6, 35_314.7), ("boe", 2 / 3, 2)],
)
def test_any_outcome_is_priced_as_both_oil_and_gas(unit, oil_bbl, gas_mcf):
    products = Products.of(OUTCOME_UNITS[unit], 3.0)
    assert (products.oil_bbl, products.gas_mcf) == pytest.approx((oil_bbl, gas_mcf), rel=1e-5)


def test_an_outcome_of_unknown_unit_is_not_priced():
    with pytest.raises(Refusal, match="cannot be priced"):
        Products.of(Column("Output", Role.OUTCOME, "", "oil"), 1.0)


def test_a_well_stops_at_its_economic_limit():
    assert operating_cash(np.array([1000.0, 100.0]), 50.0, Economics()).tolist() == [42_000, 0]


def test_declines_are_secant_effective_and_end_at_the_terminal_rate():
    def rate(months):
        return np.diff(Arps(0.7, 1.1, 0.08).cumulative([months, months + 1e-4]))[0]

    assert 1 - rate(12) / rate(0) == pytest.approx(0.7, abs=1e-4)
    assert 1 - rate(360) / rate(348) == pytest.approx(0.08, abs=1e-4)


def test_a_decline_is_recovered_from_its_cumulative():
    months = np.array([3.0, 6, 12, 24, 36, 60])
    found = Arps.through(months, 500 * Arps(0.8, 0.7).cumulative(months))
    assert (found.initial, found.b_factor) == pytest.approx((0.8, 0.7), abs=0.01)


def test_a_loss_is_as_fitted_over_the_window_and_then_grows_as_set():
    profile = Profile(Arps(), 12, growth_exponent(1.5), 120, 360)
    kept = profile.monthly(np.array([0.2]))[0].cumsum() / profile.stand_alone[1:]
    assert -np.log(kept[[11, 35]]) == pytest.approx([0.2, 0.3])


@given(st.floats(0, 0.8), st.floats(0, 3))
def test_no_month_is_negative_or_above_a_well_alone(growth, effect):
    alone, crowded = Profile(Arps(), 12, growth, 120, 360).monthly(np.array([0, effect]))
    assert (crowded >= 0).all() and (crowded <= alone * (1 + 1e-9)).all()
