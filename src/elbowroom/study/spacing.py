"""A study's spacing as users read it: in their unit, by well, by pair and by year."""

import numpy as np
import pandas as pd

from elbowroom.arrays import Ints
from elbowroom.phrases import percent
from elbowroom.spacing.completeness import completeness
from elbowroom.spacing.measures import MEASURES, NOT_KNOWN, STAND_ALONE
from elbowroom.spacing.neighbours import named_pairs
from elbowroom.spacing.wording import rules_in_words
from elbowroom.study.cache import stage
from elbowroom.study.core import Study
from elbowroom.units import DAYS_PER_YEAR

YEARLY_QUANTILES = (0.1, 0.25, 0.5, 0.75, 0.9)


def spacing_sentence(study: Study) -> str:
    measures = study.measures[study.measures.relation != NOT_KNOWN]
    nearest, when = study.measures.nearest_ft.median(), "started with"
    if np.isnan(nearest):
        nearest, when = study.measures.nearest_today_ft.median(), "has"
    if np.isnan(nearest):
        return "No well has a neighbour in its own zone under these thresholds."
    typical = f"The typical well {when} its nearest same-zone neighbour {study.length.text(nearest)} away"
    # Ready-made columns that name no parent do not say that there is none.
    if when == "has" or (study.pairs.assumed.all() and not (measures.relation == "Child").any()):
        return f"{typical}."
    children, alone = (percent((measures.relation == kind).mean()) for kind in ("Child", STAND_ALONE))
    wells = "wells" if len(measures) == len(study.wells) else f"the {len(measures):,} measured wells"
    return f"{typical}; {children} of {wells} are children of an older well, and {alone} stand alone."


def rules_sentence(study: Study) -> str:
    """The thresholds, to print beside any result that rests on them."""
    return rules_in_words(study.settings)


def shown_measure(study: Study, name: str) -> tuple[str, pd.Series]:
    """A measure's title and every well's value, in the user's unit."""
    column, values = MEASURES[name], study.measures[name]
    if column.unit == "ft":
        return f"{column.label} ({study.length.symbol})", study.length.from_ft(values)
    if column.unit == "days":
        return f"{column.label} (years)", values / DAYS_PER_YEAR
    return column.title, values


def well_table(study: Study) -> pd.DataFrame:
    """Every measure of every well. A blank distance means that there is no such neighbour."""

    def compute() -> pd.DataFrame:
        table, groups = study.wells.table, study.groups
        about = {"Well": table.well_id, "Bench": table.formation, "First production": _dates(study)}
        measures = dict(shown_measure(study, name) for name in MEASURES)
        kept = {"Pad": groups.pad + 1, "Drilling unit": groups.cluster + 1}
        caveats = {"Lateral estimated": table.lateral_estimated, "Set aside because": table.set_aside}
        measured_first = np.argsort(study.measures.parent_count.isna().to_numpy(), kind="stable")
        return pd.DataFrame(about | measures | kept | caveats).round(1).take(measured_first)

    return stage(compute, "well table", study.spacing_key, study.length)


def pair_table(study: Study) -> pd.DataFrame:
    """Every well and each of its neighbours."""
    return stage(lambda: _described(study, study.pairs), "pair table", study.spacing_key, study.length)


def pairs_of(study: Study, row: int) -> pd.DataFrame:
    """One well's rows of the neighbour table, from left to right, with `offset_ft` and `kind` added."""
    pairs = study.pairs.iloc[slice(*np.searchsorted(study.pairs.well.to_numpy(), [row, row + 1]))]
    pairs = pairs.assign(offset_ft=pairs.side * pairs.horizontal_ft, kind=_kinds(study, pairs))
    return pairs.sort_values("offset_ft", ignore_index=True)


def neighbour_table(study: Study, row: int) -> pd.DataFrame:
    """One well's neighbours, numbered as in its gun barrel."""
    table = _described(study, pairs_of(study, row)).drop(columns="Well")
    return table.set_axis(pd.RangeIndex(1, len(table) + 1, name="No."))


