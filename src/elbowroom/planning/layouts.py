"""Every count of wells that a unit might hold, stacked in one well table and one neighbour table."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from elbowroom.arrays import Floats, Ints
from elbowroom.errors import Refusal
from elbowroom.planning import slots
from elbowroom.planning.plan import Bench, Plan
from elbowroom.planning.site import Acreage, Nearby, axes
from elbowroom.spacing.depletion import with_depletion
from elbowroom.spacing.neighbours import NEIGHBOUR_INPUTS, find_neighbours, start_days
from elbowroom.units import DAYS_PER_YEAR
from elbowroom.wells import ENDS

_MOST_PLANNED_WELLS = 4000


@dataclass(frozen=True, eq=False)
class Existing:
    """The wells there before the plan: drilled ones, then imagined parents, whose `rows` are -1.

    Ends are in feet (across, along) the unit's centre.
    """

    table: pd.DataFrame
    rows: Ints
    heel: Floats
    toe: Floats
    alongside: np.ndarray

    @classmethod
    def of(cls, acreage: Acreage, plan: Plan, rock: pd.DataFrame) -> Self:
        unit, parents = plan.unit, plan.parents
        # Twice the reach, so that each neighbour of a new well has all of its own neighbours too.
        near = Nearby.of(acreage.wells, unit, 2 * acreage.sample.rules.max_horizontal_ft)
        table = acreage.wells.table[NEIGHBOUR_INPUTS].take(near.rows)
        offsets = np.array([1, -1])[: parents.count] * max(unit.width_ft / 2 + parents.outside_ft, 100)
        if parents.count:
            start = pd.Timestamp(unit.start_date) - pd.Timedelta(days=round(parents.age_years * DAYS_PER_YEAR))
            imagined = _placed(acreage, plan, rock, np.zeros(parents.count, int), offsets)
            table = pd.concat([table, imagined[NEIGHBOUR_INPUTS].assign(first_production_date=start)])
        heel, toe = _ends(plan, offsets)
        return cls(
            table.reset_index(drop=True),
            np.r_[near.rows, np.full(parents.count, -1)],
            np.vstack([near.heel, heel]),
            np.vstack([near.toe, toe]),
            np.r_[near.alongside, np.ones(parents.count, bool)],
        )

    @property
    def offset_ft(self) -> Floats:
        return np.asarray((self.heel[:, 0] + self.toe[:, 0]) / 2)


@dataclass(frozen=True, eq=False)
class Layouts:
    """The first `steps` layouts run from no new well up, by one well for each bench. A plan's own may follow.

    `own` is None where the plan asks for the best count. `pairs` has the rows of `table`, then of `existing`.
    """

    rock: pd.DataFrame  # a row for each of the plan's benches
    existing: Existing
    steps: int
    own: int | None
    spacing_ft: Floats  # for each layout and bench
    counts: Ints  # for each layout and bench
    table: pd.DataFrame
    layout: Ints
    bench: Ints
    offset_ft: Floats
    pairs: pd.DataFrame

    @classmethod
    def of(cls, acreage: Acreage, plan: Plan, rock: pd.DataFrame, shared: Ints) -> Self:
        """`shared` has the benches' counts at each step. Among existing wells, or with a bench held, they are equal."""
        existing = Existing.of(acreage, plan, rock)
        rows = _rows(acreage, plan, rock, existing)
        layouts = _steps(plan, rows, shared)
        steps, own = len(layouts), _own(plan, rows, layouts)
        counts = np.array([[len(offsets) for offsets, _ in layout] for layout in layouts])
        if counts.sum() > _MOST_PLANNED_WELLS:
            raise Refusal("There are too many layouts to compare. Narrow the unit, or plan fewer benches at once.")
        layout, bench = (np.repeat(index.ravel(), counts.ravel()) for index in np.indices(counts.shape))
        offset = np.concatenate([offsets for each in layouts for offsets, _ in each])
        rock = _with_frac(rock, plan)
        table = _placed(acreage, plan, rock, bench, offset)
        spacing = np.array([[spacing for _, spacing in each] for each in layouts])
        pairs = _pairs(acreage, table, layout, existing)
        return cls(rock, existing, steps, own, spacing, counts, table, layout, bench, offset, pairs)

    def __len__(self) -> int:
        return len(self.counts)

    def totals(self, values: Floats) -> Floats:
        """Sums over each layout's wells, along the first axis."""
        return np.asarray((self.layout == np.arange(len(self))[:, None]) @ values)


