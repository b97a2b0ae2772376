"""Each trust check fires where it should, and stays quiet on a clean basin."""

import numpy as np
import pytest
from fields import field, times, true_loss, with_table

from elbowroom.causal.allocation import meters
from elbowroom.causal.checks import Status
from elbowroom.study.core import Study
from elbowroom.wells import Column, Role, WellSet


def check(wells, key):
    return next(each for each in Study(wells).fitted().result.checks if each.key == key)


def spacing_fixed_by_rock():
    basin = field()
    return basin.wells.with_column("tier", Column("Tier", Role.CONTEXT), true_loss(basin, basin.wells.table))


def striped_rock():
    wells = field(2500).wells
    east, north = wells.frame.to_feet(wells.table.longitude, wells.table.latitude).T
    return times(wells, np.exp(0.4 * np.sign(np.sin((0.26 * east - 0.97 * north) / 3361))))


def control_that_bends():
    """Tight pads sit at both ends of one column, which a straight line cannot follow."""
    basin, rng = field(2500), np.random.default_rng(0)
    loss = true_loss(basin, basin.wells.table)
    distance = (loss + rng.normal(0, 0.08, len(loss))).clip(min=0)
    wells = times(basin.wells, np.exp(distance))
    return wells.with_column("dip", Column("Dip", Role.CONTEXT), distance * rng.choice([-1, 1], len(loss)))


TROUBLES = {
    "support": spacing_fixed_by_rock,
    "levels": lambda: field(4000, hidden_spread=0.2, confounding=1.5).wells,
    "allocation": lambda: field(2500, allocated_share=0.7).wells,
    "placebo": lambda: field(4000, infill_follows_results=4, pad_spread=0.25).wells,
    "pattern": striped_rock,
    "stability": control_that_bends,
    "hidden": lambda: field(4000, size=0.04, confounding=1.4).wells,
}


@pytest.mark.parametrize("key", TROUBLES)
def test_a_check_stays_quiet_on_a_clean_basin(key):
    quiet = check(field(2500).wells, key)
    assert (quiet.status, quiet.remedy) == (Status.PASSED, "")


@pytest.mark.parametrize("key", TROUBLES)
def test_a_check_fires_on_its_trouble_and_gives_a_remedy(key):
    fired = check(TROUBLES[key](), key)
    assert fired.status == Status.CAUTION, fired.evidence
    assert fired.remedy


def test_where_the_levels_disagree_the_headline_spans_both():
    finding = Study(TROUBLES["levels"]()).fitted().result.finding
    for level in (finding.within_pads, finding.between_pads):
        assert finding.headline.low <= level.value <= finding.headline.high


def test_a_flag_marks_allocation_that_the_volumes_do_not_show():
    flagged = Study(with_table(field().wells, allocated=True))
    assert len(np.unique(meters(flagged.sample))) == len(np.unique(flagged.sample.pad))
    assert len(np.unique(meters(Study(field().wells).sample))) == len(field().wells)


def test_with_neither_location_nor_pad_the_intervals_are_said_to_be_too_narrow():
    study = Study(field().wells)
    table = study.wells.table.filter(regex="well_id|oil|porosity").assign(spacing_nearest_ft=study.measures.nearest_ft)
    assert "too narrow" in check(WellSet.of(table, study.wells.columns), "grouping").evidence
    assert "grouping" not in [each.key for each in study.fitted().result.checks]
