"""Simpson's paradox in a study: the trend over all wells, beside the trends among wells that are alike."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from elbowroom.arrays import Floats, Ints
from elbowroom.causal.exposure import TYPICAL, Surroundings
from elbowroom.causal.strata import MIN_WELLS, Comparison, Trend
from elbowroom.errors import Refusal
from elbowroom.spacing.completeness import area_column
from elbowroom.spacing.measures import MEASURES
from elbowroom.spacing.neighbours import neighbour_rows
from elbowroom.study.binning import MAX_BINS, ROCK_QUALITY, Binning, Bins, cut
from elbowroom.study.cache import stage
from elbowroom.study.core import Study
from elbowroom.units import DAYS_PER_YEAR
from elbowroom.wells import Role

CROWDING = "crowding"
ROCK_TIERS = (Binning(),)
MOST_DOTS = 1000
# Round distances in each unit: of the neighbour that crowding is counted in, and of a step closer.
_YARDSTICK, _STEP = {"ft": 660.0, "m": 200.0}, {"ft": 100, "m": 50}


@dataclass(frozen=True)
class Measure:
    """A spacing measure as it is shown. Trends are for each `step` of it, which is always a step tighter."""

    label: str
    unit: str
    step: float
    step_text: str

    @property
    def title(self) -> str:
        return f"{self.label} ({self.unit})" if self.unit else self.label


@dataclass(frozen=True, eq=False)
class Strata:
    """`wells.measure` counts in steps. `table` is `Comparison.by_stratum`, with each confounder's bin as a code."""

    measure: Measure
    yield_title: str
    wells: Comparison
    omitted: int
    bins: tuple[Bins, ...]
    stratum: Ints
    pooled: Trend
    within: Trend
    table: pd.DataFrame

    @property
    def reversed(self) -> bool:
        return self.pooled.slope * self.within.slope < 0

    @property
    def held_constant(self) -> str:
        return " and ".join(_in_a_sentence(bins.title.split(" (")[0]) for bins in self.bins)


def spacing_measures(study: Study) -> dict[str, Measure]:
    """The measures that vary over enough of the fitted wells."""
    return stage(lambda: _spacing_measures(study), "measures shown", study.fit_key, study.length)


def confounders(study: Study) -> dict[str, tuple[str, pd.Series]]:
    """The title and the fitted wells' values of each column that could be held constant, in the units shown."""
    return stage(lambda: _confounders(study), "confounders", study.fit_key, study.length)


def stratify(study: Study, measure: str = CROWDING, binnings: tuple[Binning, ...] = ROCK_TIERS) -> Strata:
    """By default, crowding within five tiers of rock quality."""
    return stage(lambda: _stratify(study, measure, binnings), "strata", study.fit_key, study.length, measure, binnings)


def trend_by_bin_count(study: Study, measure: str, binnings: tuple[Binning, ...]) -> pd.DataFrame:
    """The trend within strata, indexed by the number of bins of the first confounder. Any second stays as it is."""
    first = Binning(binnings[0].column, 1, "width" if binnings[0].method == "width" else "quantile")

    def compute() -> pd.DataFrame:
        wells, rows = _comparison(study, measure)
        others = [_bins(study, rows, binning) for binning in binnings[1:]]
        cuts = (_bins(study, rows, replace(first, count=count)) for count in range(1, MAX_BINS + 1))
        trends = {len(bins.names): vars(wells.trend(_crossed([bins, *others]))) for bins in cuts}
        return pd.DataFrame(trends).T.sort_index()

    return stage(compute, "bin counts", study.fit_key, study.length, measure, first, binnings[1:])


def confounding(study: Study, measure: str) -> pd.DataFrame:
    """The trend within five bins of each column alone, from the one that moves it most from the pooled trend."""

    def compute() -> pd.DataFrame:
        wells, rows = _comparison(study, measure)
        cuts = {name: _bins(study, rows, Binning(name)) for name in confounders(study)}
        table = pd.DataFrame([{"title": bins.title, **vars(wells.trend(bins.code))} for bins in cuts.values()], cuts)
        return table.assign(shift=table.slope - wells.trend().slope).sort_values("shift", key=abs, ascending=False)

    return stage(compute, "confounding", study.fit_key, study.length, measure)


