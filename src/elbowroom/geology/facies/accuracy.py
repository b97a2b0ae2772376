"""Three measures of a facies model's accuracy, from the most flattering to the one to believe."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from elbowroom.geology.facies.calibration import evenly
from elbowroom.geology.facies.model import FaciesModel
from elbowroom.metrics import Confusion
from elbowroom.progress import Progress, silent
from elbowroom.splits import group_folds

MOST_FOLDS = 12
_MOST_RECALLED = 2000


@dataclass(frozen=True, eq=False)
class Accuracy:
    """`unseen_wells` is None where only one well has labels. `by_well` has its accuracy for each `well`."""

    resubstitution: Confusion
    leave_one_out: Confusion
    unseen_wells: Confusion | None
    by_well: pd.DataFrame

    @property
    def measures(self) -> dict[str, Confusion]:
        found = {"Resubstitution": self.resubstitution, "Leave one out": self.leave_one_out}
        return found | ({"Leave one well out (the one to believe)": self.unseen_wells} if self.unseen_wells else {})


def measure_accuracy(model: FaciesModel, progress: Progress = silent) -> Accuracy:
    """The first two measures use an even sample of depths. Past `MOST_FOLDS` wells, several are left out at once."""
    progress(0.0, "Classifying the training samples")
    rows, names = evenly(len(model.codes), _MOST_RECALLED), np.array(model.classes)
    seen, left_out = (Confusion.of(names[model.codes[rows]], names[model.recalled(rows, out)]) for out in (False, True))
    if len(model.taught) < 2:
        return Accuracy(seen, left_out, None, pd.DataFrame(columns=["well", "accuracy", "samples"]))
    calls = _unseen_calls(model, progress)
    right = (calls.actual == calls.called).groupby(calls.well, sort=False)
    by_well = right.agg(accuracy="mean", samples="size").reset_index()
    return Accuracy(seen, left_out, Confusion.of(calls.actual.to_numpy(str), calls.called.to_numpy(str)), by_well)


def _unseen_calls(model: FaciesModel, progress: Progress) -> pd.DataFrame:
    logs, calls = list(model.taught), {}
    splits = group_folds(np.arange(len(logs)), MOST_FOLDS, model.settings.seed)
    for done, split in enumerate(splits):
        progress((done + 1) / (len(splits) + 1), f"Leaving out each well: {done + 1} of {len(splits)}")
        blind = FaciesModel([logs[place] for place in np.flatnonzero(split.train)], model.label, model.settings)
        for place in np.flatnonzero(split.test):
            log = logs[place]
            table = {
                "well": log.name,
                "actual": log.label(model.label),
                "called": blind.predict(log, whole=True).facies,
            }
            calls[place] = pd.DataFrame(table).iloc[model.taught[log]]
    return pd.concat([calls[place] for place in sorted(calls)], ignore_index=True)
