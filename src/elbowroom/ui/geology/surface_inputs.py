"""Choosing what to map, and how."""

from dataclasses import replace
from typing import Any

import streamlit as st

from elbowroom.errors import Refusal
from elbowroom.geology.logs.zones import ZoneAverages, zone_averages
from elbowroom.geology.surfaces.comparison import method_name
from elbowroom.geology.surfaces.layers import EASTINGS, NORTHINGS, Layer, read_faults, read_layer
from elbowroom.geology.surfaces.tuning import Method, SurfaceSettings
from elbowroom.intake.formats import read_table
from elbowroom.intake.sources import Source
from elbowroom.intake.tables import Table
from elbowroom.study.cache import stage
from elbowroom.study.core import Study
from elbowroom.study.geology import in_zone, is_demo, mappable_columns, table_layer, zone_layer
from elbowroom.study.surfaces import SurfaceStudy
from elbowroom.ui.elements import inert, refusals
from elbowroom.ui.geology.state import KEPT, current_logs, faults_among, key_among, linked_choice, worked

LOGS, WELLS, FILE = "Logged wells", "Well table", "A file"
_CRS_HELP = "Needed only to place wells on the surface, and not for columns named longitude and latitude."
_CLOSE_SPACINGS = 0.25
_CLOSE_HELP = "Pairs within a quarter of the mean spacing show how fast the value changes over short distances."


def choose_layer(study: Study) -> tuple[Layer | None, bool]:
    """The layer to map, if there is one yet, and whether it comes from the demo's pilot wells."""
    sources = [LOGS, *([WELLS] if mappable_columns(study.wells) else []), FILE]
    usual = WELLS if WELLS in sources and not is_demo(study) and current_logs().synthetic else LOGS
    source = linked_choice("Control points", sources, "points_from", sources.index(usual))
    if source == LOGS:
        return _from_logs(), current_logs().synthetic
    return (_from_wells(study) if source == WELLS else _from_file()), False


def _from_logs() -> Layer | None:
    logged, averages = current_logs(), _averages()
    if averages is None:
        return None
    if not averages.columns:
        raise Refusal("These logs have no zones or curves to average. Add tops on the Facies page.")
    zone = averages.zones[0]
    if len(averages.zones) > 1:
        zone = st.selectbox("Zone", averages.zones, key=key_among("zone", averages.zones), **KEPT)
    names = {column.label: name for name, column in averages.columns.items()}
    name = names[linked_choice("Value", list(names), "zone_value")]
    layer = zone_layer(averages, zone, name, faults_among(logged))
    return replace(layer, column=in_zone(layer.column, zone))


def _averages() -> ZoneAverages | None:
    """With facies shares too, once the Facies page has made a model of these logs."""
    logged, facies = current_logs(), st.session_state.get("facies_study")
    if facies is not None and facies.logged is logged:
        return worked("Averaging the zones", facies.key, facies.averages, quick=logged.samples < 60_000)
    return stage(lambda: zone_averages(logged.logs, logged.usual_curves, {}), "plain averages", logged.digest)


def _from_wells(study: Study) -> Layer:
    wells = study.wells
    names = {wells.columns[name].label: name for name in mappable_columns(wells)}
    name = names[linked_choice("Value", list(names), "well_value")]
    benches = ["All", *sorted(wells.table.formation.dropna().unique())]
    bench = (
        st.selectbox("Bench", benches, key=key_among("mapped_bench", benches), **KEPT) if len(benches) > 2 else "All"
    )
    table = wells.table if bench == "All" else wells.table[wells.table.formation == bench]
    column = wells.columns[name] if bench == "All" else in_zone(wells.columns[name], bench)
    return table_layer(table, name, column, faults_among(None))


def _from_file() -> Layer | None:
    with st.popover("Upload points", icon=":material/upload:"):
        st.file_uploader("A table with two coordinates and a value", key="points_file", on_change=_take_points)
    source: Source | None = st.session_state.get("points_source")
    if source is None:
        return None
    table = stage(lambda: read_table(source, [*EASTINGS, *NORTHINGS]), "points", source.digest)
    numeric = [header for header in table.headers if table.is_numeric(header)]
    x, y = _coordinate("East", table, numeric, EASTINGS, 0), _coordinate("North", table, numeric, NORTHINGS, 1)
    values = [header for header in numeric if header not in (x, y)]
    if not values:
        raise Refusal(f"{table.name} needs three columns of numbers: two coordinates and a value.")
    value = st.selectbox("Value", values, len(values) - 1, key=key_among("file_value", values), **KEPT)
    crs = st.text_input("Coordinate system", placeholder="EPSG code", key="points_crs", help=_CRS_HELP, **KEPT).strip()
    return read_layer(table, x, y, value, faults_among(None), crs or None)


def _coordinate(label: str, table: Table, numeric: list[str], names: tuple[str, ...], usual: int) -> str:
    found = table.find(*names)
    if table.shapes is not None and found is None:
        return names[0]
    if len(numeric) < 3:
        raise Refusal(f"{table.name} needs three columns of numbers: two coordinates and a value.")
    index = numeric.index(found) if found in numeric else usual
    return str(st.selectbox(label, numeric, index, key=key_among(f"file_{label}", numeric), **KEPT))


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
    method = methods[linked_choice("Method", list(methods), "surface_method")]
    with st.popover("Settings", icon=":material/tune:"):
        st.caption("A setting left blank is tuned on the training points.")
        chosen = {
            "power": _blank("Power of inverse distance", "power", 0.5, 10.0),
            "neighbours": _blank("Points in each neighbourhood", "neighbours", 1, 200),
            "smoothing": _blank("Spline smoothing (0 honours every point)", "smoothing", 0.0, 1000.0),
            "anisotropy": _blank("Anisotropy (longest range over shortest)", "anisotropy", 1.0, 20.0),
            "azimuth_deg": _blank("Direction of the longest range (° from north)", "azimuth", 0.0, 180.0),
        }
        share = st.slider("Points held back to test (%)", 10, 50, 25, 5, key="test_percent", **KEPT)
        close = st.toggle("Keep close neighbours in training", True, key="keep_close", help=_CLOSE_HELP, **KEPT)
    return SurfaceStudy(layer, method, SurfaceSettings.checked(chosen), share / 100, _CLOSE_SPACINGS * close)


def _blank(label: str, name: str, low: Any, high: Any) -> Any:
    return st.number_input(label, low, high, None, placeholder="Tuned", key=f"surface_{name}", **KEPT)
