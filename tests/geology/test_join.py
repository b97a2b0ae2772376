from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from elbowroom.errors import Refusal
from elbowroom.geology.facies.settings import FaciesSettings
from elbowroom.geology.facies.teaching import Lesson
from elbowroom.geology.logs.log import CORE
from elbowroom.geology.logs.zones import ZoneAverages
from elbowroom.geology.rock_map import RockMap, with_mapped_rock
from elbowroom.geology.surfaces.faults import Faults
from elbowroom.geology.surfaces.points import ControlPoints
from elbowroom.geology.surfaces.surface import Surface
from elbowroom.intake.coordinates import WGS84
from elbowroom.intake.formats import Lines
from elbowroom.progress import silent
from elbowroom.study.core import Study
from elbowroom.study.facies import FaciesStudy
from elbowroom.study.geology import OWN_BENCH, map_zone_averages, mappable_columns, with_mapped
from elbowroom.synthetic.pilots import RESERVOIR, make_pilots
from elbowroom.synthetic.rock import FRAME, ROCK_COLUMNS, Rock
from elbowroom.wells import ENDS, Column, Role, standard_table
from elbowroom.workspace.study_file import load_study, save_study


@pytest.fixture(scope="module")
def joined(basin):
    """The basin with no rock columns but those that its pilot wells give."""
    table = basin.wells.table.drop(columns=list(ROCK_COLUMNS))
    wells = replace(basin.wells, table=table, columns={name: basin.wells.columns[name] for name in table})
    pilots = make_pilots(basin.recipe, 50)
    averages = FaciesStudy(pilots, FaciesSettings(curves=pilots.usual_curves), Lesson(CORE)).averages()
    names, faults = ["thickness", "mean RDEP", "share Organic mudstone"], Lines(list(pilots.faults), WGS84)
    return with_mapped(Study(wells), map_zone_averages(wells, averages, RESERVOIR, names, faults, silent)).fitted()


def test_logs_become_a_true_measure_of_rock_that_the_fit_uses(joined, basin):
    table = joined.wells.table
    quality = pd.Series(Rock(basin.recipe).quality(FRAME.to_feet(table.longitude, table.latitude)))
    assert table.mapped_zone_thickness_in_reservoir.corr(basin.wells.table.thickness_ft) > 0.95
    assert table.mapped_share_of_organic_mudstone_in_reservoir.corr(quality) > 0.8
    assert set(joined.wells.named(Role.ROCK)) == set(joined.rock_maps) <= set(joined.sample.controls)
    truth = basin.truth.table.set_index("well_id").true_loss[joined.effects().well_id]
    assert joined.effects().loss.mean() == pytest.approx(truth.mean(), abs=0.04)


def test_planned_wells_read_the_surfaces_even_after_saving(joined, basin, tmp_path):
    save_study(joined, tmp_path / "study")
    loaded, planned = load_study(tmp_path / "study"), basin.planned[:60]
    read = with_mapped_rock(planned, loaded.rock_maps)
    assert read.mapped_zone_thickness_in_reservoir.corr(planned.thickness_ft) > 0.9
    assert loaded.forecast(planned).p50.to_numpy() == pytest.approx(joined.forecast(read).p50.to_numpy())
    poor = read.assign(mapped_share_of_organic_mudstone_in_reservoir=0.0)
    assert loaded.forecast(poor).p50.mean() < loaded.forecast(planned).p50.mean()


def test_a_lateral_reads_each_side_of_a_fault_for_its_share_of_the_length():
    xy = np.random.default_rng(0).uniform(-20_000, 20_000, (40, 2))
    points = ControlPoints.of(xy, 100.0 * (xy[:, 0] > 0), Faults.of([np.array([[0, -3e4], [0, 3e4]])]))
    ends = np.array([[-5, 0, -5, 9000], [5, 0, 5, 9000], [-2000, 0, 8000, 0], [9e5, 0, 9e5, 9000]])
    wells = standard_table(pd.DataFrame(FRAME.to_degrees(*ends.reshape(-1, 2).T).reshape(-1, 4), columns=ENDS))
    values = RockMap(Surface.fitted(points), FRAME).along(wells)
    assert values == pytest.approx([0, 100, 80, np.nan], abs=1e-3, nan_ok=True)


def test_each_well_can_read_the_zone_of_its_own_bench(basin):
    wells, sites = basin.wells, basin.wells.table[["longitude", "latitude"]][::100]
    table = pd.concat([sites.assign(zone="UPPER", gamma=1.0), sites.assign(zone="lower", gamma=2.0)])
    averages = ZoneAverages(table, {"gamma": Column("Gamma ray", Role.ROCK)})
    (mapped,) = map_zone_averages(wells, averages, OWN_BENCH, ["gamma"], None, silent)
    assert mapped.values.to_numpy() == pytest.approx(np.where(wells.table.formation == "Upper", 1, 2))
    with pytest.raises(Refusal, match="reaches none"):
        map_zone_averages(
            wells, replace(averages, table=table.assign(latitude=table.latitude + 9)), "UPPER", ["gamma"], None, silent
        )


def test_production_is_never_offered_as_rock(basin):
    assert set(mappable_columns(basin.wells)) == {*ROCK_COLUMNS, "tvd_ft"}
