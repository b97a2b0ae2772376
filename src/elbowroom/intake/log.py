"""The record of one reading: every guess, doubt and row left out."""

from dataclasses import dataclass, field

import pandas as pd

from elbowroom.wells import LEFT_OUT_COLUMNS


@dataclass
class Log:
    """`units` holds each column's unit and the grounds for it, by file and header. `flags` are indexed by well key."""

    notes: list[str] = field(default_factory=list)
    units: dict[tuple[str, str], tuple[str, str]] = field(default_factory=dict)
    flags: list[pd.Series] = field(default_factory=list)
    left_out: list[pd.DataFrame] = field(default_factory=list)

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def flag(self, keys: pd.Series | pd.Index, doubt: str, source: str = "") -> None:
        """Mark the wells with these keys."""
        if len(keys):
            self.flags.append(pd.Series(doubt, pd.Index(keys).dropna().unique().astype("str"), "str"))
            self.note(f"{source}{': ' if source else ''}{doubt} ({counted(len(keys), 'row')}).")

    def leave_out(self, ids: pd.Series, source: str, reason: str) -> None:
        """`ids` are indexed by their row numbers in `source`."""
        if len(ids):
            rows = (ids.to_numpy(), f"{source}, row " + ids.index.astype("str"), reason)
            self.left_out.append(pd.DataFrame(dict(zip(LEFT_OUT_COLUMNS, rows, strict=True)), dtype="str"))

    def left_out_table(self) -> pd.DataFrame:
        return pd.concat([pd.DataFrame(columns=LEFT_OUT_COLUMNS, dtype="str"), *self.left_out], ignore_index=True)

    def flags_by_key(self) -> pd.Series:
        if not self.flags:
            return pd.Series(dtype="str")
        flags = pd.concat(self.flags)
        flags = flags[~pd.MultiIndex.from_arrays([flags.index, flags]).duplicated()]
        return (flags + "; ").groupby(level=0).sum().str.removesuffix("; ")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
