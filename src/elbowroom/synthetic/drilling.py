"""Where synthetic operators drill: earliest, tightest and most often in the best rock."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from elbowroom.arrays import Floats
from elbowroom.synthetic.recipe import Recipe
from elbowroom.synthetic.rock import BENCH_GAP_FT, BENCHES, FRAME, Rock
from elbowroom.units import DAYS_PER_YEAR, FT_PER_MILE

START, YEARS = pd.Timestamp("2014-01-01"), 10.5
UNIT_WIDTH_FT, UNIT_LENGTH_FT = FT_PER_MILE, 2 * FT_PER_MILE
_PLANNED_PADS, _OPERATORS = 60, 9


@dataclass(frozen=True)
class _Pad:
    unit: int
    bench: int
    year: float
    offsets_ft: Floats
    length_ft: float
    luck: float
    planned: bool = False


def drill(recipe: Recipe, rock: Rock, rng: np.random.Generator) -> pd.DataFrame:
    """The history, then planned test pads on open units. `luck` and `hidden` are log volumes."""
    centres = _unit_centres(recipe)
    hidden = rng.normal(0, recipe.hidden_spread, len(centres))
    seen = rock.quality(centres) + hidden
    appeal = recipe.confounding * (seen - seen.mean()) / seen.std()
    order = np.argsort(-0.4 * appeal - rng.gumbel(size=len(centres))).tolist()

    pads: list[_Pad] = []
    count = developed = 0
    while count < recipe.wells:
        for pad in _develop(order[developed], appeal[order[developed]], recipe, rng):
            pads.append(pad)
            count += len(pad.offsets_ft)
        developed += 1
    for unit in rng.permutation(order[developed:])[:_PLANNED_PADS].tolist():
        pads.extend(_test_pads(unit, recipe, rng))
    return _wells(pads, centres, hidden, appeal, recipe, rock, rng)


def _axes(recipe: Recipe) -> tuple[Floats, Floats]:
    angle = np.radians(recipe.azimuth_deg)
    return np.array([np.cos(angle), -np.sin(angle)]), np.array([np.sin(angle), np.cos(angle)])


def _unit_centres(recipe: Recipe) -> Floats:
    units = max(recipe.wells / (4.2 * recipe.benches) / recipe.developed_share, recipe.wells / 4 + _PLANNED_PADS)
    rows = int(np.ceil(np.sqrt(units / 2)))
    column, row = np.mgrid[: 2 * rows, :rows].reshape(2, -1)
    across, along = _axes(recipe)
    return np.asarray(
        np.outer((column - rows) * UNIT_WIDTH_FT, across) + np.outer((row - rows / 2) * UNIT_LENGTH_FT, along)
    )


def _slots(count: int) -> Floats:
    return ((np.arange(count) + 0.5) / count - 0.5) * UNIT_WIDTH_FT


def _develop(unit: int, appeal: float, recipe: Recipe, rng: np.random.Generator) -> Iterator[_Pad]:
    length = rng.choice([5000.0, 7500.0, 10000.0], p=[0.15, 0.25, 0.6])
    for bench in range(recipe.benches):
        if bench and rng.random() > expit(0.1 + 0.7 * appeal):
            continue
        count = int(np.clip(np.round(5.3 * np.exp(0.33 * appeal + rng.normal(0, 0.27))), 2, 14))
        slots = _slots(count) + rng.normal(0, 35, count)
        year, luck = rng.uniform(0, YEARS), rng.normal(0, recipe.pad_spread, 2)
        if rng.random() < 0.45:
            yield _Pad(unit, bench, year, slots, length, luck[0])
            continue
        first = rng.permutation(count) < rng.integers(1, 3)
        year *= 0.65
        yield _Pad(unit, bench, year, slots[first], length, luck[0])
        year += rng.uniform(0.7, 5.5)
        wanted = expit(1 + 0.8 * appeal + recipe.infill_follows_results * luck[0] / recipe.pad_spread)
        if year < YEARS and not first.all() and rng.random() < wanted:
            yield _Pad(unit, bench, year, slots[~first], length, luck[1])


def _test_pads(unit: int, recipe: Recipe, rng: np.random.Generator) -> Iterator[_Pad]:
    slots = _slots(rng.choice([4, 6, 8, 10, 12]))
    parent = (np.arange(len(slots)) == rng.integers(len(slots))) & (rng.random() < 0.5)
    for year, offsets in ((YEARS - 3, slots[parent]), (YEARS, slots[~parent])):
        yield _Pad(unit, 0, year, offsets, 10000.0, rng.normal(0, recipe.pad_spread), planned=True)


def _wells(
    pads: list[_Pad],
    centres: Floats,
    hidden: Floats,
    appeal: Floats,
    recipe: Recipe,
    rock: Rock,
    rng: np.random.Generator,
) -> pd.DataFrame:
    pad = np.repeat(np.arange(len(pads)), [len(each.offsets_ft) for each in pads])
    rows, count = pd.DataFrame(map(vars, pads)).iloc[pad].reset_index(drop=True), len(pad)
    unit, bench, year = (rows[name].to_numpy() for name in ("unit", "bench", "year"))
    scatter = np.where(rows.planned, 0.0, 1.0)  # plans are exact; history is not

    across, along = _axes(recipe)
    middle = centres[unit] + np.outer(np.concatenate([each.offsets_ft for each in pads]), across)
    length = rows.length_ft.to_numpy() + scatter * rng.normal(0, 70, count)
    heading = np.outer(length / 2 * rng.choice([1, -1], len(pads), p=[0.8, 0.2])[pad], along)
    heel, toe = FRAME.to_degrees(*(middle - heading).T), FRAME.to_degrees(*(middle + heading).T)
    operator = rng.integers(_OPERATORS, size=len(centres))[unit]
    habit = 0.08 * (year.clip(max=8) - 5) + 0.05 * appeal[unit] + rng.normal(0, 0.16, len(pads))[pad]
    proppant = 1750 * np.exp(habit + scatter * rng.normal(0, 0.04, count))
    days = np.round(year * DAYS_PER_YEAR + scatter * rng.uniform(0, 21, count))
    return pd.DataFrame(
        {
            "well_id": [f"{'PLAN' if planned else 'SYN'}-{row:06d}" for row, planned in enumerate(rows.planned)],
            "pad_id": [f"PAD-{code:05d}" for code in pad],
            "operator": [f"Operator {chr(ord('A') + code)}" for code in operator],
            "formation": BENCHES[bench],
            "first_production_date": START + pd.to_timedelta(days, unit="D"),
            "heel_longitude": heel[:, 0],
            "heel_latitude": heel[:, 1],
            "toe_longitude": toe[:, 0],
            "toe_latitude": toe[:, 1],
            "tvd_ft": np.round(rock.depth_ft(middle) + BENCH_GAP_FT * bench + rng.normal(0, 15, count)),
            "lateral_length_ft": length.round(),
            "proppant_lb_per_ft": proppant.round(),
            "fluid_bbl_per_ft": np.round(proppant / 45 * np.exp(rng.normal(0, 0.12, len(pads))[pad]), 1),
            **(rock.properties(middle) * np.exp(rng.normal(0, 0.015, (count, 4)))).round(4),
            "planned": rows.planned,
            "luck": rows.luck,
            "hidden": hidden[unit] + rng.normal(0, 0.04, _OPERATORS)[operator],
        }
    )
