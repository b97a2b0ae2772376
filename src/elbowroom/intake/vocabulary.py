"""What a header means, by the table in aliases.toml."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from importlib.resources import files
from typing import Any, Literal, cast

from elbowroom.intake.tables import header_key
from elbowroom.units import DAYS_PER_MONTH
from elbowroom.wells import Fluid, Role

Scope = Literal["wells", "monthly", "survey"]
SCOPES: tuple[Scope, ...] = ("wells", "monthly", "survey")
_ALIASES = tomllib.loads(files("elbowroom.intake").joinpath("aliases.toml").read_text("utf-8"))
_MAX_OUTCOME_MONTHS = 48
_DATUMS = {"wgs84": "EPSG:4326", "nad83": "EPSG:4269", "nad27": "EPSG:4267"}
_DATUM = r"wgs(?:19)?84|nad(?:19)?(?:83|27)|(?:83|27|84)$"
_DATE_FORMAT = "(?:(?:ddmmm?|mmdd|mm)(?:yy){1,2}|(?:yy){1,2}mm(?:dd)?)$"
_GRID = r"epsg(?P<epsg>\d{4,6})|(?:utm(?:zone)?|zone)(?P<zone>\d{1,2})(?P<half>[ns](?!ad|orth|urf|h))?"


def _either(spellings: str) -> str:
    return "(?:" + "|".join(spellings.split()) + ")"


@dataclass(frozen=True)
class Unit:
    size: float
    spellings: str
    system: str | None = None


UNITS = {
    quantity: {name: Unit(**unit) for name, unit in units.items()} for quantity, units in _ALIASES["units"].items()
}


@dataclass(frozen=True)
class Vendor:
    """A source of exports, and its habits."""

    name: str
    headers: str
    system: str
    dates: str | None = None
    api_state: str | None = None
    units: Mapping[str, str] = field(default_factory=dict)


VENDORS = [Vendor(name, **habits) for name, habits in _ALIASES["sources"].items()]


@dataclass(frozen=True)
class Field:
    """Something that a column can hold. aliases.toml explains the parts."""

    name: str
    label: str
    spellings: str = ""
    type: Literal["number", "id", "text", "date", "flag", "coordinate"] = "number"
    within: str = "wells"
    quantity: str | None = None
    exact: bool = False
    role: str | None = None
    valid: list[float] | None = None
    typical: list[float] | None = None

    @property
    def units(self) -> dict[str, Unit]:
        return UNITS.get(self.quantity or "", {})

    @property
    def in_a_sentence(self) -> str:
        label = re.sub(" or [XY]$", "", self.label)
        return label if label.startswith("API") else label.lower()

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """Matches a header's key. The first named group that matched tells which spelling it is."""
        spellings = "|".join(f"(?P<s{rank}>{spelling})" for rank, spelling in enumerate(self.spellings.split()))
        return re.compile(f"(?:{spellings})(?:(?:in)?(?P<unit>{_unit_spellings(self.quantity)}))?")


PER_FOOT = {"proppant_lb": "proppant_lb_per_ft", "fluid_bbl": "fluid_bbl_per_ft"}
POINTS = {"heel": "Heel", "toe": "Toe or bottom hole", "surface": "Surface", "middle": "Midpoint"}
FIELDS = {name: Field(name, **parts) for name, parts in _ALIASES["fields"].items()} | {
    f"{point}_{axis}": Field(f"{point}_{axis}", f"{label} {axis} or {grid}", type="coordinate")
    for point, label in POINTS.items()
    for axis, grid in (("longitude", "X"), ("latitude", "Y"))
}


@dataclass(frozen=True)
class Match:
    """A header's field, with the unit or coordinate system that it states. A lower `rank` is a better match."""

    field: str
    rank: int = 0
    unit: str | None = None
    crs: str | None = None


@dataclass(frozen=True)
class Outcome:
    """A cumulative volume over a fixed window."""

    fluid: Fluid
    months: float
    unit: str | None = None

    @property
    def quantity(self) -> str:
        return "gas" if self.fluid == "gas" else "liquid"


@lru_cache(maxsize=4096)
def recognise(header: str, scope: Scope) -> Match | None:
    key = re.sub(_DATE_FORMAT, "", header_key(header.replace("%", "pct")))
    if not key or len(key) > 80:
        return None
    for meaning in FIELDS.values():
        if meaning.spellings and scope in meaning.within and (found := meaning.pattern.fullmatch(key)):
            rank = next(int(name[1:]) for name, text in found.groupdict().items() if text is not None)
            return Match(meaning.name, rank, unit_named(found["unit"], meaning.quantity))
    return _coordinate(key) if scope == "wells" else None


def is_known(header: str) -> bool:
    return any(recognise(header, scope) for scope in SCOPES) or outcome_in(header) is not None


def unit_named(text: str | None, quantity: str | None) -> str | None:
    """The unit of this quantity that `text` spells."""
    units, key = UNITS.get(quantity or "", {}), header_key((text or "").replace("%", "pct"))
    spelt = (name for name, unit in units.items() if text == name or re.fullmatch(_either(unit.spellings), key))
    return next(spelt, None)


