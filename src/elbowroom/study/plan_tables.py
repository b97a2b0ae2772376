"""A plan as tables that people read: on the page, in the report and in the workbook."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from elbowroom.arrays import Flags, Floats
from elbowroom.causal.forecaster import Forecast
from elbowroom.phrases import percent
from elbowroom.planning.appraisal import Appraisal
from elbowroom.planning.basis import ASSUMED, SET
from elbowroom.planning.decline import CONVENTION, Arps
from elbowroom.planning.economics import ASSUMED_PROPPANT_LB_PER_FT
from elbowroom.planning.plan import Economics, Timing
from elbowroom.settings import Frozen
from elbowroom.study.core import Study
from elbowroom.study.plan_wording import CAUSAL_OR_NOT, caveats, dollars, last_well, layout_in_words, recommendation
from elbowroom.study.plans import plain_volumes, plan_basis
from elbowroom.wells import ENDS

# Stored as fractions, and read and typed as percentages.
PERCENTAGES = frozenset(
    {"royalty", "severance_tax", "ad_valorem_tax", "discount_rate", "hurdle_rate", "existing_share"}
    | {"initial_decline", "terminal_decline"}
)
PRICE_MULTIPLES = (0.6, 0.8, 1.0, 1.2, 1.4)
_DRILLED = {"keep": "All count", "replace": "Those inside the unit are left out", "ignore": "All are left out"}
_FITTED_MONTHS = np.array([3, 6, 12, 24, 36, 60, 90, 120])


def well_names(appraisal: Appraisal) -> list[str]:
    """For the plan's own layout, numbered from the left in each bench."""
    counts = appraisal.layouts.counts[appraisal.shown]
    named = zip(appraisal.plan.benches, counts, strict=True)
    return [f"{bench.name or 'New'} {number + 1}" for bench, count in named for number in range(count)]


def parent_losses(study: Study, appraisal: Appraisal) -> Floats:
    """The part of each of the plan's own wells' loss that parents cause."""
    return appraisal.outlook.parent_losses(appraisal.shown, study.settings.spacing.sibling_days)


def wells_table(study: Study, appraisal: Appraisal) -> pd.DataFrame:
    own, forecast = appraisal.layouts.layout == appraisal.shown, appraisal.outlook.forecast
    plain = plain_volumes(study, appraisal.plan)[0][own]
    return pd.DataFrame(
        {
            "Well": well_names(appraisal),
            **forecast_columns(study, forecast, own, parent_losses(study, appraisal), plain),
            "NPV ($ million)": appraisal.well_npv(appraisal.shown) / 1e6,
            "Outside the data": forecast.doubt[own],
        }
    )


def forecast_columns(
    study: Study, forecast: Forecast, rows: Flags, parents: Floats, plain: Floats
) -> dict[str, Floats]:
    """`parents` and `plain` are for the chosen rows alone."""
    loss, unit = forecast.losses.loss[rows], unit_suffix(study)
    return {
        "Loss (%)": 100 * loss,
        "To siblings (%)": 100 * (loss - parents),
        "To parents (%)": 100 * parents,
        f"P90{unit}": forecast.p90[rows],
        f"P50{unit}": forecast.p50[rows],
        f"P10{unit}": forecast.p10[rows],
        f"Plain forest{unit}": plain,
    }


def counts_table(study: Study, appraisal: Appraisal) -> pd.DataFrame:
    """A row for each count of wells, with what the step up to it adds."""
    steps, worth, layouts = slice(appraisal.layouts.steps), appraisal.worth, appraisal.layouts
    made, alone = (layouts.totals(v) for v in (appraisal.outlook.forecast.mean, appraisal.outlook.stand_alone_mean))
    table = {
        "New wells": layouts.counts.sum(axis=1),
        "Per section and bench": appraisal.wells_per_section,
        f"Distance apart ({study.length.symbol})": study.length.from_ft(appraisal.spacing_ft),
        "Average well (% of stand-alone)": 100 * made / alone.clip(min=1e-12),
        "Each added well (% of stand-alone)": 100 * appraisal.incremental_share,
        "NPV ($ million)": worth.npv / 1e6,
        "Added NPV ($ million)": np.diff(worth.npv, prepend=np.nan) / 1e6,
        "IRR (%)": 100 * worth.irr,
        "IRR of added wells (%)": 100 * appraisal.incremental_irr,
        "NPV per dollar": worth.npv_per_dollar,
        f"Lifetime recovery{unit_suffix(study)}": worth.recovery,
        "Taken from existing wells ($ million)": appraisal.hit_value / 1e6,
        "Chance of being best (%)": 100 * appraisal.chance_best,
        "Outside the data": appraisal.outlook.doubts,
    }
    return pd.DataFrame({name: values[steps] for name, values in table.items()})[1:]


