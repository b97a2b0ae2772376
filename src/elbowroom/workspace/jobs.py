"""Background jobs, which outlive the page that started them and take fair turns."""

import logging
import threading
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, Generic, TypeVar

from cachetools import TTLCache

from elbowroom.errors import Cancelled, Refusal
from elbowroom.progress import Progress

Result = TypeVar("Result")
_FAULT = "Elbowroom met a fault ({}) and stopped this work. Nothing was changed. Its terminal shows the details."


class Job(Generic[Result]):
    """`work` runs on its own thread, and is stopped at its next progress report after `cancel`."""

    def __init__(self, work: Callable[[Progress], Result]) -> None:
        self.fraction, self.message = 0.0, "Starting"
        self.future: Future[Result] = Future()
        self._work = [work]
        self._cancelled = threading.Event()

    def start(self) -> None:
        # A daemon, so that Ctrl+C stops the server without waiting for a fit.
        threading.Thread(target=self._run, name="elbowroom-job", daemon=True).start()

    def cancel(self) -> None:
        self._cancelled.set()

    @property
    def stopping(self) -> bool:
        return self._cancelled.is_set()

    def _run(self) -> None:
        work = self._work.pop()  # a finished job must not keep its study in memory
        try:
            self._report(0.0, "Starting")
            self.future.set_result(work(self._report))
        except MemoryError:
            self.future.set_exception(Refusal("There was not enough memory. Nothing was changed."))
        except (Refusal, Cancelled) as reason:
            self.future.set_exception(reason)
        except Exception as error:  # a fault of ours: its traceback is for the host, not the page
            logging.getLogger(__name__).exception("A background job failed")
            self.future.set_exception(Refusal(_FAULT.format(type(error).__name__)))

    def _report(self, fraction: float, message: str) -> None:
        if self.stopping:
            raise Cancelled
        self.fraction, self.message = fraction, message


class JobQueue:
    """Each visitor has one job of each name. No visitor gets every worker, and whoever runs fewest goes next."""

    def __init__(self, workers: int = 3, most_waiting: int = 100) -> None:
        self._workers, self._most_waiting = workers, most_waiting
        self._lock = threading.RLock()
        self._live: dict[tuple[str, str], Job[Any]] = {}
        self._ended: TTLCache[tuple[str, str], Job[Any]] = TTLCache(200, ttl=24 * 3600)
        self._waiting: list[tuple[str, Job[Any]]] = []
        self._running: dict[Job[Any], str] = {}

    def submit(self, visitor: str, name: str, work: Callable[[Progress], Result]) -> Job[Result]:
        """In place of this visitor's job of the same name."""
        with self._lock:
            self.cancel(visitor, name)
            if len(self._waiting) >= self._most_waiting:
                raise Refusal(f"The server is busy, with {len(self._waiting)} jobs waiting. Try again in a minute.")
            job = self._live[visitor, name] = Job(work)
            job.future.add_done_callback(lambda _: self._end(visitor, name, job))
            self._waiting.append((visitor, job))
            self._start_next()
            return job

    def find(self, visitor: str, name: str) -> Job[Any] | None:
        with self._lock:
            return self._live.get((visitor, name)) or self._ended.get((visitor, name))

    def forget(self, visitor: str, name: str) -> None:
        with self._lock:
            self._live.pop((visitor, name), None)
            self._ended.pop((visitor, name), None)

    def cancel(self, visitor: str, name: str) -> None:
        with self._lock:
            if (job := self._live.get((visitor, name))) is None:
                return
            job.cancel()
            if (visitor, job) in self._waiting:
                self._waiting.remove((visitor, job))
                job.future.set_exception(Cancelled())

    def _end(self, visitor: str, name: str, job: Job[Any]) -> None:
        with self._lock:
            self._running.pop(job, None)
            if self._live.get((visitor, name)) is job:
                self._ended[visitor, name] = self._live.pop((visitor, name))
            self._start_next()

    def _start_next(self) -> None:
        while self._waiting and len(self._running) < self._workers:
            busy = Counter(self._running.values())
            visitor, job = min(self._waiting, key=lambda entry: busy[entry[0]])
            if busy[visitor] >= self._workers - 1:
                break
            self._waiting.remove((visitor, job))
            self._running[job] = visitor
            job.start()
        for place, (_, job) in enumerate(self._waiting, 1):
            job.message = f"Waiting for other jobs to finish: number {place} in the queue"


queue = JobQueue()
