"""The neighbour table, which drilled wells and planned layouts share.

One row for each well and each of its neighbours, sorted by well:

    well, neighbour   row positions in the well table; neighbour is -1 on an assumed row
    side              -1 left or +1 right of the well's folded axis
    horizontal_ft     mean perpendicular offset over the shared length
    vertical_ft       neighbour's depth minus the well's; NaN where a depth is unknown
    overlap           shared length over this well's length
    age_days          this well's first production minus the neighbour's; NaN where a date is unknown,
                      but a neighbour that has produced is given a likely one
    depletion_days    how long a typical well takes to drain as much as the neighbour had at this
                      well's start; equal to age_days unless monthly production says otherwise
    frac_ratio        neighbour's proppant per foot over this well's; 1 where either is unknown
    same_zone         same bench label or, without labels, close in depth
    assumed           made from ready-made spacing columns, not from laterals
"""

import numpy as np
import pandas as pd
import shapely
from numpy.typing import ArrayLike

from elbowroom.arrays import Floats, Ints
from elbowroom.frame import Frame
from elbowroom.histories import epoch_days
from elbowroom.laterals import Laterals
from elbowroom.settings import SpacingRules
from elbowroom.wells import ENDS

NEIGHBOUR_INPUTS = [*ENDS, "tvd_ft", "elevation_ft", "first_production_date", "formation", "proppant_lb_per_ft"]
# Coordinates are rounded in files, so a well planned exactly at a limit must not fall out by inches.
_ROUNDING_FT = 0.5
# Few enough that their arrays stay in the processor's cache.
_BLOCK_PAIRS = 16_384


def neighbour_rows(
    well: ArrayLike,
    side: ArrayLike,
    horizontal_ft: ArrayLike,
    *,
    vertical_ft: ArrayLike = 0.0,
    overlap: ArrayLike = 1.0,
    age_days: ArrayLike = 0.0,
    frac_ratio: ArrayLike = 1.0,
    same_zone: ArrayLike = True,
    neighbour: ArrayLike = -1,
) -> pd.DataFrame:
    """Neighbour-table rows from their parts, which broadcast. The defaults make an assumed sibling."""
    parts: dict[str, np.ndarray] = {
        "well": np.asarray(well, np.int64),
        "neighbour": np.asarray(neighbour, np.int64),
        "side": np.asarray(side, np.int8),
        "horizontal_ft": np.asarray(horizontal_ft, float),
        "vertical_ft": np.asarray(vertical_ft, float),
        "overlap": np.asarray(overlap, float),
        "age_days": np.asarray(age_days, float),
        "depletion_days": np.asarray(age_days, float),
        "frac_ratio": np.asarray(frac_ratio, float),
        "same_zone": np.asarray(same_zone, bool),
        "assumed": np.asarray(neighbour) < 0,
    }
    return pd.DataFrame(dict(zip(parts, map(np.ravel, np.broadcast_arrays(*parts.values())), strict=True)))


def find_neighbours(
    table: pd.DataFrame, frame: Frame, rules: SpacingRules, layout: Ints | None = None, first: int | None = None
) -> pd.DataFrame:
    """The neighbour table of a standard well table, from its laterals: of all its wells, or of the `first` few.

    Wells with different `layout` codes are alternatives, and never pair; -1 stands in every layout.
    """
    laterals = Laterals.of(table, frame)
    well, other = _parallel_candidates(laterals, rules, first)
    if layout is not None:
        together = (layout[well] == layout[other]) | (layout[well] < 0) | (layout[other] < 0)
        well, other = well[together], other[together]
    blocks = (slice(start, start + _BLOCK_PAIRS) for start in range(0, len(well) + 1, _BLOCK_PAIRS))
    offset, shared = np.hstack([_alongside(laterals, well[block], other[block]) for block in blocks])
    horizontal = np.abs(offset) / frame.stretch(laterals.middle)[well]
    overlap = shared / laterals.length[well]
    vertical = vertical_offsets(table, well, other)
    near = (horizontal <= rules.max_horizontal_ft + _ROUNDING_FT) & (overlap >= rules.min_overlap)
    keep = np.flatnonzero(near & ~(np.abs(vertical) > rules.max_vertical_ft + _ROUNDING_FT))
    keep = keep[np.argsort(well[keep] * len(table) + other[keep], kind="stable")]
    well, other, vertical = well[keep], other[keep], vertical[keep]

    day = start_days(table)
    proppant = table.proppant_lb_per_ft.where(table.proppant_lb_per_ft > 0).to_numpy()
    bench = pd.factorize(table.formation)[0]
    labelled = (bench[well] >= 0) & (bench[other] >= 0)
    return neighbour_rows(
        well,
        np.where(offset[keep] < 0, -1, 1),
        horizontal[keep],
        vertical_ft=vertical,
        overlap=overlap[keep].clip(max=1),
        age_days=day[well] - day[other],
        frac_ratio=np.nan_to_num(proppant[other] / proppant[well], nan=1.0),
        same_zone=np.where(labelled, bench[well] == bench[other], ~(np.abs(vertical) > rules.same_zone_ft)),
        neighbour=other,
    )


