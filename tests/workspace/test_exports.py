import csv
import io
import os
import stat

import geopandas
import numpy as np
import openpyxl
import pandas as pd
import pytest

from elbowroom.errors import Refusal
from elbowroom.workspace.exports import csv_bytes, excel_bytes, write_table
from elbowroom.workspace.files import write_atomically

FORMULAS = ["=1+1", "+1", "-A1", "@SUM(A1)", "\t=1", " =1", "\r=1"]
TEXT = ["<img src=x>", "0042", "Añelo", "{=1+1}", "http://example.com", "a\r=1"]


@pytest.mark.parametrize("dtype", ["str", "object", "category"])
def test_csv_marks_text_that_looks_like_a_formula_and_leaves_numbers_alone(dtype):
    table = pd.DataFrame({"=id": pd.Series(FORMULAS + TEXT, dtype=dtype), "loss": -0.5})
    header, *rows = csv.reader(io.StringIO(csv_bytes(table).decode("utf-8-sig"), newline=""))
    assert header == ["'=id", "loss"]
    assert rows == [[f"'{text}", "-0.5"] for text in FORMULAS] + [[text, "-0.5"] for text in TEXT]


@pytest.mark.parametrize("rows", [slice(None), slice(0), slice(2, 3)])
def test_csv_spells_every_kind_of_value_as_pandas_does(rows):
    days = pd.to_datetime(["2020-01-02", "2021-03-04", None])
    columns = {
        "text, quoted": ['a "b"', "c,\nd", None],
        "float": [500.0, 1e-7 / 3, np.nan],
        "single": np.array([0.1, 1e20, np.inf], np.float32),
        "count": pd.array([-3, 10**12, None], "Int64"),
        "flag": [True, False, True],
        "day": days,
        "date": pd.Series(days).astype("date32[pyarrow]"),
        "time": days + pd.Timedelta(hours=3),
        "mixed": [-1, True, None],
        "class": pd.Categorical(["x", "x", None]),
        7: np.nan,
    }
    table = pd.DataFrame(columns)[rows]
    for part in (table, table[["float"]]):
        assert csv_bytes(part).decode() == part.to_csv(index=False, lineterminator="\r\n")


def test_csv_has_a_byte_order_mark_only_where_excel_needs_one():
    assert csv_bytes(pd.DataFrame({"id": ["A"]})) == b"id\r\nA\r\n"
    assert csv_bytes(pd.DataFrame({"id": ["Ñ"]})).startswith(b"\xef\xbb\xbf")


def test_excel_holds_users_text_as_text_and_blanks_as_blanks():
    ids = [text for text in FORMULAS + TEXT if "\r" not in text]
    sheet = openpyxl.load_workbook(io.BytesIO(excel_bytes({"a/b": pd.DataFrame({"=id": ids, "loss": np.nan})}))).active
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in sheet["A"]] == [
        (text, "s", None) for text in ["=id", *ids]
    ]
    assert {cell.value for cell in sheet["B"][1:]} == {None}


def test_a_table_too_long_for_excel_is_refused_not_cut():
    with pytest.raises(Refusal, match="Use CSV"):
        excel_bytes({"pairs": pd.DataFrame({"n": np.zeros(2**20)})})


def test_a_geopackage_puts_each_row_on_its_own_well(basin, tmp_path):
    wells = basin.wells.table.head(3).copy()
    wells.loc[1:, "heel_longitude"] = np.nan
    wells.loc[2, "longitude"] = np.nan
    table = pd.DataFrame({"well_id": wells.well_id[::-1], "loss": [0.3, 0.2, 0.1]})
    write_table(table, tmp_path / "map.gpkg", wells)
    mapped = geopandas.read_file(tmp_path / "map.gpkg")
    assert (mapped.crs.to_epsg(), mapped.loss.tolist()) == (4326, [0.3, 0.2, 0.1])
    nowhere, point, lateral = mapped.geometry
    assert nowhere is None
    assert (point.x, point.y) == (wells.longitude[1], wells.latitude[1])
    assert lateral.coords[1] == (wells.toe_longitude[0], wells.toe_latitude[0])


def test_an_ending_that_promises_another_format_is_refused(tmp_path):
    with pytest.raises(Refusal, match=r"\.csv or \.xlsx"):
        write_table(pd.DataFrame({"a": [1]}), tmp_path / "out.gpkg")
    assert not list(tmp_path.iterdir())


def test_a_full_disk_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    (tmp_path / "a").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(Refusal, match="No space left"):
        write_atomically(tmp_path / "a", b"new")
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("a", b"old")]


@pytest.mark.skipif(os.name == "nt", reason="Windows has other permissions")
def test_saving_over_a_private_file_through_a_link_keeps_both(tmp_path):
    (tmp_path / "a").touch(0o600)
    (tmp_path / "link").symlink_to("a")
    write_atomically(tmp_path / "link", b"new")
    assert ((tmp_path / "a").read_bytes(), stat.S_IMODE((tmp_path / "a").stat().st_mode)) == (b"new", 0o600)
