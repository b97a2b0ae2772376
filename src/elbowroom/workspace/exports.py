"""Tables as CSV and Excel files in which users' text stays text."""

import io
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from elbowroom.workspace.files import write_atomically

_FORMULA = r"^([=+\-@\t\r])"


def csv_bytes(table: pd.DataFrame) -> bytes:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    text = table.select_dtypes(["str", "object"])
    guarded = table.assign(
        **{name: text[name].astype("str").str.replace(_FORMULA, r"'\1", regex=True) for name in text}
    )
    guarded.columns = guarded.columns.astype("str").str.replace(_FORMULA, r"'\1", regex=True)
    return str(guarded.to_csv(index=False, lineterminator="\n")).encode()


def excel_bytes(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    buffer, options = io.BytesIO(), {"strings_to_formulas": False, "strings_to_urls": False}
    with pd.ExcelWriter(buffer, engine="xlsxwriter", engine_kwargs={"options": options}) as workbook:
        for name, table in sheets.items():
            table.to_excel(workbook, sheet_name=name, index=False, freeze_panes=(1, 0))
    return buffer.getvalue()


def write_table(table: pd.DataFrame, path: Path) -> None:
    """As Excel or CSV, by the file's ending."""
    write_atomically(path, excel_bytes({"Elbowroom": table}) if path.suffix.lower() == ".xlsx" else csv_bytes(table))
