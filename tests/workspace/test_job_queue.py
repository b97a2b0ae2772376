import threading

import pytest

from elbowroom.errors import Cancelled, Refusal
from elbowroom.workspace.jobs import JobQueue

PATIENCE_S = 60


class Held:
    """Work that runs until it is released."""

    def __init__(self):
        self.started, self.released = threading.Event(), threading.Event()

    def __call__(self, progress):
        self.started.set()
        self.released.wait(PATIENCE_S)
        progress(1.0, "Done")
        return "result"


def test_one_visitor_cannot_take_every_worker_and_a_newcomer_goes_before_their_backlog():
    queue, work = JobQueue(workers=3), {name: Held() for name in ("a1", "a2", "a3", "b1", "c1")}
    jobs = {name: queue.submit(name[0], name, held) for name, held in work.items()}
    assert work["b1"].started.wait(PATIENCE_S)
    assert "in the queue" in jobs["a3"].message
    work["a1"].released.set()
    assert work["c1"].started.wait(PATIENCE_S)
    assert not work["a3"].started.is_set()
    for held in work.values():
        held.released.set()
    assert {job.future.result(PATIENCE_S) for job in jobs.values()} == {"result"}


def test_a_second_job_of_one_name_cancels_the_first_and_others_cannot_see_it():
    queue, held = JobQueue(), Held()
    first, second = queue.submit("a", "fit", held), queue.submit("a", "fit", lambda progress: 2)
    held.released.set()
    assert isinstance(first.future.exception(PATIENCE_S), Cancelled)
    assert second.future.result(PATIENCE_S) == 2
    assert (queue.find("a", "fit"), queue.find("b", "fit")) == (second, None)


def test_a_full_queue_refuses_and_a_waiting_job_cancels_at_once():
    queue, held = JobQueue(workers=2, most_waiting=1), Held()
    queue.submit("a", "fit", held)
    waiting = queue.submit("a", "report", held)
    with pytest.raises(Refusal, match="busy"):
        queue.submit("a", "validation", held)
    queue.cancel("a", "report")
    assert isinstance(waiting.future.exception(0), Cancelled)
    held.released.set()


def test_a_fault_in_a_job_is_a_message_for_the_page_and_a_traceback_for_the_log(caplog):
    with pytest.raises(Refusal, match=r"ZeroDivisionError.*Nothing was changed"):
        JobQueue().submit("a", "fit", lambda progress: 1 / 0).future.result(PATIENCE_S)
    assert "Traceback" in caplog.text


def test_a_job_that_runs_out_of_memory_is_a_refusal():
    def greedy(progress):
        raise MemoryError

    with pytest.raises(Refusal, match="not enough memory"):
        JobQueue().submit("a", "fit", greedy).future.result(PATIENCE_S)
