import gzip
import io
import zipfile

import geopandas
import numpy as np
import pandas as pd
import pytest
import shapely
from intake.field import ACROSS_FT, IDS, assert_is_the_field, csv, field, place, read

from elbowroom.errors import Refusal
from elbowroom.intake import Question, sources, tables
from elbowroom.intake.formats import lines_of, read_table
from elbowroom.intake.sources import Source
from elbowroom.intake.template import template
from elbowroom.wells import ENDS, FOOTER_ROW

TEXT = field().to_csv(index=False)
HEADER, BODY = TEXT.split("\n", 1)


def zipped(**files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name.replace("_", "."), content)
    return buffer.getvalue()


def workbook():
    buffer = io.BytesIO()
    with pd.ExcelWriter(buffer) as book:
        pd.DataFrame({"Notes": ["a note"] * 9}).to_excel(book, sheet_name="About", index=False)
        field().astype({"well_id": "int64"}).to_excel(book, sheet_name="Data", index=False, startrow=3, startcol=1)
        book.sheets["Data"].write(0, 0, "Well list")
    return buffer.getvalue()


def lines(crs):
    table = field()
    shapes = shapely.linestrings(table[ENDS].to_numpy().reshape(-1, 2, 2))
    attributes = {"API": IDS, "TVD_FT": table.tvd_ft, "FirstProd": table.first_production_date.astype(str)}
    return geopandas.GeoDataFrame(attributes, geometry=shapes, crs=4326).to_crs(crs)


FORMS = {
    "tabs": field().to_csv(index=False, sep="\t").encode(),
    "pipes in UTF-16": field().to_csv(index=False, sep="|").encode("utf-16"),
    "decimal commas in Windows-1252": field().to_csv(index=False, sep=";", decimal=",").encode("cp1252"),
    "byte-order mark and CRLF": TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
    "padded titles": f"Wells of area 2,,,,,,,,,\nExported,2024-01-01\n\n{TEXT}".encode(),
    "blank rows and a repeated header": TEXT.replace("\n0512370003", f"\n\n,,,\n{HEADER}\n0512370003").encode(),
    "capitals": f"{HEADER.upper().replace('_', ' ')}\n{BODY}".encode(),
    "a row of units": f"{HEADER.replace('_ft', '').replace('_bbl', '')}\n,,,deg,deg,deg,deg,ft,ft,bbl\n{BODY}".encode(),
    "thousands": csv(field().assign(oil_12mo_bbl=field().oil_12mo_bbl.map("{:,.0f}".format))).content,
    "gzip": gzip.compress(TEXT.encode()),
    "zip": zipped(wells_csv=TEXT, readme_pdf=b"%PDF\x00"),
    "workbook": workbook(),
    "parquet": field().astype({"well_id": "float64"}).to_parquet(),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_way_of_saving_a_table_reads_the_same(form):
    wells = read(Source("wells.dat", FORMS[form]))
    assert_is_the_field(wells)
    columns = ["well_id", "well_name", "oil_12mo_bbl"]
    assert wells.table[columns].to_dict("list") == field()[columns].to_dict("list")


@pytest.mark.parametrize(("ending", "crs"), [("gpkg", 26753), ("shp", 3857), ("geojson", 26913), ("parquet", 4267)])
def test_lines_in_any_system_land_in_the_same_place(ending, crs, tmp_path):
    path, layer = tmp_path / f"lines.{ending}", lines(crs)
    layer.to_parquet(path) if ending == "parquet" else layer.to_file(path)
    wells = read(path)
    assert_is_the_field(wells)
    np.testing.assert_allclose(wells.table[ENDS], field()[ENDS], atol=2e-6)
    assert len(lines_of(read_table(Source.of(path))).lines) == 4


def test_lines_may_come_as_a_column_of_well_known_text():
    assert_is_the_field(read(lines(4326).to_wkt(rounding_precision=9)))


def test_a_whole_well_path_gives_only_its_lateral():
    paths = [
        shapely.LineString(np.column_stack(place([900, east, east, east], [-400, 0, 3000, 8000]))) for east in ACROSS_FT
    ]
    paths[2] = shapely.MultiLineString([paths[2].coords[:3], paths[2].coords[2:]])
    layer = lines(4326).set_geometry(paths, crs=4326)
    assert_is_the_field(read(Source("paths.geojson", layer.to_json().encode())))


def test_a_total_and_a_footnote_are_accounted_for_and_are_no_wells():
    wells = read(Source("w.csv", f"{TEXT}Total,,,,,,,,,486500\nExported by a vendor in 2024\n".encode()))
    assert_is_the_field(wells)
    assert wells.left_out.to_numpy()[:, 1:].tolist() == [["w.csv, row 6", FOOTER_ROW], ["w.csv, row 7", FOOTER_ROW]]


def test_the_template_reads_as_it_says():
    wells = read(template())
    assert np.diff(wells.laterals.middle[:, 0]) == pytest.approx(660, abs=2)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [("1.234,5|2", 1234.5), ("1,234.5|2", 1234.5), ("1.234|0,5", 1234), ("1,234|2.25", 1234), ("(12)|3", -12),
     ("1 234,5|1", 1234.5), ("−3.5|1", -3.5), ("1.234.567|1", 1234567), ("1,5E+3|1", 1500), ("inf|1", np.nan)],
)  # fmt: skip
def test_a_number_is_read_by_the_marks_that_its_column_reveals(cells, expected):
    table = read_table(Source("n.csv", ("name;value\n" + "".join(f"a;{c}\n" for c in cells.split("|"))).encode()))
    assert table.numbers("value").iloc[0] == pytest.approx(expected, nan_ok=True)


