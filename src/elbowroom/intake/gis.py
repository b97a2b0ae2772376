"""GIS layers as tables with shapes. Only three formats are opened, since others can point at files and URLs."""

import json
import re
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import shapely

from elbowroom.errors import Refusal
from elbowroom.intake.sources import Source
from elbowroom.intake.tables import Table, check_shape, tidy_table
from elbowroom.intake.workbooks import cell_text, typed_table, with_shapes

_SHAPEFILE_START = b"\x00\x00\x27\x0a"


def read_geojson(source: Source) -> Table:
    try:
        document = json.loads(source.text())
        features = document["features"] if document["type"] == "FeatureCollection" else [document]
        rows = [{**_own_id(feature), **(feature.get("properties") or {})} for feature in features]
        shapes = shapely.from_geojson([_geometry(feature) for feature in features], on_invalid="ignore")
        crs = str(((document.get("crs") or {}).get("properties") or {}).get("name") or "OGC:CRS84")
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise Refusal(f"{source.name} is not valid GeoJSON. Export it again from your GIS.") from error
    headers = list(dict.fromkeys(header for row in rows for header in row))
    check_shape(source.name, len(rows), len(headers))
    body = pd.DataFrame({h: [cell_text(row.get(h)) for row in rows] for h in headers}, range(1, len(rows) + 1))
    table = tidy_table(source.name, headers, body, decimal=".")
    return with_shapes(table, shapes, crs if re.fullmatch(r"[\w:.]+", crs) else None)


def _own_id(feature: dict[str, Any]) -> dict[str, Any]:
    return {"feature_id": feature["id"]} if "id" in feature else {}


def _geometry(feature: dict[str, Any]) -> str:
    return json.dumps(feature.get("geometry", feature))


def read_geopackage(source: Source) -> list[Table]:
    if not source.content[68:72].startswith(b"GP"):
        raise Refusal(f"{source.name} is a database, but not a GeoPackage. Export its table as CSV.")
    return _read_layers(source.name, {".gpkg": source.content}, ".gpkg")


def read_shapefile(parts: Sequence[Source]) -> list[Table]:
    """From the files that share one name."""
    contents = {part.ending: part.text().encode() if part.ending == ".prj" else part.content for part in parts}
    name = parts[0].name[:-4] + ".shp"
    if missing := [ending for ending in (".shp", ".shx", ".dbf") if ending not in contents]:
        raise Refusal(f"{name} lacks its {' and '.join(missing)}. Zip all the shapefile's parts together.")
    if not contents[".shp"].startswith(_SHAPEFILE_START):
        raise Refusal(f"{name} is not a shapefile. Export it again from your GIS.")
    return _read_layers(name, contents, ".shp")


def _read_layers(name: str, contents: dict[str, bytes], main: str) -> list[Table]:
    import pyogrio

    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        for ending, content in contents.items():
            Path(folder, f"layer{ending}").write_bytes(content)
        path = Path(folder, f"layer{main}")
        try:
            layers = pyogrio.list_layers(path)[:, 0]
            names = [f"{name}, layer {layer}" if len(layers) > 1 else name for layer in layers]
            return [_layer(named, *pyogrio.read_arrow(path, layer)) for named, layer in zip(names, layers, strict=True)]
        # pyogrio raises UnboundLocalError on a coordinate system whose text is damaged.
        except (RuntimeError, ValueError, OSError, LookupError, UnboundLocalError) as error:
            raise Refusal(f"{name} is damaged. Export it again from your GIS.") from error


def _layer(name: str, meta: dict[str, Any], columns: Any) -> Table:
    columns.validate(full=True)
    if meta["geometry_type"] is None:
        return typed_table(name, columns)
    geometry = meta["geometry_name"] or "wkb_geometry"
    shapes = shapely.from_wkb(columns[geometry].to_pylist(), on_invalid="ignore")
    return with_shapes(typed_table(name, columns.drop_columns(geometry)), shapes, meta["crs"])