def prices_table(appraisal: Appraisal) -> pd.DataFrame:
    """The best count as oil and gas prices move together, and what the plan's own layout is then worth."""
    rows, terms = [], appraisal.terms
    for multiple in PRICE_MULTIPLES:
        worth = appraisal.at_prices(multiple)
        best = appraisal.best_of(worth)
        rows.append(
            {
                "Oil ($/bbl)": multiple * terms.oil_price,
                "Gas ($/Mcf)": multiple * terms.gas_price,
                "Best count": appraisal.layouts.counts[best].sum(),
                "Best NPV ($ million)": worth.npv[best] / 1e6,
                "This plan's NPV ($ million)": worth.npv[appraisal.shown] / 1e6,
            }
        )
    return pd.DataFrame(rows)


def scenarios_table(study: Study, appraisals: Mapping[str, Appraisal]) -> pd.DataFrame:
    return pd.DataFrame([{"Scenario": name, **_summary(study, each)} for name, each in appraisals.items()])


def assumptions_table(study: Study, appraisal: Appraisal) -> pd.DataFrame:
    """Every input: what it is, its value in words, and whether it was measured, assumed or set."""
    plan, unit, length, timeline = appraisal.plan, appraisal.plan.unit, study.length, appraisal.timeline
    history, parents, frac = plan_basis(study).history_months, plan.parents, plan.proppant_lb_per_ft
    imagined = f"{parents.count}, {length.text(parents.outside_ft)} outside the unit, {parents.age_years:g} years old"
    layout = {
        "Unit centre": f"{unit.latitude:.5f}°, {unit.longitude:.5f}°"
        if study.wells.table.longitude.count()
        else "None",
        "Drilling direction": f"{unit.azimuth_deg:g}° from north",
        "Unit width": length.text(unit.width_ft),
        "Lateral length": length.text(unit.lateral_length_ft),
        "Setback": length.text(unit.setback_ft),
        "First production": unit.start_date.isoformat(),
        "Layout": layout_in_words(study, appraisal, appraisal.shown),
        "Benches staggered": "Yes" if plan.staggered and len(plan.benches) > 1 else "No",
        "Drilled wells": _DRILLED[unit.drilled],
        "Added parents": imagined if parents.count else "None",
    }
    proppant = f"{(frac or ASSUMED_PROPPANT_LB_PER_FT) / length.per_ft:,.0f} lb/{length.symbol}"
    defaults = {
        name: ASSUMED if value == Economics.model_fields[name].default else SET for name, value in plan.economics
    }
    rows = [
        *((name, value, "Plan") for name, value in layout.items()),
        ("Proppant", proppant if frac else f"{proppant}, for cost only", "Plan" if frac else ASSUMED),
        ("Decline", CONVENTION, "Method"),
        ("Extrapolated beyond", f"{history or timeline.profile.window_months:g} months", "Method"),
        *_described(Timing, timeline.timing, timeline.sources),
        *_described(Economics, plan.economics, defaults),
        ("Cost of one well", dollars(appraisal.well_cost), "Method"),
        ("Cash flow", "Mean volumes, flat prices, before income tax, discounted at mid-month", "Method"),
    ]
    return pd.DataFrame(rows, columns=["Assumption", "Value", "Source"])


def plan_workbook(study: Study, appraisal: Appraisal) -> dict[str, pd.DataFrame]:
    """The sheets of a plan's Excel file. The first can be given to `elbowroom forecast` as it is."""
    synthetic = ["Synthetic data: this plan is an illustration."] if study.truth is not None else []
    notes = [*synthetic, recommendation(study, appraisal), *caveats(study, appraisal), last_well(appraisal)]
    flow = appraisal.worth.flows[appraisal.shown]
    return {
        "Planned wells": planned_wells(appraisal),
        "Summary": pd.DataFrame({study.name: [*notes, CAUSAL_OR_NOT]}),
        "Forecast": wells_table(study, appraisal),
        "Well counts": counts_table(study, appraisal),
        "Monthly volumes": monthly_table(study, appraisal),
        "Decline": decline_table(appraisal),
        "Cash flow": pd.DataFrame({"Month": np.arange(len(flow)), "Net cash ($)": flow}),
        "Prices": prices_table(appraisal),
        "Assumptions": assumptions_table(study, appraisal),
    }


