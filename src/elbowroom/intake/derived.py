"""Standard columns worked out from the ones that a file gives instead."""

import re
import unicodedata
from dataclasses import replace

import numpy as np
import pandas as pd

from elbowroom.intake.locating import ground_ft
from elbowroom.intake.log import Log
from elbowroom.intake.measuring import held_within
from elbowroom.intake.records import described
from elbowroom.intake.vocabulary import FIELDS, PER_FOOT
from elbowroom.wells import Column, Role


def _given(wells: pd.DataFrame, name: str) -> pd.Series:
    return wells[name] if name in wells else pd.Series(np.nan, wells.index)


def with_lengths(wells: pd.DataFrame) -> pd.DataFrame:
    """Lateral length from the perforations, and depth or elevation from a depth below sea level."""
    perforated = _given(wells, "bottom_perforation_ft") - _given(wells, "top_perforation_ft")
    length = _given(wells, "lateral_length_ft").fillna(perforated.where(perforated > 500))
    depth, elevation, subsea = (_given(wells, name) for name in ("tvd_ft", "elevation_ft", "subsea_ft"))
    # Subsea depths are written upwards as often as downwards, and most laterals lie below the sea.
    subsea = -subsea if subsea.median() < 0 else subsea
    elevation = elevation.fillna(depth - subsea).mask(elevation.isna() & depth.isna() & subsea.notna(), 0)
    return wells.assign(lateral_length_ft=length, tvd_ft=depth.fillna(subsea + elevation), elevation_ft=elevation)


def with_intensities(
    wells: pd.DataFrame, columns: dict[str, Column], log: Log, planned: bool
) -> tuple[pd.DataFrame, dict[str, Column]]:
    """Frac size for each foot of lateral. Totals are controls only where no length is known."""
    wells, columns = wells.copy(), dict(columns)
    length = wells.lateral_length_ft.fillna(ground_ft(wells, "heel", "toe")).replace(0, np.nan)
    if "imported_proppant_lb" in wells:
        wells["proppant_lb"] = _given(wells, "proppant_lb").add(wells.imported_proppant_lb, fill_value=0)
        columns.setdefault("proppant_lb", described("proppant_lb"))
    for total, name in (*PER_FOOT.items(), ("stages", "stage_spacing_ft")):
        if total not in wells:
            continue
        if length.isna().all():
            columns[total] = replace(columns.get(total, described(total)), role=Role.DESIGN)
            continue
        worked_out = (length / wells[total] if total == "stages" else wells[total] / length).where(
            _given(wells, name).isna()
        )
        worked_out = held_within(worked_out, FIELDS[name], log) if planned else worked_out
        low, high = FIELDS[name].valid or (0, np.inf)
        impossible = (worked_out < low) | (worked_out > high)
        log.flag(wells.index[impossible], f"{FIELDS[name].label} works out as impossible, and is left blank")
        wells[name] = _given(wells, name).fillna(worked_out.mask(impossible))
        columns.setdefault(name, described(name))
    return wells, columns


def with_one_spelling(wells: pd.DataFrame) -> pd.DataFrame:
    """Benches and operators that share a `label_key` take their commonest spelling."""
    return wells.assign(**{name: _one_spelling(wells[name]) for name in ("formation", "operator") if name in wells})


def label_key(label: str) -> str:
    """A bench or operator without its letter case, its way of parting words, or a closing full stop."""
    return re.sub(r"[\s_-]+", " ", unicodedata.normalize("NFKC", label).casefold()).removesuffix(".")


def _one_spelling(labels: pd.Series) -> pd.Series:
    commonest: dict[str, str] = {}
    counts = labels.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    spelling = {label: commonest.setdefault(label_key(label), label) for label in counts.index}
    return labels.map(spelling).astype("str")
