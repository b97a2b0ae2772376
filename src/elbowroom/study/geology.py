"""Surfaces and zone averages as columns of a study's wells."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from elbowroom.digest import digest
from elbowroom.errors import Refusal
from elbowroom.geology.logs.log import LogSet
from elbowroom.geology.logs.zones import ZoneAverages, zone_averages
from elbowroom.geology.rock_map import EVERY_BENCH, RockMap, sampled
from elbowroom.geology.surfaces.layers import EASTINGS, NORTHINGS, Layer, read_layer
from elbowroom.geology.surfaces.surface import Surface
from elbowroom.geology.tables import read_measurements
from elbowroom.intake.coordinates import WGS84
from elbowroom.intake.formats import Lines
from elbowroom.intake.sources import Source
from elbowroom.intake.tables import Table
from elbowroom.progress import Progress, part_of, silent
from elbowroom.study.cache import stage
from elbowroom.study.core import Study
from elbowroom.study.demo import DEMO
from elbowroom.study.tasks import Task
from elbowroom.synthetic.pilots import make_pilots
from elbowroom.wells import Column, Role, WellSet

OWN_BENCH = "Each well's own bench"
_FEWEST_LOGGED_WELLS, _QUICK_WELLS = 3, 100


def demo_pilots() -> LogSet:
    return stage(lambda: make_pilots(DEMO), "pilots")


def is_demo(study: Study) -> bool:
    """Whether the demo's pilot wells are in this study's rock."""
    return study.truth is not None and study.truth.physics == DEMO.physics


def mappable_columns(wells: WellSet) -> list[str]:
    """Rock and depth. A map of production must never come back as a measure of rock."""
    if wells.table.longitude.isna().all():
        return []
    names = [*wells.named(Role.ROCK), *(["tvd_ft"] if wells.table.tvd_ft.notna().any() else [])]
    return [name for name in names if pd.api.types.is_float_dtype(wells.table[name]) and not name.startswith("mapped_")]


def mappable_benches(wells: WellSet, name: str) -> list[str]:
    """The wells to map this column over, likeliest first. Depths in different benches lie on no one surface."""
    benches = list(wells.table.formation[wells.table[name].notna()].value_counts().index)
    if len(benches) < 2:
        return [EVERY_BENCH]
    return [*benches, EVERY_BENCH] if name == "tvd_ft" else [EVERY_BENCH, *benches]


def well_layer(wells: WellSet, name: str, bench: str, faults: Lines | None) -> Layer:
    """A column of the well table, over one bench or `EVERY_BENCH`."""

    def compute() -> Layer:
        table, column = wells.table, wells.columns[name]
        if bench == EVERY_BENCH:
            return _table_layer(table, name, column, faults)
        return _table_layer(table[table.formation == bench], name, in_zone(column, bench), faults)

    return stage(compute, "well layer", wells.digest, name, bench, _faults_key(faults))


def file_layer(source: Source, x: str, y: str, value: str, faults: Lines | None, crs: str | None) -> Layer:
    inputs = (source.digest, x, y, value, _faults_key(faults), crs)
    return stage(lambda: read_layer(points_table(source), x, y, value, faults, crs), "file layer", *inputs)


def points_table(source: Source) -> Table:
    return stage(lambda: read_measurements(source, [*EASTINGS, *NORTHINGS]), "points table", source.digest)


def faults_of(logged: LogSet) -> Lines | None:
    return Lines(list(logged.faults), WGS84) if logged.faults else None


def _faults_key(faults: Lines | None) -> str:
    return digest(faults.crs, *(line.tobytes() for line in faults.lines)) if faults else ""


def _table_layer(table: pd.DataFrame, name: str, column: Column, faults: Lines | None) -> Layer:
    xy = table[["longitude", "latitude"]].to_numpy(float)
    return Layer.of(xy, table[name].to_numpy(float), column, WGS84, faults)


def curve_averages(logged: LogSet, curves: Sequence[str]) -> Task[ZoneAverages]:
    """The zone averages that need no facies model."""
    key, quick = digest(logged.digest, tuple(curves)), len(logged.logs) <= _QUICK_WELLS
    return Task("Averaging the zones", key, lambda _: zone_averages(logged.logs, curves, {}), quick)


def zone_layer(averages: ZoneAverages, zone: str, name: str, faults: Lines | None) -> Layer:
    if name not in averages.columns:
        raise Refusal("No logged well has that value in any zone. Choose another.")
    rows, column = averages.table[averages.table.zone == zone], averages.columns[name]
    if (count := len(rows[["longitude", name]].dropna())) < _FEWEST_LOGGED_WELLS:
        raise Refusal(
            f"Mapping {column.label} in {zone} needs {_FEWEST_LOGGED_WELLS} logged wells with a value and a location, "
            f"and there are {count}. Locations come from LAS headers, or from longitude and latitude in the tops file."
        )
    return _table_layer(rows, name, in_zone(column, zone), faults)


def bench_zones(averages: ZoneAverages, wells: WellSet) -> list[str]:
    """The zones that are named as one of the wells' benches."""
    benches = {name.casefold() for name in wells.table.formation.dropna().unique()}
    return [zone for zone in averages.zones if zone.casefold() in benches]


