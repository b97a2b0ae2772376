"""A first name for a study made from files."""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

import pandas as pd

from elbowroom.intake.vocabulary import words
from elbowroom.wells import WellSet

MAX_NAME_LENGTH = 80
# What any field's files might be called.
_COMMON_WORDS = re.compile(
    r"(wells?|headers?|laterals?|lines?|completions?|production|prod|monthly|surveys?|stations?|geology|rock|pozos"
    r"|data|table|list|export|download|archive|files?|book|sheet|template|final|copy|of|all|v|)\d*"
)
# Headers that say where wells are, the widest first.
_PLACES = ("basin|cuenca|play", "formation|formacion|reservoir", "field|yacimiento|area|county", "bench", "operator")


def study_name(file_names: Iterable[str], wells: WellSet) -> str:
    """The first file's name that says anything; else where most of the wells are, and their years."""
    for stem in (PurePosixPath(name.removesuffix(".gz")).stem for name in file_names):
        if not all(map(_COMMON_WORDS.fullmatch, words(stem).split("_"))):
            return stem[:MAX_NAME_LENGTH]
    return f"{next(_places(wells), 'Wells')[:60]} {_years(wells.table.first_production_date)}".strip()


def _places(wells: WellSet) -> Iterator[str]:
    """Each label of a place that over half of the wells share."""
    for place in _PLACES:
        for name, labels in wells.table.select_dtypes("str").items():
            if re.search(f"(?:{place})(?:_?name)?$", words(wells.columns[str(name)].header)):
                counts = labels.value_counts()
                if len(counts) and counts.iloc[0] > len(wells) / 2 and not (label := counts.index[0]).isdigit():
                    yield label.title() if len(label) > 3 and (label.isupper() or label.islower()) else label


def _years(dates: pd.Series) -> str:
    years = dates.dropna().dt.year
    return "–".join(str(year) for year in sorted({years.min(), years.max()})) if len(years) else ""
