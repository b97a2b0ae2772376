"""Basins on disk, in the shape that the reference scorer and peers read."""

import os
import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

from elbowroom import FitSettings, Settings, Study, read_wells
from elbowroom.synthetic.basin import OUTCOME, make_basin
from elbowroom.synthetic.recipe import Recipe
from elbowroom.synthetic.rock import ROCK_COLUMNS
from elbowroom.wells import ENDS

KINDS = {
    "plain": {},
    "hidden rock": {"hidden_spread": 0.15},
    "allocated": {"allocated_share": 0.7},
    "infill follows results": {"infill_follows_results": 1.5},
    "missing neighbours": {"unrecorded_share": 0.1},
}
VACA_MUERTA_FIT = Settings(fit=FitSettings(outcome="ip365_oil_mm3", where={"ventana": ("petróleo",)}))
_COLUMNS = [
    *("well_id", "pad_id", "operator", "formation", "first_production_date"),
    *ENDS,
    *("tvd_ft", "lateral_length_ft", "proppant_lb_per_ft", "fluid_bbl_per_ft"),
    *ROCK_COLUMNS,
]


def reference_data() -> Path:
    if not os.environ.get("ELBOWROOM_DATA"):
        print("Skipped: ELBOWROOM_DATA does not name the folder of reference data.")
        sys.exit(0)
    return Path(os.environ["ELBOWROOM_DATA"])


def scoring(name: str) -> SimpleNamespace:
    """The reference data's `score` or `peers` module."""
    return SimpleNamespace(**runpy.run_path(str(reference_data() / "scoring" / f"{name}.py")))


def write_basin(recipe: Recipe, folder: Path) -> Path:
    basin = make_basin(recipe)
    folder.mkdir(parents=True, exist_ok=True)
    basin.wells.table[[*_COLUMNS, OUTCOME]].to_csv(folder / "wells.csv", index=False)
    basin.planned[_COLUMNS].to_csv(folder / "planned.csv", index=False)
    basin.truth.table.to_csv(folder / "truth.csv", index=False)
    if basin.wells.monthly is not None:
        basin.wells.monthly.to_csv(folder / "monthly.csv", index=False)
    return folder


def real_files() -> dict[str, list[Path]]:
    data = reference_data() / "data"
    return {
        "Vaca Muerta": [data / "vaca-muerta/wells.csv", data / "vaca-muerta/laterals.geojson"],
        "DJ": sorted((data / "dj-niobrara").iterdir()),
    }


def real_studies() -> dict[str, Study]:
    """Not yet fitted. Vaca Muerta is fitted on its oil window."""
    settings = {"Vaca Muerta": VACA_MUERTA_FIT, "DJ": Settings()}
    return {name: Study(read_wells(files), settings[name], name) for name, files in real_files().items()}
