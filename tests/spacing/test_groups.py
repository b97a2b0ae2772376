import numpy as np
import pandas as pd
from small_fields import RULES, field, spot, well

from elbowroom.spacing.groups import find_groups
from elbowroom.spacing.table import drilled_pairs


def grouped(*wells):
    """The pads and the clusters, each as sorted strings of its wells' one-letter ids."""
    wells = field(*wells)
    groups = find_groups(wells.table, drilled_pairs(wells, RULES), wells.frame, RULES)
    return [sorted(wells.table.well_id.groupby(codes).sum()) for codes in (groups.pad, groups.cluster)]


def test_a_pad_is_one_bench_and_one_time_and_a_cluster_is_the_whole_unit():
    pads, clusters = grouped(
        well("a"),
        well("b", 660, day=30),
        well("c", 330, tvd_ft=9300),
        well("d", 1320, day=900),
        well("e", 1980, day=910),
        well("f", 30_000),
    )
    assert (pads, clusters) == (["ab", "c", "de", "f"], ["abcde", "f"])


def test_wells_that_run_opposite_ways_from_one_site_are_two_pads():
    north = [well(name, x, 300, pad_id="Site") for name, x in (("a", 0), ("b", 660))]
    south = [well(name, x, -300, azimuth=180, pad_id="Site") for name, x in (("c", 0), ("d", 660))]
    assert grouped(*north, *south)[0] == ["ab", "cd"]


def test_a_rolling_development_does_not_chain_into_one_group():
    wells = field(*(well(f"{n:02}", 660 * n, day=40 * n) for n in range(60)))
    groups = find_groups(wells.table, drilled_pairs(wells, RULES), wells.frame, RULES)
    assert 40 * (np.bincount(groups.pad).max() - 1) <= 180
    assert 5 <= np.bincount(groups.cluster).max() <= 13


def test_a_cluster_stretches_to_keep_a_close_parent_with_its_children():
    children = [well(name, 1000 * n, day=900) for n, name in enumerate("abcdef")]
    assert grouped(*children, well("p", 6000))[1] == ["abcdefp"]


def test_every_pad_lies_in_one_cluster_and_most_parents_stay_with_their_children(study):
    groups, pairs = study.groups, study.pairs
    assert (pd.Series(groups.cluster).groupby(groups.pad).nunique() == 1).all()
    close = pairs[(pairs.age_days > 180) & (pairs.horizontal_ft < 1320) & (pairs.overlap > 0.5)]
    assert (groups.cluster[close.well] == groups.cluster[close.neighbour]).mean() > 0.8


def test_without_laterals_a_site_is_cut_by_time_and_joined_to_those_nearby():
    pads, clusters = grouped(
        spot("a", 100, 100, day=170, pad_id="One"),
        spot("b", 100, 100, day=200, pad_id="One"),
        spot("c", 100, 100, day=900, pad_id="One"),
        spot("d", 100, 100, day=170, pad_id="Two"),
        spot("e", 40_000, 100),
    )
    assert (pads, clusters) == (["ab", "c", "d", "e"], ["abcd", "e"])


def test_without_a_location_the_users_pad_is_the_cluster():
    wells = spot("a", pad_id="One"), spot("b", day=900, pad_id="One"), spot("c"), spot("d")
    assert grouped(*wells) == [["a", "b", "c", "d"], ["ab", "c", "d"]]