@dataclass(frozen=True, eq=False)
class _Row:
    """One bench of the unit, and the wells already in it."""

    plan: Plan
    bench: Bench
    existing_ft: Floats
    lean: float

    def holding(self, total: int) -> tuple[Floats, float]:
        """The new wells' offsets, and the spacing, with this many wells in all."""
        unit, new = self.plan.unit, max(total - len(self.existing_ft), 0)
        if len(self.existing_ft):
            return slots.between(unit, self.existing_ft, new), unit.width_ft / (new + len(self.existing_ft))
        return slots.evenly(unit, new, self.lean)

    def as_set(self) -> tuple[Floats, float]:
        if (spacing := self.bench.spacing_ft) is None:
            return self.holding(len(self.existing_ft) + (self.bench.wells or 0))
        count = slots.count_at(self.plan.unit, spacing, self.lean)
        if len(self.existing_ft) or count == 1:
            return self.holding(count)
        return slots.in_a_row(count, spacing, self.lean), spacing


def in_benches(acreage: Acreage, plan: Plan, rock: pd.DataFrame) -> pd.DataFrame:
    """The plan's rows of the acreage's rock."""
    names = [bench.name for bench in plan.benches]
    if unknown := [name for name in names if name not in acreage.benches]:
        raise Refusal(f"This study has too few fitted wells in the bench '{unknown[0]}' to plan one there.")
    if len(set(names)) < len(names):
        raise Refusal("The plan names a bench twice.")
    return rock.take([acreage.benches.index(name) for name in names]).reset_index(drop=True)


def _rows(acreage: Acreage, plan: Plan, rock: pd.DataFrame, existing: Existing) -> list[_Row]:
    inside = existing.alongside & (np.abs(existing.offset_ft) < plan.unit.width_ft / 2)
    label, depth = existing.table.formation.to_numpy(object, na_value=""), existing.table.tvd_ft.to_numpy()
    leans = slots.leans(plan, rock.tvd_ft.to_numpy())
    rows = []
    for bench, landing, shift in zip(plan.benches, rock.tvd_ft, leans, strict=True):
        same_depth = ~(np.abs(depth - landing) > acreage.sample.rules.same_zone_ft)
        same = np.where((label != "") & bool(bench.name), label == bench.name, same_depth)
        rows.append(_Row(plan, bench, existing.offset_ft[inside & same], shift))
    return rows


def _steps(plan: Plan, rows: list[_Row], shared: Ints) -> list[list[tuple[Floats, float]]]:
    varied = [row for row in rows if not row.bench.held]
    if not varied:
        raise Refusal("Every bench is held, so there is no count to choose. Let at least one vary.")
    if len(varied) == len(rows) and not any(len(row.existing_ft) for row in rows):
        return [_layout(rows, counts) for counts in shared.tolist()]
    fewest = min(len(row.existing_ft) for row in varied)
    most = max(slots.most_wells(plan), fewest + 3)
    return [_layout(rows, [None if row.bench.held else n for row in rows]) for n in range(fewest, most + 1)]