def test_a_number_that_reads_both_ways_is_asked_about():
    with pytest.raises(Question, match=r"row 2: '1\.234'"):
        read_table(Source("n.csv", b"name;value\na;1.234\nb;15\n")).numbers("value")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (HEADER.encode(), "no rows"),
        (TEXT.replace("Añelo 2", '"Añelo 2').encode(), "row 3: a quotation mark"),
        (TEXT.replace("Añelo 2", "Añelo, 2").encode(), "row 3: there are 11 values under 10"),
        (gzip.compress(TEXT.encode())[:-20], "damaged"),
        (gzip.compress(gzip.compress(gzip.compress(gzip.compress(b"a")))), "archives deep"),
        (zipped(lines_shp=b"x"), r"lacks its \.shx and \.dbf"),
        (b"SQLite format 3\x00" + bytes(100), "not a GeoPackage"),
        (b'{"type": "FeatureCollection"', "not valid GeoJSON"),
        (b"<OGRVRTDataSource>\n<OGRVRTLayer/>\n</OGRVRTDataSource>", "No column of well ids"),
    ],
)
def test_a_broken_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(Refusal, match=cause):
        read(Source("wells.dat", content))


@pytest.mark.parametrize(
    "content", [bytes(5000), gzip.compress(bytes(5000)), zipped(a_csv=bytes(600), b_csv=bytes(600))]
)
def test_the_size_limit_holds_after_unpacking(content, monkeypatch):
    monkeypatch.setattr(sources, "MAX_BYTES", 1000)
    with pytest.raises(Refusal, match="past the limit"):
        read(Source("big", content))


def test_repeated_text_in_parquet_is_measured_unpacked(monkeypatch):
    monkeypatch.setattr(sources, "MAX_BYTES", 100_000)
    with pytest.raises(Refusal, match="past the limit"):
        read(Source("big.parquet", pd.DataFrame({"well_id": ["x" * 1000] * 200}).to_parquet()))


def test_a_stray_cell_in_a_workbooks_far_corner_is_refused_before_loading():
    buffer = io.BytesIO()
    with pd.ExcelWriter(buffer, engine="xlsxwriter") as book:
        field().to_excel(book, sheet_name="Data")
        book.sheets["Data"].write(1_000_000, 51, "x")
    with pytest.raises(Refusal, match="stray cell"):
        read(Source("wells.xlsx", buffer.getvalue()))


def test_too_many_columns_are_refused():
    header = ",".join(f"c{n}" for n in range(tables.MAX_COLUMNS + 1))
    with pytest.raises(Refusal, match="2,000 columns"):
        read(Source("wide.csv", f"{header}\n1".encode()))
