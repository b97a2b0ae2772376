"""Stages that a background job works out, and that a page shows once they are there without ever waiting."""

from collections.abc import Callable
from typing import Any
from weakref import WeakValueDictionary

from elbowroom.digest import digest
from elbowroom.study.cache import Value, stage

# Weak, so that the stage cache alone decides how long a result is kept.
_finished: WeakValueDictionary[str, Any] = WeakValueDictionary()


def slow_stage(compute: Callable[[], Value], *inputs: object) -> Value:
    """As `stage`, and `finished` finds the result from then on."""
    result = _finished[digest(*inputs)] = stage(compute, *inputs)
    return result


def finished(*inputs: object) -> Any:
    """The result for these inputs, or None if it is not there yet."""
    return _finished.get(digest(*inputs))
