"""Times reading: `python benchmarks/intake.py [--wells 5000] [--months 0] [--stations 0]`.

250,000 wells is `--wells 250000`; five million monthly rows is `--wells 50000 --months 100`.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from elbowroom.frame import Frame
from elbowroom.intake import read_wells
from elbowroom.intake.heels import estimate_heels


def write_files(folder, count, months, stations):
    rng, place = np.random.default_rng(0), np.arange(count)
    side = int(np.sqrt(count * 12))
    x, y, frame = place % side * 880.0, place // side * 10_560.0, Frame(-104.0, 31.0)
    ids, start = (4_230_100_000 + place).astype(str), np.datetime64("2012-01") + rng.integers(0, 48, count)
    wells = pd.DataFrame({"API10": ids, "first_production_date": start.astype("datetime64[D]").astype(str)})
    for end, north in (("surface", y),) if stations else (("heel", y), ("toe", y + 10_000)):
        wells[[f"{end}_longitude", f"{end}_latitude"]] = frame.to_degrees(x, north).round(6)
    sizes = {
        "tvd_ft": 9000,
        "lateral_length_ft": 1e4,
        "proppant_lb_per_ft": 2000,
        "porosity": 0.08,
        "oil_12mo_bbl": 1e5,
    }
    tables = {"wells": wells.assign(**{n: (size * rng.uniform(0.9, 1.1, count)).round(4) for n, size in sizes.items()})}
    if months:
        month = (start[:, None] + np.arange(months)).ravel().astype("datetime64[D]").astype(str)
        oil = rng.uniform(100, 9000, count * months).round()
        tables["monthly"] = {
            "API10": ids.repeat(months),
            "month": month,
            "days": 28,
            "oil_bbl": oil,
            "gas_mcf": 2 * oil,
        }
    if stations:
        depth = np.tile(np.linspace(0, 19_000, stations).round(1), count)
        inclination = ((depth - 8000) / 10).clip(0, 90).round(2)
        tables["surveys"] = {"API10": ids.repeat(stations), "md_ft": depth, "inclination": inclination, "azimuth": 0}
    for name, table in tables.items():
        pyarrow.csv.write_csv(pa.table(pd.DataFrame(table)), folder / f"{name}.csv")


def time_reading(folder):
    files, start = sorted(folder.iterdir()), time.process_time()
    wells = read_wells(files)
    megabytes = sum(file.stat().st_size for file in files) / 1e6
    print(
        f"{len(wells):,} wells, {megabytes:,.0f} MB: {time.process_time() - start:.2f} s of CPU after imports", end=""
    )
    print(f", peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3:,.0f} MB")


def heel_errors(pads=300):
    """Pads of one to eight wells, each off its site's centre, with ragged ends and directions that differ by pad."""
    rng, wells = np.random.default_rng(0), []
    for pad in range(pads):
        angle = np.radians(rng.normal(15, 1.5) + 180 * rng.integers(2))
        along, across = np.array([np.sin(angle), np.cos(angle)]), np.array([np.cos(angle), -np.sin(angle)])
        site, count, off_centre = np.array(divmod(pad, 20)) * 11_000.0, rng.integers(1, 9), rng.normal(0, 500)
        for offset in (np.arange(count) - (count - 1) / 2) * 660 + off_centre:
            heel, length = site + offset * across + rng.normal(600, 80) * along, rng.normal(9500, 80)
            wells.append([*site, *heel, *(heel + length * along), length])
    surface, heel, toe, length = np.split(np.array(wells), [2, 4, 6], axis=1)
    stick = toe - (toe - surface) / np.hypot(*(toe - surface).T)[:, None] * length
    for name, found in (
        ("pad's direction", estimate_heels(surface, toe, length[:, 0])),
        ("surface-to-toe line", stick),
    ):
        median, high = np.quantile(np.hypot(*(found - heel).T), [0.5, 0.9])
        print(f"Heel error along the {name}, {len(wells):,} synthetic wells: median {median:.0f} ft, 90% {high:.0f} ft")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    for option, default in (("--wells", 5000), ("--months", 0), ("--stations", 0)):
        parser.add_argument(option, type=int, default=default)
    parser.add_argument("--read", type=Path, help="time the files in this folder instead")
    chosen = parser.parse_args()
    if chosen.read:
        time_reading(chosen.read)
    else:
        with tempfile.TemporaryDirectory() as made:
            write_files(Path(made), chosen.wells, chosen.months, chosen.stations)
            # Its own process, so that making the files does not count towards memory.
            subprocess.run([sys.executable, __file__, "--read", made], check=True)
        heel_errors()
