"""The processes that share a comparison's fits."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

from joblib import cpu_count
from joblib.externals.loky import ProcessPoolExecutor

Mapper: TypeAlias = Callable[..., Iterator[Any]]
# Each process takes 0.3 GiB, and about 1.5 GiB more for every 50,000 wells.
_MOST_WORKERS, _MOST_WELLS_AT_ONCE = 8, 150_000
_THREAD_LIMITS = ("LOKY_MAX_CPU_COUNT", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


def usual_workers(wells: int) -> int:
    """One for each core, but no more than a laptop's memory holds."""
    return max(min(int(cpu_count()), _MOST_WORKERS, _MOST_WELLS_AT_ONCE // wells), 1)


@contextmanager
def shared_map(workers: int) -> Iterator[Mapper]:
    """A `map`. Several workers start on every call's items at once, in the order given; one waits to be asked."""
    if workers == 1:
        yield map
        return
    threads = str(max(cpu_count() // workers, 1))
    pool = ProcessPoolExecutor(workers, env=dict.fromkeys(_THREAD_LIMITS, threads))
    try:
        yield pool.map
    finally:
        pool.shutdown(kill_workers=True)
