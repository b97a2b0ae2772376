"""A table of text cells under its header, whatever file it came from."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from elbowroom.errors import Refusal
from elbowroom.intake.numbers import decimal_votes, normalised, parse_numbers, sample_of, two_way_numbers
from elbowroom.intake.questions import Question, Topic

MAX_COLUMNS = 2_000
MAX_ROWS = 20_000_000
HEADER_ROWS = 60
IsKnown = Callable[[str], bool]
SUMMARY_WORD = r"(?i)(?:grand ?|sub-?)?(?:totals?|sum|average|mean|promedio):?"

_BLANK_WORDS = ["", "-", "--", "–", "—", ".", "?", "na", "n/a", "n.a.", "nan", "nat", "null", "(null)", "<null>"]
_BLANK_WORDS += ["none", "<na>", "#n/a", "#value!", "#div/0!", "#ref!", "#num!", "#name?", "\\n", "s/d"]
_BLANKS = pa.array([spell(w) for w in _BLANK_WORDS for spell in (str.lower, str.upper, str.title)] + ["NaN", "NaT"])
_UNIT_CELL = re.compile(
    r"[(\[]?(ft|feet|m|metres|meters|deg|degrees|°|bbl|stb|mcf|m[3³]|lbs?|gal|%|days)(/\w+)?[)\]]?", re.I
)


@lru_cache(maxsize=4096)
def header_key(header: str) -> str:
    """A header without its case, accents, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", header).casefold())


