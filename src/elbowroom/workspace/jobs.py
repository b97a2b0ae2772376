"""Background jobs, which outlive the page that started them."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Generic, TypeVar

from cachetools import LRUCache

from elbowroom.errors import Cancelled
from elbowroom.progress import Progress

Result = TypeVar("Result")


class Job(Generic[Result]):
    """`work` runs on a worker thread, and is stopped at its next progress report after `cancel`."""

    def __init__(self, work: Callable[[Progress], Result]) -> None:
        self.fraction, self.message = 0.0, "Waiting for a free worker"
        self._cancelled = threading.Event()
        self.future: Future[Result] = _workers.submit(work, self._report)

    def cancel(self) -> None:
        self._cancelled.set()

    def _report(self, fraction: float, message: str) -> None:
        if self._cancelled.is_set():
            raise Cancelled
        self.fraction, self.message = fraction, message


_workers = ThreadPoolExecutor(2, "elbowroom-job")
jobs: LRUCache[tuple[str, str], Job[Any]] = LRUCache(256)
