"""Reprints the figures of docs/geology.md: `python benchmarks/geology.py [accuracy] [size] [limits]`.

SIC97 and the FORCE wells are read from the folder that ELBOWROOM_DATA names. The other inputs are synthetic.
"""

import argparse
import os
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from metering import cost_of

from elbowroom.geology.facies.model import FaciesModel
from elbowroom.geology.facies.settings import FaciesSettings, Rule
from elbowroom.geology.logs.filling import fill_curve
from elbowroom.geology.logs.reading import read_logs
from elbowroom.geology.surfaces.faults import Faults
from elbowroom.geology.surfaces.layers import MAX_FAULT_CORNERS, coordinates, read_faults, read_layer
from elbowroom.geology.surfaces.points import MAX_POINTS, ControlPoints
from elbowroom.geology.surfaces.surface import Surface
from elbowroom.geology.surfaces.tuning import Method
from elbowroom.geology.tables import read_measurements
from elbowroom.intake.sources import Source
from elbowroom.metrics import Errors

LABEL, CURVES = "FORCE_2020_LITHOFACIES_LITHOLOGY", ("GR", "RHOB", "NPHI", "DTC", "RDEP")
DEFAULT = FaciesSettings(curves=CURVES)
FAULT = Faults.of([np.array([[430.0, -1], [570, 1001]])])
LAS_HEADER = "~V\nVERS. 2.0 :\nWRAP. NO :\n~W\nNULL. -999.25 :\n~C\nDEPT.FT :\n{}\nLITH. :\n~A"
# Each facies' mean of every curve, and the curves' noise.
FACIES = np.array(
    [[150, 2.4, 0.22, 82, 30], [75, 2.55, 0.13, 70, 40], [45, 2.65, 0.05, 55, 90], [115, 2.6, 0.23, 81, 20]]
)
NOISE = np.array([15, 0.05, 0.03, 5, 3])


def faulted(xy):
    return (
        20 * np.sin(xy[:, 0] / 200) + 10 * np.cos(xy[:, 1] / 150) + 50 * (xy[:, 0] > 430 + (xy[:, 1] + 1) * 140 / 1002)
    )


def print_sic97(folder):
    train, test = (pd.read_csv(folder / f"data/surfaces/sic97_{part}.csv") for part in ("train", "test"))
    points = ControlPoints.of(train[["X", "Y"]], train.rainfall)
    print("SIC97 test RMSE (target for auto: 58 or less)")
    for method in Method:
        errors = Errors.of(test.rainfall, Surface.fitted(points, method).at(test[["X", "Y"]].to_numpy()))
        print(f"  {method:8} {errors.rmse:5.1f} at {errors.count} points")


def print_fault():
    xy, at = np.split(np.random.default_rng(0).uniform(0, 1000, (3300, 2)), [300])
    surfaces = (Surface.fitted(ControlPoints.of(xy, faulted(xy), faults), Method.SPLINE) for faults in (None, FAULT))
    blind, aware = (Errors.of(faulted(at), surface.at(at)).rmse for surface in surfaces)
    print(f"Synthetic fault, spline RMSE: {blind:.2f} without barriers, {aware:.2f} with (target: a third or less)")


def miscalibrated(log):
    c = log.curves
    drift = {
        "GR": 1.2 * c.GR + 12,
        "RHOB": c.RHOB + 0.04,
        "NPHI": c.NPHI - 0.03,
        "DTC": c.DTC + 4,
        "RDEP": 1.26 * c.RDEP,
    }
    return replace(log, curves=c.assign(**drift))


def accuracy(model, log):
    scored = np.isfinite(log.scaled(CURVES)).all(axis=1) & log.label(LABEL).notna()
    return (model.predict(log, whole=True).facies == log.label(LABEL))[scored].mean()


def print_force(folder):
    logs = read_logs(Source.of(folder / f"data/logs/31_2-{number}.las") for number in (7, 9, 10))
    print(f"FORCE accuracy, leaving out {', '.join(log.name for log in logs)} (target: plain quadratic + 0.015)")
    for name, settings in {"default": DEFAULT, "plain": DEFAULT.but(rule=Rule.QUADRATIC, normalise=False)}.items():
        models = {log: FaciesModel([other for other in logs if other is not log], LABEL, settings) for log in logs}
        for state, change in {"as logged": lambda log: log, "miscalibrated": miscalibrated}.items():
            scores = [accuracy(model, change(log)) for log, model in models.items()]
            print(f"  {name:8} {state:14} {np.round(scores, 3)}  mean {np.mean(scores):.3f}")
    filled = (f"{curve} {fill_curve(logs, curve, CURVES).nrmse:.3f}" for curve in CURVES)
    print(f"NRMSE of each curve filled from the others (good: under 0.1): {', '.join(filled)}")