def change_text(slope: float) -> str:
    """A slope of log yield as a signed percentage."""
    return f"{np.expm1(slope):+.1%}".replace("-", "−") if np.isfinite(slope) else "no trend"


def paradox_sentence(strata: Strata) -> str:
    """What the two trends say. A reversal is claimed only as far as the intervals bear it out."""
    pooled, within = strata.pooled, strata.within
    if not np.isfinite(within.slope):
        return f"No trend can be measured: spacing hardly varies among wells alike in {strata.held_constant}."
    raw, held = (f"{abs(np.expm1(t.slope)):.1%} {'more' if t.slope > 0 else 'less'}" for t in (pooled, within))
    trends = (
        f"across all wells, {strata.measure.step_text} goes with {raw} production; "
        f"among wells alike in {strata.held_constant}, {held}"
    )
    if strata.reversed and within.clear:
        return f"The trend reverses: {trends}."
    if strata.reversed:
        return f"The trend changes sign, though that could be chance: {trends}."
    return f"No reversal here: {trends}{'' if within.clear else ', which could be chance'}."


def remarks(strata: Strata) -> str:
    """What the picture needs said under it."""
    table, count = strata.table, len(strata.stratum)
    against = int(((table.slope * strata.within.slope < 0) & ~table.thin).sum())
    sentences = {
        "Each line on the right is one bin, with a large dot at its average well.": True,
        f"The small dots are a random {MOST_DOTS:,} wells, and the lines use all {count:,}.": count > MOST_DOTS,
        "The trend over all wells is itself within chance of flat.": not strata.pooled.clear,
        "Dashes tell the second column’s bins apart.": len(strata.bins) > 1,
        f"Bins that slope against the rest, by chance or because their wells still differ: {against}.": against,
        f"Thin bins, drawn dotted: {table.thin.sum()} of {len(table)}.": table.thin.any(),
        f"Wells with no such neighbour, and so not shown: {strata.omitted:,}.": strata.omitted,
    }
    return " ".join(sentence for sentence, applies in sentences.items() if applies)


def strata_table(strata: Strata) -> pd.DataFrame:
    """A row for each bin, as users read it."""
    table, change = strata.table, f"Change for {strata.measure.step_text} (%)"
    names = {bins.title: np.array(bins.names)[table[f"bin_{n}"]] for n, bins in enumerate(strata.bins)}
    percents = (100 * np.expm1(table[["slope", "low", "high"]])).round(1)
    return pd.DataFrame(
        {
            **names,
            "Wells": table.wells,
            "Pads": table.pads,
            change: percents.slope,
            "95% low (%)": percents.low,
            "95% high (%)": percents.high,
            "Too thin to trust": table.thin,
        }
    )


def _stratify(study: Study, measure: str, binnings: tuple[Binning, ...]) -> Strata:
    wells, rows = _comparison(study, measure)
    bins = tuple(_bins(study, rows, binning) for binning in binnings)
    stratum = _crossed(list(bins))
    table = wells.by_stratum(stratum)
    codes = np.unravel_index(table.index, [len(each.names) for each in bins])
    table = table.assign(**{f"bin_{position}": code for position, code in enumerate(codes)})
    shown, omitted = spacing_measures(study)[measure], len(study.sample) - len(rows)
    return Strata(shown, _yield(study)[0], wells, omitted, bins, stratum, wells.trend(), wells.trend(stratum), table)


def _crossed(bins: list[Bins]) -> Ints:
    return np.asarray(np.ravel_multi_index([each.code for each in bins], [len(each.names) for each in bins]))


def _bins(study: Study, rows: Ints, binning: Binning) -> Bins:
    known = confounders(study)
    if binning.column not in known:
        raise Refusal(f"'{binning.column}' cannot be held constant. Choose from: {', '.join(known)}.")
    title, values = known[binning.column]
    bins = cut(values.iloc[rows], title, binning)
    if binning.column != ROCK_QUALITY or binning.method != "quantile" or len(bins.names) < 2:
        return bins
    tiers = [f"Tier {tier}" for tier in range(len(bins.names), 0, -1)]
    return Bins("Rock quality", bins.code, (f"{tiers[0]} (poorest)", *tiers[1:-1], f"{tiers[-1]} (best)"))


