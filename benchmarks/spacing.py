"""Times spacing, monthly production and their pages' figures: `python benchmarks/spacing.py [--wells 50000]`."""

import argparse
import time
from dataclasses import replace

import numpy as np
import pandas as pd

from elbowroom.charts.spacing import close_up, field_map, well_gun_barrel
from elbowroom.charts.strata import paradox_chart
from elbowroom.intake.production import clean_monthly, with_production
from elbowroom.spacing.completeness import with_completeness
from elbowroom.spacing.depletion import depletion_of
from elbowroom.spacing.table import planned_pairs
from elbowroom.study.binning import Binning
from elbowroom.study.core import Study
from elbowroom.study.spacing import example_well
from elbowroom.study.strata import stratify
from elbowroom.synthetic.basin import make_basin
from elbowroom.synthetic.recipe import Recipe

MONTHS = 100


def timed(step, work):
    start = time.process_time()
    result = work()
    print(f"| {step} | {1000 * (time.process_time() - start):,.0f} |")
    return result


def monthly_rows(table):
    """A plain decline for every well, newest month first, with one row in a hundred repeated."""
    age = np.tile(np.arange(MONTHS), len(table))
    month = table.first_production_date.to_numpy().astype("datetime64[M]").repeat(MONTHS) + age
    oil = 20_000 / (1 + 0.2 * age)
    columns = {"month": month.astype("datetime64[us]"), "days": 28.0, "oil_bbl": oil, "gas_mcf": 2 * oil}
    rows = pd.DataFrame({"well_id": table.well_id.repeat(MONTHS).array, **columns})
    return pd.concat([rows, rows[::100]])[::-1]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wells", type=int, default=50_000)
    parser.add_argument("--strata", action="store_true", help="also fit the basin, and time the Strata figure")
    options = parser.parse_args()
    basin = make_basin(Recipe(wells=options.wells, seed=1))
    print(f"| Step, for {len(basin.wells):,} wells | CPU time (ms) |\n|---|---|")
    study = Study(basin.wells)
    timed("Neighbour table", lambda: study.pairs)
    timed("Measures", lambda: study.measures)
    timed("Pads and clusters", lambda: study.groups)
    timed("Completeness", lambda: with_completeness(basin.wells))

    rows = monthly_rows(basin.wells.table)
    monthly = timed(f"Cleaning {len(rows):,} monthly rows", lambda: clean_monthly(rows))
    wells = timed("Outcomes", lambda: with_production(replace(basin.wells, monthly=monthly)))
    timed("Depletion curve", lambda: depletion_of(wells))
    pad, rules = basin.planned[basin.planned.pad_id == basin.planned.pad_id[0]], study.settings.spacing
    planned_pairs(wells, pad, rules)
    timed("Neighbours of a planned pad", lambda: planned_pairs(wells, pad, rules))

    def spacing_page():
        row = example_well(study)
        return [
            f.to_json()
            for f in (field_map(study, "nearest_ft", row), well_gun_barrel(study, row), close_up(study, row))
        ]

    spacing_page()
    timed("Spacing page's figures", spacing_page)
    if options.strata:
        fitted = study.fitted()
        paradox_chart(stratify(fitted))
        binnings = (Binning(count=8),)
        timed("Strata figure, for new bins", lambda: paradox_chart(stratify(fitted, binnings=binnings)).to_json())


if __name__ == "__main__":
    main()
