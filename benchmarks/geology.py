"""Reprints the figures of docs/geology.md: `python benchmarks/geology.py [accuracy] [size] [--scale N]`.

SIC97 and the FORCE wells are read from the folder that ELBOWROOM_DATA names. `--scale` multiplies the sizes.
"""

import argparse
import os
import time
import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from elbowroom.geology.facies.model import FaciesModel
from elbowroom.geology.facies.modes import map_modes
from elbowroom.geology.facies.settings import FaciesSettings, Rule
from elbowroom.geology.facies.teaching import Lesson, teach
from elbowroom.geology.logs.filling import fill_curve
from elbowroom.geology.logs.log import Log
from elbowroom.geology.logs.reading import read_logs
from elbowroom.geology.surfaces.faults import Faults
from elbowroom.geology.surfaces.points import ControlPoints
from elbowroom.geology.surfaces.surface import Surface
from elbowroom.geology.surfaces.tuning import Method
from elbowroom.intake.sources import Source
from elbowroom.metrics import Errors

LABEL, CURVES = "FORCE_2020_LITHOFACIES_LITHOLOGY", ("GR", "RHOB", "NPHI", "DTC", "RDEP")
DEFAULT = FaciesSettings(curves=CURVES)
FAULT = Faults.of([np.array([[430.0, -1], [570, 1001]])])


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


def print_cost(name, work):
    """Memory is traced in a second run, since tracing slows the work."""
    start = time.process_time()
    work()
    seconds = time.process_time() - start
    tracemalloc.start()
    work()
    print(f"{name}: {seconds:.1f} s of CPU, {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB at the peak")
    tracemalloc.stop()


def print_sizes(scale):
    rng, count, samples = np.random.default_rng(0), int(20_000 * scale), int(500_000 * scale)
    xy, at = rng.uniform(0, 1000, (2, count, 2))
    values = faulted(xy) + rng.normal(size=count)
    for method, faults in ((Method.AUTO, None), (Method.AUTO, FAULT), (Method.NATURAL, None)):
        name = f"Surface, {method}{' with a fault' if faults else ''}, {count:,} points and targets"
        print_cost(name, lambda m=method, f=faults: Surface.fitted(ControlPoints.of(xy, values, f), m).at(at))
    curves = 5 * np.eye(5)[np.repeat(rng.integers(5, size=samples // 10), 10)] + rng.normal(size=(samples, 5))
    parts = np.array_split(curves, 25)
    logs = [Log(f"W{n}", np.arange(len(p)) / 2, "ft", pd.DataFrame(p, columns=CURVES), {}) for n, p in enumerate(parts)]

    def classify():
        model = teach(logs, DEFAULT, Lesson(), map_modes(logs, DEFAULT))
        return [model.predict(log).facies for log in logs]

    print_cost(f"Mode map, {samples:,} samples", lambda: map_modes(logs, DEFAULT))
    print_cost("The same, and classifying every sample", classify)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["accuracy", "size"])
    parser.add_argument("--scale", type=float, default=1.0)
    arguments = parser.parse_args()
    if "accuracy" in arguments.parts:
        print_fault()
        if folder := os.environ.get("ELBOWROOM_DATA"):
            print_sic97(Path(folder))
            print_force(Path(folder))
        else:
            print("SIC97 and FORCE are skipped: ELBOWROOM_DATA does not name the reference data.")
    if "size" in arguments.parts:
        print_sizes(arguments.scale)
