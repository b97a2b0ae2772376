"""The surfaces behind a study's mapped columns, in the study file's durable part."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import pandas as pd
from pydantic import TypeAdapter

from elbowroom.frame import Frame
from elbowroom.geology.rock_map import RockMap
from elbowroom.geology.surfaces.faults import Faults
from elbowroom.geology.surfaces.inverse_distance import InverseDistance
from elbowroom.geology.surfaces.kriging import Kriging
from elbowroom.geology.surfaces.natural import NaturalNeighbour
from elbowroom.geology.surfaces.points import ControlPoints
from elbowroom.geology.surfaces.spline import Spline
from elbowroom.geology.surfaces.surface import Surface
from elbowroom.geology.surfaces.tuning import Blend, Model
from elbowroom.workspace.manifest import SurfaceEntry
from elbowroom.workspace.parts import Parts

_METHODS: dict[str, type] = {"idw": InverseDistance, "natural": NaturalNeighbour, "spline": Spline, "kriging": Kriging}
_SEGMENT = ["from_x_ft", "from_y_ft", "to_x_ft", "to_y_ft"]


def write_rock_maps(rock_maps: Mapping[str, tuple[RockMap, ...]], parts: Parts) -> list[SurfaceEntry]:
    listed = [(column, rock) for column, maps in rock_maps.items() for rock in maps]
    return [_write(column, rock, parts.within(f"surfaces/{n}")) for n, (column, rock) in enumerate(listed)]


def read_rock_maps(entries: list[SurfaceEntry], parts: Parts) -> dict[str, tuple[RockMap, ...]]:
    found: dict[str, tuple[RockMap, ...]] = {}
    for number, entry in enumerate(entries):
        found[entry.column] = (*found.get(entry.column, ()), _read(entry, parts.within(f"surfaces/{number}")))
    return found


def _write(column: str, rock: RockMap, parts: Parts) -> SurfaceEntry:
    points = rock.surface.points
    parts.write_table("points.parquet", pd.DataFrame(points.xy, columns=["x_ft", "y_ft"]).assign(value=points.values))
    parts.write_table("faults.parquet", pd.DataFrame(points.faults.segments.reshape(-1, 4), columns=_SEGMENT))
    return SurfaceEntry(
        column=column,
        bench=rock.bench,
        centre=(rock.frame.longitude, rock.frame.latitude),
        notes=points.notes,
        method=_described(rock.surface.model),
    )


def _read(entry: SurfaceEntry, parts: Parts) -> RockMap:
    table, segments = parts.read_table("points.parquet"), parts.read_table("faults.parquet")[_SEGMENT]
    xy, values = table[["x_ft", "y_ft"]].to_numpy(float, copy=True), table["value"].to_numpy(float, copy=True)
    points = ControlPoints(xy, values, Faults(segments.to_numpy(float, copy=True).reshape(-1, 2, 2)), entry.notes)
    return RockMap(Surface(points, _method(entry.method)), Frame(*entry.centre), entry.bench)


def _described(model: Model) -> dict[str, Any]:
    if isinstance(model, Blend):
        return {"name": "blend", "members": list(map(_described, model.members)), "weights": list(model.weights)}
    return {"name": next(name for name, kind in _METHODS.items() if isinstance(model, kind)), **asdict(model)}


def _method(described: dict[str, Any]) -> Any:
    if described["name"] == "blend":
        return Blend(tuple(map(_method, described["members"])), tuple(map(float, described["weights"])))
    return TypeAdapter(_METHODS[described["name"]]).validate_python(described)
