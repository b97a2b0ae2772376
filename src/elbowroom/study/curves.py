"""Loss curves and separate effects, read from a fitted study."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from elbowroom.arrays import Floats
from elbowroom.causal.curves import beside_parents, beside_sibling, row_of_siblings
from elbowroom.causal.losses import Z95, Losses, LossModel, Traits, as_loss
from elbowroom.study.cache import stage
from elbowroom.study.core import Study
from elbowroom.study.evidence import shows_parents, shows_stacking
from elbowroom.units import FT_PER_MILE

PARENT_YEARS = 3.0
_POINTS = 60
_CASE_KEYS = ["sibling", "higher", "edge", "inside", "young", "old", "two"]


@dataclass(frozen=True, eq=False)
class Curve:
    x: Floats
    losses: Losses


def _model(study: Study) -> LossModel:
    return study.result.forecaster.loss


def fitted_traits(study: Study) -> Traits:
    return stage(lambda: _model(study).traits(study.sample.table), "traits", study.fit_key)


def _losses(study: Study, pairs: pd.DataFrame, cases: int, well: int | None = None) -> Losses:
    """For one fitted well, by its position in the sample, or for a well of average rock and completion."""
    one = _model(study).traits(pd.DataFrame(index=[0]) if well is None else study.sample.table.iloc[[well]])
    return _model(study).predict(one.take(np.zeros(cases, int)), pairs)


def drilled_spacings_ft(study: Study) -> Floats:
    """Each fitted well's distance to its nearest same-zone neighbour, where it has one."""
    nearest = study.measures.nearest_ft.iloc[study.sample.rows].dropna()
    return np.asarray(nearest if len(nearest) else study.sample.pairs.horizontal_ft)


def usual_spacing_ft(study: Study) -> float:
    """The median drilled spacing, rounded to ten of the user's unit."""
    shown = study.length.from_ft(float(np.median(drilled_spacings_ft(study))))
    return float(study.length.to_ft(max(round(shown, -1), 10.0)))


def spacing_range_ft(study: Study) -> Floats:
    """From the tightest rows that were really drilled out to the neighbour limit. One close pair is not a row."""
    limit, measures = study.settings.spacing.max_horizontal_ft, study.measures.iloc[study.sample.rows]
    rows_ft = FT_PER_MILE / measures.wells_per_section[measures.bounded == "Bounded"].dropna()
    tightest = min(np.quantile(rows_ft, 0.05), usual_spacing_ft(study)) if len(rows_ft) else usual_spacing_ft(study)
    return np.geomspace(np.clip(tightest, 0.05 * limit, 0.5 * limit), limit, _POINTS)


def spacing_curve(study: Study, well: int | None = None, sides: tuple[int, ...] = (-1, 1)) -> Curve:
    spacing = spacing_range_ft(study)
    return Curve(spacing, _losses(study, row_of_siblings(spacing, study.settings.spacing, sides), _POINTS, well))


def parent_distance_curve(study: Study, sides: tuple[int, ...]) -> Curve:
    distance = spacing_range_ft(study)
    return Curve(distance, _losses(study, beside_parents(distance, PARENT_YEARS, sides), _POINTS))


def parent_age_curve(study: Study) -> Curve:
    years = np.linspace(0, 8, _POINTS)
    return Curve(years, _losses(study, beside_parents(np.array(usual_spacing_ft(study)), years), _POINTS))


def vertical_curve(study: Study) -> Curve:
    """One sibling at half the usual spacing across, as in a staggered pattern."""
    vertical = np.linspace(0, study.settings.spacing.max_vertical_ft, _POINTS)
    return Curve(vertical, _losses(study, beside_sibling(usual_spacing_ft(study) / 2, vertical), _POINTS))


