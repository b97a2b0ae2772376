"""One well's logs."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from elbowroom.arrays import Flags, Floats
from elbowroom.digest import digest
from elbowroom.geology.logs.curves import KINDS, ft_per, is_resistivity, standard_name

CORE, ZONE = "Core facies", "Zone"
MAX_CLASSES = 50
_USUAL_CURVES = ("GR", "RHOB", "NPHI", "DTC", "RDEP")


@dataclass(frozen=True, eq=False)
class Log:
    """Rows are in the file's order, and `depth` is in the file's unit.

    Known curves go by their standard names and units. `labels` holds columns of text, such as core facies, and
    `filled` marks the values of a curve that were modelled and not measured.
    """

    name: str
    depth: Floats
    depth_unit: str
    curves: pd.DataFrame
    units: dict[str, str]
    labels: pd.DataFrame = field(default_factory=pd.DataFrame)
    filled: pd.DataFrame = field(default_factory=pd.DataFrame)
    api: str = ""
    longitude: float = np.nan
    latitude: float = np.nan
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.depth)

    @cached_property
    def digest(self) -> str:
        header = (self.name, self.api, self.depth_unit, self.units, self.longitude, self.latitude)
        return digest(header, self.depth, self.curves, self.labels, self.filled)

    @cached_property
    def depth_ft(self) -> Floats:
        """A depth with no unit is taken as feet, and the reader says so."""
        return self.depth * (ft_per(self.depth_unit) or 1.0)

    @cached_property
    def step_ft(self) -> float:
        steps = np.diff(np.unique(self.depth_ft))
        return float(np.median(steps)) if len(steps) else 1.0

    def find(self, name: str) -> str | None:
        """The curve that a user means: by its own name in any case, or else by any alias of its kind."""
        return _named(self._curve_names, name) or _named(self._curve_names, standard_name(name) or name)

    @cached_property
    def _curve_names(self) -> list[str]:
        return list(self.curves)

    def title(self, curve: str) -> str:
        """A curve's name in words, with its unit."""
        found = self.find(curve) or curve
        label, unit = KINDS[found].label if found in KINDS else found, self.units.get(found, "")
        return f"{label} ({unit})" if unit else label

    def is_logarithmic(self, curve: str) -> bool:
        return is_resistivity(self.units.get(self.find(curve) or "", ""))

    def scaled(self, curves: Sequence[str]) -> Floats:
        """A column for each curve, with resistivity as its logarithm to base ten, and NaN for a curve that it lacks."""
        values = np.full((len(self), len(curves)), np.nan)
        for place, curve in enumerate(curves):
            if found := self.find(curve):
                values[:, place] = self.curves[found].to_numpy()
        logarithmic = [self.is_logarithmic(curve) for curve in curves]
        values[:, logarithmic] = np.log10(np.where(values > 0, values, np.nan)[:, logarithmic])
        return values

    def was_filled(self, curves: Sequence[str]) -> Flags:
        """A column for each curve: whether each of its values was modelled."""
        marks = np.zeros((len(self), len(curves)), bool)
        for place, curve in enumerate(curves):
            if (found := self.find(curve)) in self.filled:
                marks[:, place] = self.filled[found]
        return marks

    def label(self, name: str) -> pd.Series:
        """The class at each depth as text, from a column of text or of codes; blank where there is none."""
        if found := _named(self.labels, name):
            return self.labels[found]
        if found := _named(self.curves, name):
            return code_text(self.curves[found])
        return pd.Series(np.nan, self.curves.index, "str")

    def with_label(self, name: str, classes: pd.Series) -> Self:
        labels = self.labels.reindex(self.curves.index)
        return replace(self, labels=labels.assign(**{name: pd.Series(classes.to_numpy(), dtype="str")}))


def _named(names: Iterable[str], wanted: str) -> str | None:
    return next((name for name in names if name.casefold() == wanted.strip().casefold()), None)


def code_text(codes: pd.Series) -> pd.Series:
    """30000.0 as "30000"."""
    return codes.map({code: f"{code:.15g}" for code in codes.dropna().unique()}).astype("str")


@dataclass(frozen=True, eq=False)
class LogSet:
    """Logged wells, with any faults between them as lines of (longitude, latitude)."""

    logs: tuple[Log, ...]
    faults: tuple[Floats, ...] = ()
    synthetic: bool = False
    notes: tuple[str, ...] = ()

    @cached_property
    def digest(self) -> str:
        return digest([log.digest for log in self.logs], *self.faults)

    @cached_property
    def samples(self) -> int:
        return sum(map(len, self.logs))

    @cached_property
    def curves(self) -> list[str]:
        """Those that most wells have come first."""
        return [name for name, _ in Counter(name for log in self.logs for name in log.curves).most_common()]

    @cached_property
    def usual_curves(self) -> list[str]:
        """The standard curves that most wells have, or failing those the commonest."""
        shared = [name for name in _USUAL_CURVES if 2 * sum(name in log.curves for log in self.logs) > len(self.logs)]
        return shared or [name for name in self.curves if name not in self.labels][:3]

    @cached_property
    def labels(self) -> list[str]:
        """The columns that could name classes: text, or a few whole numbers. The likeliest comes first."""
        kinds: dict[str, int] = {}
        for log in self.logs:
            others = ((name, log.curves[name]) for name in log.curves if name not in KINDS)
            codes = [(name, column) for name, column in others if (column.dropna() % 1 == 0).all()]
            columns = [*log.labels.items(), *codes]
            kinds |= {name: max(column.nunique(), kinds.get(name, 0)) for name, column in columns if name != ZONE}
        names = [name for name, count in kinds.items() if 1 < count <= MAX_CLASSES]
        return sorted(names, key=lambda name: (name != CORE, not re.search("(?i)facies|lith", name), -kinds[name]))


def titled(logs: Sequence[Log], curve: str) -> str:
    return next((log.title(curve) for log in logs if log.find(curve)), curve)
