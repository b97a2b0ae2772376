"""What the tabs share: results that fill in from a background job, and tables of metrics."""

from collections.abc import Callable, Sequence, Sized
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from elbowroom.progress import Progress
from elbowroom.study.core import Study
from elbowroom.study.validation import Picked, finished_trials, run_trials
from elbowroom.study.validation_wording import GLOSSARY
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
        follow_job(job)
        found = ready()
        if is_running(job):
            _redraw_when_more(ready, len(found))
        elif len(found) < total:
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


def show_metrics(table: pd.DataFrame) -> None:
    """An `errors_table`, with each term explained on its heading."""
    config = {
        name: st.column_config.NumberColumn(help=GLOSSARY[name.split(" (")[0]], format=_number_format(values))
        for name, values in table.items()
    }
    # A fixed width, since one measured on the first results would clip the names that come later.
    config["Model"] = st.column_config.TextColumn(width=200)
    st.dataframe(table.round(8) + 0, column_config=config, height="content")


def _number_format(values: pd.Series) -> str:
    largest = values.abs().max()
    if largest >= 1e7:
        return "%.2e"
    return "%,.0f" if largest >= 100 or values.dtype == int else "%.1f" if largest >= 10 else "%.3f"


@st.fragment(run_every=1.0)
def _redraw_when_more(ready: Callable[[], Sized], shown: int) -> None:
    if len(ready()) > shown:
        st.rerun()
