"""Columns whose headers do not say what they hold, and whose values do."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from elbowroom.arrays import Floats
from elbowroom.intake.answers import subject_of
from elbowroom.intake.coordinates import parse_coordinates
from elbowroom.intake.layout import Layout
from elbowroom.intake.questions import Question, Topic
from elbowroom.intake.vocabulary import FIELDS, Match, recognise, unit_ending, words
from elbowroom.units import METRES_PER_FT
from elbowroom.wells import ENDS, Role

_LIKELY = 999  # the rank of such a match
_BARE_DEPTH = r"(?:(?:well|lateral|landing|target|avg|average|mean)_)?(?:depth|profundidad)(?:_in)?(?P<unit>_\w+)?"
# An end's number follows a word of its own or an axis. "Latitude #2" and "Latitude.1" are repeated headers.
_END_NUMBER = r"(?<![\d#.])[12](?!\d)"
_SAME_SITE_SHARE, _FANNED_SHARE = 0.02, 0.25
_VARIED_LENGTHS_FT = 100.0


def with_numbered_ends(layout: Layout) -> Layout:
    """Points 1 and 2, as in lon1 or Y_2, are heel and toe; or surface and bottom holes, if wells fan out from 1."""
    if layout.has("toe_latitude", "heel_latitude"):
        return layout
    found = _numbered(layout, "heel")
    headers = {match.field: header for header, match in found.items()}
    if sorted(match.field for match in found.values()) != sorted(ENDS):
        return layout
    ends = np.column_stack([parse_coordinates(layout.table, headers[name]) for name in ENDS])
    return _with_fields(layout, _numbered(layout, "surface") if _fan_out(ends) else found)


def with_likely_ids(layout: Layout) -> Layout:
    """A table of laterals with no known id header is named by its first column, if that could name wells."""
    first = next(iter(layout.table.headers), "")
    drawn = layout.table.shapes is not None or layout.has("toe_latitude") or bool(layout.outcomes)
    if layout.has_ids or not drawn or layout.roles.get(first) not in (Role.LABEL, Role.UNDECIDED):
        return layout
    text = layout.table.cells[first]
    if text.nunique() < 0.9 * len(text) or text.str.fullmatch(r"-?\d+[.,]\d+").any():
        return layout
    return _with_fields(layout, {first: Match("well_id")})


def with_likely_depth(layout: Layout) -> Layout:
    """In a table of wells with no other, a bare "depth" is vertical, as long as `check_depth` agrees."""
    if layout.has("tvd_ft", "subsea_ft"):
        return layout
    for header in (header for header, role in layout.roles.items() if role == Role.UNDECIDED):
        found, unit = re.fullmatch(_BARE_DEPTH, words(header)), unit_ending(header, "length")
        if found and (not found["unit"] or (unit and found["unit"].count("_") == 1)):
            return _with_fields(layout, {header: Match("tvd_ft", _LIKELY, unit)})
    return layout


def check_depth(layout: Layout, drawn_ft: pd.Series) -> None:
    """Asks about a bare depth that is too great to be vertical, or that grows with the lateral as measured depth does.

    Where the laterals are all of one length, either depth gives the same distances between wells.
    """
    header = layout.header_for("tvd_ft")
    if header is None or layout.fields[header].rank != _LIKELY:
        return
    unit, depth = layout.fields[header].unit, layout.table.numbers(header)
    depth = depth / METRES_PER_FT if unit == "m" else depth
    # With no unit it may be in metres, of which a foot of lateral adds less.
    per_ft = 1 if unit else METRES_PER_FT
    grows = drawn_ft.std() > _VARIED_LENGTHS_FT and depth.cov(drawn_ft) > 0.6 * per_ft * drawn_ft.var()
    if grows or depth.median() > (FIELDS["tvd_ft"].typical or [np.inf])[-1]:
        raise Question(
            f"{layout.name}: '{header}' looks like measured depth, along the hole, which cannot tell benches apart. "
            "Say whether it is vertical depth.",
            Topic.COLUMN,
            subject_of(layout.name, header),
            {"ignore": "Measured depth: leave it out", "tvd_ft": "Vertical depth"},
        )


def _with_fields(layout: Layout, found: dict[str, Match]) -> Layout:
    roles = {header: role for header, role in layout.roles.items() if header not in found}
    return replace(layout, fields=layout.fields | found, roles=roles)


def _numbered(layout: Layout, first_point: str) -> dict[str, Match]:
    """The coordinates among the unplaced headers, with 1 read as `first_point` and 2 as the toe."""
    points = {"1": first_point, "2": "toe"}
    spelt = {h: re.sub(_END_NUMBER, lambda number: f" {points[number[0]]} ", h, count=1) for h in layout.roles}
    found = {header: recognise(text, "wells") for header, text in spelt.items() if text != header}
    return {header: match for header, match in found.items() if match and FIELDS[match.field].type == "coordinate"}


def _fan_out(ends: Floats) -> bool:
    """Whether many wells start beside another that runs the same way and ends much further off. Any unit serves."""
    from scipy.spatial import KDTree

    start, end = np.hsplit(ends[np.isfinite(ends).all(axis=1)], 2)
    if len(start) < 2:
        return False
    gaps, nearest = KDTree(start).query(start, k=2)
    other = np.where(nearest[:, 0] == np.arange(len(start)), nearest[:, 1], nearest[:, 0])
    reach, end_gap = np.hypot(*(end - start).T), np.hypot(*(end - end[other]).T)
    same_site = gaps[:, 1] < _SAME_SITE_SHARE * reach
    spread = (end_gap > 3 * gaps[:, 1]) & (end_gap > _SAME_SITE_SHARE * reach) & (end_gap < reach / 2)
    return bool((same_site & spread).mean() > _FANNED_SHARE)
