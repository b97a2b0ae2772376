"""A study as one HTML file for a manager, from the pages' own sentences and charts."""

from collections.abc import Callable

from elbowroom.causal.checks import Status
from elbowroom.errors import Refusal
from elbowroom.progress import Progress, silent
from elbowroom.report import plan, sections
from elbowroom.report.document import Section, render
from elbowroom.study.core import Study
from elbowroom.study.results import last_fitted, out_of_date
from elbowroom.study.wording import headline, trust_sentence

_PLAN, _PLAN_INPUTS, _FILE_NOTES = "The recommended plan", "The plan's assumptions", "How the files were read"
_CONTENTS: dict[str, Callable[[Study], Section]] = {
    "The finding": sections.finding,
    "The paradox": sections.paradox,
    "The cost of spacing": sections.curves,
    "The map": sections.where,
    _PLAN: plan.plan,
    "Trust checks": sections.trust,
    "Validation": sections.validation,
    "Assumptions": sections.assumptions,
    _PLAN_INPUTS: plan.plan_assumptions,
    "Wells left out": sections.left_out,
    _FILE_NOTES: sections.file_notes,
}
_OPTIONAL = {_PLAN_INPUTS, _FILE_NOTES}  # any other section that has nothing to show gives its reason


def report_html(study: Study, progress: Progress = silent) -> str:
    """After an edit, this reports the last fit and says that it is out of date."""
    fitted = last_fitted(study)
    found, written = headline(fitted), {}
    for done, (title, write) in enumerate(_CONTENTS.items()):
        progress(done / len(_CONTENTS), title)
        try:
            written[title] = write(fitted)
        except Refusal as refusal:
            if title not in _OPTIONAL:
                written[title] = Section(str(refusal))
    cautions = [check.evidence for check in fitted.result.checks if check.status == Status.CAUTION]
    summary = [found, written[_PLAN].answer, " ".join([trust_sentence(fitted), *cautions])]
    return render(fitted, summary, written, out_of_date(study))
