"""The estimator's accuracy, coverage and time beside the standard tools.

python benchmarks/estimator.py [accuracy] [practice] [null] [seeds] [speed] [--basins N] [--peers NAME...]
"""

import argparse
import contextlib
import io
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from basins import KINDS, reference_data, scoring, write_basin

from elbowroom import FitSettings, Study, read_planned, read_wells
from elbowroom.causal.finding import Verdict
from elbowroom.causal.forecaster import Estimation
from elbowroom.synthetic.basin import make_basin
from elbowroom.synthetic.recipe import Recipe

# Seeds below this were looked at while the method was built.
FIRST_SEED = 1000


def ours(basin: Path) -> pd.DataFrame:
    study = Study(read_wells([basin / "wells.csv"])).fitted()
    return study.forecast(read_planned(basin / "planned.csv", study.wells))


def peer(name: str, basin: Path) -> tuple[pd.DataFrame, float]:
    """Its forecast, and the seconds that it says its fit and forecast took."""
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()) as printed:
        scoring("peers").main(name, basin, Path(folder, "out.csv"))
        return pd.read_csv(Path(folder, "out.csv")), float(printed.getvalue().split()[-2])


def seconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def scores(basin: Path, peers: list[str]) -> dict[str, float]:
    score = scoring("score").score
    row = {"wells": len(pd.read_csv(basin / "wells.csv")), **score(basin, ours(basin))}
    theirs = {name: score(basin, peer(name, basin)[0])["loss_rmse_points"] for name in peers}
    return row | theirs | {"times_better": min(theirs.values(), default=np.nan) / row["loss_rmse_points"]}


def geometric_mean(values: pd.Series) -> float:
    return float(np.exp(np.log(values).mean()))


def summary(table: pd.DataFrame) -> pd.Series:
    return pd.Series(
        {
            "basins": len(table),
            "error": geometric_mean(table.loss_rmse_points),
            "best peer": geometric_mean(table.loss_rmse_points * table.times_better),
            "times better": geometric_mean(table.times_better),
            "least, 3,000+ wells": table.times_better[table.wells >= 3000].min(),
            "coverage": table.loss_coverage.mean(),
            "least coverage": table.loss_coverage.min(),
            "width": table.loss_interval_points.mean(),
            "P50 error": table.p50_log_rmse.mean(),
            "P90-P10": table.p90_p10_coverage.mean(),
        }
    )


def accuracy(options: argparse.Namespace, scratch: Path) -> None:
    rows = []
    for number, (kind, trouble) in enumerate(KINDS.items()):
        for seed in range(FIRST_SEED + 100 * number, FIRST_SEED + 100 * number + options.basins):
            basin = write_basin(Recipe.drawn(seed, **trouble), scratch / str(seed))
            rows.append({"kind": kind, "seed": seed, **scores(basin, options.peers)})
    table = pd.DataFrame(rows)
    print(table.round(2).to_string(index=False), end="\n\n")
    kinds = {kind: summary(part) for kind, part in table.groupby("kind", sort=False)}
    print(pd.DataFrame(kinds | {"all": summary(table)}).T.round(2).to_string())


def practice(options: argparse.Namespace, scratch: Path) -> None:
    basins = sorted((reference_data() / "data/basins").iterdir())
    table = pd.DataFrame({basin.name: scores(basin, options.peers) for basin in basins}).T
    print(table.round(2).to_string(), summary(table.drop("practice-null")).round(2).to_string(), sep="\n\n")


def null(options: argparse.Namespace, scratch: Path) -> None:
    verdicts, errors = [], []
    for number in range(100):
        recipe = Recipe.drawn(2 * FIRST_SEED + number, wells=2000, **list(KINDS.values())[number % len(KINDS)])
        basin = make_basin(recipe.but(physics=recipe.physics.but(size=0)))
        study = Study(basin.wells).fitted()
        verdicts.append(study.result.finding.verdict)
        errors.append(100 * np.sqrt((study.forecast(basin.planned).loss ** 2).mean()))
    claims = {verdict.value: verdicts.count(verdict) for verdict in Verdict}
    print(f"100 basins with no effect: {claims}; mean error {np.mean(errors):.2f} points")


def seeds(options: argparse.Namespace, scratch: Path) -> None:
    moves = []
    for number, trouble in enumerate(KINDS.values()):
        sample = Study(make_basin(Recipe.drawn(3 * FIRST_SEED + number, **trouble)).wells).sample
        first, *others = (Estimation.run(sample, FitSettings(seed=seed)).losses.mean() for seed in range(5))
        moves += [abs(other.value - first.value) / ((first.high - first.value) / 1.96) for other in others]
    print(f"Another seed moves the headline by {np.mean(moves):.2f} standard errors, and at most {max(moves):.2f}")


def speed(options: argparse.Namespace, scratch: Path) -> None:
    """In one process, each side's fit and forecast are timed, after its imports, reading and neighbour search."""
    import econml.dml  # noqa: F401
    import lightgbm  # noqa: F401

    basin = write_basin(Recipe.drawn(4 * FIRST_SEED, wells=5000), scratch / "speed")
    study = Study(read_wells([basin / "wells.csv"]))
    planned = read_planned(basin / "planned.csv", study.wells)
    print(f"{len(study.sample):,} wells")
    own = seconds(lambda: study.fitted().forecast(planned))
    print(f"In one process: Elbowroom {own:.1f} s")
    for name in ("tuned", "grf", "econml"):
        if name == "grf" and not shutil.which("Rscript"):
            print("  grf skipped: Rscript is not on PATH")
            continue
        theirs = peer(name, basin)[1]
        print(f"  {name} {theirs:.1f} s, {theirs / own:.1f} times as long")

    def run(*arguments: object) -> float:
        return seconds(lambda: subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True))

    own = run("-m", "elbowroom", "fit", basin / "wells.csv", "--out", basin / "study")
    own += run("-m", "elbowroom", "forecast", basin / "study", basin / "planned.csv", "--out", basin / "ours.csv")
    theirs = run(reference_data() / "scoring/peers.py", "econml", basin, basin / "theirs.csv")
    print(f"As whole processes: fit and forecast {own:.1f} s; econml {theirs:.1f} s, {theirs / own:.1f} times as long")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (accuracy, practice, null, seeds, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    parser.add_argument("--basins", type=int, default=6, help="of each kind")
    parser.add_argument("--peers", nargs="*", default=["tuned", "fixed"], help="the two most accurate, by default")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        for name in arguments.parts or parts:
            print(f"\n== {name}", flush=True)
            parts[name](arguments, Path(temporary))
