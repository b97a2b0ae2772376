"""Dates in any spelling. A whole file has one order of day, month and year, and it is never guessed."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

import pandas as pd

from elbowroom.errors import Refusal
from elbowroom.intake.numbers import sample_of
from elbowroom.intake.questions import Question, Topic
from elbowroom.intake.tables import Table, header_key

ORDERS = {"month-first": "mdy", "day-first": "dmy", "year-first": "ymd"}
_AS_HEADED = {"month-first": "mmddyy", "day-first": "ddmmyy", "year-first": "yymmdd"}
_MONTH_NAMES = (
    "jan ene|feb fev|mar|apr abr avr|may mai|jun juin|jul juil|aug ago aou|sep set|oct okt out|nov|dec dic dez"
)
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES.split("|"), 1) for name in names.split()}
_TIME = r"[T ,]+\d{1,2}:\d\d.*$"
_THREE_NUMBERS = r"\d{1,2}[-/. ]+\d{1,2}[-/. ]+(?:\d{2}|\d{4})"
_EXCEL_ORIGIN = date(1899, 12, 30)
_FIRST_YEAR, _LAST_YEAR = 1901, 2150
# Two-digit years below this are in the present century.
_PIVOT_YEAR = 60


def parse_dates(table: Table, header: str, order: str | None = None) -> pd.Series:
    """The column as dates, NaT where a cell is none. Without an `order`, asks if the cells allow several."""
    codes, distinct = pd.factorize(table.cells[header])
    text = pd.Series(distinct, dtype="str").str.replace(_TIME, "", regex=True)
    plain = text.str.fullmatch(r"\d{4}-\d\d-\d\d")
    dates = pd.to_datetime(text.where(plain), format="%Y-%m-%d", errors="coerce").astype("datetime64[us]")
    if len(rest := text[~plain]):
        order = order or _order(table, header, _numeric(rest))
        read = {cell: _date(cell, ORDERS[order]) for cell in set(rest)}
        dates[~plain] = pd.Series([read[cell] for cell in rest], rest.index, "datetime64[us]")
    dates = dates.where(dates.dt.year.between(_FIRST_YEAR, _LAST_YEAR))
    return pd.Series(dates.array.take(codes, allow_fill=True), table.cells.index)


def _numeric(text: pd.Series) -> list[str]:
    """The distinct cells whose meaning depends on the order."""
    return list(text[text.str.fullmatch(_THREE_NUMBERS)].unique())


def _order(table: Table, header: str, cells: Sequence[str]) -> str:
    orders = _possible_orders(cells)
    if not orders:
        clash = [next(cell for cell in cells if _date(cell, a) and not _date(cell, b)) for a, b in _OPPOSITES]
        raise Refusal(
            f"{table.name}: '{header}' mixes month-first dates ({clash[0]}) with day-first ones ({clash[1]}). "
            "Write them all as year-month-day."
        )
    if len({tuple(_date(cell, ORDERS[order]) for cell in cells) for order in orders}) == 1:
        return orders[0]
    if stated := [order for order in orders if re.search(_AS_HEADED[order], header_key(header))]:
        return stated[0]
    for order in orders:
        if all((read := _date(cell, ORDERS[order])) is None or read.day == 1 for cell in cells):
            return order
    beside = (sample_of(table.cells[other]).str.replace(_TIME, "", regex=True) for other in table.headers)
    orders = [
        order for order in _possible_orders([c for text in beside for c in _numeric(text)]) if order in orders
    ] or orders
    if len(orders) == 1:
        return orders[0]
    raise _question(table, header, cells, orders)


_OPPOSITES = (("mdy", "dmy"), ("dmy", "mdy"))


def _possible_orders(cells: Sequence[str]) -> list[str]:
    """The orders that read every cell that any order reads."""
    orders = ["month-first", "day-first"]
    if cells and all(re.fullmatch(r"\d\d-\d\d-\d\d", cell) for cell in cells):
        orders.append("year-first")
    read = {order: {cell for cell in cells if _date(cell, ORDERS[order])} for order in orders}
    readable = set().union(*read.values())
    possible = [order for order in orders if read[order] == readable]
    # Nobody puts the month first between points.
    return ["day-first"] if "day-first" in possible and cells and all("." in cell for cell in cells) else possible


def _question(table: Table, header: str, cells: Sequence[str], orders: list[str]) -> Question:
    example = max(cells, key=lambda cell: len({_date(cell, ORDERS[order]) for order in orders} - {None}))
    readings = {order: read for order in orders if (read := _date(example, ORDERS[order]))}
    spelt = {order: f"{read.day} {read:%B %Y}" for order, read in readings.items()}
    return Question(
        f"{table.name}: day and month cannot be told apart in the dates under '{header}'. {example} could be "
        f"{' or '.join(spelt.values())}. Say which comes first, or write the dates as year-month-day.",
        Topic.DATES,
        table.name,
        {order: f"{order.replace('-', ' ').capitalize()}: {text}" for order, text in spelt.items()},
    )


def _date(cell: str, order: str) -> date | None:
    try:
        if re.fullmatch(r"[0-9]+([.,][0-9]+)?", cell) and not re.fullmatch(r"\d\d?\.\d{4}|\d{4}\.\d\d?", cell):
            return _from_number(re.split("[.,]", cell)[0])
        numbers = re.findall(r"[0-9]+", cell)
        names = (header_key(word) for word in re.findall(r"[^\W\d_]{3,}", cell))
        month = next(filter(None, (_MONTHS.get(name[:4]) or _MONTHS.get(name[:3]) for name in names)), None)
        return _from_parts(numbers, order) if month is None else _from_named_month(numbers, month)
    except (ValueError, OverflowError):
        return None


def _from_number(digits: str) -> date | None:
    """A year alone is taken at its middle."""
    match len(digits):
        case 4:
            return date(int(digits), 7, 1)
        case 5:
            return _EXCEL_ORIGIN + timedelta(int(digits))
        case 6 | 8:
            return date(int(digits[:4]), int(digits[4:6]), int(digits[6:] or 1))
        case 12 | 13:
            return date(1970, 1, 1) + timedelta(milliseconds=int(digits))
    return None


def _from_parts(numbers: list[str], order: str) -> date | None:
    if len(numbers) == 2 and 4 in map(len, numbers):
        month, year = sorted(numbers, key=len)
        return date(int(year), int(month), 1)
    if len(numbers) != 3:
        return None
    parts = dict(zip("ymd" if len(numbers[0]) == 4 else order, numbers, strict=True))
    return date(_year(parts["y"]), int(parts["m"]), int(parts["d"]))


def _from_named_month(numbers: list[str], month: int) -> date | None:
    if len(numbers) not in (1, 2):
        return None
    *day, year = numbers[::-1] if len(numbers[0]) == 4 else numbers
    return date(_year(year), month, int(day[0]) if day else 1)


def _year(digits: str) -> int:
    return int(digits) if len(digits) > 2 else int(digits) + (2000 if int(digits) < _PIVOT_YEAR else 1900)
