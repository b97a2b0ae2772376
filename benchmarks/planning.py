"""How good and how quick the recommended plan is: `python benchmarks/planning.py [value|speed] [--basins 12]`.

`value` compares each model's choice with the true best layout, on basins with drawn physics. True cash flows come
from the simulator's own volumes and loss, and share only the geometry and the price deck with the product.
"""

import argparse
import time
from dataclasses import replace

import numpy as np
import pandas as pd

from elbowroom.charts.plan_layout import plan_gun_barrel, plan_view
from elbowroom.charts.plans import value_chart
from elbowroom.planning.layouts import Layouts, in_benches
from elbowroom.planning.plan import Bench, Parents
from elbowroom.settings import SpacingRules
from elbowroom.spacing.neighbours import find_neighbours
from elbowroom.study.core import Study
from elbowroom.study.plan_tables import parent_losses
from elbowroom.study.plan_uploads import forecast_tables
from elbowroom.study.plans import appraise, default_plan, plain_forest, plain_worth, plan_basis, plan_for
from elbowroom.synthetic.basin import MCF_PER_BBL, cumulative_share, make_basin, stand_alone_bbl
from elbowroom.synthetic.recipe import Recipe
from elbowroom.synthetic.rock import BENCH_GAP_FT, FRAME, Rock
from elbowroom.units import DAYS_PER_MONTH
from elbowroom.wells import standard_table

LIFE_MONTHS = 360
KNOTS = np.geomspace(1, LIFE_MONTHS, 50)


def true_npvs(basin, study, plan):
    """For every pair of counts in the two benches, or every count in one."""
    acreage, values = plan_basis(study).acreage, {}
    rock, varied = in_benches(acreage, plan, acreage.rock(plan.unit)), plan.benches[0]
    one_bench = np.arange(plan.most_per_section + 1)[:, None]
    others = [[bench.but(wells=n, held=True)] for bench in plan.benches[1:] for n in range(plan.most_per_section + 1)]
    for held in others or [[]]:
        layouts = Layouts.of(acreage, plan.but(benches=[varied, *held]), rock, one_bench)
        values |= zip(map(tuple, layouts.counts.tolist()), true_worth(basin, layouts, plan), strict=True)
    nothing = values[(0,) * len(plan.benches)]
    return {counts: value - nothing for counts, value in values.items()}


def true_worth(basin, layouts, plan):
    """Each layout's new wells and the existing ones together, from the plan's start."""
    recipe, rock, terms = basin.recipe, Rock(basin.recipe), plan.economics
    new, old = standard_table(layouts.table), basin.wells.table.take(layouts.existing.rows)
    points = FRAME.to_feet(new.longitude, new.latitude)
    new = new.assign(
        **rock.properties(points), tvd_ft=rock.depth_ft(points) + BENCH_GAP_FT * (new.formation == "Lower")
    )
    table = pd.concat([new, *[old] * len(layouts)], ignore_index=True)
    layout = np.r_[layouts.layout, np.repeat(np.arange(len(layouts)), len(old))]
    pairs = find_neighbours(table, FRAME, SpacingRules(), layout)
    kept = np.column_stack([1 - recipe.physics.loss(table, pairs, months) for months in KNOTS])

    age = (pd.Timestamp(plan.unit.start_date) - table.first_production_date).dt.days.to_numpy() / DAYS_PER_MONTH
    ages = (age[:, None] + np.arange(LIFE_MONTHS + 1)).clip(max=LIFE_MONTHS)
    made = cumulative_share(ages) * [np.interp(when, KNOTS, row) for when, row in zip(ages, kept, strict=True)]
    luck = np.exp((recipe.pad_spread**2 + recipe.well_spread**2) / 2) * (1 - 0.85 * recipe.failed_share)
    oil = luck * stand_alone_bbl(rock, table)[:, None] * np.diff(made).clip(min=0)

    net = (1 - terms.royalty) * (1 - terms.severance_tax - terms.ad_valorem_tax)
    margin = net * (terms.oil_price + MCF_PER_BBL * terms.gas_price) - terms.opex_per_bbl
    cash = (oil * (margin - MCF_PER_BBL * terms.opex_per_mcf) - terms.opex_per_month).clip(min=0)
    discount = (1 + terms.discount_rate) ** -((terms.lead_months + np.arange(LIFE_MONTHS) + 0.5) / 12)
    per_ft = terms.well_cost_per_ft + terms.frac_cost_per_lb * plan.proppant_lb_per_ft
    cost = terms.well_cost_fixed + per_ft * plan.unit.lateral_length_ft
    return np.bincount(layout, cash @ discount, len(layouts)) - cost * layouts.counts.sum(axis=1)


