"""Every method tuned on some control points and scored on the others."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from elbowroom.arrays import Floats
from elbowroom.errors import Refusal
from elbowroom.geology.surfaces.faults import Faults
from elbowroom.geology.surfaces.points import ControlPoints
from elbowroom.geology.surfaces.surface import Surface, described_briefly
from elbowroom.geology.surfaces.tuning import Method, SurfaceSettings, Tuner
from elbowroom.metrics import Errors
from elbowroom.progress import Progress, silent
from elbowroom.splits import Split, control_point_split

FEWEST_TO_COMPARE = 12
_NAMES = {
    Method.AUTO: "Automatic blend",
    Method.KRIGING: "Kriging",
    Method.SPLINE: "Spline",
    Method.NATURAL: "Natural neighbour",
    Method.IDW: "Inverse distance",
}


def method_name(method: Method, faulted: bool) -> str:
    return "Spline with barriers" if faulted and method == Method.SPLINE else _NAMES[method]


@dataclass(frozen=True, eq=False)
class Comparison:
    """`predicted` has a row for each test point and a column for each method, whose `settings` are in words."""

    split: Split
    actual: Floats
    predicted: pd.DataFrame
    settings: dict[str, str]

    def scores(self) -> pd.DataFrame:
        """Over the test points that each method answers: `tested` says how many, so unequal rows can be told."""
        answered = {name: values for name, values in self.predicted.items() if values.notna().any()}
        errors = {name: Errors.of(self.actual, values) for name, values in answered.items()}
        rows = [(name, e.rmse, e.mae, e.error_variance, e.count, self.settings[name]) for name, e in errors.items()]
        return pd.DataFrame(rows, columns=["method", "rmse", "mae", "error_variance", "tested", "settings"])


def compare(
    points: ControlPoints, settings: SurfaceSettings, test_share: float, keep_within: float, progress: Progress = silent
) -> Comparison:
    """Points with a neighbour within `keep_within` stay in training, where they teach short-range variation."""
    if len(points) < FEWEST_TO_COMPARE:
        raise Refusal(f"Testing the methods needs {FEWEST_TO_COMPARE} control points, and there are {len(points)}.")
    split = control_point_split(points.xy, test_share, settings.seed, keep_within)
    tuner, faulted = Tuner(points.subset(split.train), settings), bool(len(points.faults))
    entrants = [(method_name(method, faulted), tuner, method) for method in _NAMES]
    if faulted:
        blind = Tuner(replace(tuner.points, faults=Faults()), settings)
        entrants.insert(3, ("Spline without barriers", blind, Method.SPLINE))
    predicted, words = {}, {}
    for done, (name, entrant, method) in enumerate(entrants):
        progress(done / len(entrants), f"Testing: {name.lower()}")
        surface = Surface(entrant.points, entrant.tuned(method))
        predicted[name], words[name] = surface.at(points.xy[split.test]), described_briefly(surface.model)
    return Comparison(split, np.asarray(points.values[split.test]), pd.DataFrame(predicted), words)
