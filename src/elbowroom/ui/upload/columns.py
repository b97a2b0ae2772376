"""Confirming what each column is, and overruling any guess."""

from collections.abc import Mapping

import pandas as pd
import streamlit as st

from elbowroom.intake import Topic
from elbowroom.intake.answers import subject_of
from elbowroom.intake.dates import ORDERS
from elbowroom.intake.layout import Kind, Layout
from elbowroom.intake.locating import DATUM_CHOICES
from elbowroom.intake.roles import FIXED
from elbowroom.intake.vocabulary import UNITS
from elbowroom.study.draft import MEANING_LABELS
from elbowroom.ui.elements import inert
from elbowroom.ui.upload.files import draft, edition, give_answer, set_draft
from elbowroom.units import typeset
from elbowroom.wells import Role, WellSet

ROLE_LABELS = {
    Role.UNDECIDED: "Leave out",
    Role.ROCK: "Control: rock",
    Role.DESIGN: "Control: completion",
    Role.CONTEXT: "Control: other",
    Role.OUTCOME: "Outcome",
    Role.PRODUCTION: "From production",
    Role.SPACING: "Spacing measure",
    Role.LABEL: "Label",
}
_KIND_LABELS = {
    Kind.WELLS: "Wells",
    Kind.LATERALS: "Lateral lines",
    Kind.COMPLETIONS: "Completions",
    Kind.GEOLOGY: "Geology",
    Kind.OTHER: "Other well data",
    Kind.SURVEY: "Directional surveys",
    Kind.MONTHLY: "Monthly production",
    Kind.SKIP: "Not used",
}
_PREVIEW_ROWS, _ASKED_SINGLY = 50, 12


def unknown_columns(read: WellSet) -> None:
    """Asks about each numeric column that was not recognised. `read` has the roles as they were first read."""
    if not (names := read.named(Role.UNDECIDED)):
        return
    with st.container(border=True):
        st.markdown(
            "**These columns were not recognised.** It is safe to leave them out, unless one describes the rock or the "
            "completion. Make that a control, so that wells are compared at equal values of it."
        )
        if len(names) > _ASKED_SINGLY:
            role_table(names, "unknown")
            return
        with st.container(horizontal=True):
            for name in names:
                key, now = f"role {name} {edition()}", draft().answers.on(Topic.ROLE).get(name, Role.UNDECIDED)
                st.selectbox(
                    inert(read.columns[name].header),
                    [role.value for role in ROLE_LABELS],
                    list(ROLE_LABELS).index(Role(now)),
                    lambda role: ROLE_LABELS[Role(role)],
                    key=key,
                    on_change=lambda name=name, key=key: set_draft(draft().with_role(name, st.session_state[key])),
                    width=220,
                )


def all_roles(wells: WellSet) -> None:
    st.caption("Controls are held equal when wells are compared. Double-click a role to change it.")
    role_table([name for role in ROLE_LABELS for name in wells.named(role) if name not in FIXED], "all")


def role_table(names: list[str], which: str) -> None:
    wells, key = draft().wells, f"roles {which} {edition()}"
    assert wells is not None
    rows = [
        (c.title, c.header or "(worked out)", wells.table[n].count(), ROLE_LABELS[c.role])
        for n in names
        if (c := wells.columns[n])
    ]

    def keep() -> None:
        for row, change in st.session_state[key]["edited_rows"].items():
            set_draft(draft().with_role(names[int(row)], _key_of(ROLE_LABELS, change["Role"])))

    st.data_editor(
        pd.DataFrame(rows, columns=["Column", "Your header", "Wells with a value", "Role"]),
        column_config={"Role": st.column_config.SelectboxColumn(options=ROLE_LABELS.values(), required=True)},
        disabled=["Column", "Your header", "Wells with a value"],
        hide_index=True,
        key=key,
        on_change=keep,
    )


def file_details(layouts: list[Layout]) -> None:
    """One table's first rows, and all that was guessed about it."""
    names = [layout.name for layout in layouts]
    first = next((place for place, layout in enumerate(layouts) if layout.kind != Kind.SKIP), 0)
    with st.container(horizontal=True):
        layout = layouts[names.index(st.selectbox("File", names, first, key=f"file {names}"))]
        _file_choice(
            "Holds", layout, Topic.KIND, {kind.value: label for kind, label in _KIND_LABELS.items()}, layout.kind
        )
        _file_choice("Coordinates", layout, Topic.CRS, DATUM_CHOICES)
        _file_choice("Dates", layout, Topic.DATES, {order: order.replace("-", " ").capitalize() for order in ORDERS})
        _file_choice("Decimal mark", layout, Topic.DECIMAL, {"point": "Point", "comma": "Comma"})
    st.dataframe(layout.table.cells.head(_PREVIEW_ROWS), height=213, placeholder="")
    st.caption("Double-click what a column is read as, or its unit, to change it.")
    _header_table(layout)


def _file_choice(label: str, layout: Layout, topic: Topic, choices: dict[str, str], found: str | None = None) -> None:
    key, now = f"{topic} {layout.name} {edition()}", draft().answers.about(topic, layout.name) or found
    options = list(dict.fromkeys([*choices, *filter(None, [now])]))
    st.selectbox(
        label,
        options,
        options.index(now) if now else None,
        lambda option: choices.get(option, option),
        key=key,
        on_change=lambda: give_answer(topic, layout.name, st.session_state[key]),
        placeholder="As read",
        help="For a grid, type its EPSG code, such as EPSG:26913." if topic == Topic.CRS else None,
        accept_new_options=topic == Topic.CRS,
    )


def _header_table(layout: Layout) -> None:
    table, key = draft().headers(layout), f"headers {layout.name} {edition()}"

    def keep() -> None:
        for row, change in st.session_state[key]["edited_rows"].items():
            subject = subject_of(layout.name, table.Header[int(row)])
            if "Read as" in change:
                give_answer(Topic.COLUMN, subject, _key_of(MEANING_LABELS, change["Read as"]))
            if "Unit" in change:
                give_answer(Topic.UNIT, subject, change["Unit"])

    units = list(dict.fromkeys(unit for quantity in UNITS.values() for unit in quantity))
    menus = {
        "Read as": st.column_config.SelectboxColumn(options=MEANING_LABELS.values(), required=True),
        "Unit": st.column_config.SelectboxColumn(options=units, format_func=lambda unit: typeset(str(unit))),
    }
    fixed = [name for name in table if name not in menus]
    st.data_editor(table, column_config=menus, disabled=fixed, hide_index=True, key=key, on_change=keep, placeholder="")


def _key_of(labels: Mapping[str, str] | Mapping[Role, str], label: str) -> str:
    return next(str(key) for key, text in labels.items() if text == label)
