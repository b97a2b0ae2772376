"""What a user can set about facies."""

from enum import StrEnum

from pydantic import Field

from elbowroom.settings import Frozen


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

    curves: tuple[str, ...] = Field(min_length=1, max_length=20)
    rule: Rule = Rule.BLEND
    normalise: bool = True
    density: Density = Density.NEIGHBOURS
    smoothing: int | None = Field(default=None, ge=3, le=300)
    seed: int = 0
