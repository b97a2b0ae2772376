"""How to share a number of wells between benches: evenly, unless one is clearly the better rock."""

import numpy as np
import pandas as pd

from elbowroom.arrays import Floats, Ints
from elbowroom.causal.losses import LossModel, Traits
from elbowroom.planning import slots
from elbowroom.planning.basis import ASSUMED_GROWTH, Basis
from elbowroom.planning.plan import Plan
from elbowroom.settings import SpacingRules
from elbowroom.spacing.neighbours import neighbour_rows

# An uneven layout must promise this much more volume, since the gap between benches is itself an estimate.
_WORTH_TILTING = 1.01


def shared_counts(basis: Basis, plan: Plan, rock: pd.DataFrame) -> Ints:
    """Row n holds each bench's wells when there are n for each on average. `rock` has the plan's benches.

    Cost is the same for any sharing, so it goes by 3-year volume, on an open unit.
    """
    most, model = slots.most_wells(plan), basis.fit.forecaster
    counts = np.repeat(np.arange(most + 1)[:, None], len(rock), axis=1)
    if len(rock) == 1:
        return counts
    alone, traits = model.stand_alone.median(rock), model.loss.traits(rock)
    later = (36 / (basis.acreage.sample.outcome.months or 12)) ** (basis.growth or ASSUMED_GROWTH).value
    best_first = np.argsort(-alone, kind="stable")
    for place in range(len(rock) - 1, 0, -1):
        step, trials = _transfers(counts, best_first[place], best_first[:place], most)
        trial, bench, effect = _effects(model.loss, traits, plan, rock, trials, basis.acreage.sample.rules)
        volume = np.bincount(trial, alone[bench] * np.exp(-later * effect), len(trials))
        volume *= np.where((trials == counts[step]).all(axis=1), _WORTH_TILTING, 1)
        counts = trials[pd.Series(volume).groupby(step).idxmax().to_numpy()]
    return counts


def _transfers(counts: Ints, poorer: int, better: Ints, most: int) -> tuple[Ints, Ints]:
    """Every number of wells moved from one bench to the better ones in turn, with the row that each came from."""
    step, moved = np.nonzero(np.arange(counts.max() + 1) <= counts[:, [poorer]])
    trials = counts[step]
    trials[:, poorer] -= moved
    trials[:, better] += (moved[:, None] + np.arange(len(better))[::-1]) // len(better)
    allowed = trials.max(axis=1) <= most
    return step[allowed], trials[allowed]


def _effects(
    model: LossModel, traits: Traits, plan: Plan, rock: pd.DataFrame, trials: Ints, rules: SpacingRules
) -> tuple[Ints, Ints, Floats]:
    """Each well of each trial: its trial, its bench and its log effect. Equal, parallel laterals need no map."""
    depth, leans = rock.tvd_ft.to_numpy(), slots.leans(plan, rock.tvd_ft.to_numpy())
    offset = np.concatenate([row for counts in trials.tolist() for row, _ in slots.rack(plan.unit, counts, leans)])
    trial, bench = (np.repeat(index.ravel(), trials.ravel()) for index in np.indices(trials.shape))
    sizes = trials.sum(axis=1)
    well, place = np.nonzero(np.arange(sizes.max()) < sizes[trial, None])
    other = (sizes.cumsum() - sizes)[trial[well]] + place
    across, down = offset[other] - offset[well], depth[bench[other]] - depth[bench[well]]
    near = (well != other) & (np.abs(across) <= rules.max_horizontal_ft) & ~(np.abs(down) > rules.max_vertical_ft)
    same = (bench[well] == bench[other])[near]
    pairs = neighbour_rows(
        well[near], np.sign(across[near]), np.abs(across[near]), vertical_ft=down[near], same_zone=same
    )
    return trial, bench, model.effect(traits.take(bench), pairs)
