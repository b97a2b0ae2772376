"""A whole synthetic basin: wells as an operator would record them, and the truth kept apart."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from elbowroom.arrays import Floats
from elbowroom.settings import SpacingRules
from elbowroom.spacing.neighbours import find_neighbours, rows_of
from elbowroom.synthetic.drilling import START, YEARS, drill
from elbowroom.synthetic.physics import Physics
from elbowroom.synthetic.recipe import Recipe
from elbowroom.synthetic.rock import FRAME, ROCK_COLUMNS, Rock
from elbowroom.units import DAYS_PER_MONTH, DAYS_PER_YEAR
from elbowroom.wells import Column, Role, WellSet, standard_table

OUTCOME = "oil_12mo_bbl"
MCF_PER_BBL = 2.2
_HISTORY_MONTHS = 60


@dataclass(frozen=True, eq=False)
class Truth:
    """`table` has well_id, planned, true_loss, true_median_bbl and realised_bbl, over 12 months."""

    physics: Physics
    table: pd.DataFrame


@dataclass(frozen=True, eq=False)
class Basin:
    """`planned` holds undrilled pads of 4 to 12 wells a section, half of them around a parent."""

    recipe: Recipe
    wells: WellSet
    planned: pd.DataFrame
    truth: Truth


def make_basin(recipe: Recipe) -> Basin:
    rng, rock = np.random.default_rng([recipe.seed, 3]), Rock(recipe)
    table = standard_table(drill(recipe, rock, rng))
    planned, luck, hidden = (table.pop(name).to_numpy() for name in ("planned", "luck", "hidden"))
    history = table[~planned]
    drilled_pairs = find_neighbours(history, FRAME, SpacingRules())
    planned_pairs = rows_of(find_neighbours(table, FRAME, SpacingRules()), np.flatnonzero(planned))
    loss = np.r_[recipe.physics.loss(history, drilled_pairs), recipe.physics.loss(table[planned], planned_pairs)]

    alone = stand_alone_bbl(rock, table) * np.exp(hidden)
    chance = np.exp(luck + recipe.well_spread * rng.standard_t(6, len(table)) / np.sqrt(1.5))
    chance *= np.where(rng.random(len(table)) < recipe.failed_share, rng.uniform(0, 0.3, len(table)), 1)
    realised = alone * (1 - loss) * chance
    reported = _allocated(history, realised[~planned], recipe.allocated_share, rng)
    recorded = rng.random(len(history)) >= recipe.unrecorded_share

    monthly = None
    if recipe.monthly:
        monthly = _monthly(history, drilled_pairs, reported, recipe.physics, rng)
        monthly = monthly[monthly.well_id.isin(history.well_id[recorded])].reset_index(drop=True)
    columns = ROCK_COLUMNS | {OUTCOME: Column("12-month oil", Role.OUTCOME, "bbl", "oil", 12)}
    truth = {"true_loss": loss, "true_median_bbl": alone * (1 - loss), "realised_bbl": realised}
    return Basin(
        recipe,
        WellSet.of(history.assign(**{OUTCOME: reported.round()})[recorded], columns, monthly),
        table[planned].reset_index(drop=True),
        Truth(recipe.physics, pd.DataFrame({"well_id": table.well_id, "planned": planned} | truth)),
    )


def stand_alone_bbl(rock: Rock, table: pd.DataFrame) -> Floats:
    """True median 12-month oil with no neighbours, before its unit's and operator's hidden shares."""
    quality = rock.quality(FRAME.to_feet(table.longitude, table.latitude), (table.formation == "Lower").to_numpy(float))
    years = (table.first_production_date - START).dt.days / DAYS_PER_YEAR
    design = (
        (table.lateral_length_ft / 10_000) ** 0.9
        * (table.proppant_lb_per_ft / 1800) ** 0.3
        * (table.fluid_bbl_per_ft / 40) ** 0.08
    )
    return np.asarray(165_000 * design * np.exp(quality + 0.012 * (years - 5)))


def cumulative_share(months: Floats) -> Floats:
    """A stand-alone well's cumulative oil over its first year's: a hyperbolic decline with b = 0.9."""
    return np.asarray(((1 + 0.2 * months) ** (-1 / 9) - 1) / ((1 + 0.2 * 12) ** (-1 / 9) - 1))


def _allocated(history: pd.DataFrame, volume: Floats, share: float, rng: np.random.Generator) -> Floats:
    pad, length = pd.factorize(history.pad_id)[0], history.lateral_length_ft.to_numpy()
    split = length * (np.bincount(pad, volume) / np.bincount(pad, length))[pad]
    return np.where(rng.random(pad.max() + 1)[pad] < share, split, volume)


def _monthly(
    history: pd.DataFrame, pairs: pd.DataFrame, first_year: Floats, physics: Physics, rng: np.random.Generator
) -> pd.DataFrame:
    """Calendar-month volumes whose running total passes through each well's 12-month volume."""
    start = history.first_production_date.to_numpy()
    edges = start.astype("datetime64[M]")[:, None] + np.arange(_HISTORY_MONTHS + 2)
    days = ((edges.astype("datetime64[D]") - start[:, None]) / np.timedelta64(1, "D")).clip(min=0)
    ages = np.arange(_HISTORY_MONTHS + 3)
    kept = np.column_stack([1 - physics.loss(history, pairs, max(age, 1)) for age in ages.tolist()])
    total = first_year[:, None] * cumulative_share(ages.astype(float)) * kept / kept[:, [12]]
    reached = np.array([np.interp(when, ages, row) for when, row in zip(days / DAYS_PER_MONTH, total, strict=True)])
    oil = np.diff(reached).clip(min=0) * np.exp(rng.normal(0, 0.04, (len(history), _HISTORY_MONTHS + 1)))
    table = pd.DataFrame(
        {
            "well_id": np.repeat(history.well_id.to_numpy(), _HISTORY_MONTHS + 1),
            "month": edges[:, :-1].ravel().astype("datetime64[us]"),
            "days": np.diff(days).ravel(),
            "oil_bbl": oil.ravel().round(),
            "gas_mcf": (MCF_PER_BBL * oil * np.exp(rng.normal(0, 0.15, (len(history), 1)))).ravel().round(),
        }
    )
    return table[table.month < START + pd.Timedelta(days=(YEARS + 1.2) * DAYS_PER_YEAR)]
