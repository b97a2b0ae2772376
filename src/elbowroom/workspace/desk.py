"""The study that one visitor has open. All their tabs share it, and every change is stored at once."""

import threading
from collections.abc import Callable
from dataclasses import fields
from weakref import WeakValueDictionary

from elbowroom.errors import Refusal
from elbowroom.progress import Progress
from elbowroom.study.core import Study
from elbowroom.study.results import ArchivedStudy
from elbowroom.workspace.shelf import Shelf


class Desk:
    """`study` is None while the visitor is on the untouched starting study, which is not stored.

    `unsaved` says why the open study is not on disk, and `revision` counts its changes.
    """

    def __init__(self, visitor: str, start: str) -> None:
        self.shelf = Shelf(visitor)
        self.study: Study | None = None
        self.slot: str | None = None
        self.unsaved: str | None = None
        self.unopened: str | None = None
        self.revision = 0
        self._start, self._lock, self._resumed = start, threading.RLock(), False

    def resume(self) -> None:
        """Open what the visitor last had open, the first time that this is called."""
        with self._lock:
            if not self._resumed and (slot := self.shelf.bookmark(self._start)):
                try:
                    self.reopen(slot)
                except Refusal as refusal:
                    self.unopened = str(refusal)
            self._resumed = True

    def put(self, study: Study) -> None:
        """An edit replaces the stored study. Anything else is stored beside it."""
        with self._lock:
            old, slot = self.study, self.slot
            if old is None or not _continues(old, study):
                slot = self.shelf.new_slot()
            elif old.fit is not None and old.fit_key == study.fit_key:
                study = _with_fit(study, old)  # the fit may have ended while a page was making this edit
            self._show(study, slot)
            self.save()

    def add(self, study: Study) -> None:
        """Open `study` as a new stored study."""
        with self._lock:
            self._show(study, self.shelf.new_slot())
            self.save()

    def reopen(self, slot: str | None) -> None:
        """Open a stored study or, for None, the starting study."""
        with self._lock:
            self._show(None if slot is None else self.shelf.load(slot), slot)
            self.unsaved = None
            try:
                self.shelf.set_bookmark(self._start, slot)
            except Refusal as refusal:
                self.unsaved = str(refusal)

    def delete(self, slot: str) -> None:
        with self._lock:
            self.shelf.delete(slot)
            if slot == self.slot:
                self.reopen(None)
            elif self.unsaved:
                self.save()

    def save(self) -> None:
        """A failure leaves the study open, and the last good file in place."""
        with self._lock:
            if self.study is None or self.slot is None:
                return
            try:
                self.shelf.save(self.slot, self.study)
                self.shelf.set_bookmark(self._start, self.slot)
                self.unsaved = None
            except Refusal as refusal:
                self.unsaved = str(refusal)

    def fitting(self, study: Study) -> Callable[[Progress], None]:
        """A job that fits `study` and stores the fit with it, whether or not any tab is still open."""
        with self._lock:
            if study is not self.study:
                self.put(study)
            slot = str(self.slot)
        return lambda progress: self._land(slot, study.fitted(progress))

    def _land(self, slot: str, fitted: Study) -> None:
        with self._lock:
            if slot == self.slot and self.study is not None:
                self._show(_with_fit(self.study, fitted), slot)
                self.save()
            elif self.shelf.holds(slot):
                self.shelf.save(slot, _with_fit(self.shelf.load(slot), fitted))

    def _show(self, study: Study | None, slot: str | None) -> None:
        self.study, self.slot, self.unopened = study, slot, None
        self.revision += 1


def _continues(old: Study, new: Study) -> bool:
    """Whether `new` is an edit of `old`, so that storing it in the same slot loses nothing."""
    if new.wells is old.wells:
        return True
    same_wells = new.wells.table.well_id.equals(old.wells.table.well_id)
    return same_wells and (new.name, new.scenarios) == (old.name, old.scenarios) and _found(new) is _found(old)


def _found(study: Study) -> object:
    return study.archive if isinstance(study, ArchivedStudy) else (study.previous or study).fit


def _with_fit(now: Study, fitted: Study) -> Study:
    """Keep the edits that were made while the fit ran."""
    if now.fit is not None:
        return now
    return fitted.edited(**{f.name: getattr(now, f.name) for f in fields(Study) if f.name not in ("fit", "previous")})


# A desk lasts as long as a tab or a job holds it, so idle visitors cost no memory.
_desks: WeakValueDictionary[tuple[str, str], Desk] = WeakValueDictionary()
_desks_lock = threading.Lock()


def desk_of(visitor: str, start: str) -> Desk:
    """`start` names the starting study: a server started on another one opens that, not earlier work."""
    with _desks_lock:
        desk = _desks.setdefault((visitor, start), Desk(visitor, start))
    desk.resume()
    return desk
