"""The widgets that set a plan."""

from datetime import date
from typing import Any

import streamlit as st
from annotated_types import Ge, Le
from streamlit.delta_generator import DeltaGenerator

from elbowroom.planning.appraisal import Appraisal
from elbowroom.planning.economics import OUTCOME_UNITS
from elbowroom.planning.plan import MOST_BENCHES, MOST_WELLS_PER_BENCH, Bench, Economics, Parents, Plan, Timing, Unit
from elbowroom.settings import Frozen
from elbowroom.study.core import Study
from elbowroom.study.plan_tables import PERCENTAGES
from elbowroom.study.plans import appraise, default_plan, plan_basis
from elbowroom.ui.elements import inert
from elbowroom.ui.plans.place import place_button
from elbowroom.ui.plans.state import BEST, BY_SPACING, BY_WELLS, Form, follow, key_of, load
from elbowroom.units import FT_PER_MILE, typeset

_DRILLED = {"keep": "Count them all", "replace": "Leave out those inside the unit", "ignore": "Leave them all out"}
_STEPS = {"well_cost_fixed": 100_000.0, "well_cost_per_ft": 10.0, "opex_per_month": 500.0, "frac_cost_per_lb": 0.01}
_HELP = {
    "loss_growth": "1 holds the loss flat. Wells go on competing for the same oil, so it usually grows.",
    "hit_multiple": "At 1, an existing well loses the same share of its remaining output as a sibling would.",
    "existing_share": "0 ignores what the new wells take from their neighbours.",
    "hurdle_rate": "The yearly return that the cash added by one more well must earn.",
}


def plan_controls(study: Study) -> Appraisal:
    """Draw the controls, and appraise the plan that they set."""
    form = Form.of(study)
    _outcome_unit(form)
    top = st.container(horizontal=True)
    _benches(form)
    counts = st.container()
    if form["set_by"] != BEST:
        _count_sliders(form, counts)
    _slider(form, "oil_price", "Oil price ($/bbl)", 20, 140, 1.0)
    _design(form)
    _parents(form)
    with st.expander("Unit and setbacks"):
        _unit(form)
    plan = _plan(form)
    _numbers(form, "Prices and costs", Economics, plan.economics)
    _numbers(form, "Decline and time", Timing, plan_basis(study).timeline(plan.but(timing=Timing())).timing)
    with top:
        place_button(study, plan)
        st.button("Reset", on_click=load, args=(study, default_plan(study)), type="tertiary")
    appraisal = appraise(study, plan)
    follow(study, appraisal, form["set_by"])
    if form["set_by"] == BEST:
        _count_sliders(form, counts)
    return appraisal


def _plan(form: Form) -> Plan:
    def read(kind: type[Frozen]) -> dict[str, Any]:
        return {name: form[name] for name in kind.model_fields}

    set_by, names = form["set_by"], _chosen_benches(form)
    benches = [
        Bench(
            name=name,
            wells=form[f"wells_{number}"] if set_by == BY_WELLS else None,
            spacing_ft=form[f"spacing_ft_{number}"] if set_by == BY_SPACING else None,
            held=set_by != BEST and form["varied"] in names and form["varied"] != name,
        )
        for name, number in names.items()
    ]
    return Plan.checked(
        {
            "unit": read(Unit),
            "benches": benches,
            "parents": Parents(count=form["parents"], outside_ft=form["outside_ft"], age_years=form["age_years"]),
            "timing": read(Timing),
            "economics": read(Economics),
            **{name: form[name] for name in ("staggered", "proppant_lb_per_ft", "most_per_section", "outcome_unit")},
        }
    )


def _outcome_unit(form: Form) -> None:
    outcome = form.study.outcome
    if outcome.fluid is None or outcome.field_units is None:
        label, advice = inert(f"What does {outcome.label} measure?"), "Choose, so that it can be priced"
        if st.selectbox(label, OUTCOME_UNITS, None, typeset, placeholder=advice, **form.widget("outcome_unit")) is None:
            st.stop()


def _chosen_benches(form: Form) -> dict[str, int]:
    """Their numbers by name. With none ticked, the usual ones."""
    benches = plan_basis(form.study).acreage.benches
    return {
        name: number for number, name in enumerate(benches) if name in (form["benches"] or form.defaults["benches"])
    }


def _benches(form: Form) -> None:
    benches = plan_basis(form.study).acreage.benches
    if len(benches) > 1:
        limits: dict[str, Any] = {"max_selections": MOST_BENCHES, "placeholder": "The usual ones"}
        st.multiselect("Benches", benches, form.default("benches"), **limits, **form.widget("benches"))
    st.segmented_control(
        "Layout", [BEST, BY_WELLS, BY_SPACING], default=BEST, required=True, width="stretch", **form.widget("set_by")
    )


