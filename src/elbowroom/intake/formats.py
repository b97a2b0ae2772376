"""Any file as text tables. A file's format is told from its first bytes, since endings are often wrong."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import shapely

from elbowroom.arrays import Floats
from elbowroom.errors import Refusal
from elbowroom.intake.delimited import read_delimited
from elbowroom.intake.gis import read_geojson, read_geopackage, read_shapefile
from elbowroom.intake.sources import SHAPEFILE_PARTS, Source, unpacked
from elbowroom.intake.tables import IsKnown, Table, header_key
from elbowroom.intake.workbooks import read_parquet, read_workbook

_WKT = "(?i)(?:multi)?(?:point|linestring|polygon)"
# What GIS programs and data vendors pack beside their tables.
_NOT_TABLES = {".xml", ".sbn", ".sbx", ".qix", ".qmd", ".qpj", ".lyr", ".pdf", ".htm", ".html", ".md", ".png", ".docx"}


def read_tables(sources: Iterable[Source], is_known: IsKnown) -> list[Table]:
    """Every table in these files: each sheet, layer and archived file. `is_known` helps to find header rows."""
    tables: list[Table] = []
    shapefiles: dict[str, list[Source]] = defaultdict(list)
    files = unpacked(sources)
    for file in files:
        if file.ending in SHAPEFILE_PARTS:
            shapefiles[file.name[:-4]].append(file)
        elif file.ending not in _NOT_TABLES or len(files) == 1:
            tables += map(_with_written_shapes, _read_file(file, is_known))
    return tables + [table for parts in shapefiles.values() for table in read_shapefile(parts)]


def read_table(source: Source, known_headers: Iterable[str] = ()) -> Table:
    """The one table in a file that has most of `known_headers`, and then most rows."""
    keys = set(map(header_key, known_headers))

    def is_known(header: str) -> bool:
        return header_key(header) in keys

    tables = [table for table in read_tables([source], is_known) if len(table.cells)]
    if not tables:
        raise Refusal(f"{source.name} has no rows of data.")
    return max(tables, key=lambda table: (sum(map(is_known, table.headers)), len(table.cells)))


def _read_file(file: Source, is_known: IsKnown) -> list[Table]:
    start = file.content[:200]
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return read_workbook(file, is_known)
    if start.startswith(b"PAR1"):
        return [read_parquet(file)]
    if start.startswith(b"SQLite format 3"):
        return read_geopackage(file)
    if file.ending in (".geojson", ".json") or re.match(rb'[\xef\xbb\xbf\xff\xfe\s\x00]*\{[\s\x00]*"', start):
        return [read_geojson(file)]
    return [read_delimited(file, is_known)]


def _with_written_shapes(table: Table) -> Table:
    """Databases and GIS programs export shapes as a column of well-known text."""
    header = table.find("wkt", "geometry", "geom", "the_geom", "shape", "wkt_geom")
    if table.shapes is not None or header is None or not table.cells[header].str.match(_WKT).any():
        return table
    shapes = shapely.from_wkt(table.cells[header].to_numpy(object, na_value=None), on_invalid="ignore")
    return replace(table, cells=table.cells.drop(columns=header), shapes=pd.Series(shapes, table.cells.index))


@dataclass(frozen=True, eq=False)
class Lines:
    """Each line as rows of (x, y), in the coordinate system `crs`, which pyproj reads; None if the file names none."""

    lines: list[Floats]
    crs: str | None


def lines_of(table: Table) -> Lines:
    """A GIS layer's lines, with polygons as their outlines."""
    shapes = shapely.get_parts([] if table.shapes is None else table.shapes.dropna().to_numpy())
    lines = np.r_[shapes[shapely.get_dimensions(shapes) == 1], shapely.get_rings(shapes)]
    if not len(lines):
        raise Refusal(f"{table.name} holds no lines.")
    return Lines([shapely.get_coordinates(line) for line in lines], table.crs)
