"""A study's results as plain tables, which outlive the model that made them."""

from dataclasses import dataclass, fields
from typing import Any

import pandas as pd

from elbowroom.causal.fit import METHOD_VERSION, Fit
from elbowroom.causal.sample import outcome_name
from elbowroom.errors import Refusal
from elbowroom.progress import Progress, silent
from elbowroom.study.core import Study
from elbowroom.study.wording import headline


@dataclass(frozen=True, eq=False)
class Results:
    """What one version of the method found. `tables` always holds "finding", "effects" and "checks"."""

    method: int
    headline: str
    verdict: str
    tables: dict[str, pd.DataFrame]

    @classmethod
    def of(cls, study: Study) -> "Results":
        checks = [(check.question, check.status.value, check.evidence, check.remedy) for check in study.result.checks]
        tables = {
            "finding": finding_table(study),
            "effects": study.effects(),
            "checks": pd.DataFrame(checks, columns=["question", "status", "evidence", "remedy"]),
            "workings": study.result.wells,
        }
        return cls(METHOD_VERSION, headline(study), study.result.finding.verdict.value, tables)


@dataclass(frozen=True, eq=False, kw_only=True)
class ArchivedStudy(Study):
    """A study whose model this release cannot run. Its results can be read, and `fitted` fits it afresh."""

    archive: Results

    @property
    def result(self) -> Fit:
        raise Refusal(
            "This study was fitted by another version of the method. Its tables still open, but this needs a new "
            "fit: press Fit again in the dashboard, or run `elbowroom refit STUDY`."
        )

    def effects(self) -> pd.DataFrame:
        return self.archive.tables["effects"]

    def fitted(self, progress: Progress = silent) -> Any:
        return Study(**{field.name: getattr(self, field.name) for field in fields(Study)}).fitted(progress)


def finding_table(study: Study) -> pd.DataFrame:
    """The average well's loss by each estimate, with its 95% interval."""
    finding = study.result.finding
    estimates = {
        "naive": finding.naive,
        "stratified": finding.stratified,
        "causal": finding.causal,
        "unconstrained": finding.unconstrained,
    }
    rows = [(name, estimate.value, estimate.low, estimate.high) for name, estimate in estimates.items()]
    return pd.DataFrame(rows, columns=["estimate", "loss", "loss_low", "loss_high"])


def last_fitted(study: Study) -> Study:
    """The study to show results from: after an edit, the last fitted one under today's name, plans and unit."""
    last, unit = study.previous, study.settings.length_unit
    if last is None:
        return study
    if (last.name, last.scenarios, last.settings.length_unit) == (study.name, study.scenarios, unit):
        return last
    return last.edited(name=study.name, scenarios=study.scenarios, settings=last.settings.but(length_unit=unit))


def latest_results(study: Study) -> Results | None:
    if isinstance(study, ArchivedStudy):
        return study.archive
    last = last_fitted(study)
    return Results.of(last) if last.fit else None


def out_of_date(study: Study) -> str | None:
    """The warning that must go with this study's results, if any."""
    if isinstance(study, ArchivedStudy):
        return "Out of date: these results come from another version of the method."
    if study.previous is not None:
        return "Out of date: the data or settings have changed since this fit."
    return None


def settings_toml(study: Study) -> str:
    """The settings with the fit's columns named, so that roles changed in the dashboard carry over to `fit`."""
    if study.fit is None:
        return study.settings.to_toml()
    fit, sample = study.settings.fit, study.sample
    named = fit.but(outcome=outcome_name(study.wells, fit), controls=sample.controls, modifiers=sample.modifiers)
    reading = [" ".join(note.split()) for note in study.wells.notes if note.startswith("Read with:")]
    reminder = "".join(f"# Give `elbowroom fit` these options too. {note}\n" for note in reading if note.isprintable())
    return reminder + study.settings.but(fit=named).to_toml()
