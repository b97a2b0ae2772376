"""study.json: the durable description of a study. docs/studies.md documents every key.

Released files must open for ever. To add, rename or drop a key here or in the settings, raise `FORMAT_VERSION`,
keep reading the older form, and add a sample of the new one to tests/workspace/samples.
"""

from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, BaseModel, StringConstraints

FORMAT, FORMAT_VERSION = "elbowroom-study", 1


class ColumnEntry(BaseModel):
    name: str
    label: str
    role: str
    unit: str
    fluid: Literal["oil", "gas", "boe"] | None
    months: int | float | None
    header: str


class ResultsEntry(BaseModel):
    method: int
    headline: str
    verdict: str
    tables: list[Annotated[str, StringConstraints(pattern=r"^[a-z_]{1,31}$")]]


class SurfaceEntry(BaseModel):
    column: str
    bench: str
    centre: tuple[float, float]
    notes: tuple[str, ...]
    method: dict[str, Any]


class Manifest(BaseModel):
    format: str = FORMAT
    version: int = FORMAT_VERSION
    name: str
    saved: AwareDatetime
    wells: int
    columns: list[ColumnEntry]
    notes: list[str]
    monthly: bool
    settings: dict[str, Any]
    scenarios: dict[str, dict[str, Any]]
    surfaces: list[SurfaceEntry]
    truth: dict[str, Any] | None
    results: ResultsEntry | None
    previous: bool
