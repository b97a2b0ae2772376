"""One bounded cache for every stage. Values are immutable and keyed by content, so users can share it."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
import pandas as pd
from cachetools import LRUCache, cached

from elbowroom.digest import digest

Value = TypeVar("Value")
_BUDGET_BYTES, _LEAST_BYTES = 2**30, 2**19


def _bytes(value: object, depth: int = 5) -> int:
    if isinstance(value, pd.DataFrame | pd.Series):
        return int(np.sum(value.memory_usage()))
    if isinstance(value, np.ndarray):
        return value.nbytes
    if isinstance(value, bytes | str):
        return len(value)
    parts = value.values() if isinstance(value, dict) else getattr(value, "__dict__", {}).values()
    return (
        sum(_bytes(part, depth - 1) for part in (value if isinstance(value, tuple | list) else parts)) if depth else 0
    )


_changed = threading.Condition()
_results: LRUCache[str, Any] = LRUCache(_BUDGET_BYTES, getsizeof=lambda value: max(_bytes(value), _LEAST_BYTES))


@cached(_results, key=lambda key, compute: key, condition=_changed)
def _once(key: str, compute: Callable[[], Any]) -> Any:
    return compute()


def stage(compute: Callable[[], Value], *inputs: object) -> Value:
    """The result of `compute`, worked out once for each `inputs`, which must name it and all that it reads."""
    return cast(Value, _once(digest(*inputs), compute))


def finished(*inputs: object) -> Any:
    """The stage's result if it is there, else None. It never computes or waits for work."""
    with _changed:
        return _results.get(digest(*inputs))
