"""What comes with a place: its rock and benches, its drilling direction, and the wells around it."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from elbowroom.arrays import Flags, Floats, Ints
from elbowroom.causal.sample import Sample
from elbowroom.laterals import Laterals
from elbowroom.planning.plan import MOST_BENCHES, Unit
from elbowroom.units import FT_PER_MILE
from elbowroom.wells import ENDS, STANDARD, Role, WellSet, standard_table

_LOCAL_WELLS, _BENCH_WELLS, _FEWEST_IN_BENCH = 40, 8, 8
_USUAL_BENCH_SHARE = 0.2
_STRAY_DEPTH_FT = 2500.0
_INSIDE_OVERLAP = 0.25
_PLACES_TRIED, _GOOD_ROCK_RANK = 80, 0.6


def axes(azimuth_deg: float) -> tuple[Floats, Floats]:
    """Unit vectors to the right of and along laterals at this azimuth."""
    angle = np.radians(azimuth_deg)
    return np.array([np.cos(angle), -np.sin(angle)]), np.array([np.sin(angle), np.cos(angle)])


@dataclass(frozen=True, eq=False)
class Nearby:
    """Drilled wells around a unit: their rows in the well set, and their ends in feet (across, along) its centre."""

    rows: Ints
    heel: Floats
    toe: Floats
    alongside: Flags
    inside: Flags

    @classmethod
    def of(cls, wells: WellSet, unit: Unit, reach_ft: float) -> Self:
        centre, turn = wells.frame.to_feet([unit.longitude], [unit.latitude]), np.column_stack(axes(unit.azimuth_deg))
        heel, toe = (wells.laterals.heel - centre) @ turn, (wells.laterals.toe - centre) @ turn
        half, low, high = unit.lateral_length_ft / 2, np.minimum(heel, toe), np.maximum(heel, toe)
        shared, across = np.minimum(high[:, 1], half) - np.maximum(low[:, 1], -half), np.abs(heel + toe)[:, 0] / 2
        parallel = (high - low)[:, 1] > 2 * (high - low)[:, 0]
        alongside = parallel & (shared > _INSIDE_OVERLAP * np.minimum(2 * half, wells.laterals.length))
        inside = alongside & (across < unit.width_ft / 2)
        kept = {"keep": True, "replace": ~inside, "ignore": False}[unit.drilled]
        rows = np.flatnonzero((shared > -reach_ft / 4) & (across < unit.width_ft / 2 + reach_ft) & kept)
        return cls(rows, heel[rows], toe[rows], alongside[rows], inside[rows])

    @property
    def offset_ft(self) -> Floats:
        return np.asarray((self.heel[:, 0] + self.toe[:, 0]) / 2)


@dataclass(frozen=True, eq=False)
class Acreage:
    """The fitted wells as a guide to undrilled places. Points are (x, y) in feet on the well set's frame."""

    wells: WellSet
    sample: Sample

    @cached_property
    def benches(self) -> tuple[str, ...]:
        """The benches with enough fitted wells, commonest first; one unnamed bench where there are none."""
        counts = self.sample.table.formation.value_counts()
        return tuple(counts.index[counts >= _FEWEST_IN_BENCH][: 2 * MOST_BENCHES]) or ("",)

    @cached_property
    def ready_made(self) -> bool:
        """Whether the model learnt mostly from spacing columns, which give only the nearest neighbours."""
        return bool(self.sample.pairs.assumed.mean() > 0.5)

    @cached_property
    def columns(self) -> list[str]:
        return list(dict.fromkeys([*STANDARD, *self.sample.controls, *self.sample.modifiers]))

    @cached_property
    def start_date(self) -> date:
        """Half a year after the latest well, so that every drilled well is a parent."""
        latest = self.wells.table.first_production_date.max()
        start: date = date.today() if pd.isna(latest) else (latest + pd.DateOffset(months=7)).date()
        return start.replace(day=1)

    @cached_property
    def design(self) -> pd.Series:
        """Today's lateral length and completion: medians over the newest third of the wells that give each."""
        table = self.sample.table.sort_values("first_production_date", na_position="first", kind="stable")
        drawn = self.wells.laterals.length[self.sample.rows]
        table["lateral_length_ft"] = table.lateral_length_ft.fillna(pd.Series(drawn))
        names = {"lateral_length_ft", "proppant_lb_per_ft", *self.wells.named(Role.DESIGN)}
        known = {name: table[name].dropna() for name in table.select_dtypes("number") if name in names}
        return pd.Series({name: values.iloc[len(values) * 2 // 3 :].median() for name, values in known.items()})

    def unit_at(self, point_ft: Floats) -> Unit:
        """A mile-wide unit centred here, drilled the way that its neighbours were."""
        longitude, latitude = self.wells.frame.to_degrees(*np.nan_to_num(point_ft)[:, None])[0].round(6).tolist()
        along = np.nan_to_num(self.wells.laterals.along[self.sample.rows[self._nearest(point_ft, _BENCH_WELLS)[0]]])
        # The commonest direction: an average of two that cross would match neither.
        usual = along[(np.abs(along @ along.T) ** 8).sum(axis=1).argmax()]
        length = np.clip(np.nan_to_num(self.design.lateral_length_ft, nan=10_000), 2000, 20_000)
        return Unit(
            longitude=longitude,
            latitude=latitude,
            azimuth_deg=round((float(np.degrees(np.arctan2(*usual))) + 90) % 180 - 90, 1) % 360,  # east is right
            lateral_length_ft=round(float(length), -2),
            start_date=self.start_date,
        )

    def usual_benches(self, unit: Unit) -> tuple[str, ...]:
        """The one or two benches most drilled nearby."""
        labels = self.sample.table.formation.iloc[self._nearest(self.centre(unit), _LOCAL_WELLS)[0]]
        shares = labels[labels.isin(self.benches)].value_counts(normalize=True)
        usual = set(shares.index[shares >= min(_USUAL_BENCH_SHARE, shares.max())][:2])
        return tuple(name for name in self.benches if name in usual) or self.benches[:1]

    def rock(self, unit: Unit) -> pd.DataFrame:
        """A standard table with a typical new well at the unit's centre for each bench, in their order."""
        centre = self.centre(unit)
        local = [self._nearest(centre, _BENCH_WELLS, bench) for bench in self.benches]
        table = pd.DataFrame([self._typical(rows, distance) for rows, distance in local], columns=self.columns)
        rows = np.unique(np.concatenate([self._nearest(centre, _LOCAL_WELLS)[0], *(rows for rows, _ in local)]))
        table = table.assign(
            **self.design,
            **dict.fromkeys([*ENDS, "pad_id", "set_aside", "allocated", "lateral_estimated"], np.nan),
            **self._depths(rows, centre),
            formation=[bench or None for bench in self.benches],
            first_production_date=pd.Timestamp(self.start_date),
            longitude=unit.longitude,
            latitude=unit.latitude,
        )
        return standard_table(table[self.columns])

    def unit_of(self, row: int) -> Unit:
        """The unit that holds this well of the well set."""
        fitted = np.flatnonzero(self.sample.rows == row)
        if len(fitted):
            return self.unit_at(self._extent(self.sample.cluster[fitted[0]])[0])
        well = self.wells.table.iloc[row]
        return self.unit_at(self.wells.frame.to_feet([well.longitude], [well.latitude])[0])

    def unit_near(self, point_ft: Floats) -> Unit:
        """The unit at a point, moved by up to half its size so that its lines follow those of the nearest one."""
        known = self.unit_of(int(self.sample.rows[self._nearest(point_ft, 1)[0][0]]))
        centre, turn = self.centre(known), np.column_stack(axes(known.azimuth_deg))
        size = np.array([known.width_ft, known.lateral_length_ft + known.setback_ft])
        return self.unit_at(centre + turn @ (np.round((point_ft - centre) @ turn / size) * size))

    def open_unit(self, rock_quality: Floats) -> Unit:
        """An undrilled unit next to a developed one, in ordinary rock a little better than the middle."""
        ranks = self.sample.table[list(self.sample.modifiers)].select_dtypes("number").rank(pct=True)
        wells = pd.DataFrame(
            {"rock": rock_quality, "x": self.sample.points_ft[:, 0], "odd": (ranks - 0.5).abs().max(axis=1)}
        )
        clusters = wells.groupby(self.sample.cluster)
        misfit = (clusters.rock.mean().rank(pct=True) - _GOOD_ROCK_RANK).abs() + clusters.odd.mean().fillna(0)
        order = (misfit + (clusters.size() < 5) + 2 * (clusters.x.count() == 0)).sort_values(kind="stable").index
        for cluster in order[:_PLACES_TRIED]:
            centre, span_ft = self._extent(cluster)
            for side in (1, -1) if span_ft > FT_PER_MILE / 2 else ():
                unit = self.unit_at(centre + side * FT_PER_MILE * axes(self.unit_at(centre).azimuth_deg)[0])
                if not Nearby.of(self.wells, unit, 0).inside.any():
                    return unit
        unit = self.unit_at(self._extent(order[0])[0])
        return unit.but(drilled="ignore") if self.wells.laterals.drawn.any() else unit

    def nearest_wells(self, points_ft: Floats, count: int) -> Ints:
        """A row of positions in the sample for each point."""
        rows, tree = self._trees[""]
        return np.asarray(tree.query(np.nan_to_num(points_ft), np.arange(min(count, len(rows))) + 1)[1])

    def centre(self, unit: Unit) -> Floats:
        return np.asarray(self.wells.frame.to_feet([unit.longitude], [unit.latitude])[0])

    def _extent(self, cluster: int) -> tuple[Floats, float]:
        """The middle of a cluster, and its width across its laterals."""
        members = self.sample.cluster == cluster
        points, rows = self.sample.points_ft[members], self.sample.rows[members]
        right = np.nan_to_num(Laterals(self.wells.laterals.heel[rows], self.wells.laterals.toe[rows]).right[0])
        middle = np.median(points, axis=0)
        offsets = (points - middle) @ right
        return middle + right * (offsets.min() + offsets.max()) / 2, float(np.ptp(offsets))

    @cached_property
    def _trees(self) -> dict[str, tuple[Ints, KDTree]]:
        points, labels = self.sample.points_ft, self.sample.table.formation
        members = {"": np.arange(len(points))} | {name: np.flatnonzero(labels == name) for name in self.benches if name}
        # A well with no location is far from everywhere, so it is used only where there is nothing better.
        return {name: (rows, KDTree(np.nan_to_num(points[rows], nan=1e9))) for name, rows in members.items()}

    def _nearest(self, point_ft: Floats, count: int, bench: str = "") -> tuple[Ints, Floats]:
        """Positions in the sample, and distances."""
        rows, tree = self._trees[bench]
        distance, found = tree.query(np.nan_to_num(point_ft), np.arange(min(count, len(rows))) + 1)
        return (rows, np.ones(len(rows))) if distance[0] > 1e8 else (rows[found], distance)

    def _typical(self, rows: Ints, distance: Floats) -> dict[str, Any]:
        """Numbers weighted by inverse squared distance, and the label with the most weight."""
        table, weight = self.sample.table[self.columns].iloc[rows], pd.Series(1 / (distance + 1000) ** 2, rows)
        numbers = table.select_dtypes("number")
        means = numbers.mul(weight, axis=0).sum() / numbers.notna().mul(weight, axis=0).sum()
        used = [name for name in (*self.sample.controls, *self.sample.modifiers) if name not in numbers]
        votes = {name: weight.groupby(table[name]).sum() for name in used}
        return {**means, **{name: tally.idxmax() for name, tally in votes.items() if len(tally)}}

    def _depths(self, rows: Ints, centre: Floats) -> dict[str, Any]:
        """One dipping plane with a step for each bench, so that dip is not mistaken for the gap between benches."""
        table = self.sample.table.iloc[rows]
        elevation = table.elevation_ft.median()
        depth = (table.tvd_ft - (table.elevation_ft - elevation).fillna(0)).to_numpy()
        bench = np.column_stack([(table.formation == name) | (not name) for name in self.benches])
        miles = np.nan_to_num(self.sample.points_ft[rows] - centre) / FT_PER_MILE
        known = (np.abs(depth - pd.Series(depth).median()) < _STRAY_DEPTH_FT) & bench.any(axis=1)
        root = 1 / (1 + np.hypot(*miles[known].T))
        terms = np.vstack([np.hstack([miles, bench])[known] * root[:, None], 0.1 * np.eye(2, 2 + bench.shape[1])])
        steps = np.linalg.lstsq(terms, np.r_[depth[known] * root, 0, 0])[0][2:]
        return {"tvd_ft": np.where(bench[known].any(axis=0), steps.round(), np.nan), "elevation_ft": elevation}
