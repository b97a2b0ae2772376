"""What became of every well and row that was read."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from elbowroom.arrays import Flags
from elbowroom.intake.log import counted
from elbowroom.spacing.ready_made import has_ready_made
from elbowroom.study.cache import stage
from elbowroom.study.core import Study
from elbowroom.wells import SPARE_ROWS, Role

FITTED, NEIGHBOUR_ONLY, LEFT_OUT, SPARE = "Fitted", "Neighbour only", "Left out", "Spare row"
_VERTICAL = "Vertical, or has neither a lateral nor a length"
_HORIZONTAL = "No lateral, so its spacing is unknown"
_FILE_NOTE = re.compile(r"(?P<file>[^:']+?\.[a-zA-Z]{2,8})[:, ]")


@dataclass(frozen=True, eq=False)
class Accounts:
    """A row for each well, and for each row of the files that did not become one.

    The columns are well_id, status, reason, doubts, and the source of a row that is no well.
    `fitted` flags the well set's rows.
    """

    rows: pd.DataFrame
    fitted: Flags

    @classmethod
    def of(cls, study: Study) -> Self:
        return stage(lambda: cls._of(study), "accounts", study.fit_key, study.wells.left_out)

    @classmethod
    def _of(cls, study: Study) -> Self:
        table, others = study.wells.table, study.wells.left_out
        has_outcome = study.settings.fit.outcome or study.wells.named(Role.OUTCOME)
        reasons = study.exclusions if has_outcome else pd.Series("No production was given", table.index)
        if not has_ready_made(table):
            # Whatever else holds of such a well, this is why it is not even a neighbour.
            undrawn = np.where(table.lateral_length_ft > 0, _HORIZONTAL, _VERTICAL)
            reasons = reasons.mask(table.heel_longitude.isna(), undrawn)
        status = np.select([reasons == "", table.heel_longitude.notna()], [FITTED, NEIGHBOUR_ONLY], LEFT_OUT)
        wells = pd.DataFrame(
            {"well_id": table.well_id, "status": status, "reason": reasons, "doubts": table.get("flags")}
        )
        others = others.assign(status=np.where(others.reason.isin(SPARE_ROWS), SPARE, LEFT_OUT))
        return cls(pd.concat([wells, others], ignore_index=True).astype("str").fillna(""), status == FITTED)

    def count(self, status: str) -> int:
        return int((self.rows.status == status).sum())

    @property
    def read(self) -> int:
        """A spare row, such as a repeat, is no well of its own."""
        return len(self.rows) - self.count(SPARE)

    @property
    def sentence(self) -> str:
        fitted, neighbours, left_out = (f"{self.count(status):,}" for status in (FITTED, NEIGHBOUR_ONLY, LEFT_OUT))
        read = counted(self.read, "well")
        return f"{read} read: {fitted} to fit, {neighbours} kept only as neighbours, {left_out} left out."

    def reasons(self) -> pd.DataFrame:
        """Status, reason and rows, for all that is not fitted; the commonest first within each status."""
        counts = self.rows[self.rows.status != FITTED].value_counts(["status", "reason"]).reset_index(name="rows")
        order = {NEIGHBOUR_ONLY: 0, LEFT_OUT: 1, SPARE: 2}
        return counts.sort_values("status", key=lambda status: status.map(order), kind="stable", ignore_index=True)


def notes_by_file(notes: Iterable[str]) -> dict[str, list[str]]:
    """A reading's notes under the file with which each begins; the rest under an empty name."""
    grouped: dict[str, list[str]] = {}
    for note in notes:
        about = _FILE_NOTE.match(note)
        grouped.setdefault(about["file"] if about else "", []).append(note)
    return grouped
