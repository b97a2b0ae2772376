"""Files in, a checked well set out."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from elbowroom.synthetic.rock import ROCK_COLUMNS
from elbowroom.wells import Column, Role, WellSet, standard_table


def read_wells(paths: Sequence[Path]) -> WellSet:
    table = pd.concat([pd.read_csv(path, dtype={"well_id": str}) for path in paths])
    return WellSet.of(table, ROCK_COLUMNS | {"oil_12mo_bbl": Column("12-month oil", Role.OUTCOME, "bbl", "oil", 12)})


def read_planned(path: Path, wells: WellSet) -> pd.DataFrame:
    return standard_table(pd.read_csv(path, dtype={"well_id": str}))
