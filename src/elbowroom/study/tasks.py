"""A stage that may be slow, so that a page can ask for it without waiting."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from elbowroom.progress import Progress, silent
from elbowroom.study import cache

Value = TypeVar("Value")


@dataclass(frozen=True)
class Task(Generic[Value]):
    """Calling it gives the result, worked out once for each `key`. Only a `quick` one is worth a page's wait."""

    title: str
    key: str
    compute: Callable[[Progress], Value]
    quick: bool

    def __call__(self, progress: Progress = silent) -> Value:
        return cache.stage(lambda: self.compute(progress), self.title, self.key)

    def finished(self) -> Value | None:
        """The result, if it is already there."""
        result: Value | None = cache.finished(self.title, self.key)
        return result
