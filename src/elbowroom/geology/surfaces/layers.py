"""Control points with their meaning and their place on the Earth, from files or from tables of wells."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
import shapely

from elbowroom.arrays import Floats
from elbowroom.errors import Refusal
from elbowroom.frame import Frame
from elbowroom.geology.surfaces.faults import Faults
from elbowroom.geology.surfaces.points import ControlPoints
from elbowroom.geology.tables import LATITUDES, LONGITUDES, USUAL_NULLS, name_and_unit, read_measurements
from elbowroom.intake.coordinates import WGS84, in_degrees, to_degrees
from elbowroom.intake.formats import Lines, lines_of
from elbowroom.intake.sources import Source
from elbowroom.intake.tables import Table, header_key
from elbowroom.wells import Column, Role

EASTINGS, NORTHINGS = ("x", "easting", "east", *LONGITUDES), ("y", "northing", "north", *LATITUDES)
MAX_FAULT_CORNERS = 50_000
_LINE_HEADERS = ("line", "fault", "line_id", "fault_id", "name", "id")


@dataclass(frozen=True, eq=False)
class Layer:
    """With a `frame`, the points are on it in feet and `crs` is their source's. Without, they are as given."""

    points: ControlPoints
    column: Column
    frame: Frame | None = None
    crs: str | None = None

    @classmethod
    def of(cls, xy: Floats, values: Floats, column: Column, crs: str | None, faults: Lines | None = None) -> Self:
        frame = Frame.around(*to_degrees(xy[:, 0], xy[:, 1], crs).T) if crs else None
        lines = [_placed(line, frame, faults.crs or crs) for line in faults.lines] if faults else []
        xy = _placed(xy, frame, crs)
        _check_faults(lines, xy[np.isfinite(xy).all(axis=1)])
        return cls(ControlPoints.of(xy, values, Faults.of(lines)), column, frame, crs)

    def placed(self, xy: Floats) -> Floats:
        """Places given in the source's coordinates, in the points'."""
        return _placed(xy, self.frame, self.crs)


def _placed(xy: Floats, frame: Frame | None, crs: str | None) -> Floats:
    return frame.to_feet(*to_degrees(xy[:, 0], xy[:, 1], crs).T) if frame and crs else xy


def _check_faults(lines: Sequence[Floats], xy: Floats) -> None:
    """Faults in other coordinates would cut nothing, and the surface would look as if it honoured them."""
    if not lines or not len(xy):
        return
    corners, width = np.vstack(lines), float(np.hypot(*np.ptp(xy, axis=0))) or np.inf
    if len(corners) > MAX_FAULT_CORNERS:
        raise Refusal(f"The faults have more than {MAX_FAULT_CORNERS:,} corners. Simplify them in your GIS.")
    if np.isfinite(corners).all():
        apart = shapely.distance(shapely.multipoints(xy).envelope, [shapely.LineString(line) for line in lines]).min()
        if width == np.inf or (apart <= width and np.ptp(corners, axis=0).max() > 1e-4 * width):
            return
    raise Refusal("The faults do not lie among the control points. Give both in the same coordinate system.")


def read_layer(table: Table, x: str, y: str, value: str, faults: Lines | None = None, crs: str | None = None) -> Layer:
    """Columns named as longitude and latitude are taken as WGS84, and distances are then true to ground."""
    xy, (label, unit) = coordinates(table, x, y), name_and_unit(table.header(value))
    if crs is None and header_key(x).endswith(LONGITUDES) and header_key(y).endswith(LATITUDES) and in_degrees(xy):
        crs = WGS84
    values = _without_nulls(table.strict_numbers(table.header(value)))
    return Layer.of(xy, values, Column(label, Role.ROCK, unit), crs, faults)


def coordinates(table: Table, x: str, y: str) -> Floats:
    """From the named columns or, in a GIS layer of points without them, from its shapes."""
    if table.shapes is not None and not (table.find(x) and table.find(y)):
        return np.column_stack([shapely.get_x(table.shapes.to_numpy()), shapely.get_y(table.shapes.to_numpy())])
    if table.header(x) == table.header(y):
        raise Refusal(f"The two coordinates must be different columns, but both are '{table.header(x)}'.")
    return np.column_stack([table.strict_numbers(table.header(name)).to_numpy(float) for name in (x, y)])


def _without_nulls(values: pd.Series) -> Floats:
    """-999.25 and its kin are blanks, unless they lie among the other values, as a subsea depth can."""
    others = values[~values.isin(USUAL_NULLS)]
    room = (others.max() - others.min()) / 10
    plausible = values.between(others.min() - room, others.max() + room)
    return np.asarray(values.where(plausible).to_numpy(float))


def read_faults(source: Source, x: str = "x", y: str = "y") -> Lines:
    """A GIS file of lines, or a table of line, x and y with each line's corners in order."""
    table = read_measurements(source, [*_LINE_HEADERS, x, y, *EASTINGS, *NORTHINGS])
    if table.shapes is not None:
        found = lines_of(table)
        # GeoJSON claims to be in degrees whenever it does not say.
        mislabelled = found.crs == "OGC:CRS84" and not in_degrees(np.vstack(found.lines))
        return Lines(found.lines, None) if mislabelled else found
    xy = coordinates(table, table.find(x, *EASTINGS) or "x", table.find(y, *NORTHINGS) or "y")
    if (blank := ~np.isfinite(xy).all(axis=1)).any():
        raise Refusal(f"{table.name}, row {table.cells.index[blank][0]}: a fault's corner lacks a coordinate.")
    names = table.cells[table.header(table.find(*_LINE_HEADERS) or "line")].ffill().fillna("")
    lines = {name: xy[rows] for name, rows in names.groupby(names, sort=False).indices.items()}
    if short := [name for name, line in lines.items() if len(line) < 2]:
        raise Refusal(f"{table.name}: line '{short[0][:40]}' has one corner, and a fault needs two or more.")
    return Lines(list(lines.values()), None)


def with_predictions(targets: Table, predictions: pd.DataFrame) -> pd.DataFrame:
    """The targets' own columns, as they were written, and then the predictions."""
    cells = targets.cells.reset_index(drop=True)
    for header in targets.headers:
        # Measurements become numbers, whatever their decimal mark; ids keep their zeros.
        if cells[header].str.contains(r"^[-+]|[.,]").any() and targets.is_numeric(header):
            numbers = targets.numbers(header).to_numpy()
            cells[header] = numbers if np.isfinite(numbers).sum() == cells[header].count() else cells[header]
    given = cells.rename(columns={name: f"{name}_given" for name in predictions})
    return pd.concat([given, predictions], axis=1)
