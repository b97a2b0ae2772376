"""Spacing belongs to the wells, and not to how they were mapped or saved."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyproj import Transformer
from small_fields import FT, RULES, field, measures_in, pairs_in, table_of, well

from elbowroom.intake import read_wells
from elbowroom.spacing.neighbours import find_neighbours, named_pairs
from elbowroom.wells import standard_table

seeds = st.integers(0, 2**32 - 1)


def scattered(seed):
    rng = np.random.default_rng(seed)
    return [
        well(
            f"W{n:02}",
            *rng.uniform(0, [5000, 6000]),
            length=rng.uniform(4000, 11_000),
            azimuth=rng.normal(0, 9),
            day=int(rng.integers(1500)),
            tvd_ft=rng.uniform(8800, 9400),
        )
        for n in range(14)
    ]


def assert_same(found, expected, atol=0.11):
    assert len(expected) > 20
    pd.testing.assert_frame_equal(found, expected, check_exact=False, atol=atol, rtol=0)
    assert (found.overlap - expected.overlap).abs().max() < 0.002


@given(seeds, st.floats(0, 360), st.floats(-179, 179), st.floats(-65, 65))
def test_turning_or_moving_the_field_changes_nothing_but_the_names_of_sides(seed, turn, longitude, latitude):
    wells = scattered(seed)
    moved, still = field(*wells, turn=turn, origin=(longitude, latitude)), field(*wells)
    assert_same(pairs_in(moved).drop(columns="side"), pairs_in(still).drop(columns="side"))
    mirrored = (pairs_in(moved).side != pairs_in(still).side).groupby("well_id").nunique()
    assert (mirrored == 1).all()
    pd.testing.assert_frame_equal(measures_in(moved), measures_in(still), check_exact=False, rtol=1e-3, atol=0.01)


@given(seeds, st.lists(st.booleans(), min_size=14, max_size=14))
def test_drilling_direction_changes_nothing(seed, flips):
    wells = scattered(seed)
    flipped = [w | {"heel": w["toe"], "toe": w["heel"]} if flip else w for w, flip in zip(wells, flips, strict=True)]
    assert_same(pairs_in(field(*flipped)), pairs_in(field(*wells)))


@given(seeds, st.permutations(range(14)))
def test_row_order_changes_nothing(seed, order):
    wells = field(*scattered(seed))
    table = standard_table(wells.table.iloc[list(order)])
    shuffled = named_pairs(table, find_neighbours(table, wells.frame, RULES))
    assert_same(shuffled.set_index(["well_id", "neighbour_id"]).sort_index(), pairs_in(wells))


@pytest.mark.parametrize("crs", ["EPSG:3857", "EPSG:32613", "EPSG:2277", "EPSG:5070"])
@pytest.mark.parametrize("seed", [1, 2])
def test_the_projection_of_a_file_changes_nothing(tmp_path, seed, crs):
    import geopandas
    import shapely

    table, project = table_of(*scattered(seed)), Transformer.from_crs("EPSG:4326", crs, always_xy=True).transform
    ends = [np.column_stack(project(table.pop(f"{e}_longitude"), table.pop(f"{e}_latitude"))) for e in ("heel", "toe")]
    lines = geopandas.GeoDataFrame(table, geometry=shapely.linestrings(np.stack(ends, axis=1)), crs=crs)
    lines.to_file(tmp_path / "wells.gpkg")
    assert_same(pairs_in(read_wells([tmp_path / "wells.gpkg"])), pairs_in(field(*scattered(seed))))


@pytest.mark.parametrize("seed", [3, 4, 5])
def test_the_units_of_a_file_change_nothing(tmp_path, seed):
    table = table_of(*scattered(seed))
    table.assign(tvd_m=table.tvd_ft * FT).drop(columns="tvd_ft").to_csv(tmp_path / "wells.csv", index=False)
    assert_same(pairs_in(read_wells([tmp_path / "wells.csv"])), pairs_in(field(*scattered(seed))))
