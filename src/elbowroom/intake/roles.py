"""The roles that a user gives to columns."""

from dataclasses import replace

import pandas as pd

from elbowroom.errors import Refusal
from elbowroom.intake.answers import Answers
from elbowroom.intake.questions import Topic
from elbowroom.intake.tables import listed
from elbowroom.wells import ENDS, Role, WellSet

# These place and name the wells, whatever else is said of them.
FIXED = ("well_id", *ENDS, "longitude", "latitude", "set_aside", "lateral_estimated", "allocated", "flags")


def with_roles(wells: WellSet, answers: Answers) -> WellSet:
    """With each role that `answers` give, and a note of all the answers so that the reading can be repeated."""
    for subject, said in answers.on(Topic.ROLE).items():
        if said not in list(Role):
            raise Refusal(f"'{said}' is not a role. The choices are: {listed(list(Role), 99)}.")
        wells = _with_role(wells, _column(wells, subject), Role(said))
    return replace(wells, notes=(*wells.notes, f"Read with: {answers.as_options()}")) if answers.given else wells


def _column(wells: WellSet, subject: str) -> str:
    name = subject if subject in wells.columns else wells.column_named(subject)
    if name is None or name in FIXED:
        others = [column.header or name for name, column in wells.columns.items() if name not in FIXED]
        raise Refusal(f"There is no column '{subject}' to give a role. The columns are: {listed(others, 60)}.")
    return name


def _with_role(wells: WellSet, name: str, role: Role) -> WellSet:
    values, column = wells.table[name], wells.columns[name]
    if role != Role.LABEL and values.dtype == "str" and column.role == Role.LABEL and name != "pad_id":
        numbers = pd.to_numeric(values, errors="coerce").astype(float)
        values = numbers if numbers.count() == values.count() else values
    if role == Role.OUTCOME and not pd.api.types.is_float_dtype(values):
        raise Refusal(f"'{column.header or name}' holds text, not volumes, so it cannot be the outcome.")
    return wells.with_column(name, replace(column, role=role), values)