def unit_ending(header: str, quantity: str | None) -> str | None:
    """The unit in which a header ends, whatever comes before."""
    parts = words(header).split("_")
    return next(filter(None, (unit_named("".join(parts[start:]), quantity) for start in range(1, len(parts)))), None)


def vendor_of(headers: Iterable[str]) -> Vendor | None:
    keys = set(map(header_key, headers))

    def signs(vendor: Vendor) -> int:
        return sum(bool(re.fullmatch(_either(vendor.headers), key)) for key in keys)

    best = max(VENDORS, key=signs)
    return best if signs(best) >= 2 else None


def words(header: str) -> str:
    """A header's words in lower case, joined by underscores."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", header) if not unicodedata.combining(c))
    return re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", plain).casefold()).strip("_")


def family_role(header: str) -> Role | None:
    """The role of a numeric column that is none of the fields, if its words tell."""
    text = re.sub(r"(?<=[a-z])(?=\d)|(?<=\d)(?=[a-z])", "_", words(header))
    families: list[dict[str, Any]] = _ALIASES["families"]
    return next((Role(f["role"]) for f in families if re.search(f"(?:^|_){_either(f['words'])}(?:_|$)", text)), None)


_FILLER = r"(?:_?(?:first|1st|cum|cumulative|cumul|total|prod|production|produced|volume|vol|ip|in|at|of|acum))*"
_YEAR_ONE = r"(?<![a-z])(?:(?:year|yr|y)_?(?:0?1|one)|one_year)(?![a-z\d])"
_WINDOW = r"_?(?P<count>\d{1,4})?_?(?P<span>months?|mos?|mons?|mths?|meses|m|days?|dias|d|years?|yrs?|y)?"


@lru_cache(maxsize=4096)
def outcome_in(header: str) -> Outcome | None:
    text = words(header[:80]).replace("twelve", "12").replace("six", "6")
    text = re.sub(_YEAR_ONE, "1_year", text)
    if not (named := re.search(r"oil|liquids?|petroleo|gas|(?<![mk])boe", text)):
        return None
    fluid = cast(Fluid, named[0] if named[0] in ("gas", "boe") else "oil")
    rest = re.sub("_+", "_", f"{text[: named.start()]}_{text[named.end() :]}").strip("_")
    found = re.fullmatch(rf"{_FILLER}{_WINDOW}{_FILLER}(?:_(?P<unit>\w+))?", rest)
    if not found or not (months := _months(found["count"], found["span"], rest)):
        return None
    unit = unit_named(found["unit"], Outcome(fluid, months).quantity)
    # An IP with no unit of volume is a daily rate.
    if (found["unit"] or "ip" in rest) and unit is None:
        return None
    return Outcome(fluid, months, unit) if 2.9 < months <= _MAX_OUTCOME_MONTHS else None


def _months(count: str | None, span: str | None, rest: str) -> float | None:
    if count is None:
        return 12 if (span or "").startswith("y") and re.search("first|1st", rest) else None
    in_days = span.startswith("d") if span else int(count) > 60 or "ip" in rest
    return round(int(count) / DAYS_PER_MONTH) if in_days else int(count) * (12 if (span or "").startswith("y") else 1)


def _unit_spellings(quantity: str | None) -> str:
    return "|".join(_either(unit.spellings) for unit in UNITS.get(quantity or "", {}).values()) or "(?!)"


def _coordinate(key: str) -> Match | None:
    grid = re.search(_GRID, key)
    key = re.sub(_GRID, "", key)
    named = re.search(_DATUM, key)
    datum = next(name for name in _DATUMS if name[-2:] == named[0][-2:]) if named else None
    for place, (name, spellings) in enumerate(_ALIASES["axes"].items()):
        axis, ending = (
            _either(spellings),
            f"(?:dd|dms|(?:dec|decimal)?deg(?:rees)?|decimal|(?P<unit>{_unit_spellings('length')}))?",
        )
        for pattern in (f"(?P<point>.*?){axis}{ending}", f"{axis}(?P<point>.+?){ending}"):
            found = re.fullmatch(pattern, re.sub(_DATUM, "", key))
            if found and (point := _point(found["point"])):
                # Degrees come before a grid, and a datum that needs no shift before one that does.
                rank = 100 * (name in ("x", "y")) + 2 * point[1] + (datum == "nad27")
                crs = _grid_crs(grid, datum) if grid else _DATUMS.get(datum or "")
                meaning = f"{point[0]}_{('longitude', 'latitude')[place % 2]}"
                return Match(meaning, rank, unit_named(found["unit"], "length"), crs)
    return None


def _point(text: str) -> tuple[str, int] | None:
    """The point that `text` names, and the rank of that spelling."""
    spelt = (
        (point, rank)
        for point, spellings in _ALIASES["points"].items()
        for rank, spelling in enumerate(spellings.split())
        if re.fullmatch(spelling, text)
    )
    return next(spelt, None) if text else ("surface", 20)


def _grid_crs(grid: re.Match[str], datum: str | None) -> str:
    if grid["epsg"]:
        return f"EPSG:{grid['epsg']}"
    first = {"nad83": 26900, "nad27": 26700}.get(datum or "", 32700 if grid["half"] == "s" else 32600)
    return f"EPSG:{first + int(grid['zone'])}"
