"""A facies model and what follows from it, each worked out once."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import pandas as pd

from elbowroom.digest import digest
from elbowroom.errors import Refusal
from elbowroom.geology.facies.accuracy import Accuracy, measure_accuracy
from elbowroom.geology.facies.model import Calls, FaciesModel
from elbowroom.geology.facies.modes import ModeMap, Samples, map_modes
from elbowroom.geology.facies.settings import FaciesSettings, Rule
from elbowroom.geology.facies.teaching import Lesson, teach
from elbowroom.geology.logs.filling import Filling, fill_curve
from elbowroom.geology.logs.log import Log, LogSet
from elbowroom.geology.logs.zones import ZoneAverages, zone_averages
from elbowroom.phrases import percent
from elbowroom.progress import Progress, part_of
from elbowroom.study.cache import stage
from elbowroom.study.surfaces import shown_unit
from elbowroom.study.tasks import Task
from elbowroom.units import Length

# About a second's work. A test refits the model for each well that it leaves out, so it is quick on fewer.
_QUICK_SAMPLES, _QUICK_TESTED = 30_000, 5_000


@dataclass(frozen=True, eq=False)
class FaciesStudy:
    logged: LogSet
    settings: FaciesSettings
    lesson: Lesson

    @cached_property
    def modes_key(self) -> str:
        return digest(self.logged.digest, self.settings.but(rule=Rule.BLEND))

    @cached_property
    def key(self) -> str:
        """The mode map's settings count only where its peaks teach."""
        classifier = self.settings.model_dump(exclude={"density", "smoothing"})
        return digest(self.logged.digest, classifier, self.lesson, self.lesson.needs_modes and self.modes_key)

    @property
    def modes(self) -> Task[ModeMap]:
        return Task("Finding peaks of density", self.modes_key, self._modes, self._is_small)

    @property
    def model(self) -> Task[FaciesModel]:
        return Task("Teaching the facies model", self.key, self._model, self._is_small)

    @property
    def accuracy(self) -> Task[Accuracy]:
        model = self.model()
        quick = len(model.codes) <= _QUICK_TESTED
        return Task("Testing the facies model", self.key, partial(measure_accuracy, model), quick)

    @property
    def averages(self) -> Task[ZoneAverages]:
        """With each facies' share. A well with too few curves to classify keeps its other averages."""
        return Task("Classifying every well", self.key, self._averages, self._is_small)

    def filling(self, curve: str) -> Task[Filling]:
        logs, curves = self.logged.logs, self.settings.curves
        key = digest(self.logged.digest, curve, curves)
        return Task("Modelling the curve", key, lambda _: fill_curve(logs, curve, curves), self._is_small)

    def calls(self, log: Log) -> Calls:
        return stage(lambda: self.model().predict(log), "facies calls", self.key, log.digest)

    @property
    def _is_small(self) -> bool:
        return self.logged.samples <= _QUICK_SAMPLES

    def _modes(self, progress: Progress) -> ModeMap:
        progress(0.0, "Normalising the logs")
        read = self.settings.model_dump(include={"curves", "normalise", "seed"})
        samples = stage(lambda: Samples.of(self.logged.logs, self.settings), "mode samples", self.logged.digest, read)
        progress(0.5, "Finding peaks of density")
        return map_modes(samples, self.settings)

    def _model(self, progress: Progress) -> FaciesModel:
        modes = self.modes(part_of(progress, 0, 0.5)) if self.lesson.needs_modes else None
        progress(0.5, "Teaching the facies model")
        return teach(self.logged.logs, self.settings, self.lesson, modes)

    def _averages(self, progress: Progress) -> ZoneAverages:
        model, logs, facies = self.model(), self.logged.logs, {}
        for done, log in enumerate(logs):
            progress(done / len(logs), f"Classifying {log.name}")
            try:
                facies[log.name] = model.predict(log).facies
            except Refusal:
                continue
        return zone_averages(logs, self.settings.curves, facies)


def averages_table(averages: ZoneAverages, length: Length) -> pd.DataFrame:
    """As users read it."""
    table = averages.table[["well", "zone"]].set_axis(["Well", "Zone"], axis=1)
    for name, column in averages.columns.items():
        unit, scale = shown_unit(column.unit, length)
        table[replace(column, unit=unit).title] = (averages.table[name] * scale).round(3)
    return table.assign(**{"Share with filled values": averages.table.filled_share.round(3)})


def facies_sentence(facies: FaciesStudy, accuracy: Accuracy | None) -> str:
    """`accuracy` is None until the test has ended."""
    count = len(facies.model().classes)
    if facies.lesson.label is None:
        found = f"The logs fall into {count} classes" if count > 1 else "The logs show only one class"
        return f"{found}, found from peaks of density. With no core, nothing tests them against the rock."
    if accuracy is None:
        return f"The model tells {count} facies apart. It has not yet been tested on a well that it has never seen."
    if (unseen := accuracy.unseen_wells) is None:
        return f"Only one well has labels, so the accuracy of these {count} facies on another well is unknown."
    commonest = unseen.counts.sum(axis=1).max() / unseen.counts.sum()
    return (
        f"In a well that it has never seen, the model picks the right one of {count} facies at "
        f"{percent(unseen.accuracy)} of depths. Always guessing the commonest gets {percent(commonest)}."
    )
