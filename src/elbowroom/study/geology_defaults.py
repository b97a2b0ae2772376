"""What the Facies and Surfaces pages open with, so that it can be worked out before anyone asks."""

from elbowroom.geology.facies.settings import FaciesSettings
from elbowroom.geology.facies.teaching import Lesson
from elbowroom.geology.logs.log import CORE
from elbowroom.study.core import Study
from elbowroom.study.facies import FaciesStudy
from elbowroom.study.geology import (
    curve_averages,
    demo_pilots,
    faults_of,
    is_demo,
    mappable_benches,
    mappable_columns,
    well_layer,
    zone_layer,
)
from elbowroom.study.surfaces import SurfaceStudy


def warm_facies(study: Study) -> None:
    """Only the demo comes with logs."""
    if is_demo(study):
        pilots = demo_pilots()
        facies = FaciesStudy(pilots, FaciesSettings(curves=tuple(pilots.usual_curves)), Lesson(CORE))
        facies.calls(pilots.logs[0])
        facies.accuracy()


def warm_surfaces(study: Study) -> None:
    """The first value of the demo's logs, or else of the well table."""
    if is_demo(study):
        pilots = demo_pilots()
        averages = curve_averages(pilots, pilots.usual_curves)()
        layer = zone_layer(averages, averages.zones[0], next(iter(averages.columns)), faults_of(pilots))
    elif names := mappable_columns(study.wells):
        layer = well_layer(study.wells, names[0], mappable_benches(study.wells, names[0])[0], None)
    else:
        return
    mapped = SurfaceStudy(layer)
    mapped.grid()
    if mapped.can_be_tested:
        mapped.comparison()
    mapped.uncertainty()
