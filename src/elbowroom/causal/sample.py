"""Which wells and columns go into a fit."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from elbowroom.arrays import Flags, Floats, Ints
from elbowroom.errors import Refusal
from elbowroom.frame import Frame
from elbowroom.settings import FitSettings, SpacingRules
from elbowroom.spacing.depletion import GAS_WELL_MCF_PER_BBL
from elbowroom.spacing.groups import Groups
from elbowroom.spacing.neighbours import rows_of
from elbowroom.units import DAYS_PER_MONTH
from elbowroom.wells import Column, Role, WellSet

# A dry well has no logarithm, so it is read as making this share of the typical well.
_DRY_SHARE = 0.02
_REFERENCE_LENGTH_FT = 10_000.0


@dataclass(frozen=True, eq=False)
class Sample:
    """The wells of one fit. `rows` are their positions in the well set, and `pairs.well` counts along them."""

    rows: Ints
    table: pd.DataFrame
    pairs: pd.DataFrame
    volume: Floats
    pad: Ints
    cluster: Ints
    outcome: Column
    controls: tuple[str, ...]
    modifiers: tuple[str, ...]
    frame: Frame
    rules: SpacingRules

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def window_days(self) -> float:
        return (self.outcome.months or 12) * DAYS_PER_MONTH

    @cached_property
    def points_ft(self) -> Floats:
        return self.frame.to_feet(self.table.longitude, self.table.latitude)

    @cached_property
    def log_yield(self) -> Floats:
        """Log volume for each 10,000 ft of lateral, which is what the models predict."""
        per_length = self.volume / length_scale(self.table, self.frame)
        return np.asarray(np.log(per_length.clip(min=_DRY_SHARE * np.median(per_length[per_length > 0]))))

    def take(self, keep: Flags) -> Self:
        """Some of the wells, with all their neighbours."""
        return replace(
            self,
            rows=self.rows[keep],
            table=self.table[keep].reset_index(drop=True),
            pairs=rows_of(self.pairs, np.flatnonzero(keep)),
            volume=self.volume[keep],
            pad=pd.factorize(self.pad[keep])[0],
            cluster=pd.factorize(self.cluster[keep])[0],
        )


def length_scale(table: pd.DataFrame, frame: Frame) -> Floats:
    """Lateral length over 10,000 ft: as reported, else as drawn, else 1."""
    length = table.lateral_length_ft.to_numpy()
    if not (length > 0).all():
        ends = (frame.to_feet(table[f"{end}_longitude"], table[f"{end}_latitude"]) for end in ("heel", "toe"))
        length = np.where(length > 0, length, np.hypot(*np.subtract(*ends).T))
    return np.where(length > 0, length / _REFERENCE_LENGTH_FT, 1.0)


def outcome_name(wells: WellSet, settings: FitSettings) -> str:
    """The chosen outcome, else 12-month oil, or gas where most wells are gas wells."""
    if settings.outcome is not None:
        name = _column(wells, settings.outcome, "outcome")
        if not pd.api.types.is_numeric_dtype(wells.table[name]):
            raise Refusal(f"The outcome '{name}' holds text, not volumes. Choose a column of numbers.")
        return name
    candidates = wells.named(Role.OUTCOME)
    if not candidates:
        raise Refusal(
            "There is no production to explain. Add a 12-month oil or gas column, or a monthly production "
            "file, or name the column to use as the outcome."
        )
    kept, table = _matching(wells, settings), wells.table
    main_fluid = "gas" if _gas_field(wells, kept) else "oil"

    def preference(name: str) -> tuple[float, bool, bool, bool, float]:
        column, values = wells.columns[name], table[name][kept]
        mostly_dry = (values > 0).sum() <= 0.5 * values.notna().sum()
        wrong_fluid = column.fluid != main_fluid
        return (
            abs((column.months or 12) - 12),
            mostly_dry,
            wrong_fluid,
            column.fluid == "boe",
            -values.count(),
        )

    return min(candidates, key=preference)


def exclusions(wells: WellSet, pairs: pd.DataFrame, settings: FitSettings) -> pd.Series:
    """Why each well is not fitted; blank for the wells that are."""
    table, outcome = wells.table, wells.table[outcome_name(wells, settings)]
    spacing_known = table.heel_longitude.notna() | bool(pairs.assumed.any())
    reasons = {
        "Outside the chosen filter": ~_matching(wells, settings),
        "No lateral, so its spacing is unknown": ~spacing_known,
        "No first production date": table.first_production_date.isna() & table.heel_longitude.notna(),
        "No value for the outcome": ~np.isfinite(outcome),
        "Negative outcome": outcome < 0,
    }
    first = np.select(list(reasons.values()), list(reasons), "")
    filtered = first == "Outside the chosen filter"
    return table.set_aside.mask(filtered | table.set_aside.isna(), first)


def draw_sample(
    wells: WellSet, pairs: pd.DataFrame, groups: Groups, settings: FitSettings, rules: SpacingRules
) -> Sample:
    name, reasons = outcome_name(wells, settings), exclusions(wells, pairs, settings)
    volume, fitted = wells.table[name].to_numpy(float), (reasons == "").to_numpy()
    if not (volume[fitted] > 0).any():
        counts = "; ".join(f"{reason.lower()}: {n:,}" for reason, n in reasons[~fitted].value_counts().items())
        raise Refusal(f"No well with production in '{name}' is left to fit ({counts or 'every volume is zero'}).")
    everyone = Sample(
        np.arange(len(wells)),
        wells.table,
        pairs,
        volume,
        groups.pad,
        groups.cluster,
        wells.columns[name],
        *chosen_columns(wells, settings, name),
        wells.frame,
        rules,
    )
    return everyone.take(fitted)


def chosen_columns(wells: WellSet, settings: FitSettings, outcome: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The controls and the effect modifiers."""
    return (
        _chosen(wells, settings.controls, outcome, "control", Role.ROCK, Role.DESIGN, Role.CONTEXT),
        _chosen(wells, settings.modifiers, outcome, "effect modifier", Role.ROCK, Role.DESIGN),
    )


