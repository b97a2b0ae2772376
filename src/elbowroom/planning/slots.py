"""Where new wells go across a unit. Offsets are feet to the right of its centre line."""

from collections.abc import Sequence

import numpy as np

from elbowroom.arrays import Floats
from elbowroom.planning.plan import Plan, Unit
from elbowroom.units import FT_PER_MILE


def most_wells(plan: Plan) -> int:
    """In one bench of the tightest layout tried."""
    return max(round(plan.most_per_section * plan.unit.width_ft / FT_PER_MILE), 3)


def leans(plan: Plan, depth_ft: Floats) -> list[float]:
    """Each bench's shift as a share of its spacing. A quarter each way in alternate benches makes a wine rack."""
    level = depth_ft.argsort(kind="stable").argsort()
    return list(np.where(level % 2, 0.25, -0.25) * (plan.staggered and len(depth_ft) > 1))


def evenly(unit: Unit, count: int, lean: float) -> tuple[Floats, float]:
    """The offsets of wells in an empty bench, and their spacing."""
    spacing = even_spacing(unit, count, lean)
    return in_a_row(count, spacing, lean), spacing if count else np.inf


def rack(unit: Unit, counts: Sequence[int], shifts: Sequence[float]) -> list[tuple[Floats, float]]:
    """Each bench of an empty unit. Staggered benches with fewer wells than the fullest nest in its gaps.

    Their spacing is then nominal: that of the same wells spread evenly.
    """
    fullest = max(counts)
    leaning = {shift for count, shift in zip(counts, shifts, strict=True) if count == fullest}
    if len(leaning) > 1:
        return [evenly(unit, count, shift) for count, shift in zip(counts, shifts, strict=True)]
    row = evenly(unit, fullest, 0)[0]
    gaps = (row[:-1] + row[1:]) / 2

    def nested(count: int) -> tuple[Floats, float]:
        chosen = gaps[((np.arange(count) + 0.5) * len(gaps) / count).astype(int)]
        return chosen, even_spacing(unit, count)

    return [
        evenly(unit, n, 0) if shift in leaning or not n else nested(n) for n, shift in zip(counts, shifts, strict=True)
    ]


def legal_half_width(unit: Unit) -> float:
    """Setbacks never close a unit altogether."""
    return max(unit.width_ft / 2 - unit.setback_ft, unit.width_ft / 8)


def even_spacing(unit: Unit, count: int, lean: float = 0.0) -> float:
    """Each well has an equal share of the width, unless the setbacks push the outer ones in."""
    span = count - 1 + 2 * abs(lean)
    return min(unit.width_ft / max(count, 1), 2 * legal_half_width(unit) / span if span > 0 else np.inf)


def count_at(unit: Unit, spacing_ft: float, lean: float = 0.0) -> int:
    """The most wells that fit between the setbacks at this spacing."""
    return max(int(2 * legal_half_width(unit) / spacing_ft + 1 - 2 * abs(lean) + 1e-6), 1)


def in_a_row(count: int, spacing_ft: float, lean: float = 0.0) -> Floats:
    return np.asarray((np.arange(count) - (count - 1) / 2 + lean) * spacing_ft)


def between(unit: Unit, existing_ft: Floats, count: int) -> Floats:
    """Infill: each new well goes to the gap that it leaves widest. A unit line is half a spacing from a well."""
    existing, half, legal = np.sort(existing_ft), unit.width_ft / 2, legal_half_width(unit)
    gaps, added = np.diff(np.r_[-half, existing, half]), np.zeros(len(existing) + 1, int)
    outer = np.isin(np.arange(len(gaps)), [0, len(gaps) - 1])

    def spacing(wells: np.ndarray) -> Floats:
        within_setback = np.where(outer, (gaps - (half - legal)) / wells.clip(min=1), np.inf)
        return np.asarray(np.minimum(gaps / (wells + np.where(outer, 0.5, 1)), within_setback))

    for _ in range(count):
        added[spacing(added + 1).argmax()] += 1
    steps = [step * np.arange(1, wells + 1) for step, wells in zip(spacing(added), added, strict=True)]
    offsets = [existing[0] - steps[0], *(start + step for start, step in zip(existing, steps[1:], strict=True))]
    return np.sort(np.concatenate(offsets)).clip(-legal, legal)