def _comparison(study: Study, measure: str) -> tuple[Comparison, Ints]:
    """The wells that have this measure, and their positions in the sample."""
    shown, sample = spacing_measures(study), study.sample
    if measure not in shown:
        raise Refusal(f"'{measure}' is not a spacing measure of these wells. Choose from: {', '.join(shown)}.")
    values = _measure_values(study)[measure].to_numpy()
    rows = np.flatnonzero(np.isfinite(values))
    # Two laterals recorded on top of each other would otherwise swing the whole line.
    steps = values.clip(*np.quantile(values[rows], [0.01, 0.99])) / shown[measure].step
    return Comparison(_yield(study)[1], steps, sample.pad, sample.cluster).take(rows), rows


def _yield(study: Study) -> tuple[str, Floats]:
    """The title and logarithm of production for each round length of lateral."""
    outcome, length, sample = study.outcome, study.length, study.sample
    if not ((sample.table.lateral_length_ft > 0) | sample.table.heel_longitude.notna()).any():
        return outcome.title, sample.log_yield
    per_ft = 10_000 if length.symbol == "ft" else length.to_ft(3000.0)
    title = f"{outcome.label} ({outcome.unit} per {length.text(per_ft)})".replace("( ", "(")
    return title, sample.log_yield + np.log(per_ft / 10_000)


def _spacing_measures(study: Study) -> dict[str, Measure]:
    length, values = study.length, _measure_values(study)
    near, closer = f"{_YARDSTICK[length.symbol]:g} {length.symbol}", _STEP[length.symbol]
    distance = (length.symbol, -closer, f"each {closer} {length.symbol} closer")
    steps = dict.fromkeys(("wells_per_section", "wells_per_section_today"), ("", 1, "each extra well a section"))
    steps["parent_count"] = ("", 1, "each extra parent")
    steps["parent_age_days"] = ("years", 1, "each extra year of the parent’s age")
    measures = {CROWDING: Measure("Crowding", f"as a number of neighbours at {near}", 1, f"each neighbour at {near}")}
    measures |= {name: Measure(MEASURES[name].label, *steps.get(name, distance)) for name in values if name in MEASURES}
    usable = (values.count() >= MIN_WELLS) & (values.max() > values.min())
    return {name: measure for name, measure in measures.items() if usable[name] or name == CROWDING}


def _measure_values(study: Study) -> pd.DataFrame:
    def compute() -> pd.DataFrame:
        values = study.measures.select_dtypes("number").iloc[study.sample.rows].reset_index(drop=True)
        sibling = neighbour_rows(0, 1, study.length.to_ft(_YARDSTICK[study.length.symbol]))
        yardstick = Surroundings.of(sibling, 1, DAYS_PER_YEAR).exposure(TYPICAL)[0]
        return values.assign(
            **{name: study.length.from_ft(values[name]) for name in values if MEASURES[str(name)].unit == "ft"},
            parent_age_days=values.parent_age_days / DAYS_PER_YEAR,
            **{CROWDING: study.result.wells.exposure / yardstick},
        )

    return stage(compute, "strata measures", study.fit_key, study.length)


def _confounders(study: Study) -> dict[str, tuple[str, pd.Series]]:
    wells, table, rock = study.wells, study.sample.table, study.result.wells.rock_quality
    found = {ROCK_QUALITY: ("Rock quality (% of typical)", 100 * np.exp(rock - rock.median()))}
    area = filter(None, [area_column(wells)])
    for name in dict.fromkeys([*study.sample.controls, *wells.named(Role.ROCK, Role.DESIGN, Role.CONTEXT), *area]):
        column, values = wells.columns[name], table[name]
        if pd.api.types.is_datetime64_any_dtype(values):
            column, values = replace(column, unit="year"), values.dt.year + (values.dt.day_of_year - 1) / 366
        elif pd.api.types.is_numeric_dtype(values) and not pd.api.types.is_bool_dtype(values):
            values = values.astype(float)
            if column.unit == "ft":
                column, values = replace(column, unit=study.length.symbol), study.length.from_ft(values)
        if values.nunique(dropna=False) > 1:
            found.setdefault(name, (column.title, values))
    for name in ("longitude", "latitude"):
        if table[name].nunique() > 1:
            found[name] = (wells.columns[name].title, table[name])
    return found


def _in_a_sentence(label: str) -> str:
    return label[0].lower() + label[1:] if label[1:2].islower() else label
