"""How the fit uses the machine's cores."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from typing import Any, TypeVar

from joblib import Parallel, cpu_count, delayed
from threadpoolctl import threadpool_limits

Result = TypeVar("Result")
# Below this many rows the work is mostly Python's, which threads cannot share.
_MIN_ROWS, _MAX_THREADS = 10_000, 4


def one_blas_thread() -> AbstractContextManager[object]:
    """The fit's dense matrices are narrow, so BLAS threads cost more than they gain."""
    limits: AbstractContextManager[object] = threadpool_limits(1, user_api="blas")
    return limits


def thread_count(rows: int) -> int:
    return min(int(cpu_count()), _MAX_THREADS) if rows >= _MIN_ROWS else 1


def threaded(work: Callable[[Any], Result], items: Iterable[Any], rows: int) -> Iterator[Result]:
    """`map`, on several threads where a job of this many rows gains from them."""
    if thread_count(rows) == 1:
        return map(work, items)
    pool = Parallel(thread_count(rows), require="sharedmem", return_as="generator")
    results: Iterator[Result] = pool(map(delayed(work), items))
    return results