def _count_sliders(form: Form, place: DeltaGenerator) -> None:
    benches, symbol = _chosen_benches(form), form.study.length.symbol
    most = max(round(form["most_per_section"] * form["width_ft"] / FT_PER_MILE), 4)
    with place:
        for name, number in benches.items():
            where, wells, spacing = f" in {inert(name)}" if name else "", f"wells_{number}", f"spacing_ft_{number}"
            if form["set_by"] == BY_SPACING:
                _slider(form, spacing, f"Spacing{where} ({symbol})", 200, 2640, 10.0 if symbol == "ft" else 5.0)
            else:
                top = min(max(most, form[wells], form.default(wells)), MOST_WELLS_PER_BENCH)
                taken: dict[str, Any] = {"on_change": _set, "args": ("set_by", BY_WELLS)}
                st.slider(f"New wells{where}", 0, top, form.default(wells), **taken, **form.widget(wells))
        if len(benches) > 1 and form["set_by"] != BEST:
            label, note = "The curve varies", "Other benches then stay as you have set them."
            st.selectbox(label, benches, None, placeholder="Every bench", help=note, **form.widget("varied"))


def _design(form: Form) -> None:
    if len(_chosen_benches(form)) > 1:
        st.toggle("Stagger the benches", form.default("staggered"), **form.widget("staggered"))
    if (usual := form.defaults["proppant_lb_per_ft"]) is None:
        st.caption("The wells have no proppant column, so frac size cannot be varied.")
        return
    label = f"Frac size (lb of proppant/{form.study.length.symbol})"
    note = "Its own uplift is an association in the history, not a causal effect."
    low, high = (max(round(multiple * usual, -2), 10) for multiple in (0.4, 1.6))
    _slider(form, "proppant_lb_per_ft", label, low, high, help=note)


def _parents(form: Form) -> None:
    st.segmented_control(
        "Add parents",
        [0, 1, 2],
        default=0,
        format_func=["None", "One", "Two"].__getitem__,
        required=True,
        width="stretch",
        help="Imagined older wells in the first bench, as well as the real ones nearby.",
        **form.widget("parents"),
    )
    wanted: dict[str, Any] = {"on_change": _set, "args": ("parents", max(form["parents"], 1))}
    label, note = f"Parent's distance from unit ({form.study.length.symbol})", "Negative is inside the unit."
    _slider(form, "outside_ft", label, -2600, 2000, help=note, **wanted)
    _slider(form, "age_years", "Parent's age (years)", 1, 12, 0.5, **wanted)


def _unit(form: Form) -> None:
    symbol = form.study.length.symbol
    for name, label, low, high, note in (
        ("width_ft", "Unit width", 1320, 10_560, None),
        ("lateral_length_ft", "Lateral length", 2000, 20_000, None),
        ("setback_ft", "Setback", 0, 1320, "Outer wells lie half a spacing from the line, and never nearer than this."),
    ):
        _slider(form, name, f"{label} ({symbol})", low, high, help=note)
    st.date_input(
        "First production", form.default("start_date"), date(1990, 1, 1), date(2100, 1, 1), **form.widget("start_date")
    )
    st.slider(
        "Most wells per section to try", 4, 26, form.default("most_per_section"), **form.widget("most_per_section")
    )
    if form.study.wells.laterals.drawn.any():
        index = list(_DRILLED).index(form.default("drilled"))
        st.selectbox("Drilled wells", _DRILLED, index, _DRILLED.__getitem__, **form.widget("drilled"))
    if form.study.wells.table.longitude.count():
        for name, label, least, most, digits in (
            ("azimuth_deg", "Drilling direction (° from north)", 0.0, 360.0, "%.1f"),
            ("longitude", "Longitude of the centre (°)", -360.0, 360.0, "%.5f"),
            ("latitude", "Latitude of the centre (°)", -90.0, 90.0, "%.5f"),
        ):
            step = 1.0 if name == "azimuth_deg" else 0.001
            st.number_input(label, least, most, form.default(name), step, digits, **form.widget(name))


def _numbers(form: Form, title: str, kind: type[Frozen], usual: Frozen) -> None:
    """A box for each of a group's fields. One left blank shows, greyed, the value that stands in for it."""
    section = st.expander(title, key=f"plan_open_{kind.__name__}", on_change="rerun")
    if not section.open:
        return
    boxes = section.container(height=380, border=False)  # scrolls, so that the results stay in sight
    for name, field in kind.model_fields.items():
        if name == "oil_price":
            continue
        number = int if field.annotation is int else float
        low = next(form.shown(name, limit.ge) for limit in field.metadata if isinstance(limit, Ge))
        high = next(form.shown(name, limit.le) for limit in field.metadata if isinstance(limit, Le))
        label = f"{field.title} in %" if name in PERCENTAGES else str(field.title)
        boxes.number_input(
            inert(label.replace("$/ft", f"$/{form.study.length.symbol}")),
            number(low),
            number(high),
            form.default(name),
            number(_STEPS.get(name, 1 if name in PERCENTAGES or name.endswith(("_years", "_months")) else 0.05)),
            None if number is int else "%.0f" if _STEPS.get(name, 0) > 1 else "%.2f",
            help=_HELP.get(name),
            placeholder=f"{form.shown(name, getattr(usual, name)):,.2f}",
            **form.widget(name, linked=False),
        )


def _slider(form: Form, name: str, label: str, low: float, high: float, step: float = 10.0, **options: Any) -> None:
    """The ends are in the plan's units, and widen to hold the plan that was loaded."""
    ends = [float(form.shown(name, end)) for end in (low, high, form.origin[name], form.defaults[name])]
    digits = "%.0f" if step >= 1 else "%.1f"
    st.slider(label, min(ends), max(ends), float(form.default(name)), step, digits, **options, **form.widget(name))


def _set(name: str, value: object) -> None:
    st.session_state[key_of(name)] = value