def planned_wells(appraisal: Appraisal) -> pd.DataFrame:
    """The plan's own layout as a table of planned wells."""
    table = appraisal.layouts.table[appraisal.layouts.layout == appraisal.shown].assign(well_id=well_names(appraisal))
    blank = [name for name in table if table[name].isna().all() and name not in ("well_id", *ENDS)]
    return table.drop(columns=[*blank, "longitude", "latitude", "allocated", "lateral_estimated"], errors="ignore")


def monthly_table(study: Study, appraisal: Appraisal) -> pd.DataFrame:
    """Mean volumes to each well's economic limit."""
    produced, products = appraisal.produced(appraisal.shown), appraisal.products
    well, month = np.nonzero(produced)
    backed = plan_basis(study).history_months
    return pd.DataFrame(
        {
            "Well": np.array(well_names(appraisal), str)[well],
            "Month on line": month + 1,
            "Month": (np.datetime64(appraisal.plan.unit.start_date, "M") + month).astype(str),
            "Oil (bbl)": produced[well, month] * products.oil_bbl,
            "Gas (Mcf)": produced[well, month] * products.gas_mcf,
            "Extrapolated": month >= (backed or appraisal.timeline.profile.window_months),
        }
    )


def decline_table(appraisal: Appraisal) -> pd.DataFrame:
    """The modified Arps curve nearest to each well's first ten years, its loss included."""
    monthly, products = appraisal.monthly[appraisal.layouts.layout == appraisal.shown], appraisal.products
    months, rows = _FITTED_MONTHS[monthly.shape[1] >= _FITTED_MONTHS], []
    recovery, terminal = appraisal.produced(appraisal.shown).sum(axis=1), appraisal.timeline.profile.decline.terminal
    for name, made, whole in zip(well_names(appraisal), monthly.cumsum(axis=1)[:, months - 1], recovery, strict=True):
        decline = Arps.through(months.astype(float), made, terminal)
        rate = float(np.exp(np.log(made / decline.cumulative(months)).mean()))
        rows.append(
            {
                "Well": name,
                "First oil rate (bbl/day)": rate * products.oil_bbl,
                "First gas rate (Mcf/day)": rate * products.gas_mcf,
                "First-year decline (% secant effective)": 100 * decline.initial,
                "b factor": decline.b_factor,
                "Terminal decline (% a year)": 100 * terminal,
                "Lifetime oil (bbl)": whole * products.oil_bbl,
                "Lifetime gas (Mcf)": whole * products.gas_mcf,
            }
        )
    return pd.DataFrame(rows)


def _summary(study: Study, appraisal: Appraisal) -> dict[str, object]:
    shown, worth, unit = appraisal.shown, appraisal.worth, unit_suffix(study)
    band, (low, high) = appraisal.outlook.band(shown), appraisal.low_and_high
    return {
        "Layout": layout_in_words(study, appraisal, shown),
        "NPV ($ million)": worth.npv[shown] / 1e6,
        "P90 NPV ($ million)": low.npv[shown] / 1e6,
        "P10 NPV ($ million)": high.npv[shown] / 1e6,
        "IRR (%)": 100 * appraisal.shown_irr,
        "Capital ($ million)": worth.capital[shown] / 1e6,
        f"P50 {study.outcome.title}": band.p50,
        f"Lifetime recovery{unit}": worth.recovery[shown],
        "Oil ($/bbl)": appraisal.terms.oil_price,
        "Best count": appraisal.layouts.counts[appraisal.best].sum(),
    }


def _described(kind: type[Frozen], values: Frozen, sources: Mapping[str, str]) -> list[tuple[str, str, str]]:
    def shown(name: str, value: float) -> str:
        if name in PERCENTAGES:
            return percent(value) if round(100 * value, 1) % 1 == 0 else f"{value:.1%}"
        return f"{value:,.0f}" if value >= 1000 or value % 1 == 0 else f"{value:.2f}"

    return [(str(kind.model_fields[name].title), shown(name, value), sources[name]) for name, value in values]


def unit_suffix(study: Study) -> str:
    return f" ({study.outcome.unit})" if study.outcome.unit else ""
