"""A facies model and what follows from it, each worked out once."""

from dataclasses import dataclass
from functools import cached_property

from elbowroom.digest import digest
from elbowroom.errors import Refusal
from elbowroom.geology.facies.accuracy import Accuracy, measure_accuracy
from elbowroom.geology.facies.model import Calls, FaciesModel
from elbowroom.geology.facies.modes import ModeMap, map_modes
from elbowroom.geology.facies.settings import FaciesSettings, Rule
from elbowroom.geology.facies.teaching import Lesson, teach
from elbowroom.geology.logs.log import Log, LogSet
from elbowroom.geology.logs.zones import ZoneAverages, zone_averages
from elbowroom.phrases import percent
from elbowroom.progress import Progress, part_of, silent
from elbowroom.study.cache import stage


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

    def modes(self, progress: Progress = silent) -> ModeMap:
        return stage(lambda: map_modes(self.logged.logs, self.settings, progress), "modes", self.modes_key)

    def model(self, progress: Progress = silent) -> FaciesModel:
        modes = self.modes(progress) if self.lesson.needs_modes else None
        return stage(lambda: teach(self.logged.logs, self.settings, self.lesson, modes), "facies model", self.key)

    def accuracy(self, progress: Progress = silent) -> Accuracy:
        model = self.model(part_of(progress, 0, 0.2))
        return stage(lambda: measure_accuracy(model, part_of(progress, 0.2, 1)), "facies accuracy", self.key)

    def calls(self, log: Log) -> Calls:
        return stage(lambda: self.model().predict(log), "facies calls", self.key, log.digest)

    def averages(self, progress: Progress = silent) -> ZoneAverages:
        """With each facies' share. A well with too few curves to classify keeps its other averages."""
        return stage(lambda: self._averages(progress), "zone averages", self.key)

    def _averages(self, progress: Progress) -> ZoneAverages:
        model, logs, facies = self.model(), self.logged.logs, {}
        for done, log in enumerate(logs):
            progress(done / len(logs), f"Classifying {log.name}")
            try:
                facies[log.name] = model.predict(log).facies
            except Refusal:
                continue
        return zone_averages(logs, self.settings.curves, facies)


def facies_sentence(facies: FaciesStudy, accuracy: Accuracy) -> str:
    count, unseen = len(facies.model().classes), accuracy.unseen_wells
    if facies.lesson.label is None:
        found = f"The logs fall into {count} classes" if count > 1 else "The logs show only one class"
        return f"{found}, found from peaks of density. With no core, nothing tests them against the rock."
    if unseen is None:
        return f"Only one well has labels, so the accuracy of these {count} facies on another well is unknown."
    commonest = unseen.counts.sum(axis=1).max() / unseen.counts.sum()
    return (
        f"In a well that it has never seen, the model picks the right one of {count} facies at "
        f"{percent(unseen.accuracy)} of depths. Always guessing the commonest gets {percent(commonest)}."
    )
