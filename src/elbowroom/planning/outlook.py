"""Volumes over the outcome's window for every layout of a unit, and what each does to the wells already there."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from elbowroom.arrays import Flags, Floats, Ints
from elbowroom.causal.forecaster import Forecast
from elbowroom.causal.losses import Losses, LossModel, Traits
from elbowroom.causal.plain_forest import PlainForest
from elbowroom.causal.stand_alone import StandAlone
from elbowroom.planning.basis import Basis
from elbowroom.planning.layouts import Layouts
from elbowroom.planning.plan import Plan
from elbowroom.spacing.neighbours import start_days
from elbowroom.units import DAYS_PER_MONTH

_BAND_DRAWS, _SEED = 1000, 0


@dataclass(frozen=True)
class Band:
    p90: float
    p50: float
    p10: float


def total_band(alone: StandAlone, stand_alone: Floats, losses: Losses) -> Band:
    """Of the summed volume of wells drilled together. They share their rock and the curve, so errors do not cancel."""
    rng, errors = np.random.default_rng(_SEED), alone.errors - np.median(alone.errors)
    own = errors * np.sqrt(max(1 - alone.shared_spread**2 / errors.var(), 0.1))
    shared = np.exp(alone.shared_spread * rng.standard_normal((_BAND_DRAWS, 1)))
    luck = np.exp(rng.choice(own, (_BAND_DRAWS, len(stand_alone)))) * shared
    totals = (luck * np.exp(-losses.draws(_BAND_DRAWS, _SEED + 1))) @ stand_alone
    # Splitting the error in two must not move the mean, which is known exactly.
    totals *= alone.mean_over_median / luck.mean() if len(stand_alone) else 0
    return Band(*np.quantile(totals, [0.1, 0.5, 0.9]).tolist())


def some_losses(losses: Losses, wells: Flags | Ints) -> Losses:
    return replace(
        losses, effect=losses.effect[wells], loadings=losses.loadings[wells], forest_effect=losses.forest_effect[wells]
    )


@dataclass(frozen=True, eq=False)
class Hits:
    """The existing wells that some layout reaches, as positions in `Layouts.existing`.

    `added` is the log effect that each layout would have on each, were they siblings.
    """

    wells: Ints
    age_months: Ints
    stand_alone: Floats
    effect: Floats
    added: Floats

    @classmethod
    def of(cls, basis: Basis, plan: Plan, layouts: Layouts, benches: Traits, imagined_volume: float) -> Self:
        """An imagined parent is like a new well of the first bench."""
        existing, planned = layouts.existing, len(layouts.table)
        age_days = (np.datetime64(plan.unit.start_date) - np.datetime64(0, "D")).astype(float)
        age_days -= start_days(existing.table)
        pairs = layouts.pairs[np.searchsorted(layouts.pairs.well.to_numpy(), planned) :]
        well, neighbour = pairs.well.to_numpy() - planned, pairs.neighbour.to_numpy()
        wells = np.unique(well[(neighbour < planned) & (age_days[well] >= 0)])
        rows, count = existing.rows[wells], len(layouts)
        volume = np.where(rows >= 0, basis.drilled_volume[rows], imagined_volume)
        ages = np.round(age_days[wells] / DAYS_PER_MONTH).astype(int)
        if not len(wells):
            return cls(wells, ages, volume, volume, np.zeros((count, 0)))

        # One copy of these wells for each layout, and a last with no new well at all.
        layout = np.r_[layouts.layout, np.full(len(existing.rows), -1)][neighbour]
        copy, row = np.nonzero(((layout == np.arange(count + 1)[:, None]) | (layout < 0)) & np.isin(well, wells))
        copied = copy * len(wells) + np.searchsorted(wells, well[row])
        copies = pairs.take(row).assign(well=copied, age_days=pairs.age_days.to_numpy()[row].clip(min=0))
        model, traits = basis.fit.forecaster.loss, basis.drilled_traits.take(rows)
        traits.modifiers[rows < 0], traits.multiplier[rows < 0] = benches.modifiers[0], benches.multiplier[0]
        traits = traits.take(np.tile(np.arange(len(wells)), count + 1))
        effect = model.effect(traits, copies).reshape(count + 1, -1)
        return cls(wells, ages, volume, effect[-1], (effect[:-1] - effect[-1]).clip(min=0))


@dataclass(frozen=True, eq=False)
class Outlook:
    """`forecast` and `pairs` run along `layouts.table`."""

    layouts: Layouts
    alone: StandAlone
    loss: LossModel
    benches: Traits
    pairs: pd.DataFrame
    forecast: Forecast
    hits: Hits

    @classmethod
    def of(cls, basis: Basis, plan: Plan, rock: pd.DataFrame, shared: Ints) -> Self:
        layouts, model = Layouts.of(basis.acreage, plan, rock, shared), basis.fit.forecaster
        pairs = layouts.pairs[: np.searchsorted(layouts.pairs.well.to_numpy(), len(layouts.table))]
        forecast = model.forecast(layouts.table, pairs)
        imagined = forecast.stand_alone[layouts.bench.argmin()] * model.stand_alone.mean_over_median
        benches = model.loss.traits(layouts.rock)
        hits = Hits.of(basis, plan, layouts, benches, float(imagined))
        return cls(layouts, model.stand_alone, model.loss, benches, pairs, forecast, hits)

    @cached_property
    def stand_alone_mean(self) -> Floats:
        """What each well would make alone, on average over good and failed wells."""
        return self.forecast.stand_alone * self.alone.mean_over_median

    @cached_property
    def doubts(self) -> list[str]:
        """For each layout, the commonest reason why its wells are outside the data; blank where none is."""
        doubt, layout = self.forecast.doubt, self.layouts.layout
        reasons = [doubt[(layout == index) & (doubt != "")].tolist() for index in range(len(self.layouts))]
        return [max(sorted(set(found)), key=found.count, default="") for found in reasons]

    def band(self, layout: int) -> Band:
        wells = self.layouts.layout == layout
        losses = some_losses(self.forecast.losses, wells)
        return total_band(self.alone, self.forecast.stand_alone[wells], losses)

    def parent_losses(self, layout: int, sibling_days: float) -> Floats:
        """The part of the loss of each of one layout's wells that parents cause."""
        first, end = np.searchsorted(self.layouts.layout, [layout, layout + 1])
        pairs = self.pairs[slice(*np.searchsorted(self.pairs.well.to_numpy(), [first, end]))]
        if not (pairs.age_days.to_numpy() > sibling_days).any():
            return np.zeros(end - first)
        share = self.loss.parent_share(self.benches.take(self.layouts.bench[:end]), pairs, sibling_days)
        return np.asarray((share * self.forecast.losses.loss[:end])[first:])

    def plain(self, forest: PlainForest) -> tuple[Floats, Floats]:
        """The plain forest's median volume for each well, and for the same well with no neighbours."""
        table, bench = self.layouts.table, self.layouts.bench
        _, first, kind = np.unique(bench, return_index=True, return_inverse=True)
        volumes = forest.volume(table.take(np.r_[np.arange(len(table)), first]), self.pairs)
        return volumes[: len(table)], volumes[len(table) :][kind]
