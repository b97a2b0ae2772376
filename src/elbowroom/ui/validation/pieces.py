"""What the tabs share: results that fill in from a background job, and tables of metrics."""

from collections.abc import Callable, Mapping, Sequence, Sized
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from elbowroom.metrics import Errors
from elbowroom.progress import Progress
from elbowroom.study.core import Study
from elbowroom.study.error_tables import FURTHER, MAIN, Measure, errors_table
from elbowroom.study.validation import Picked, finished_trials, run_trials
from elbowroom.ui.elements import inert
from elbowroom.ui.jobs import follow_job, is_running, start_job
from elbowroom.validation.models import Model
from elbowroom.validation.schemes import Scheme
from elbowroom.validation.trials import Trial

Ready = TypeVar("Ready", bound=Sized)


def lead(sentence: str) -> None:
    """A tab's own answer."""
    if sentence:
        st.markdown(f"**{inert(sentence)}**")


def filling_in(job: str, button: str, work: Callable[[Progress], Any], ready: Callable[[], Ready], total: int) -> Ready:
    """What is `ready` now. Short of `total`, it offers to start `work`, and redraws as each result lands."""
    with st.container():
        shown = len(ready())
        follow_job(job, has_news=lambda: len(ready()) > shown)
        found = ready()
        if len(found) < total and not is_running(job):
            st.button(button, key=f"start {job}", type="primary", on_click=start_job, args=(job, work))
    return found


def trials_filling_in(
    study: Study, button: str, schemes: Sequence[Scheme], models: Sequence[Model] = tuple(Model), picked: Picked = ()
) -> list[Trial]:
    return filling_in(
        f"trials {' '.join([*schemes, *models])}",
        button,
        lambda progress: len(run_trials(study, schemes, models, picked, progress)),
        lambda: [trial for trial in finished_trials(study, schemes, picked) if trial.model in models],
        len(schemes) * len(models),
    )


def show_table(table: pd.DataFrame) -> None:
    """A table of text, which wraps where a grid would clip."""
    st.table(table.map(inert).rename(columns=inert), border="horizontal", hide_index=True)


def measures_in_rows(errors: Mapping[str, Errors], unit: str) -> None:
    """For a few sets of errors, with each measure's meaning beside it."""

    def show(measures: Sequence[Measure]) -> None:
        table = errors_table(errors, unit, measures).T.rename_axis("Measure").reset_index()
        show_table(table.assign(Meaning=[measure.meaning for measure in measures]))

    _main_and_further(show)


def measures_in_columns(errors: Mapping[str, Errors], unit: str) -> None:
    """For each model's errors, with the meanings below."""

    def show(measures: Sequence[Measure]) -> None:
        show_table(errors_table(errors, unit, measures).rename_axis("Model").reset_index())
        st.caption("  \n".join(f"**{measure.name}.** {measure.meaning}" for measure in measures))

    _main_and_further(show)


def _main_and_further(show: Callable[[Sequence[Measure]], None]) -> None:
    show(MAIN)
    with st.expander("More measures of error", key="more_measures", on_change="rerun") as more:
        if more.open:
            show(FURTHER)