def _chosen(wells: WellSet, named: tuple[str, ...] | None, outcome: str, use: str, *roles: Role) -> tuple[str, ...]:
    if named is None:
        return tuple(name for name in wells.named(*roles) if name != outcome)
    names = tuple(dict.fromkeys(_column(wells, name, use) for name in named))
    for name in names:
        if name == outcome or wells.columns[name].role == Role.SPACING:
            raise Refusal(f"'{name}' measures the outcome or the spacing itself, so it cannot be a {use}.")
    return names


def _column(wells: WellSet, name: str, use: str) -> str:
    found = name if name in wells.columns else wells.column_named(name)
    if found is None:
        raise Refusal(f"There is no column '{name}' to use as the {use}. The columns are: {', '.join(wells.columns)}.")
    return found


def _matching(wells: WellSet, settings: FitSettings) -> Flags:
    keep = np.ones(len(wells), bool)
    for name, wanted in settings.where.items():
        values = wells.table[_column(wells, name, "filter")]
        if pd.api.types.is_float_dtype(values) or pd.api.types.is_integer_dtype(values):
            match = values.isin(pd.to_numeric(pd.Series(wanted), errors="coerce").dropna())
        else:
            match = _folded(values).isin(_folded(pd.Series(wanted)))
        if not match.any():
            common = ", ".join(map(str, values.value_counts().index[:12]))
            raise Refusal(f"No well has {name} = {' or '.join(wanted)}. Its commonest values are: {common}.")
        keep &= match.to_numpy()
    return keep


def _folded(values: pd.Series) -> pd.Series:
    return values.astype("str").str.normalize("NFC").str.strip().str.casefold()


def _gas_field(wells: WellSet, kept: Flags) -> bool:
    """Whether the typical well is a gas well."""
    typical = {"oil": 0.0, "gas": 0.0}
    for name in wells.named(Role.OUTCOME):
        column = wells.columns[name]
        if column.fluid in typical and (column.months or 12) == 12 and (scale := column.field_units):
            typical[column.fluid] = scale * float(np.nan_to_num(wells.table[name][kept].median()))
    return typical["gas"] > GAS_WELL_MCF_PER_BBL * typical["oil"]
