"""Well ids. Each keeps the user's spelling, and has a key that every spelling of that well shares."""

import re
from decimal import Decimal

import pandas as pd

from elbowroom.errors import Refusal
from elbowroom.intake.tables import header_key

_SCIENTIFIC = r"\d(?:[.,]\d+[eE]\+?|[eE]\+)\d\d?"
_GROUPED = r"\d{1,3}(?:(?:,\d{3})+|(?:[. ]\d{3}){2,})"
_API = r"(?:\d\d){5,7}"
# A state, then a county: codes of counties are odd, in all but a few cases.
_LIKELY_API = r"(?:0[1-9]|[1-5]\d|6[01])\d\d[13579]\d+"
_DLS = r"^1?([0-9a-z]{2}\d{9}w\d)(\d\d?)$"
_NTS = r"^2?([0-9a-z]{2}[a-d]\d{3}[a-l]\d{3}[a-p]\d{2})(\d\d?)$"


def identify(text: pd.Series, header: str = "") -> pd.DataFrame:
    """Each cell's `well_id`, `key` and `bore`, which tells a well's sidetracks apart. All blank where it is no id."""
    codes, distinct = pd.factorize(text)
    ids = _whole(pd.Series(distinct, dtype="str"), header)
    bare = ids.str.replace(r"[-\s/._]", "", regex=True).str.lower()
    folded = ids.str.lower().str.replace(r"\s+", " ", regex=True)
    found = pd.DataFrame({"well_id": ids, "key": folded.str.replace(r"^0+(\d+)$", r"\1", regex=True), "bore": ""})
    lost_zero = bare.str.len() % 2 == 1
    digits = bare.mask(lost_zero, "0" + bare)
    api = digits.str.fullmatch(_API)
    if _are_api_numbers(digits[api], lost_zero[api], header):
        spelt = {"well_id": ids.mask(lost_zero, "0" + ids), "key": "api " + digits.str[:10], "bore": digits.str[10:]}
        found = found.mask(api, pd.DataFrame(spelt), axis=0)
    for pattern in (_DLS, _NTS):
        if (uwi := bare.str.match(pattern)).any():
            place, event = (bare[uwi].str.replace(pattern, group, regex=True) for group in (r"\1", r"\2"))
            found.loc[uwi, "key"], found.loc[uwi, "bore"] = "uwi " + place, event.str.zfill(2)
    if is_api_header(header):
        found = found.mask(bare.str.fullmatch("0+"), axis=0)
    return pd.DataFrame({name: found[name].array.take(codes, allow_fill=True) for name in found}, text.index)


def is_official(keys: pd.Series) -> pd.Series:
    """Which keys are API numbers or Canadian UWIs, all of whose spellings are one well."""
    return keys.str.match("api |uwi ")


def is_api_header(header: str) -> bool:
    return bool(re.search("api|uwi", header_key(header)))


def _whole(ids: pd.Series, header: str) -> pd.Series:
    """Without what a spreadsheet adds to an id. Refuses ids that it has rounded."""
    ids = ids.str.replace(r'^="(.*)"$|^\'(.+)$', r"\1\2", regex=True)
    # Beside ids like 7.1, the end of 7.0 is part of the name.
    if not ids.str.fullmatch(r"\d{1,8}[.,](?:[1-9]\d?|0[1-9])").any():
        ids = ids.str.replace(r"^(\d+)[.,]00?$", r"\1", regex=True)
    ids = ids.mask(ids.str.fullmatch(_GROUPED), ids.str.replace("[,. ]", "", regex=True))
    if (scientific := ids.str.fullmatch(_SCIENTIFIC)).any():
        numbers = [Decimal(cell.replace(",", ".")) for cell in ids[scientific]]
        if max(len(number.as_tuple().digits) for number in numbers) < min(9, max(map(Decimal.adjusted, numbers)) + 1):
            raise Refusal(
                f"the ids under '{header}' were rounded to scientific notation ({ids[scientific].iloc[0]}), as Excel "
                "does on saving a CSV, and their last digits are lost. Export the file again, with the ids as text."
            )
        ids[scientific] = [str(int(number)) for number in numbers]
    return ids


def _are_api_numbers(digits: pd.Series, lost_zero: pd.Series, header: str) -> bool:
    """Other long numbers must not be cut to ten digits, or given a zero."""
    if digits.empty or is_api_header(header):
        return not digits.empty
    likely = digits.str.fullmatch(_LIKELY_API) & ~(lost_zero & ~digits.str.match("0[1-5]"))
    return bool(likely.mean() > 0.8 and digits.str[:10].nunique() >= len(digits) / 3)
