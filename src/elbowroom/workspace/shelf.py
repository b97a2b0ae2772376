"""One visitor's stored studies. Space is bounded by refusing a save, never by deleting anything."""

import os
import secrets
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from elbowroom.digest import digest
from elbowroom.errors import Refusal
from elbowroom.study.core import Study
from elbowroom.workspace.files import PARTIAL, home, make_private_folder, write_atomically
from elbowroom.workspace.study_file import ENDING, load_study, read_manifest, study_bytes

MAX_STUDIES = 100
_OWN_GB, _ALL_GB = 2.0, 20.0
_ABANDONED_SECONDS = 600


@dataclass(frozen=True)
class Stored:
    """A line in the list of stored studies. `wells` is None where the file cannot be read."""

    path: Path
    name: str
    wells: int | None
    fitted: bool
    saved: datetime

    @property
    def slot(self) -> str:
        return self.path.stem

    @classmethod
    def at(cls, path: Path) -> "Stored":
        try:
            manifest = read_manifest(path)
        except Refusal:
            return cls(path, "Unreadable study", None, False, datetime.fromtimestamp(path.stat().st_mtime, UTC))
        return cls(path, manifest.name, manifest.wells, manifest.results is not None, manifest.saved)


class Shelf:
    """Each study has a slot, whose name the server chooses."""

    def __init__(self, visitor: str) -> None:
        self._folder = _all_shelves() / digest(visitor)

    @staticmethod
    def new_slot() -> str:
        return secrets.token_hex(8)

    def studies(self) -> list[Stored]:
        """The newest first."""
        return _listed(self._folder, f"*{ENDING}")

    def holds(self, slot: str) -> bool:
        return self._path(slot).exists()

    def load(self, slot: str) -> Study:
        if not self.holds(slot):
            raise Refusal("That study has been deleted.")
        return load_study(self._path(slot))

    def save(self, slot: str, study: Study) -> None:
        content = study_bytes(study)
        make_private_folder(self._folder)
        self._clear_abandoned_saves()
        self._check_room(self._path(slot), len(content))
        write_atomically(self._path(slot), content)

    def delete(self, slot: str) -> None:
        self._path(slot).unlink(missing_ok=True)

    def bookmark(self, start: str) -> str | None:
        """The slot last worked on by way of this starting study."""
        mark = self._folder / f"{start}.bookmark"
        slot = mark.read_text() if mark.exists() else ""
        return slot if slot and self.holds(slot) else None

    def set_bookmark(self, start: str, slot: str | None) -> None:
        mark = self._folder / f"{start}.bookmark"
        if slot is None:
            mark.unlink(missing_ok=True)
        elif slot != self.bookmark(start):
            write_atomically(mark, slot.encode())

    def _path(self, slot: str) -> Path:
        return self._folder / f"{slot}{ENDING}"

    def _clear_abandoned_saves(self) -> None:
        """A server killed during a save leaves part of a file behind."""
        for partial in self._folder.glob(f".*{PARTIAL}"):
            with suppress(OSError):
                if time.time() - partial.stat().st_mtime > _ABANDONED_SECONDS:
                    partial.unlink()

    def _check_room(self, path: Path, size: int) -> None:
        others = {found: _size(found) for found in _all_shelves().glob(f"*/*{ENDING}") if found != path}
        own = [taken for found, taken in others.items() if found.parent == self._folder]
        own_gb = float(os.environ.get("ELBOWROOM_USER_GB", _OWN_GB))
        all_gb = float(os.environ.get("ELBOWROOM_TOTAL_GB", _ALL_GB))
        if len(own) >= MAX_STUDIES or sum(own) + size > own_gb * 2**30:
            raise Refusal(f"Your stored studies have reached the limit of {MAX_STUDIES} or {own_gb:g} GB. Delete some.")
        if sum(others.values()) + size > all_gb * 2**30:
            raise Refusal(f"This server's stored studies have reached the limit of {all_gb:g} GB. Tell its host.")


def every_stored_study() -> list[Stored]:
    """All visitors' studies, for the host's command line."""
    return _listed(_all_shelves(), f"*/*{ENDING}")


def _all_shelves() -> Path:
    return home() / "studies"


def _listed(folder: Path, pattern: str) -> list[Stored]:
    return sorted(map(Stored.at, folder.glob(pattern)), key=lambda stored: stored.saved, reverse=True)


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:  # its owner has just deleted it
        return 0