def rows_of(pairs: pd.DataFrame, wells: Ints) -> pd.DataFrame:
    """The rows of these wells, with `well` renumbered to count along `wells`."""
    position = pd.Index(wells).get_indexer(pairs.well)
    return pairs.assign(well=position)[position >= 0].sort_values("well", kind="stable", ignore_index=True)


def named_pairs(table: pd.DataFrame, pairs: pd.DataFrame) -> pd.DataFrame:
    """The neighbour table as users read it, with ids in place of positions, and no age that rests on a likely date."""
    undated = table.first_production_date.isna().to_numpy()[pairs.neighbour] & ~pairs.assumed
    return pd.DataFrame(
        {
            "well_id": table.well_id.array.take(pairs.well.to_numpy()),
            "neighbour_id": table.well_id.array.take(pairs.neighbour.to_numpy(), allow_fill=True),
            "side": np.where(pairs.side < 0, "left", "right"),
            "horizontal_ft": pairs.horizontal_ft.round(1),
            "vertical_ft": pairs.vertical_ft.round(1),
            "overlap": pairs.overlap.round(3),
            "age_days": pairs.age_days.mask(undated).round().astype("Int64"),
            "same_zone": pairs.same_zone,
            "assumed": pairs.assumed,
        }
    )


def start_days(table: pd.DataFrame) -> Floats:
    """First production in days since 1970; NaN where unknown."""
    return epoch_days(table.first_production_date)


def _parallel_candidates(laterals: Laterals, rules: SpacingRules, first: int | None) -> tuple[Ints, Ints]:
    drawn = np.flatnonzero(laterals.drawn)
    lines = shapely.linestrings(np.stack([laterals.heel, laterals.toe], axis=1)[drawn])
    reach = (rules.max_horizontal_ft + _ROUNDING_FT) * Frame.stretch(laterals.middle[drawn])
    margin = reach[:, None] * [-1, -1, 1, 1]
    boxes = (shapely.bounds(lines) + margin)[: None if first is None else np.searchsorted(drawn, first)]
    well, other = drawn[shapely.STRtree(lines).query(shapely.box(*boxes.T))]
    keep = (well != other) & laterals.parallel(well, other, rules.max_angle_deg)
    return well[keep], other[keep]


def _alongside(laterals: Laterals, well: Ints, other: Ints) -> tuple[Floats, Floats]:
    """The mean offset (negative to the left) over the shared length, and that length."""
    middle, along, right = (part.take(well, axis=0) for part in (laterals.middle, laterals.along, laterals.right))
    heel, toe = (end.take(other, axis=0) - middle for end in (laterals.heel, laterals.toe))
    heel_along, toe_along, half = _dot(heel, along), _dot(toe, along), laterals.length[well] / 2
    start = np.maximum(np.minimum(heel_along, toe_along), -half)
    end = np.minimum(np.maximum(heel_along, toe_along), half)
    slope = _dot(toe - heel, right) / (toe_along - heel_along)
    first, last = (_dot(heel, right) + slope * (at - heel_along) for at in (start, end))
    # Laterals that cross enclose two triangles, whose offsets must not cancel.
    span = np.abs(first) + np.abs(last)
    mean = np.divide(first**2 + last**2, 2 * span, out=span / 2, where=first * last < 0)
    return np.copysign(mean, first + last), end - start


def vertical_offsets(table: pd.DataFrame, well: Ints, other: Ints) -> Floats:
    """How far each `other` lies below its `well`: subsea where both have an elevation."""
    depth, elevation = table.tvd_ft.to_numpy(), table.elevation_ft.to_numpy()
    return np.asarray(depth[other] - depth[well] - np.nan_to_num(elevation[other] - elevation[well]))


def _dot(first: Floats, second: Floats) -> Floats:
    return np.asarray(first[:, 0] * second[:, 0] + first[:, 1] * second[:, 1])