def choices(study, without_monthly, plan):
    appraisal, guessed = appraise(study, plan), appraise(without_monthly, plan)
    steps = {
        "Elbowroom": appraisal.best,
        "Elbowroom, no monthly data": guessed.best,
        "Loss held flat": appraisal.best_of(appraisal.without_growth),
        "Plain forest": appraisal.best_of(plain_worth(study, appraisal)),
    }
    return {name: tuple(appraisal.layouts.counts[step].tolist()) for name, step in steps.items()}


def judge(seed, units):
    """The true NPV of each choice in some open units, and the share of planned pads inside their P90 to P10."""
    basin = make_basin(Recipe.drawn(seed, monthly=True))
    study = Study(basin.wells).fitted()
    bare = Study(replace(basin.wells, monthly=None)).fitted()
    pads = basin.planned[basin.planned.first_production_date == basin.planned.first_production_date.max()]
    whole = pads[pads.groupby("pad_id").well_id.transform("size") % 2 == 0]  # no parent, so centred on its unit
    rows = []
    for longitude, latitude in whole.groupby("pad_id")[["longitude", "latitude"]].mean().to_numpy()[:units]:
        plan = plan_for(study, plan_basis(study).acreage.unit_at(study.wells.frame.to_feet([longitude], [latitude])[0]))
        truth = true_npvs(basin, study, plan)
        chosen = {name: truth[counts] for name, counts in choices(study, bare, plan).items()}
        rows.append({"seed": seed, "best": max(truth.values()), **chosen})

    realised = basin.planned.merge(basin.truth.table).groupby("pad_id").realised_bbl.sum()
    bands = forecast_tables(study, basin.planned)[1].set_index("Pad").query("Wells > 1")
    return rows, realised[bands.index].between(bands["P90 (bbl)"], bands["P10 (bbl)"]).tolist()


def value(first_seed, basins, units):
    results = [judge(seed, units) for seed in range(first_seed, first_seed + basins)]
    totals = pd.DataFrame([row for rows, _ in results for row in rows]).groupby("seed").sum()
    totals.loc["all"] = totals.sum()
    given_up = 100 * (1 - totals.drop(columns="best").div(totals.best, axis=0))
    print(f"NPV given up against the true best layout (%), {units} units in each basin")
    print(given_up.assign(**{"True best ($ million)": totals.best / 1e6}).round(1).to_string())
    inside = [held for _, pads in results for held in pads]
    print(f"Pads whose total fell between P90 and P10: {np.mean(inside):.0%} of {len(inside)}")


def recompute(study, plan):
    """All the numbers that the page shows above its tabs."""
    appraisal = appraise(study, plan)
    plain = plain_worth(study, appraisal)
    shown = [appraisal.chance_best, appraisal.low_and_high, appraisal.without_growth, appraisal.last_over_hurdle]
    shown += [appraisal.shown_irr, appraisal.outlook.band(appraisal.shown), parent_losses(study, appraisal), plain.npv]
    return appraisal, plain


def speed(wells):
    study = Study(make_basin(Recipe(wells=wells, seed=1, monthly=True)).wells).fitted()
    started = time.process_time()
    plan = default_plan(study).but(benches=[Bench(name="Upper"), Bench(name="Lower")])
    recompute(study, plan)
    plain_forest(study)
    print(f"{len(study.wells):,} wells. First opening: {time.process_time() - started:.2f} s of CPU")
    moves = {
        "Frac size": lambda n: plan.but(proppant_lb_per_ft=1500 + 10 * n),
        "Spacing": lambda n: plan.but(benches=[bench.but(spacing_ft=500 + 10 * n) for bench in plan.benches]),
        "Parent distance": lambda n: plan.but(parents=Parents(count=1, outside_ft=10 * n)),
        "Oil price": lambda n: plan.but(economics=plan.economics.but(oil_price=50 + n)),
    }
    for name, move in moves.items():
        times = []
        for step in range(25):
            started = time.process_time()
            appraisal, plain = recompute(study, move(step))
            computed = time.process_time()
            for figure in plan_gun_barrel(study, appraisal), plan_view(study, appraisal):
                figure.to_json()
            value_chart(study, appraisal, "NPV", plain).to_json()
            times.append([computed - started, time.process_time() - computed])
        print(
            "{}: {:.0f} ms to recompute and {:.0f} ms for the figures (median CPU)".format(
                name, *1000 * np.median(times, axis=0)
            )
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", nargs="?", choices=["value", "speed"], default="value")
    parser.add_argument("--basins", type=int, default=12)
    parser.add_argument("--first-seed", type=int, default=100)
    parser.add_argument("--units", type=int, default=6)
    parser.add_argument("--wells", type=int, default=5000)
    options = parser.parse_args()
    speed(options.wells) if options.what == "speed" else value(options.first_seed, options.basins, options.units)