def example_well(study: Study) -> int:
    """A well worth showing first: a bounded child with about eight neighbours, of as many kinds as may be."""
    measures, pairs, days = study.measures, study.pairs, study.settings.spacing.sibling_days
    count, *kinds = (
        np.bincount(pairs.well[rows], minlength=len(measures))
        for rows in (pairs.well >= 0, pairs.age_days > days, pairs.age_days < -days, ~pairs.same_zone)
    )
    interest = np.sign(kinds).sum(axis=0) + (measures.bounded == "Bounded") - study.wells.table.set_aside.notna()
    return int(np.argmax(np.where(count > 0, 3 * interest - np.abs(count - 8), -np.inf)))


def find_well(study: Study, text: str) -> Ints:
    """The rows whose id or name is `text` or, failing that, contains it. Case and punctuation do not matter."""
    names = study.wells.table.filter(["well_id", "well_name"])
    if (exact := np.flatnonzero(names.well_id == text)).size:
        return exact
    bare, wanted = names.apply(_bare), _bare(pd.Series([text]))[0]
    if (exact := np.flatnonzero((bare == wanted).any(axis=1))).size:
        return exact
    return np.flatnonzero(bare.apply(lambda column: column.str.contains(wanted, regex=False)).any(axis=1))


def by_year(study: Study, name: str) -> pd.DataFrame:
    """For each year of first production: a measure's quantiles and `wells`, or the wells in each of its classes."""
    values, year = shown_measure(study, name)[1], study.wells.table.first_production_date.dt.year.astype("Int64")
    if not pd.api.types.is_numeric_dtype(values):
        return values.groupby(year).value_counts().unstack(fill_value=0)
    years = values.dropna().groupby(year)
    return pd.DataFrame({share: years.quantile(share) for share in YEARLY_QUANTILES}).assign(wells=years.size())


def completeness_table(study: Study) -> pd.DataFrame:
    """The groups of horizontal wells in which some have no lateral, from the least complete."""
    table = stage(lambda: completeness(study.wells), "completeness", study.wells.digest)
    table = table[table.share < 1].sort_values(["share", "wells"], ascending=[True, False])
    table = table.assign(year=table.year.astype("Int64"), share=(100 * table.share).round())
    return table.set_axis(["Area", "Operator", "Year", "Horizontal wells", "With a lateral", "Complete (%)"], axis=1)


def _bare(names: pd.Series) -> pd.Series:
    return names.str.replace(r"[^\pL\pN]", "", regex=True).str.upper()


def _dates(study: Study) -> pd.Series:
    return study.wells.table.first_production_date.astype("date32[pyarrow]")


def _kinds(study: Study, pairs: pd.DataFrame) -> np.ndarray:
    age, days = pairs.age_days, study.settings.spacing.sibling_days
    return np.select([age > days, age < -days, age.notna()], ["Parent", "Later infill", "Sibling"], "Undated")


def _described(study: Study, pairs: pd.DataFrame) -> pd.DataFrame:
    table, length, neighbour = study.wells.table, study.length, pairs.neighbour.to_numpy()

    def of_neighbour(values: pd.Series) -> pd.Series:
        return pd.Series(values.array.take(neighbour, allow_fill=True), pairs.index)

    columns = {
        "Well": table.well_id.array.take(pairs.well.to_numpy()),
        "Neighbour": of_neighbour(table.well_id).fillna("Assumed"),
        "Is a": _kinds(study, pairs),
        "Side": np.where(pairs.side < 0, "Left", "Right"),
        f"Across ({length.symbol})": length.from_ft(pairs.horizontal_ft).round(),
        f"Below ({length.symbol})": length.from_ft(pairs.vertical_ft).round() + 0,
        "Overlap (%)": (100 * pairs.overlap).round(),
        "First production": of_neighbour(_dates(study)),
        "Older by (days)": named_pairs(table, pairs).age_days,
        "Depleted as if aged (days)": pairs.depletion_days.where(pairs.age_days > 0).round(),
        "Bench": of_neighbour(table.formation),
        "Same zone": pairs.same_zone,
    }
    return pd.DataFrame(columns).drop(columns=[] if study.wells.monthly is not None else "Depleted as if aged (days)")
