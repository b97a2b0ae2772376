"""How long work reports on itself."""

from collections.abc import Callable
from typing import TypeAlias

# Called with the fraction done and what is happening. It may raise `Cancelled` to stop the work.
Progress: TypeAlias = Callable[[float, str], None]


def silent(fraction: float, message: str) -> None:
    """Report nothing."""


def part_of(progress: Progress, start: float, end: float) -> Progress:
    """A reporter for one stage, whose 0 to 1 covers `start` to `end` of the whole."""
    return lambda fraction, message: progress(start + (end - start) * fraction, message)
