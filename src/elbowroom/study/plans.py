"""Development plans for a fitted study. Nothing here refits the study, and each stage is cached."""

from collections.abc import Hashable
from threading import Lock

import pandas as pd
from cachetools import LRUCache, cached

from elbowroom.arrays import Floats
from elbowroom.causal.plain_forest import PlainForest
from elbowroom.errors import Refusal
from elbowroom.geology.rock_map import with_mapped_rock
from elbowroom.planning.appraisal import Appraisal, Worth
from elbowroom.planning.basis import Basis
from elbowroom.planning.benches import shared_counts
from elbowroom.planning.best_density import best_density
from elbowroom.planning.horizons import type_curves
from elbowroom.planning.layouts import in_benches
from elbowroom.planning.outlook import Outlook
from elbowroom.planning.plan import Bench, Plan, Unit
from elbowroom.study.cache import stage
from elbowroom.study.core import Study

_LONGEST_NAME, _MOST_SCENARIOS, _KEPT_OUTLOOKS = 60, 50, 100
_PHYSICAL = ("unit", "benches", "staggered", "proppant_lb_per_ft", "parents", "most_per_section")


def plan_basis(study: Study) -> Basis:
    fit = study.result
    return stage(lambda: Basis.of(study.wells, study.sample, fit, study.settings.fit), "plan basis", study.fit_key)


def plain_forest(study: Study) -> PlainForest:
    return stage(lambda: PlainForest.fit(study.sample, study.settings.fit.seed), "plain forest", study.fit_key)


def plan_for(study: Study, unit: Unit) -> Plan:
    """The best count in the benches that are usual there, with today's frac and the default economics."""
    acreage = plan_basis(study).acreage
    proppant = acreage.design.proppant_lb_per_ft
    return Plan(
        unit=unit,
        benches=tuple(Bench(name=name) for name in acreage.usual_benches(unit)),
        proppant_lb_per_ft=max(round(proppant, -1), 10) if proppant > 0 else None,
    )


def default_plan(study: Study) -> Plan:
    """For an undrilled unit next to a developed one."""
    acreage, rock_quality = plan_basis(study).acreage, study.result.wells.rock_quality.to_numpy()
    return stage(lambda: plan_for(study, acreage.open_unit(rock_quality)), "default plan", study.fit_key)


def _physical(study: Study, plan: Plan) -> Hashable:
    return study.fit_key, tuple(study.rock_maps), *(getattr(plan, name) for name in _PHYSICAL)


# Each position of a slider makes one of these, so they are kept apart, where they cannot push out a fit.
@cached(LRUCache(_KEPT_OUTLOOKS), key=_physical, lock=Lock())
def outlook(study: Study, plan: Plan) -> Outlook:
    """Volumes alone, which a change of price or decline leaves as they are."""
    basis, unit = plan_basis(study), plan.unit
    rock = in_benches(basis.acreage, plan, _rock(study, unit))
    place = unit.longitude, unit.latitude, tuple(study.rock_maps), unit.width_ft, unit.setback_ft
    shape = [bench.name for bench in plan.benches], plan.staggered, plan.most_per_section
    shared = stage(lambda: shared_counts(basis, plan, rock), "shared counts", study.fit_key, place, shape)
    return Outlook.of(basis, plan, rock, shared)


def appraise(study: Study, plan: Plan | None = None) -> Appraisal:
    """Every count of wells for this plan's unit, or for the default one."""
    chosen = plan or default_plan(study)
    return Appraisal.of(plan_basis(study), chosen, outlook(study, chosen))


@cached(LRUCache(_KEPT_OUTLOOKS), key=_physical, lock=Lock())
def plain_volumes(study: Study, plan: Plan) -> tuple[Floats, Floats]:
    """The plain forest's volume for each well of the outlook: among its neighbours, and alone."""
    return outlook(study, plan).plain(plain_forest(study))


def plain_worth(study: Study, appraisal: Appraisal) -> Worth:
    return appraisal.by_plain_forest(*plain_volumes(study, appraisal.plan))


def best_wells_per_section(study: Study, plan: Plan | None = None) -> Floats:
    """For each fitted well's rock and bench, in the sample's order; 0 where no well pays."""
    chosen = plan or default_plan(study)
    return stage(lambda: best_density(plan_basis(study), chosen), "best density", study.fit_key, chosen)


def observed_type_curves(study: Study) -> pd.DataFrame | None:
    """Drilled wells' cumulatives by month, a column for each class of spacing; None without monthly data."""

    def curves() -> pd.DataFrame | None:
        per_section = study.measures.wells_per_section.to_numpy()[study.sample.rows]
        return type_curves(study.wells, study.sample, study.result.forecaster.stand_alone, per_section)

    return stage(curves, "observed type curves", study.fit_key)


def scenario(study: Study, name: str) -> Plan:
    return Plan.checked(study.scenarios[name])


def with_scenario(study: Study, name: str, plan: Plan) -> Study:
    """A name that is taken is refused, so that no saved plan is lost by accident."""
    name = " ".join(name.split())
    if not 0 < len(name) <= _LONGEST_NAME:
        raise Refusal(f"Give the scenario a name of 1 to {_LONGEST_NAME} characters.")
    if name in study.scenarios:
        raise Refusal(f"There is already a scenario named '{name}'. Choose another name, or delete that one first.")
    if len(study.scenarios) >= _MOST_SCENARIOS:
        raise Refusal(f"A study holds at most {_MOST_SCENARIOS} scenarios. Delete one first.")
    return study.edited(scenarios=study.scenarios | {name: plan.model_dump(mode="json")})


def without_scenario(study: Study, name: str) -> Study:
    return study.edited(scenarios={other: plan for other, plan in study.scenarios.items() if other != name})


def _rock(study: Study, unit: Unit) -> pd.DataFrame:
    """From the study's surfaces where it has them, and otherwise from the nearest wells."""

    def rock() -> pd.DataFrame:
        nearby = plan_basis(study).acreage.rock(unit)
        maps = {name: surfaces for name, surfaces in study.rock_maps.items() if name in nearby}
        return with_mapped_rock(nearby.drop(columns=list(maps)), maps).fillna({name: nearby[name] for name in maps})

    return stage(rock, "rock", study.fit_key, list(study.rock_maps), unit.longitude, unit.latitude)