@dataclass(frozen=True, eq=False)
class MappedColumn:
    """A measure of rock at each drilled well, by id, and the maps that give it at any planned one."""

    column: Column
    maps: tuple[RockMap, ...]
    values: pd.Series

    @classmethod
    def of(cls, wells: WellSet, column: Column, maps: Sequence[RockMap], progress: Progress = silent) -> Self:
        values = sampled(tuple(maps), wells.table, progress)
        if np.isnan(values).all():
            raise Refusal(f"The map of {column.label} reaches none of the study's wells. Check its coordinates.")
        described = Column(f"{column.label}, mapped", Role.ROCK, column.unit)
        return cls(described, tuple(maps), pd.Series(values, wells.table.well_id))

    @property
    def name(self) -> str:
        return "mapped_" + re.sub(r"\W+", "_", self.column.label.removesuffix(", mapped").casefold()).strip("_")


def map_surface(wells: WellSet, layer: Layer, surface: Surface, progress: Progress = silent) -> list[MappedColumn]:
    if layer.frame is None:
        raise Refusal("Name the points' coordinate system, so that the wells can be placed on the surface.")
    return [MappedColumn.of(wells, layer.column, [RockMap(surface, layer.frame)], progress)]


def map_zone_averages(
    wells: WellSet, averages: ZoneAverages, zone: str, names: Sequence[str], faults: Lines | None, progress: Progress
) -> list[MappedColumn]:
    """Each average as an automatic surface. With `OWN_BENCH`, each well reads the zone named as its bench."""
    benches = {name: name for name in bench_zones(averages, wells)} if zone == OWN_BENCH else {zone: EVERY_BENCH}
    columns = []
    for done, name in enumerate(names):
        part, column = part_of(progress, done / len(names), (done + 1) / len(names)), averages.columns[name]
        part(0.0, f"Mapping {column.label}")
        layers = {bench: zone_layer(averages, logged, name, faults) for logged, bench in benches.items()}
        maps = [RockMap(Surface.fitted(on.points), on.frame, bench) for bench, on in layers.items() if on.frame]
        columns.append(MappedColumn.of(wells, column if zone == OWN_BENCH else in_zone(column, zone), maps, part))
    return columns


def in_zone(column: Column, zone: str) -> Column:
    return Column(f"{column.label} in {zone}", column.role, column.unit)


def with_mapped(study: Study, columns: Sequence[MappedColumn]) -> Study:
    """The study with these columns as rock controls, which drops its fit."""
    wells = study.wells
    for mapped in columns:
        wells = wells.with_column(mapped.name, mapped.column, mapped.values.reindex(wells.table.well_id).to_numpy())
    return study.edited(wells=wells, rock_maps=study.rock_maps | {mapped.name: mapped.maps for mapped in columns})