def write_surface(folder, points=5000, targets=20_000, corners=20):
    """The `surface` command's arguments, for a noisy surface that one fault with this many corners cuts."""
    rng, files = np.random.default_rng(0), {name: folder / f"{name}.csv" for name in ("points", "targets", "fault")}
    xy, at = rng.uniform(0, 1000, (points, 2)), rng.uniform(0, 1000, (targets, 2))
    fault = np.linspace(*FAULT.segments[0], corners) + rng.normal(0, 0.01, (corners, 2))
    pd.DataFrame(xy, columns=["x", "y"]).assign(top=faulted(xy) + rng.normal(size=points)).to_csv(
        files["points"], index=False
    )
    pd.DataFrame(at, columns=["x", "y"]).to_csv(files["targets"], index=False)
    pd.DataFrame(fault, columns=["x", "y"]).assign(line="F").to_csv(files["fault"], index=False)
    columns = ["--x", "x", "--y", "y", "--value", "top"]
    barriers = ["--barriers", files["fault"]] if corners else []
    return [files["points"], *columns, "--at", files["targets"], *barriers, "--out", folder / "surface.csv"]


def write_facies(folder, wells=10, depths=10_000):
    """The `facies` command's arguments, for this many labelled LAS files and one more to classify."""
    rng, header = np.random.default_rng(0), LAS_HEADER.format("\n".join(f"{curve}. :" for curve in CURVES))
    files = [folder / f"well {number}.las" for number in range(wells)] + [folder / "new.las"]
    for file in files:
        facies = np.repeat(rng.integers(len(FACIES), size=depths // 20), 20)
        curves = FACIES[facies] + NOISE * rng.normal(size=(depths, len(CURVES)))
        np.savetxt(file, np.column_stack([np.arange(depths) / 2, curves, facies]), "%.4f", header=header, comments="")
    options = ["--curves", ",".join(CURVES), "--predict", files[-1], "--out", folder / "facies.csv"]
    return [*files[:-1], *options, "--labels", "LITH"]


def write_inputs(folder, scale=1.0):
    """Each command's arguments, on files of `scale` times the usual size."""
    return {
        "surface": write_surface(folder, int(5000 * scale), int(20_000 * scale)),
        "facies": write_facies(folder, max(int(10 * scale), 1)),
    }


def api_jobs(folder):
    """The commands' work through Python, on the files that `write_inputs` left in `folder`."""

    def surface():
        points, targets = (read_measurements(Source.of(folder / f"{name}.csv"), "xy") for name in ("points", "targets"))
        layer = read_layer(points, "x", "y", "top", read_faults(Source.of(folder / "fault.csv")))
        return Surface.fitted(layer.points).table(coordinates(targets, "x", "y"))

    def facies():
        *taught, new = read_logs(map(Source.of, [*sorted(folder.glob("well *.las")), folder / "new.las"]))
        return FaciesModel(taught, "LITH", DEFAULT).predict(new).table()

    return {"surface": surface, "facies": facies}


def print_cost(name, *arguments, refused=False):
    cost = cost_of(*arguments, refused=refused)
    spent = f"{cost.cpu_seconds:.1f} s of CPU, {1024 * cost.peak_gib:.0f} MiB"
    print(f"{name}: {spent}", cost.last_message if refused else "", flush=True)


def print_sizes(folder):
    for sizes in (
        (5000, 20_000, 0),
        (50_000, 200_000, 0),
        (5000, 20_000, 20),
        (50_000, 200_000, 20),
        (100, 20_000, 20),
        (100, 20_000, 20_000),
    ):
        name = "surface, {:,} points, {:,} targets, {:,} fault corners".format(*sizes)
        print_cost(name, "surface", *write_surface(folder, *sizes))
    for sizes in ((10, 10_000), (10, 100_000), (100, 10_000)):
        name, arguments = "facies, {:,} wells of {:,} depths".format(*sizes), write_facies(folder, *sizes)
        print_cost(name, "facies", *arguments)
        print_cost(f"{name}, without labels", "facies", *arguments[:-2])
        print_cost(f"{name}, with --accuracy", "facies", *arguments, "--accuracy")


def print_limits(folder):
    print_cost("Too many points", "surface", *write_surface(folder, points=MAX_POINTS + 1), refused=True)
    print_cost("Too many corners", "surface", *write_surface(folder, corners=MAX_FAULT_CORNERS + 1), refused=True)
    arguments, curves = write_facies(folder), ",".join(f"C{number}" for number in range(21))
    print_cost("Too many curves", "facies", *arguments, "--curves", curves, refused=True)
    print_cost("Too many classes", "facies", *arguments, "--curves", "GR", "--labels", "RHOB", refused=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["accuracy", "size", "limits"])
    arguments = parser.parse_args()
    if "accuracy" in arguments.parts:
        print_fault()
        if folder := os.environ.get("ELBOWROOM_DATA"):
            print_sic97(Path(folder))
            print_force(Path(folder))
        else:
            print("SIC97 and FORCE are skipped: ELBOWROOM_DATA does not name the reference data.")
    with tempfile.TemporaryDirectory() as scratch:
        if "size" in arguments.parts:
            print_sizes(Path(scratch))
        if "limits" in arguments.parts:
            print_limits(Path(scratch))