def free_curve(study: Study) -> pd.DataFrame:
    """The unconstrained loss of a bounded well: spacing_ft, loss, loss_low, loss_high."""
    departures = study.result.departures
    drawn = departures.spacing_ft >= spacing_range_ft(study)[0]
    spacing = departures.spacing_ft[drawn]
    if not len(spacing):
        return pd.DataFrame(columns=["spacing_ft", "loss", "loss_low", "loss_high"], dtype=float)
    effect = _losses(study, row_of_siblings(spacing, study.settings.spacing), len(spacing)).effect
    effect, margin = effect + departures.effect.estimate[drawn], Z95 * departures.effect.error[drawn]
    bounds = {"loss_low": as_loss(effect - margin), "loss_high": as_loss(effect + margin)}
    return pd.DataFrame({"spacing_ft": spacing, "loss": as_loss(effect), **bounds})


def separate_effects(study: Study) -> pd.DataFrame:
    """An average well's loss in textbook surroundings, one change at a time: case, loss, loss_low, loss_high.

    Kinds of neighbour that these wells lack are left out.
    """
    usual, rules, length = np.array([usual_spacing_ft(study)]), study.settings.spacing, study.length
    at, above = (
        length.text(usual[0]),
        np.array([min(length.to_ft(round(length.from_ft(300.0), -2)), rules.max_vertical_ft)]),
    )
    cases = {
        f"One sibling, {at} away": beside_sibling(usual[0], np.zeros(1)),
        f"One sibling, {at} away and {length.text(above[0])} higher": beside_sibling(usual[0], above),
        f"Edge of a row at {at}": row_of_siblings(usual, rules, (1,)),
        f"Inside a row at {at}": row_of_siblings(usual, rules),
        f"One 1-year-old parent, {at} away": beside_parents(usual, 1.0),
        f"One 5-year-old parent, {at} away": beside_parents(usual, 5.0),
        f"Two 5-year-old parents, {at} away": beside_parents(usual, 5.0, (-1, 1)),
    }
    pairs = pd.concat([rows.assign(well=case) for case, rows in enumerate(cases.values())])
    table = _losses(study, pairs, len(cases)).table().assign(case=list(cases)).set_axis(_CASE_KEYS)
    unmeasured = ["young", "old", "two"] * (not shows_parents(study)) + ["higher"] * (not shows_stacking(study))
    return table.drop(unmeasured)


def bounded_loss(study: Study, spacing_ft: float, traits: Traits) -> Floats:
    """What each of these wells would lose inside a long row at this spacing."""
    pairs = row_of_siblings(np.full(len(traits.modifiers), spacing_ft), study.settings.spacing)
    return as_loss(_model(study).effect(traits, pairs))


def drivers(study: Study) -> pd.DataFrame:
    """For each modifier: the forest's importance, and the loss at the usual spacing at its low and high values.

    Columns: label, importance, low, high. Low and high are the 10th and 90th percentiles of a number,
    and the labels with the least and the most loss.
    """
    return stage(lambda: _drivers(study), "drivers", study.fit_key, study.length)


def _drivers(study: Study) -> pd.DataFrame:
    model, table, spacing = _model(study), study.sample.table, usual_spacing_ft(study)
    forest, names = model.variation.forest, np.array(model.modifiers.names)
    rows = []
    for name in dict.fromkeys(names.tolist()):
        labels = list(model.modifiers.levels.get(name, ()))
        values = labels or table[name].dropna().sort_values().iloc[[table[name].count() * n // 10 for n in (1, 9)]]
        loss = bounded_loss(study, spacing, model.traits(pd.DataFrame({name: values})))
        importance = forest.importance[names == name].sum() if forest else np.nan
        rows.append((study.wells.columns[name].label, importance, *(np.sort(loss) if labels else loss)[[0, -1]]))
    result = pd.DataFrame(rows, columns=["label", "importance", "low", "high"])
    return result.iloc[np.argsort(-(result.high - result.low).abs().to_numpy())]


def analogues(study: Study, well: int, count: int = 8) -> pd.DataFrame:
    """A well from each pad that weighs most in the forest's estimate for this one; empty with no forest."""
    forest, wells = _model(study).variation.forest, study.result.wells
    if forest is None:
        return wells.iloc[:0].assign(weight=0.0)
    weights = forest.weights(fitted_traits(study).modifiers[well])
    others = wells[wells["pad"] != wells["pad"][well]].drop_duplicates("pad")
    return others.assign(weight=weights[others["pad"]]).nlargest(count, "weight")
