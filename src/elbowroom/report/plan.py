"""What the report says about the decision."""

import pandas as pd

from elbowroom.causal.finding import Verdict
from elbowroom.charts.plan_layout import plan_gun_barrel
from elbowroom.charts.plans import value_chart
from elbowroom.errors import Refusal
from elbowroom.planning.appraisal import Appraisal
from elbowroom.report.document import Block, Section
from elbowroom.study.core import Study
from elbowroom.study.plan_tables import assumptions_table, prices_table, scenarios_table
from elbowroom.study.plan_wording import (
    CAUSAL_OR_NOT,
    against_plain_forest,
    caveats,
    last_well,
    layout_in_words,
    recommendation,
    with_and_without_growth,
)
from elbowroom.study.plans import appraise, plain_worth, scenario

_PLAIN_FOREST = "The plain forest is ordinary machine learning, which can take good rock for good spacing."
_SCENARIO_COLUMNS = ["Scenario", "Layout", "NPV ($ million)", "P90 NPV ($ million)", "P10 NPV ($ million)", "IRR (%)"]


def plan(study: Study) -> Section:
    name, appraisal = _reported(study)
    plain, length, unit = plain_worth(study, appraisal), study.length, appraisal.plan.unit
    basis = f"the scenario '{name}'" if name else "an example unit at default prices and costs"
    answer = " ".join([f"This plan is for {basis}.", recommendation(study, appraisal), *caveats(study, appraisal)])
    blocks: list[Block] = [
        f"The unit is {length.text(unit.width_ft)} wide, with {length.text(unit.lateral_length_ft)} laterals. "
        f"NPV is the value today of all its cash flow. {last_well(appraisal)}",
        value_chart(study, appraisal, plain_forest=plain),
        f"{_PLAIN_FOREST} {against_plain_forest(appraisal, plain)} {with_and_without_growth(appraisal)}",
        f"Seen end on: {layout_in_words(study, appraisal, appraisal.shown)}.",
        plan_gun_barrel(study, appraisal),
        "If oil and gas prices move together:",
        _as_text(prices_table(appraisal)),
    ]
    if len(study.scenarios) > 1:
        plans = {other: appraise(study, scenario(study, other)) for other in study.scenarios}
        compared = _as_text(scenarios_table(study, plans)[_SCENARIO_COLUMNS])
        blocks += ["Every saved scenario. P90 is the low case, and P10 the high:", compared]
    return Section(answer, blocks)


def plan_assumptions(study: Study) -> Section:
    table = assumptions_table(study, _reported(study)[1])
    return Section("The plan's value rests on these inputs.", [table, CAUSAL_OR_NOT])


def _reported(study: Study) -> tuple[str | None, Appraisal]:
    """The scenario saved last, or else the default plan."""
    if study.result.finding.verdict != Verdict.LOSS:
        raise Refusal(
            "No number of wells is recommended: these data show no clear loss to weigh against each new well."
        )
    name = next(reversed(study.scenarios), None)
    return name, appraise(study, None if name is None else scenario(study, name))


def _as_text(table: pd.DataFrame) -> pd.DataFrame:
    def written(column: pd.Series) -> pd.Series:
        if not pd.api.types.is_float_dtype(column):
            return column
        places = 0 if column.abs().min() >= 20 else 2 if column.abs().max() < 10 else 1
        return column.map(lambda value: "none" if pd.isna(value) else f"{value:,.{places}f}".replace("-", "−"))

    return table.apply(written)
