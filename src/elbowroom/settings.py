"""Everything that a user can set and that changes a result."""

import tomllib
from typing import Any, Literal, Self

import tomli_w
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from elbowroom.errors import Refusal


class Frozen(BaseModel):
    """Immutable, validated settings. A misspelt name is an error, not a silent default."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @classmethod
    def checked(cls, values: dict[str, Any]) -> Self:
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
            raise Refusal(f"These settings cannot be used. {'; '.join(faults)}.") from None

    def but(self, **changes: Any) -> Self:
        return self.checked({**dict(self), **changes})


class SpacingRules(Frozen):
    """The thresholds that define a neighbour. The industry has no standard, so each is a setting."""

    max_angle_deg: float = Field(default=25.0, gt=0, le=60)
    min_overlap: float = Field(default=0.10, gt=0, le=1)
    max_horizontal_ft: float = Field(default=2640.0, ge=100, le=10560)
    max_vertical_ft: float = Field(default=500.0, ge=0, le=5000)
    sibling_days: float = Field(default=180.0, ge=0, le=1500)
    same_zone_ft: float = Field(default=100.0, ge=0, le=5000)
    bounded_ft: float = Field(default=1320.0, gt=0, le=10560)


class FitSettings(Frozen):
    """What to fit. `None` leaves the choice to the columns' roles."""

    outcome: str | None = None
    where: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    controls: tuple[str, ...] | None = None
    modifiers: tuple[str, ...] | None = None
    folds: int = Field(default=5, ge=2, le=20)
    repeats: int = Field(default=2, ge=1, le=10)
    seed: int = Field(default=0, ge=0, lt=2**31)


class Settings(Frozen):
    length_unit: Literal["ft", "m"] = "ft"
    spacing: SpacingRules = SpacingRules()
    fit: FitSettings = FitSettings()

    @classmethod
    def from_toml(cls, text: str) -> Self:
        try:
            return cls.checked(tomllib.loads(text))
        except tomllib.TOMLDecodeError as error:
            raise Refusal(f"The settings file is not valid TOML: {error}.") from None

    def to_toml(self) -> str:
        return tomli_w.dumps(self.model_dump(mode="json", exclude_none=True))
