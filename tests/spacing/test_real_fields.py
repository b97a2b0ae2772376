"""The real fields of the reference data."""

import pandas as pd
import pytest
from small_fields import FT, RULES, pairs_in

from elbowroom.intake import read_wells
from elbowroom.spacing.completeness import SURROUNDINGS_UNKNOWN
from elbowroom.study.core import Study


@pytest.fixture(scope="module")
def vaca_muerta(shared):
    return read_wells([shared / "data/vaca-muerta" / name for name in ("wells.csv", "laterals.geojson")])


def test_vaca_muerta_keeps_most_wells_and_sets_aside_its_ill_known_years(vaca_muerta):
    drawn = vaca_muerta.table[vaca_muerta.laterals.drawn]
    aside, year = drawn.set_aside == SURROUNDINGS_UNKNOWN, drawn.first_production_date.dt.year
    assert aside.mean() < 0.2
    assert aside[year == 2024].mean() > 3 * aside[year < 2024].mean()


def test_vaca_muerta_keeps_close_parents_with_their_children(vaca_muerta):
    study = Study(vaca_muerta)
    close = study.pairs.query("age_days > 180 and horizontal_ft < 1320 and overlap > 0.5")
    assert (study.groups.cluster[close.well] == study.groups.cluster[close.neighbour]).mean() > 0.8


def test_vaca_muerta_distances_agree_with_the_published_ones(shared, vaca_muerta):
    published = pd.read_csv(shared / "data/vaca-muerta/published_pairs.csv", dtype={"child": str, "parent": str})
    found = published.join(pairs_in(vaca_muerta, RULES.but(max_vertical_ft=5000)), on=["child", "parent"], how="inner")
    assert len(found) > 0.9 * len(published)
    assert (found.horizontal_ft * FT - found.perp_m).abs().median() < 3
