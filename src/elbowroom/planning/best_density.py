"""The best wells per section across the acreage: an open one-mile unit, in one bench, at each fitted pad."""

from dataclasses import replace

import numpy as np
import pandas as pd

from elbowroom.arrays import Floats, Ints
from elbowroom.planning import slots
from elbowroom.planning.basis import SET, Basis
from elbowroom.planning.economics import operating_cash, production_discounts, well_cost
from elbowroom.planning.plan import Plan
from elbowroom.spacing.neighbours import neighbour_rows
from elbowroom.units import FT_PER_MILE

_MOST_PLACES = 3000


def best_density(basis: Basis, plan: Plan) -> Floats:
    """For each fitted well: the count with the highest NPV in its rock, with the plan's design and economics."""
    table, place = _places(basis, plan)
    model, timeline, terms = basis.fit.forecaster, basis.timeline(plan), plan.economics
    volume = (model.stand_alone.median(table) * model.stand_alone.mean_over_median)[:, None]
    traits = model.loss.traits(table)
    ratios = basis.gas_oil_ratios(basis.acreage.wells.frame.to_feet(table.longitude, table.latitude))
    ratios = np.where((ratios > 0) & (timeline.sources["mcf_per_bbl"] != SET), ratios, timeline.mcf_per_bbl)
    margins = np.array([[basis.products(plan, replace(timeline, mcf_per_bbl=ratio)).margin(terms)] for ratio in ratios])
    cost = well_cost(terms, plan.unit.lateral_length_ft, plan.proppant_lb_per_ft)
    discount, section = production_discounts(timeline.profile.life_months, terms), plan.unit.but(width_ft=FT_PER_MILE)

    def value(spacing_ft: float, left: int, right: int) -> Floats:
        offsets = spacing_ft * np.r_[-left:0, 1 : right + 1]
        offsets = offsets[np.abs(offsets) <= basis.acreage.sample.rules.max_horizontal_ft]
        pairs = neighbour_rows(np.arange(len(table))[:, None], np.sign(offsets), np.abs(offsets))
        monthly = volume * timeline.profile.monthly(model.loss.effect(traits, pairs))
        return np.asarray(operating_cash(monthly, margins, terms) @ discount - cost)

    worth: list[Floats] = [np.zeros(len(table))]
    density = [0.0]
    for count in range(1, plan.most_per_section + 1):
        spacing, edges, inner = slots.even_spacing(section, count), min(count, 2), max(count // 3, 1)
        # One edge well and one typical inner well stand for the row.
        inside = (count - edges) * value(spacing, inner, count - 1 - inner) if count > 2 else 0
        worth.append(edges * value(spacing, 0, count - 1) + inside)
        density.append(FT_PER_MILE / spacing)
    return np.asarray(np.array(density)[np.argmax(worth, axis=0)][place])


def _places(basis: Basis, plan: Plan) -> tuple[pd.DataFrame, Ints]:
    """A new well in the rock of each pad or, in a large field, of each bench in each patch; and each well's place."""
    acreage, sample = basis.acreage, basis.acreage.sample
    place, patch_ft = sample.pad, FT_PER_MILE
    while place.max() >= _MOST_PLACES:
        patches = pd.DataFrame(sample.points_ft // patch_ft).assign(bench=sample.table.formation)
        place, patch_ft = patches.groupby([0, 1, "bench"], dropna=False).ngroup().to_numpy(), 1.4 * patch_ft
        if patch_ft > 100 * FT_PER_MILE:
            break
    design = {**acreage.design, "lateral_length_ft": plan.unit.lateral_length_ft}
    if plan.proppant_lb_per_ft is not None:
        design["proppant_lb_per_ft"] = plan.proppant_lb_per_ft
    table = sample.table[acreage.columns].take(np.unique(place, return_index=True)[1]).reset_index(drop=True)
    return table.assign(**design, first_production_date=pd.Timestamp(plan.unit.start_date)), place
