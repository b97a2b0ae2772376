"""Choosing what to map, and how."""

from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from elbowroom.errors import Refusal
from elbowroom.geology.logs.log import LogSet
from elbowroom.geology.logs.zones import share_columns
from elbowroom.geology.surfaces.comparison import method_name
from elbowroom.geology.surfaces.layers import EASTINGS, NORTHINGS, Layer, read_faults
from elbowroom.geology.surfaces.tuning import Method, SurfaceSettings
from elbowroom.intake.sources import Source
from elbowroom.intake.tables import Table
from elbowroom.study.core import Study
from elbowroom.study.facies import FaciesStudy
from elbowroom.study.geology import (
    curve_averages,
    file_layer,
    mappable_benches,
    mappable_columns,
    points_table,
    well_layer,
    zone_layer,
)
from elbowroom.study.surfaces import USUAL_TEST_PERCENT, SurfaceStudy
from elbowroom.ui.elements import inert, refusals
from elbowroom.ui.geology.state import KEPT, current_logs, faults_among, kept_choice, linked_choice, worked
from elbowroom.wells import WellSet

LOGS, WELLS, FILE = "Logged wells", "Well table", "A file"
_CRS_HELP = "Needed only to place wells on the surface, and not for columns named longitude and latitude."
_CLOSE_HELP = "Pairs within a quarter of the mean spacing show how fast the value changes over short distances."
_TOO_FEW_COLUMNS = "needs three columns of numbers: two coordinates and a value."


def choose_layer(study: Study, notices: DeltaGenerator) -> tuple[Layer | None, bool]:
    """The layer to map, if there is one yet, and whether it comes from the demo's pilot wells."""
    logged = current_logs()
    offered = {LOGS: logged is not None, WELLS: bool(mappable_columns(study.wells)), FILE: True}
    source = linked_choice("Control points", [name for name in offered if offered[name]], "points_from")
    if logged is not None and source == LOGS:
        return _from_logs(logged, notices), logged.synthetic
    return (_from_wells(study.wells) if source == WELLS else _from_file(notices)), False


def _from_logs(logged: LogSet, notices: DeltaGenerator) -> Layer | None:
    """Facies shares are offered too, once the Facies page has made a model of these logs."""
    facies: FaciesStudy | None = st.session_state.get("facies_study")
    facies = facies if facies and facies.logged is logged else None
    with notices:
        averages = worked(curve_averages(logged, facies.settings.curves if facies else logged.usual_curves))
    if averages is None:
        return None
    if not averages.columns:
        raise Refusal("These logs have no zones or curves to average. Add tops on the Facies page.")
    zone = kept_choice("Zone", averages.zones, "zone") if len(averages.zones) > 1 else averages.zones[0]
    shares = share_columns(facies.model().classes if facies else [])
    names = {column.label: name for name, column in (averages.columns | shares).items()}
    name = names[linked_choice("Value", list(names), "zone_value")]
    if facies and name in shares:
        with notices:
            averages = worked(facies.averages)
    return zone_layer(averages, zone, name, faults_among(logged)) if averages else None


def _from_wells(wells: WellSet) -> Layer:
    names = {wells.columns[name].label: name for name in mappable_columns(wells)}
    name = names[linked_choice("Value", list(names), "well_value")]
    bench, *others = benches = mappable_benches(wells, name)
    if others:
        bench = kept_choice("Bench", benches, "mapped_bench", format_func=lambda bench: bench or "All")
    return well_layer(wells, name, bench, faults_among(None))


def _from_file(notices: DeltaGenerator) -> Layer | None:
    source: Source | None = st.session_state.get("points_source")
    if source is None:
        notices.info("This page needs control points: places where a depth, a thickness or the like was measured.")
    with st.popover("Other points", icon=":material/upload:") if source else notices:
        st.file_uploader("A table with two coordinates and a value", key="points_file", on_change=_take_points)
    if source is None:
        return None
    table = points_table(source)
    numeric = [header for header in table.headers if table.is_numeric(header)]
    x, y = _coordinate("East", table, numeric, EASTINGS, 0), _coordinate("North", table, numeric, NORTHINGS, 1)
    if not (values := [header for header in numeric if header not in (x, y)]):
        raise Refusal(f"{table.name} {_TOO_FEW_COLUMNS}")
    value = kept_choice("Value", values, "file_value", len(values) - 1)
    crs = st.text_input("Coordinate system", placeholder="EPSG code", key="points_crs", help=_CRS_HELP, **KEPT).strip()
    return file_layer(source, x, y, value, faults_among(None), crs or None)


def _coordinate(label: str, table: Table, numeric: list[str], names: tuple[str, ...], usual: int) -> str:
    found = table.find(*names)
    if table.shapes is not None and found is None:
        return names[0]
    if len(numeric) < 3:
        raise Refusal(f"{table.name} {_TOO_FEW_COLUMNS}")
    return kept_choice(label, numeric, f"file_{label}", numeric.index(found) if found in numeric else usual)


def _take_points() -> None:
    if upload := st.session_state.points_file:
        st.session_state.points_source = Source.of(upload)


def fault_upload() -> None:
    with st.popover("Faults", icon=":material/polyline:"):
        upload = st.file_uploader("A GIS file of lines, or a CSV of line, x, y in the points' coordinates")
        if upload is not None and st.session_state.get("faults_from") != upload.file_id:
            with refusals():
                st.session_state.faults = read_faults(Source.of(upload))
                st.session_state.faults_from = upload.file_id
                st.rerun()
        if (faults := st.session_state.get("faults")) is not None:
            st.caption(inert(f"Lines in use: {len(faults.lines):,}."))
            st.button("Remove the faults", on_click=st.session_state.pop, args=("faults",))


def choose_method(layer: Layer) -> SurfaceStudy:
    methods = {method_name(method, faulted=False): method for method in Method}
    method = methods[linked_choice("Method", list(methods), "surface_method", width=175)]
    with st.popover("Settings", icon=":material/tune:"):
        st.caption("A setting left blank is tuned on the training points.")
        chosen = {
            "power": _blank("Power of inverse distance", "power", 0.5, 10.0),
            "neighbours": _blank("Points in each neighbourhood", "neighbours", 1, 200),
            "smoothing": _blank("Spline smoothing (0 honours every point)", "smoothing", 0.0, 1000.0),
            "anisotropy": _blank("Anisotropy (longest range over shortest)", "anisotropy", 1.0, 20.0),
            "azimuth_deg": _blank("Direction of the longest range (° from north)", "azimuth", 0.0, 180.0),
        }
        tested = st.slider("Points held back to test (%)", 10, 50, USUAL_TEST_PERCENT, 5, key="test_percent", **KEPT)
        close = st.toggle("Keep close neighbours in training", True, key="keep_close", help=_CLOSE_HELP, **KEPT)
    return SurfaceStudy(layer, method, SurfaceSettings.checked(chosen), tested, close)


def _blank(label: str, name: str, low: Any, high: Any) -> Any:
    return st.number_input(label, low, high, None, placeholder="Tuned", key=f"surface_{name}", **KEPT)
