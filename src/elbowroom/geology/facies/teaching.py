"""Where a model's classes come from: core, peaks of density, a geologist's own picks, or all three."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from elbowroom.errors import Refusal
from elbowroom.geology.facies.model import FaciesModel
from elbowroom.geology.facies.modes import DETECTED, ModeMap
from elbowroom.geology.facies.settings import FaciesSettings
from elbowroom.geology.logs.intervals import labelled_between
from elbowroom.geology.logs.log import Log


@dataclass(frozen=True)
class Pick:
    """An interval that a geologist names."""

    well: str
    name: str
    top_ft: float
    base_ft: float

    def check(self, log: Log, curves: Sequence[str]) -> None:
        inside = (log.depth_ft >= self.top_ft) & (log.depth_ft < self.base_ft)
        if not np.isfinite(log.scaled(curves)[inside]).all(axis=1).any():
            raise Refusal(f"No depth in that interval has all of {', '.join(curves)}, so it could teach nothing.")


@dataclass(frozen=True)
class Lesson:
    """`peaks` pairs a mode map's peak numbers with class names; None takes its clear peaks.

    Where they disagree about a depth, a pick wins over the `label`, and the label over a peak.
    """

    label: str | None = None
    peaks: tuple[tuple[int, str], ...] | None = None
    picks: tuple[Pick, ...] = ()

    @property
    def needs_modes(self) -> bool:
        return self.label is None or bool(self.peaks)


def teach(logs: Sequence[Log], settings: FaciesSettings, lesson: Lesson, modes: ModeMap | None) -> FaciesModel:
    """`modes` is the mode map of these logs, if the lesson needs one."""
    label = lesson.label or DETECTED
    if lesson.label and all(log.label(label).isna().all() for log in logs):
        raise Refusal(f"No training well has labels under {label}.")
    if modes is not None:
        classes = modes.suggested() if lesson.peaks is None else dict(lesson.peaks)
        logs, label = modes.labelled(logs, classes, over=lesson.label), DETECTED
    for pick in lesson.picks:
        logs = [
            labelled_between(log, label, pick.name, pick.top_ft, pick.base_ft) if log.name == pick.well else log
            for log in logs
        ]
    return FaciesModel(logs, label, settings)