def _layout(rows: list[_Row], totals: Sequence[int | None]) -> list[tuple[Floats, float]]:
    """Each bench holds its total or, for None, what the plan sets."""
    wanted = list(zip(rows, totals, strict=True))
    if any(len(row.existing_ft) or (total is None and row.bench.spacing_ft) for row, total in wanted):
        return [row.as_set() if total is None else row.holding(total) for row, total in wanted]
    counts = [row.bench.wells or 0 if total is None else total for row, total in wanted]
    return slots.rack(rows[0].plan.unit, counts, [row.lean for row in rows])


def _own(plan: Plan, rows: list[_Row], layouts: list[list[tuple[Floats, float]]]) -> int | None:
    """The plan's own layout, which is added to `layouts` unless it is there already."""
    if not any(bench.is_set and not bench.held for bench in plan.benches):
        return None
    own = _layout(rows, [None] * len(rows))
    for index, layout in enumerate(layouts):
        if all(np.array_equal(one.round(), other.round()) for (one, _), (other, _) in zip(own, layout, strict=True)):
            return index
    layouts.append(own)
    return len(layouts) - 1


def _with_frac(rock: pd.DataFrame, plan: Plan) -> pd.DataFrame:
    """A bigger frac takes more fluid as well as more proppant."""
    if plan.proppant_lb_per_ft is None:
        return rock
    multiple = np.nan_to_num(plan.proppant_lb_per_ft / rock.proppant_lb_per_ft.to_numpy(), nan=1, posinf=1)
    return rock.assign(proppant_lb_per_ft=plan.proppant_lb_per_ft, fluid_bbl_per_ft=rock.fluid_bbl_per_ft * multiple)


def _ends(plan: Plan, offset_ft: Floats) -> tuple[Floats, Floats]:
    half = np.full(len(offset_ft), plan.unit.lateral_length_ft / 2)
    return np.column_stack([offset_ft, -half]), np.column_stack([offset_ft, half])


def _placed(acreage: Acreage, plan: Plan, rock: pd.DataFrame, bench: Ints, offset_ft: Floats) -> pd.DataFrame:
    """Wells with their own laterals, but the location and rock of the unit's centre, so that counts compare fairly."""
    unit, frame = plan.unit, acreage.wells.frame
    centre, turn = frame.to_feet([unit.longitude], [unit.latitude]), np.array(axes(unit.azimuth_deg))
    turn *= frame.stretch(centre)
    ends = np.hstack([frame.to_degrees(*(centre + end @ turn).T) for end in _ends(plan, offset_ft)])
    placed = dict(zip(ENDS, ends.T, strict=True)) | {
        "lateral_length_ft": unit.lateral_length_ft,
        "first_production_date": np.datetime64(unit.start_date, "us"),
    }
    return rock.take(bench).reset_index(drop=True).assign(**placed)


def _pairs(acreage: Acreage, table: pd.DataFrame, layout: Ints, existing: Existing) -> pd.DataFrame:
    everyone = pd.concat([table[NEIGHBOUR_INPUTS], existing.table], ignore_index=True)
    codes = np.r_[layout, np.full(len(existing.rows), -1)]
    pairs = find_neighbours(everyone, acreage.wells.frame, acreage.sample.rules, codes)
    if acreage.ready_made:
        pairs = _nearest_only(pairs, len(table), acreage.sample.rules.sibling_days)
    parent = np.r_[np.full(len(table), -1), existing.rows][pairs.neighbour.to_numpy()]
    return with_depletion(pairs, acreage.wells, parent, start_days(everyone)[pairs.well.to_numpy()])


def _nearest_only(pairs: pd.DataFrame, planned: int, sibling_days: float) -> pd.DataFrame:
    """A model that saw one neighbour on each side has already put the farther ones' share into that one."""
    kinds = pairs[["well", "side", "same_zone"]].assign(parent=pairs.age_days > sibling_days)
    farther = kinds.take(pairs.horizontal_ft.argsort(kind="stable")).duplicated().sort_index()
    return pairs[~farther | (pairs.well >= planned)].reset_index(drop=True)
