"""A table's points, from its columns or its shapes, in WGS84."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import shapely
from pyproj import Geod

from elbowroom.arrays import Floats
from elbowroom.errors import Refusal
from elbowroom.intake.answers import Answers
from elbowroom.intake.coordinates import WGS84, all_swapped, crs_named, in_degrees, parse_coordinates, to_degrees
from elbowroom.intake.ids import is_official
from elbowroom.intake.layout import Layout
from elbowroom.intake.log import Log
from elbowroom.intake.questions import Question, Topic
from elbowroom.intake.vocabulary import POINTS, UNITS
from elbowroom.units import METRES_PER_FT

DATUM_CHOICES = {WGS84: "WGS84 or NAD83", "EPSG:4267": "NAD27"}
GEOD = Geod(ellps="WGS84")
_STRAIGHT_DEG = 25.0
_OFF_ANY_MAP = 1e9


def axes(point: str) -> list[str]:
    return [f"{point}_longitude", f"{point}_latitude"]


def ground_ft(rows: pd.DataFrame, start: str, end: str) -> pd.Series:
    """The distance between two of each row's points; NaN where either is missing."""
    ends = rows.reindex(columns=axes(start) + axes(end)).to_numpy(float).T
    return pd.Series(GEOD.inv(*ends.copy())[2] / METRES_PER_FT, rows.index)


def has_old_datum(layouts: Sequence[Layout]) -> bool:
    """Whether any table is in NAD27, so that one that names no datum could well be too."""
    named = {match.crs for layout in layouts for match in layout.fields.values()}
    named |= {layout.table.crs for layout in layouts}
    return any("NAD27" in crs_named(crs).name for crs in named if crs)


def locate(layout: Layout, keys: pd.Series, answers: Answers, doubt_datum: bool, log: Log) -> pd.DataFrame:
    """Longitude and latitude columns for each point that the table gives."""
    cells, found = layout.table.cells, {}
    for point in POINTS:
        x, y = map(layout.header_for, axes(point))
        if x and y:
            values = np.column_stack([parse_coordinates(layout.table, header) for header in (x, y)])
            values[(values == 0).all(axis=1) | (np.abs(values) > _OFF_ANY_MAP).any(axis=1)] = np.nan
            if np.isfinite(values).all(axis=1).any():
                found[point] = _placed(layout, values, (x, y), keys, answers, doubt_datum, log)
        elif x or y:
            log.note(f"{layout.name}: '{x or y}' is not used, since its other coordinate is missing.")
    if layout.table.shapes is not None:
        shapes = layout.table.shapes.reindex(cells.index)
        if shapes.isna().all() and not found:
            raise Refusal(f"Every shape in {layout.name} is missing or damaged. Export it again from your GIS.")
        shapes = shapes.mask(np.abs(shapely.bounds(shapes.to_numpy())).max(axis=1) > _OFF_ANY_MAP, None)
        log.flag(keys[shapes.isna()], "Its shape is missing or damaged", layout.name)
        for point, values in _shape_points(shapes.to_numpy()).items():
            drawn = _placed(layout, values, (), keys, answers, doubt_datum, log)
            given = found.get(point, drawn)
            first, second = (given, drawn) if point == "surface" else (drawn, given)
            found[point] = np.where(np.isnan(first), second, first)
    columns = {name: values for point in found for name, values in zip(axes(point), found[point].T, strict=True)}
    return pd.DataFrame(columns, cells.index)


def _placed(
    layout: Layout, values: Floats, headers: Sequence[str], keys: pd.Series, answers: Answers, doubt: bool, log: Log
) -> Floats:
    """Points from two headers or, with none, from the shapes."""
    degrees, placed = in_degrees(values), np.full_like(values, np.nan)
    if degrees and headers:
        values = _oriented(layout, values, keys, log)
    systems = pd.Series(_stated_crs(layout, headers, degrees, answers), keys.index, "str")
    if systems[np.isfinite(values).all(axis=1)].hasnans:
        systems = systems.fillna(_assumed_crs(layout, degrees, doubt, log))
    for text in systems.dropna().unique():
        rows, crs = (systems == text).to_numpy(), crs_named(text)
        scale = 1.0
        if headers and not degrees and (unit := layout.fields[headers[0]].unit):
            scale = UNITS["length"][unit].size * METRES_PER_FT / crs.axis_info[0].unit_conversion_factor
        # A header's "ft" may mean the system's own survey foot.
        x, y = values[rows].T * (1 if abs(scale - 1) < 1e-4 else scale)
        placed[rows] = to_degrees(x, y, text)
        if "WGS 84" not in crs.name or not degrees:
            log.note(f"{layout.name}: coordinates are converted from {crs.name}.")
    return placed


