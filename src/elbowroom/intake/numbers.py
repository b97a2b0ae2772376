"""Numbers as people write them: decimal commas, thousands separators, signs of other kinds."""

import numpy as np
import pandas as pd
import pyarrow as pa

_PLAIN = r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
# A mark is surely decimal unless exactly three digits follow it and a plausible first group leads.
_SURELY_DECIMAL = r"[+-]?(?:\d*{m}(?:\d{{1,2}}|\d{{4,}})|(?:0|\d{{4,}})?{m}\d+|\d{{1,3}}(?:{t}\d{{3}})+{m}\d+)"
_SURELY_GROUPED = r"[+-]?\d{{1,3}}(?:{t}\d{{3}}){{2,}}"
_GROUPED = r"[+-]?[1-9]\d{{0,2}}(?:{t}\d{{2,3}})*{t}\d{{3}}(?:{m}\d*)?"
_MARKS = {".": {"m": r"\.", "t": ","}, ",": {"m": ",", "t": r"\."}}
_ORNAMENTS = "[ \u00a0\u202f\u2009'’$€£%]"
_SAMPLE_ROWS = 400


def sample_of(text: pd.Series) -> pd.Series:
    """Filled cells from all through the column, few enough to examine closely."""
    filled = text.dropna()
    return filled.iloc[:: len(filled) // _SAMPLE_ROWS + 1]


def normalised(text: pd.Series, form: str) -> pd.Series:
    """In one Unicode form, with plain spaces. Only the few cells that are not ASCII need the work."""
    if (plain := text.str.isascii()).sum() == text.count():
        return text
    foreign = text.notna() & ~plain
    return text.mask(foreign, text[foreign].str.normalize(form).str.replace("\N{NO-BREAK SPACE}", " "))


def decimal_votes(text: pd.Series) -> dict[str, int]:
    """How many cells can only be read with a decimal point, and how many only with a decimal comma."""
    bare = _bare(text[text.str.contains("[.,]")])
    sure = {mark: f"{_SURELY_DECIMAL}|{_SURELY_GROUPED}".format(**parts) for mark, parts in _MARKS.items()}
    return {mark: int(bare.str.fullmatch(f"(?:{pattern})(?:[eE][+-]?\\d+)?").sum()) for mark, pattern in sure.items()}


def two_way_numbers(text: pd.Series) -> pd.Series:
    """The cells, like 1,234, whose value depends on the decimal mark."""
    return text[_bare(text).str.fullmatch(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")]


def parse_numbers(text: pd.Series, decimal: str) -> pd.Series:
    """NaN for a cell that is blank or is no finite number."""
    plain = text.str.fullmatch(_PLAIN if decimal == "." else "[+-]?[0-9]+")
    if plain.sum() < text.count():
        text = text.where(plain, _respelt(text[~plain].dropna(), decimal))
    values = pa.array(text, pa.large_string()).cast(pa.float64()).to_numpy(zero_copy_only=False)
    return pd.Series(np.where(np.isfinite(values), values, np.nan), text.index)


def _respelt(text: pd.Series, decimal: str) -> pd.Series:
    bare = _bare(text)
    grouped = bare.str.fullmatch(_GROUPED.format(**_MARKS[decimal]))
    bare = bare.mask(grouped, bare.str.replace("," if decimal == "." else ".", ""))
    if decimal == ",":
        bare = bare.str.replace(",", ".")
    return bare.where(bare.str.fullmatch(_PLAIN))


def _bare(text: pd.Series) -> pd.Series:
    if text.str.fullmatch(r"-?[\d.,]*").all():
        return text
    signed = normalised(text, "NFKC").str.replace(_ORNAMENTS, "", regex=True).str.replace("^[−–]", "-", regex=True)
    return signed.str.replace(r"^(?:\(([\d.,]+)\)|([\d.,]+)-)$", r"-\1\2", regex=True)
