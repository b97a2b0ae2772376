"""What a user can set about facies."""

from enum import StrEnum

from pydantic import Field, field_validator

from elbowroom.errors import Refusal
from elbowroom.settings import Frozen

MAX_CURVES = 20


class Rule(StrEnum):
    """How a depth is given its class."""

    BLEND = "blend"
    LINEAR = "linear"
    QUADRATIC = "quadratic"
    NEAREST = "nearest"


class Density(StrEnum):
    NEIGHBOURS = "neighbours"
    KERNEL = "kernel"


class FaciesSettings(Frozen):
    """`smoothing` is the mode map's neighbourhood, in samples; None suits it to their number."""

    curves: tuple[str, ...]
    rule: Rule = Rule.BLEND
    normalise: bool = True
    density: Density = Density.NEIGHBOURS
    smoothing: int | None = Field(default=None, ge=3, le=300)
    seed: int = 0

    @field_validator("curves")
    @classmethod
    def _some_curves(cls, curves: tuple[str, ...]) -> tuple[str, ...]:
        if not 0 < len(curves) <= MAX_CURVES:
            raise Refusal(f"A facies model reads 1 to {MAX_CURVES} curves, not {len(curves)}.")
        return curves
