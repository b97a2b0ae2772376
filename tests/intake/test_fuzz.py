"""Any input gives a result or a refusal."""

import contextlib
import gzip
import io
import os
import random

import pandas as pd
import pytest
from intake.field import csv, field, months, stations, wellheads
from intake.test_formats import lines, workbook, zipped
from intake.test_vendors import NOVI

from elbowroom.errors import Refusal
from elbowroom.intake import read_planned, read_wells
from elbowroom.intake.sources import Source

ROUNDS = int(os.environ.get("ELBOWROOM_FUZZ_ROUNDS", "12"))
CELLS = ["", "0", "-1", "1e308", "1e400", "-999", "9" * 30, "abc", "٣", "1,5", "1.234", "31/31/31", "9999-12-31",
         "1/2/3",
         "0000-00-00", "91", "40°30'N", "=1+1", "TRUE", "5.1E+99", "Total", "ft", "\u202e", "a\nb", '"',
         "x" * 3000]  # fmt: skip
HEADERS = ["", "API", "id", "Latitude", "heel_x", "MD", "month", "oil", "TVD", "year", "Azimuth", "spacing_ft", "datum",
           "stage", "key", "flags", "allocated", "longitude", "set_aside", "gas_12mo", "Hole Direction", "sidetrack",
           "TVDSS", "proppant", "Comp Date", "mid_latitude", "API County", "N/S"]  # fmt: skip
SETS = {
    "wells": [field()],
    "monthly": [field(), months(8).rename(columns={"oil": "oil_bbl"})],
    "surveys": [wellheads(), stations()],
    "holes": [
        wellheads().assign(BH_Lat=field().toe_latitude, BH_Long=field().toe_longitude),
        field().iloc[:, [0, 7, 8]],
    ],
    "ready-made": [NOVI],
}


def damaged(table, rng):
    table = table.astype(str)
    for _ in range(rng.randint(1, 3)):
        row, column = rng.randrange(len(table)), rng.randrange(table.shape[1])
        match rng.randrange(6):
            case 0:
                table.iloc[:, column] = rng.choice(CELLS)
            case 1:
                table.columns = [rng.choice(HEADERS) if n == column else h for n, h in enumerate(table.columns)]
            case 2:
                table = table.iloc[: row + 1]
            case 3:
                table = pd.concat([table, table.iloc[:, [column]].set_axis([rng.choice(HEADERS)], axis=1)], axis=1)
            case _:
                table.iloc[row, column] = rng.choice(CELLS)
    return table


@pytest.mark.parametrize("kind", SETS)
def test_damaged_tables_give_wells_or_a_refusal(kind):
    drilled = read_wells([csv(field())])
    for seed in range(ROUNDS):
        rng = random.Random(f"{kind} {seed}")
        files = [csv(damaged(t, rng) if rng.random() < 0.8 else t, f"{n}.csv") for n, t in enumerate(SETS[kind])]
        with contextlib.suppress(Refusal):
            assert read_wells(files).table.well_id.is_unique, seed
        with contextlib.suppress(Refusal):
            assert read_planned(files[0], drilled).well_id.notna().all(), seed


def packed(folder):
    lines(26753).to_file(folder / "l.gpkg")
    lines(3857).to_file(folder / "l.shp")
    parts = {f"l_{ending}": (folder / f"l.{ending}").read_bytes() for ending in ("shp", "shx", "dbf", "prj")}
    geo = io.BytesIO()
    lines(4326).to_parquet(geo)
    plain = csv(field()).content
    whole = [plain, gzip.compress(plain), workbook(), geo.getvalue(), lines(4326).to_json().encode()]
    return [*whole, zipped(**parts), (folder / "l.gpkg").read_bytes()], parts


def flipped(content, rng):
    content = bytearray(content)
    for _ in range(rng.randint(1, 4)):
        content[rng.randrange(len(content))] = rng.randrange(256)
    return bytes(content[: rng.randrange(len(content))] if rng.random() < 0.15 else content)


def test_damaged_bytes_give_wells_or_a_refusal(tmp_path):
    files, parts = packed(tmp_path)
    for seed in range(ROUNDS):
        rng = random.Random(seed)
        part = rng.choice(list(parts))
        for content in [*(flipped(file, rng) for file in files), zipped(**parts | {part: flipped(parts[part], rng)})]:
            with contextlib.suppress(Refusal):
                assert read_wells([Source("file", content)]).table.well_id.is_unique, seed
