"""Write the sample of the current study format: `python tests/make_sample_study.py`.

Run it once for each new format version. A released sample is never remade: it stands for the files that users hold.
"""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from elbowroom.geology.rock_map import RockMap
from elbowroom.geology.surfaces.faults import Faults
from elbowroom.geology.surfaces.inverse_distance import InverseDistance
from elbowroom.geology.surfaces.kriging import Kriging
from elbowroom.geology.surfaces.natural import NaturalNeighbour
from elbowroom.geology.surfaces.points import ControlPoints
from elbowroom.geology.surfaces.spline import Spline
from elbowroom.geology.surfaces.surface import Surface
from elbowroom.geology.surfaces.tuning import Blend
from elbowroom.planning.plan import Plan, Unit
from elbowroom.settings import FitSettings, Settings, SpacingRules
from elbowroom.study.core import Study
from elbowroom.study.wording import headline
from elbowroom.synthetic.basin import make_basin
from elbowroom.synthetic.recipe import Recipe
from elbowroom.workspace.manifest import FORMAT_VERSION
from elbowroom.workspace.study_file import save_study

SAMPLES = Path(__file__).parent / "workspace" / "samples"


def sample_study():
    """Small, with something in every part of the file."""
    basin = make_basin(Recipe(wells=400, seed=5, monthly=True))
    table, monthly = basin.wells.table, basin.wells.monthly
    wells = replace(
        basin.wells,
        monthly=monthly[monthly.well_id.isin(table.well_id[:40])].reset_index(drop=True),
        left_out=pd.DataFrame({"well_id": ["Añelo 7"], "source": ["wells.csv"], "reason": ["Vertical"]}, dtype="str"),
        notes=("Depths were read as feet.",),
    )
    settings = Settings(length_unit="m", spacing=SpacingRules(sibling_days=150), fit=FitSettings(seed=7, repeats=1))
    unit = Unit(longitude=table.longitude[0], latitude=table.latitude[0], start_date="2027-01-01")
    scenarios = {"Base case": Plan(unit=unit).model_dump(mode="json")}
    maps = {"porosity": rock_maps(wells)}
    return Study(wells, settings, "Synthetic sample", basin.truth, scenarios, rock_maps=maps).fitted()


def rock_maps(wells):
    """A faulted surface for each bench, which between them use every method."""
    table, frame = wells.table[::10], wells.frame
    faults = Faults.of([np.array([[10.0, -9000], [20, 9000]])])
    points = ControlPoints.of(frame.to_feet(table.longitude, table.latitude), table.porosity, faults)
    blend = Blend((InverseDistance(3.0), Spline(0.1), Kriging.fitted(points)), (0.2, 0.3, 0.5))
    pairs = zip((blend, NaturalNeighbour()), table.formation.unique(), strict=True)
    return tuple(RockMap(Surface(points, model), frame, bench) for model, bench in pairs)


def facts(study):
    """What the sample must still say when any later release opens it."""
    wells = study.wells
    return {
        "wells": len(wells),
        "oil_bbl": float(wells.table.oil_12mo_bbl.sum()),
        "first_production": str(wells.table.first_production_date.min().date()),
        "outcome_unit": wells.columns["oil_12mo_bbl"].unit,
        "monthly_oil_bbl": float(wells.monthly.oil_bbl.sum()),
        "left_out": wells.left_out.well_id.item(),
        "note": wells.notes[0],
        "name": study.name,
        "length_unit": study.settings.length_unit,
        "sibling_days": study.settings.spacing.sibling_days,
        "seed": study.settings.fit.seed,
        "scenario": next(iter(study.scenarios)),
        "control_points": float(study.rock_maps["porosity"][0].surface.points.values.sum()),
        "true_loss": float(study.truth.table.true_loss.mean()),
        "loss": float(study.effects().loss.mean()),
    }


if __name__ == "__main__":
    study, path = sample_study(), SAMPLES / f"format-{FORMAT_VERSION}.elbowroom"
    save_study(study, path)
    expected = {"facts": facts(study), "headline": headline(study), "causal_loss": study.result.finding.causal.value}
    path.with_suffix(".json").write_text(json.dumps(expected, indent=1) + "\n")