def _stated_crs(layout: Layout, headers: Sequence[str], degrees: bool, answers: Answers) -> pd.Series | str | None:
    def fitting(*systems: str | None) -> str | None:
        return next((crs for crs in systems if crs and crs_named(crs).is_geographic == degrees), None)

    own = fitting(*(layout.fields[header].crs for header in headers)) if headers else fitting(layout.table.crs)
    said = answers.about(Topic.CRS, layout.name)
    # An answer for this very file overrules it; one for all files fills the gaps.
    if fitting(said) and (not own or said != answers.about(Topic.CRS, "")):
        return said
    if own:
        return own
    if column := layout.header_for("crs"):
        named = layout.table.cells[column]
        return named.map({text: fitting(text) for text in named.dropna().unique()})
    beside = {fitting(match.crs) for match in layout.fields.values()} - {None}
    return beside.pop() if len(beside) == 1 else None


def _assumed_crs(layout: Layout, degrees: bool, doubt: bool, log: Log) -> str:
    if not degrees:
        raise Question(
            f"{layout.name} has coordinates on a grid that it does not name. Give the projected system's EPSG code, "
            "such as EPSG:26913 for NAD83 UTM zone 13N. For a local grid, give its origin and unit instead: "
            "+proj=tmerc +lat_0=31.9 +lon_0=-102.1 +units=ft.",
            Topic.CRS,
            layout.name,
            {},
        )
    if doubt:
        raise Question(
            f"{layout.name} names no datum for some of its coordinates, while others are in NAD27. The two lie about "
            "150 ft apart. Say which it uses.",
            Topic.CRS,
            layout.name,
            DATUM_CHOICES,
        )
    log.note(f"{layout.name} names no datum, so it is read as WGS84.")
    return WGS84


def _oriented(layout: Layout, values: Floats, keys: pd.Series, log: Log) -> Floats:
    """Mends what is wrong with a whole pair of columns."""
    if all_swapped(values):
        log.note(f"{layout.name}: latitude and longitude were swapped, and are put right.")
        values = values[:, ::-1]
    american = is_official(keys.iloc[:1000]).mean() > 0.5
    longitude, latitude = np.nanmedian(values, axis=0)
    if longitude > 180:
        return np.asarray(values - [360, 0])
    if american and longitude > 60 and latitude > 20:
        log.note(f"{layout.name}: longitudes have no sign, and are read as west.")
        return np.asarray(values * [-1, 1])
    return values


def _shape_points(shapes: np.ndarray) -> dict[str, Floats]:
    """A line's heel and toe, and a point as the surface location."""
    points = {}
    dimensions = np.where(shapely.is_empty(shapes), -1, shapely.get_dimensions(shapes))
    if (dimensions == 0).any():
        centres = shapely.centroid(np.where(dimensions == 0, shapes, None))  # type: ignore[call-overload]
        points["surface"] = np.column_stack([shapely.get_x(centres), shapely.get_y(centres)])
    if (rows := np.flatnonzero(dimensions == 1)).size:
        points["heel"], points["toe"] = np.full((2, len(shapes), 2), np.nan)
        drawn, heel, toe = _straight_ends(shapes[rows])
        points["heel"][rows[drawn]], points["toe"][rows[drawn]] = heel, toe
    return points


def _straight_ends(shapes: np.ndarray) -> tuple[np.ndarray, Floats, Floats]:
    """Which shapes have a line, and its ends without the turn from the surface that a whole well path begins with."""
    joined = shapes.copy()
    several = shapely.get_type_id(shapes) != shapely.GeometryType.LINESTRING
    joined[several] = shapely.line_merge(shapes[several])
    parts, owner = shapely.get_parts(joined, return_index=True)
    longest = pd.Series(np.nan_to_num(shapely.length(parts))).groupby(owner).idxmax()
    lines = parts[longest.to_numpy()]
    xy, line = shapely.get_coordinates(lines, return_index=True)
    early, late = (
        shapely.get_coordinates(shapely.line_interpolate_point(lines, at, normalized=True)) for at in (0.4, 0.8)
    )
    step, axis = np.diff(xy, axis=0), (late - early)[line[:-1]]
    along = (step * axis).sum(axis=1) >= np.cos(np.radians(_STRAIGHT_DEG)) * np.hypot(*step.T) * np.hypot(*axis.T)
    straight = np.flatnonzero(along & (line[1:] == line[:-1]) & step.any(axis=1))
    span = pd.Series(straight).groupby(line[straight]).agg(["min", "max"])
    return longest.index.to_numpy()[span.index], xy[span["min"]], xy[span["max"] + 1]
