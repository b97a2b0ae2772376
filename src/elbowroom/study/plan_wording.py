"""A plan in plain sentences. They hold users' text, so escape them before showing them."""

import numpy as np

from elbowroom.causal.finding import Verdict
from elbowroom.phrases import percent
from elbowroom.planning.appraisal import Appraisal, Worth
from elbowroom.planning.basis import MEASURED, SET
from elbowroom.study.core import Study
from elbowroom.study.evidence import NO_PARENTS, shows_parents

_MARGINAL_CHANCE = 0.25
PLAIN_FOREST_IS = (
    "The plain forest is an ordinary machine-learning forecast from the same wells. It is shown for comparison: it "
    "can credit tight spacing with what the rock did."
)
CAUSAL_OR_NOT = (
    "The loss to siblings and parents is a causal estimate, as is the way it changes with their distance and age. "
    "What a bigger frac or a longer lateral adds to a well's own volume, and how frac size changes the loss, are "
    "only associations: operators chose them knowing their rock."
)


def dollars(amount: float) -> str:
    millions = abs(amount) / 1e6
    return f"{'−' if amount <= -5e4 else ''}${millions:,.{int(millions < 100)}f} million"


def volume(amount: float) -> str:
    """To three figures. Never with an M, which in the oilfield means a thousand."""
    rounded = float(f"{amount:.3g}")
    return f"{rounded:,.0f}" if abs(rounded) >= 100 else f"{rounded:g}"


def rate_of_return(rate: float) -> str:
    return "none" if np.isnan(rate) else percent(rate)


def wells(count: int) -> str:
    return f"{count} well{'' if count == 1 else 's'}"


def layout_in_words(study: Study, appraisal: Appraisal, layout: int) -> str:
    """Such as "10 wells, 5 in each of 2 benches, 1,056 ft apart"."""
    counts, benches = appraisal.layouts.counts[layout], appraisal.plan.benches
    parts, drilled = [wells(int(counts.sum()))], counts > 0
    if len(counts) > 1 and drilled.all() and np.ptp(counts) == 0:
        parts.append(f"{counts[0]} in each of {len(counts)} benches")
    elif len(counts) > 1 and drilled.sum() == 1:
        parts[0] += f" in {benches[int(drilled.argmax())].name}"
    elif drilled.sum() > 1:
        parts.append(" and ".join(f"{n} in {bench.name}" for n, bench in zip(counts, benches, strict=True) if n))
    spacings = appraisal.layouts.spacing_ft[layout]
    if counts.max() > 1:
        alike, tightest = np.ptp(spacings[drilled]) < 1, int(np.where(drilled, spacings, np.inf).argmin())
        where = "" if alike else f" in {benches[tightest].name}"
        parts.append(f"about {study.length.text(spacings[tightest])} apart{where}")
    return ", ".join(parts)


def recommendation(study: Study, appraisal: Appraisal) -> str:
    """How many wells? A count is recommended only where the data show a loss to weigh against each new well."""
    best, npv = appraisal.best, appraisal.worth.npv
    if best == 0:
        more = "more " if appraisal.layouts.counts[0].any() else ""
        return f"Drill no {more}wells in this unit: at these prices the first would lose {dollars(npv[0] - npv[1])}."
    layout, value = layout_in_words(study, appraisal, best), f"an NPV of {dollars(npv[best])}"
    if study.result.finding.verdict != Verdict.LOSS:
        return (
            "These data cannot say how many wells to drill, since they show no clear loss to neighbours. "
            f"At face value the model favours {layout}, for {value}."
        )
    if best == appraisal.layouts.steps - 1:
        return f"NPV is still rising at the tightest layout tried: {layout}, for {value}."
    if appraisal.outlook.doubts[best]:
        return f"The model favours {layout}, for {value}, but that lies outside the data."
    return f"Drill {layout}, for {value}."


def caveats(study: Study, appraisal: Appraisal) -> list[str]:
    """Why the best count should not be taken at its word; empty where there is no such reason."""
    best, doubts = appraisal.best, appraisal.outlook.doubts
    found: list[str] = []
    if best == 0:
        return found
    if study.result.finding.verdict != Verdict.LOSS:
        found.append("The best count rests on a loss that cannot be told from zero.")
    if best == appraisal.layouts.steps - 1:
        found.append("It is at the edge of the range tried, so it is no true peak.")
    if doubts[best]:
        within = [step for step in range(1, best) if not doubts[step]]
        reach = f" The data reach {layout_in_words(study, appraisal, within[-1])}." if within else ""
        found.append(f"{doubts[best]}.{reach}")
    elif best + 1 < appraisal.layouts.steps and doubts[best + 1]:
        found.append("The best count is at the edge of the data: similar rock has not been drilled any tighter.")
    if appraisal.plan.parents.count and not shows_parents(study):
        found.append(f"{NO_PARENTS} The added parents' cost is an assumption.")
    if (chance := appraisal.chance_best[0]) >= _MARGINAL_CHANCE:
        found.append(f"The unit is marginal: there is a {percent(chance)} chance that no new well pays.")
    return found


def against_plain_forest(appraisal: Appraisal, plain: Worth) -> str:
    """What the bias would have cost, were the causal model right."""
    choice, npv = appraisal.best_of(plain), appraisal.worth.npv
    if choice == appraisal.best:
        return "A plain random forest picks the same count here."
    count, cost = int(appraisal.layouts.counts[choice].sum()), dollars(npv[appraisal.best] - npv[choice])
    return f"A plain random forest would drill {wells(count)}, which by the causal model gives up {cost}."


def with_and_without_growth(appraisal: Appraisal) -> str:
    totals, timeline = appraisal.layouts.counts.sum(axis=1), appraisal.timeline
    best, flat = int(totals[appraisal.best]), int(totals[appraisal.best_of(appraisal.without_growth)])
    source = {MEASURED: "as measured", SET: "as you set it"}.get(timeline.sources["loss_growth"], "by assumption")
    outcome = "also be" if flat == best else "be"
    return (
        f"The loss at 3 years is {3**timeline.profile.growth:.2f} times the first year's, {source}. "
        f"If it never grew, the best count would {outcome} {wells(flat)}{'' if flat == best else f', not {best}'}."
    )


def last_well(appraisal: Appraisal) -> str:
    """What the last step that clears the hurdle earns, and what the one after it would."""
    last, hurdle = appraisal.last_over_hurdle, percent(appraisal.terms.hurdle_rate)
    if last == 0:
        return f"No new well clears the {hurdle} hurdle."
    totals, share = appraisal.layouts.counts.sum(axis=1), appraisal.incremental_share
    window = f"{appraisal.timeline.profile.window_months:g}-month"
    sentence = (
        f"The last step to clear the {hurdle} hurdle is from {totals[last - 1]} to {wells(totals[last])}: "
        f"each new well adds {percent(share[last])} of a stand-alone well's {window} volume"
    )
    if np.isfinite(rate := appraisal.incremental_irr[last]):
        sentence += f" and earns {percent(rate)} a year"
    if last + 1 == appraisal.layouts.steps:
        return f"{sentence}. No tighter layout was tried."
    return f"{sentence}. In the next step each adds {percent(share[last + 1])}, and falls short."