@dataclass(frozen=True, eq=False)
class Table:
    """`cells` are stripped text, NaN where blank, indexed by their row number in the file.

    `decimal` is the decimal mark where the format or the user settles it, and `usual_decimal` the one to take
    when no cell does. A GIS layer also has `shapes`, one for each row, in the coordinate system `crs`.
    `blank_words` are each column's cells, such as NA, that were read as blank and could be a name.
    """

    name: str
    cells: pd.DataFrame
    decimal: str | None = None
    usual_decimal: str | None = "."
    shapes: pd.Series | None = None
    crs: str | None = None
    blank_words: Mapping[str, pd.Series] = field(default_factory=dict)

    @property
    def headers(self) -> list[str]:
        return list(self.cells.columns)

    def find(self, *names: str) -> str | None:
        """The header that matches the first of `names` that any does, whatever its case or punctuation."""
        keys = {header_key(header): header for header in reversed(self.headers)}
        matches = (name if name in self.cells else keys.get(header_key(name)) for name in names)
        return next((header for header in matches if header is not None), None)

    def header(self, name: str) -> str:
        """Like `find`, but refuses if there is no such column."""
        if (header := self.find(name)) is None:
            raise Refusal(f"{self.name} has no column '{name}'. Its columns are: {listed(self.headers, 30)}.")
        return header

    def is_numeric(self, header: str) -> bool:
        """Whether most of the column's filled cells are numbers."""
        sample = sample_of(self.cells[header])
        if sample.str.contains(r"\d").sum() <= 0.5 * len(sample):
            return False
        return any(parse_numbers(sample, mark).notna().sum() > 0.5 * len(sample) for mark in ".,")

    def numbers(self, header: str) -> pd.Series:
        """The column as floats: NaN where blank, or where the cell is no number."""
        return parse_numbers(self.cells[header], self._decimal_of(header))

    def strict_numbers(self, header: str) -> pd.Series:
        """Like `numbers`, but refuses a filled cell that is no number."""
        values, text = self.numbers(header), self.cells[header]
        if len(bad := text[values.isna()].dropna()):
            raise Refusal(
                f"{self.name}, row {bad.index[0]}: '{bad.iloc[0][:40]}' under '{header}' is not a number. "
                "Correct it or leave it blank."
            )
        return values

    def _decimal_of(self, header: str) -> str:
        if self.decimal:
            return self.decimal
        sample = sample_of(self.cells[header])
        if not sample.str.contains("[.,]").any():
            return "." if sample.count() == self.cells[header].count() else self._decimal or "."
        mark = _elected(decimal_votes(sample)) or self._decimal
        if mark is None and len(unclear := two_way_numbers(sample)):
            raise Question(
                f"{self.name}, row {unclear.index[0]}: '{unclear.iloc[0]}' under '{header}' could have a decimal "
                "mark or a thousands separator, and no other number tells which. Say which mark is the decimal.",
                Topic.DECIMAL,
                self.name,
                {"point": "A point, as in 1,234.5", "comma": "A comma, as in 1.234,5"},
            )
        return mark or "."

    @cached_property
    def _decimal(self) -> str | None:
        rows = self.cells.iloc[:: len(self.cells) // 200 + 1]
        cells = pd.concat([rows[header] for header in rows], ignore_index=True).dropna()
        return _elected(decimal_votes(cells)) or self.usual_decimal


def _elected(votes: dict[str, int]) -> str | None:
    return None if votes["."] == votes[","] else max(votes, key=votes.__getitem__)


def listed(names: Sequence[str], most: int = 5) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(name[:60] for name in names[:most]) + more


def find_header(rows: Sequence[Sequence[str]], is_known: IsKnown) -> tuple[int, tuple[int, int]]:
    """Which of a file's first rows is its header, and its score: known names, then names of any kind."""

    def score(row: Sequence[str]) -> tuple[int, int]:
        names = {cell.strip() for cell in row[: MAX_COLUMNS + 1] if re.search(r"[^\W\d_]", cell) and len(cell) < 200}
        figures = sum(
            bool(re.fullmatch(r"[-+\d.,/: ]*\d(?:[eE][-+]?\d+)?", cell.strip())) for cell in row[: MAX_COLUMNS + 1]
        )
        known = sum(map(is_known, names))
        return (known if known > 1 or not figures else 0), max(len(names) - figures, 0)

    scores = [score(row) for row in rows]
    return max(enumerate(scores), key=lambda found: found[1], default=(0, (0, 0)))


def tidy_table(
    name: str, header: Sequence[str], body: pd.DataFrame, decimal: str | None = None, usual_decimal: str | None = "."
) -> Table:
    """Text columns under distinct headers, without blank rows, repeats of the header or a row of units."""
    check_shape(name, len(body), len(header))
    header = [" ".join(cell.replace("\ufeff", "").split()) for cell in header]
    parts = [_blanked(normalised(body[column].astype("str"), "NFC").str.strip()) for column in body]
    cells = pd.DataFrame({place: text for place, (text, _) in enumerate(parts)}, body.index, copy=False)
    if (unwanted := _repeats_header(cells, header) | cells.isna().all(axis=1)).any():
        cells = cells[~unwanted]
    if len(cells) and _is_units_row(cells.iloc[0].dropna()):
        units = cells.iloc[0].fillna("").str.strip("()[]")
        header = [f"{cell} ({unit})" if unit else cell for cell, unit in zip(header, units, strict=True)]
        cells = cells.iloc[1:]
    kept = [place for place, cell in enumerate(header) if cell or cells[place].notna().any()]
    headers = _distinct([header[place] or f"Column {place + 1}" for place in kept])
    words = {title: found for title, place in zip(headers, kept, strict=True) if len(found := parts[place][1])}
    return Table(name, cells[kept].set_axis(headers, axis=1), decimal, usual_decimal, blank_words=words)


def check_shape(name: str, rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS or rows > MAX_ROWS:
        raise Refusal(
            f"{name} is past the limit of {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns. Export less at a time."
        )


def _blanked(text: pd.Series) -> tuple[pd.Series, pd.Series]:
    """The column without the cells that stand for a blank, and those of them that are words."""
    blank = pc.is_in(pa.array(text), _BLANKS).to_numpy(zero_copy_only=False)
    blanks = text[blank]
    return text.mask(blank) if len(blanks) else text, blanks[blanks.str.isalpha()]


def _repeats_header(cells: pd.DataFrame, header: Sequence[str]) -> pd.Series:
    named = [place for place, cell in enumerate(header) if cell]
    repeats = pd.Series(bool(named), cells.index)
    for place in named[-2:]:
        repeats &= cells[place] == header[place]
    return repeats


def _is_units_row(row: pd.Series) -> bool:
    units = sum(bool(_UNIT_CELL.fullmatch(cell)) for cell in row)
    return units >= len(row) / 2 and not any(re.search(r"^[-+.]?\d", cell) for cell in row)


def _distinct(headers: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    distinct = []
    for header in headers:
        while seen[header]:
            seen[header] += 1
            header = f"{header} #{seen[header]}"
        seen[header] += 1
        distinct.append(header)
    return distinct
