"""What the report says about the wells. Each function gives one section."""

import numpy as np
import pandas as pd

from elbowroom.causal.checks import Status
from elbowroom.charts.curves import parent_distance_chart, separate_effects_chart, spacing_chart
from elbowroom.charts.effects import drivers_chart, loss_map
from elbowroom.charts.finding import finding_chart
from elbowroom.charts.strata import paradox_chart
from elbowroom.charts.validation import validation_chart
from elbowroom.errors import Refusal
from elbowroom.phrases import percent
from elbowroom.report.document import Block, Section
from elbowroom.study.accounts import Accounts
from elbowroom.study.core import Study
from elbowroom.study.curves import drivers, separate_effects, usual_spacing_ft
from elbowroom.study.evidence import NO_PARENTS, shows_parents
from elbowroom.study.spacing import rules_sentence
from elbowroom.study.strata import paradox_sentence, stratify
from elbowroom.study.validation_wording import validation_method, validation_sentence
from elbowroom.study.wording import headline, raw_trend_sentence, trust_sentence, variation_sentence

_EXAMPLES, _MOST_ROWS = 3, 25
_TERMS = (
    "Loss is the share of a well's volume that its neighbours cost it, against the same well standing alone. "
    "A sibling starts at about the same time as the well, and a parent is already there. "
    "A 95% interval is the range of answers that the data cannot rule out."
)


def finding(study: Study) -> Section:
    return Section(headline(study), [raw_trend_sentence(study), finding_chart(study), _TERMS])


def paradox(study: Study) -> Section:
    strata = stratify(study)
    reading = (
        "Both panels hold the same wells. Where operators drilled tightest in the best rock, one line through all "
        "wells credits the rock to the spacing. Comparing only wells in similar rock takes much of that away."
    )
    return Section(paradox_sentence(strata), [paradox_chart(strata, height=440), reading])


def curves(study: Study) -> Section:
    reading = (
        "For a well of average rock and completion, with 95% bands. The curves are built so that a closer neighbour "
        "never costs less. The grey points drop that rule, and show what the data say by themselves."
    )
    if not study.result.forecaster.loss.detected:
        return Section("These wells show no clear loss at any spacing.", [spacing_chart(study), reading])
    effects = separate_effects(study).loss
    usual = study.length.text(usual_spacing_ft(study))
    siblings = f"At the usual {usual}, siblings on both sides cost a well {percent(effects['inside'])}"
    if not shows_parents(study):
        return Section(f"{siblings}.", [spacing_chart(study), reading, NO_PARENTS, separate_effects_chart(study)])
    blocks = [spacing_chart(study), reading, parent_distance_chart(study), separate_effects_chart(study)]
    return Section(f"{siblings}, and one five-year-old parent costs it {percent(effects['old'])}.", blocks)


def where(study: Study) -> Section:
    if not np.isfinite(study.sample.points_ft).any():
        raise Refusal("These wells have no locations, so there is no map.")
    if not study.result.forecaster.loss.detected:
        return Section("No loss was told from zero, so these colours are no finding.", [loss_map(study)])
    low, high = map(percent, study.result.wells.loss.quantile([0.1, 0.9]))
    blocks: list[Block] = [loss_map(study)]
    if len(study.sample) < len(study.wells):
        blocks.append("Grey wells were not fitted, so they have no loss of their own.")
    if len(drivers(study)):
        blocks += [f"At one spacing, the loss can differ with rock and completion. {variation_sentence(study)}"]
        blocks += [drivers_chart(study)]
    return Section(f"As drilled, eight wells in ten lose between {low} and {high}.", blocks)


def trust(study: Study) -> Section:
    checks = sorted(study.result.checks, key=lambda check: check.status != Status.CAUTION)
    rows = [(check.question, check.status.value, f"{check.evidence} {check.remedy}") for check in checks]
    return Section(trust_sentence(study), [pd.DataFrame(rows, columns=["Check", "Result", "Evidence"])])


def validation(study: Study) -> Section:
    limit = "A good forecast does not prove that the loss is right: the trust checks bear on that."
    blocks = [validation_chart(study), f"{validation_method(study)} {limit}"]
    return Section(validation_sentence(study), blocks)


def assumptions(study: Study) -> Section:
    fit, sample, columns = study.settings.fit, study.sample, study.wells.columns
    rows = {
        "Outcome": study.outcome.title,
        "Wells chosen": "; ".join(f"{name} = {' or '.join(values)}" for name, values in fit.where.items()) or "All",
        "Held constant": ", ".join(columns[name].label for name in sample.controls) or "No columns",
        "Allowed to change the loss": ", ".join(columns[name].label for name in sample.modifiers) or "No columns",
        "Neighbours": rules_sentence(study),
        "To repeat the fit": f"Folds: {fit.folds}. Repeats: {fit.repeats}. Seed: {fit.seed}.",
    }
    answer = "The loss is causal only if nothing unmeasured drove both the spacing and the production."
    return Section(answer, [pd.DataFrame(rows.items(), columns=["Setting", "Value"])])


def left_out(study: Study) -> Section:
    accounts = Accounts.of(study)
    ids, reasons = accounts.rows.groupby(["status", "reason"]).well_id, accounts.reasons()
    shown = reasons.nlargest(_MOST_ROWS, "rows").sort_index()
    rows = [
        (status, reason, f"{count:,}", ", ".join(ids.get_group((status, reason)).drop_duplicates().head(_EXAMPLES)))
        for status, reason, count in shown.itertuples(index=False)
    ]
    if others := reasons.rows.sum() - shown.rows.sum():
        rows.append(("Various", "Other reasons, which the Upload page lists", f"{others:,}", ""))
    table = pd.DataFrame(rows, columns=["Status", "Reason", "Count", "For example"])
    return Section(accounts.sentence, [table] if rows else [])


def file_notes(study: Study) -> Section:
    if not study.wells.notes:
        raise Refusal("Nothing was assumed in reading the files.")
    answer = "For whoever checks the data: what was assumed, in the files' own column names."
    return Section(answer, [pd.DataFrame({"Note": study.wells.notes})])
