"""A study's errors, set against its columns and its map; and the go or no-go tree on those columns."""

from dataclasses import replace

import numpy as np
import pandas as pd

from elbowroom.arrays import Floats
from elbowroom.causal.features import as_numbers
from elbowroom.causal.sample import length_scale
from elbowroom.errors import Refusal
from elbowroom.residuals import Evidence, heteroscedasticity, spatial_autocorrelation
from elbowroom.spacing.measures import MEASURES
from elbowroom.study.cache import stage
from elbowroom.study.core import Study
from elbowroom.validation.screening import Screen, screen
from elbowroom.validation.trials import Predictions
from elbowroom.wells import Column

# The spacing measures that are known before a well is drilled.
_AT_DRILL = ("nearest_ft", "wells_per_section", "parent_count", "parent_ft", "parent_age_days")
_MOST_LABELS = 12
_CAPPED_SHARE = 0.01


def described_columns(study: Study) -> dict[str, Column]:
    """The well table's columns that hold a value and the spacing measures, with lengths in the user's unit."""

    def describe() -> dict[str, Column]:
        table, columns = _fitted_table(study), study.wells.columns | MEASURES
        names = [name for name in table if name in columns and name != "well_id" and table[name].nunique() > 1]
        return {
            n: replace(columns[n], unit=study.length.symbol) if columns[n].unit == "ft" else columns[n] for n in names
        }

    return stage(describe, "described columns", study.fit_key, study.length)


def column_values(study: Study, name: str) -> pd.Series:
    """For each fitted well, in the unit that `described_columns` gives."""
    values, column = _fitted_table(study)[name], (study.wells.columns | MEASURES)[name]
    return study.length.from_ft(values) if column.unit == "ft" else values


def as_labels(values: pd.Series) -> pd.Series | None:
    """A text column's commonest labels, with the rest as "Other"; None for numbers and dates."""
    if values.to_frame().select_dtypes(["number", "datetime"]).shape[1]:
        return None
    labels = values.astype("str").fillna("Blank")
    return labels.where(labels.isin(labels.value_counts().index[:_MOST_LABELS]), "Other")


def relative_error(made: Predictions) -> Floats:
    """In percent of the prediction, which unlike the actual volume is never zero."""
    return np.asarray(100 * made.error / made.wells.predicted)


def scatter_test(made: Predictions, error: Floats, against: pd.Series) -> Evidence:
    """Whether the errors' scatter changes with `against`, which has a value or a blank for each tested well."""
    labels = as_labels(against)
    columns = as_numbers(against)[:, None] if labels is None else pd.get_dummies(labels).to_numpy(float)
    known = np.isfinite(columns).all(axis=1)
    if not known.any():
        raise Refusal("None of the tested wells has a value in this column.")
    # The test squares the errors, so a single freak well would otherwise hide a plain funnel.
    held = error.clip(*np.quantile(error, [_CAPPED_SHARE, 1 - _CAPPED_SHARE]))
    return heteroscedasticity(held[known], columns[known], made.wells.cluster.to_numpy()[known])


def map_test(study: Study, made: Predictions, error: Floats) -> Evidence:
    """Whether nearby drilling units err alike. Wells of one unit always do, so each unit counts once."""
    wells = pd.DataFrame(study.sample.points_ft[made.wells.index]).assign(error=error)
    units = wells.groupby(made.wells.cluster.to_numpy()).mean().dropna().to_numpy()
    return spatial_autocorrelation(units[:, 2], units[:, :2])


def screening_tree(study: Study, per_length: bool) -> Screen:
    """On the fit's controls and the spacing at drill. `per_length` ranks wells by volume for each 10,000 ft."""

    def grow() -> Screen:
        sample = study.sample
        names = list(dict.fromkeys((*sample.controls, *sample.modifiers, *_AT_DRILL)))
        outcome = sample.volume / length_scale(sample.table, sample.frame) if per_length else sample.volume
        return screen(_fitted_table(study)[names], outcome, sample.cluster, study.settings.fit.seed)

    return stage(grow, "screening tree", study.fit_key, per_length)


def _fitted_table(study: Study) -> pd.DataFrame:
    def join() -> pd.DataFrame:
        return study.sample.table.assign(**study.measures.iloc[study.sample.rows].reset_index(drop=True))

    return stage(join, "fitted table", study.fit_key)
