"""A plan as the values of the page's widgets, which hold lengths in the visitor's unit and shares as percentages."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import streamlit as st

from elbowroom.planning.appraisal import Appraisal
from elbowroom.planning.plan import Plan, Unit
from elbowroom.study.core import Study
from elbowroom.study.plan_tables import PERCENTAGES
from elbowroom.study.plans import default_plan, plan_basis, plan_for

BEST, BY_WELLS, BY_SPACING = "Best", "Wells", "Spacing"
_LENGTHS = ("width_ft", "lateral_length_ft", "setback_ft", "outside_ft", "spacing_ft")
_USUAL_WELLS, _USUAL_SPACING_FT = 6, 880.0


def key_of(name: str) -> str:
    """Also the name in a link, where a length is in the visitor's unit and not always in feet."""
    return f"plan_{name.replace('_per_ft', '_rate').replace('_ft', '')}"


def values_of(study: Study, plan: Plan) -> dict[str, Any]:
    """Everything that has a widget, by name and in the plan's own units. A bench's names end in its number."""
    benches, varied = plan_basis(study).acreage.benches, [bench.name for bench in plan.benches if not bench.held]
    own = {bench.name: bench for bench in plan.benches}
    values = {
        **dict(plan.unit),
        **dict(plan.timing),
        **dict(plan.economics),
        "parents": plan.parents.count,
        "outside_ft": plan.parents.outside_ft,
        "age_years": plan.parents.age_years,
        "benches": list(own),
        "set_by": BY_WELLS if any(bench.is_set for bench in plan.benches) else BEST,
        "varied": varied[0] if len(varied) < len(own) else None,
        **{
            name: getattr(plan, name)
            for name in ("staggered", "proppant_lb_per_ft", "most_per_section", "outcome_unit")
        },
    }
    for number, name in enumerate(benches):
        wells, spacing = (own[name].wells, own[name].spacing_ft) if name in own else (None, None)
        values[f"wells_{number}"] = _USUAL_WELLS if wells is None else wells
        values[f"spacing_ft_{number}"] = spacing or _USUAL_SPACING_FT
    return values | ({"set_by": BY_SPACING} if any(bench.spacing_ft for bench in plan.benches) else {})


@dataclass(frozen=True)
class Form:
    """`origin` is the plan last loaded. A widget left alone gives its value back exactly, free of rounding."""

    study: Study
    defaults: dict[str, Any]
    origin: dict[str, Any]

    @classmethod
    def of(cls, study: Study) -> Self:
        state, field = st.session_state, (study.wells.frame, plan_basis(study).acreage.benches)
        seen = (field, study.fit_key, study.length)
        if state.setdefault("plan_seen", seen) != seen and "plan_last" in state:
            last, default = state.plan_last, default_plan(study)
            same_inputs = (last.proppant_lb_per_ft is None) == (default.proppant_lb_per_ft is None)
            kept = state.plan_seen[0] == field and same_inputs
            load(study, last if kept else default.but(economics=last.economics))
        state.plan_seen, defaults = seen, values_of(study, default_plan(study))
        return cls(study, defaults, state.get("plan_origin", defaults))

    def shown(self, name: str, value: Any) -> Any:
        return _shown(self.study, name, value)

    def widget(self, name: str, linked: bool = True) -> dict[str, Any]:
        """The arguments that keep a widget's value across pages and, if `linked`, in the address."""
        return {"key": key_of(name), **({"bind": "query-params"} if linked else {"persist_state": "session"})}

    def default(self, name: str) -> Any:
        return self.shown(name, self.defaults[name])

    def __getitem__(self, name: str) -> Any:
        """The present value in the plan's units, whether or not its widget is on show."""
        value, origin = st.session_state.get(key_of(name), self.default(name)), self.origin[name]
        if value == self.shown(name, origin):
            return origin
        scale = _scale(self.study, name)
        return value if value is None or scale is None else value / scale


def load(study: Study, plan: Plan) -> None:
    """Set every widget to this plan. Call it before they are drawn, or from a callback."""
    values = st.session_state.plan_origin = values_of(study, plan)
    st.session_state.update({key_of(name): _shown(study, name, value) for name, value in values.items()})


def move_to(study: Study, plan: Plan, place: Unit) -> None:
    """The place brings its direction and benches, and the count goes back to the best."""
    unit = plan.unit.but(longitude=place.longitude, latitude=place.latitude, azimuth_deg=place.azimuth_deg)
    load(study, plan.but(unit=unit, benches=plan_for(study, unit).benches))


def follow(study: Study, appraisal: Appraisal, set_by: str) -> None:
    """Bring the sliders that are not in charge into line with the layout on show."""
    layouts, benches, state = appraisal.layouts, plan_basis(study).acreage.benches, st.session_state
    state.plan_last = appraisal.plan
    counts, spacings = layouts.counts[appraisal.shown].tolist(), layouts.spacing_ft[appraisal.shown]
    for bench, count, spacing in zip(appraisal.plan.benches, counts, spacings, strict=True):
        number = benches.index(bench.name)
        if set_by != BY_WELLS:
            state[key_of(f"wells_{number}")] = count
        if set_by != BY_SPACING:
            state[key_of(f"spacing_ft_{number}")] = _shown(study, "spacing_ft", float(np.clip(spacing, 200, 2640)))


def _scale(study: Study, name: str) -> float | None:
    if name.startswith(_LENGTHS):
        return study.length.per_ft
    if name.endswith("_per_ft"):
        return 1 / study.length.per_ft
    return 100.0 if name in PERCENTAGES else None


def _shown(study: Study, name: str, value: Any) -> Any:
    if value is None or (scale := _scale(study, name)) is None:
        return value
    return round(float(value * scale), 2 if name in PERCENTAGES else 0)
