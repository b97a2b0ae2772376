"""The Spacing page, and the figures behind it."""

import numpy as np
import pytest
from dashboard import run_page
from pytest import approx
from small_fields import field, spot, well

from elbowroom.charts.accounts import accounts_map
from elbowroom.charts.gun_barrel import gun_barrel
from elbowroom.charts.spacing import close_up, field_map, well_gun_barrel, yearly_chart
from elbowroom.settings import Settings, SpacingRules
from elbowroom.spacing.measures import MEASURES
from elbowroom.study.core import Study
from elbowroom.study.spacing import by_year, find_well, neighbour_table
from elbowroom.units import Length
from elbowroom.wells import Column, Role

TABS = ["Its neighbours", "By year", "All wells", "All pairs", "Missing laterals", "Thresholds"]
UNIT = field(well("05-001", day=900), well("05-002", -500, tvd_ft=9200), well("05-003", 1000, day=900), well("X", 9e4))
METRIC = Study(UNIT, Settings(length_unit="m"))


def on_tab(app, name):
    app.session_state.spacing_tab = name
    assert not app.run().exception
    return app


def test_a_wells_table_and_gun_barrel_agree_in_the_users_unit():
    table = neighbour_table(METRIC, 0)
    assert table[["Neighbour", "Is a", "Side", "Across (m)", "Below (m)"]].to_numpy().tolist() == [
        ["05-002", "Parent", "Left", 152, 61],
        ["05-003", "Sibling", "Right", 305, 0],
    ]
    dots = {trace.name: (trace.x[0], trace.y[0]) for trace in well_gun_barrel(METRIC, 0).data if trace.name}
    assert dots["Parent"] == approx((-152.4, 9200 * 0.3048), abs=0.1)


def test_the_gun_barrel_is_a_valid_figure_that_writes_in_gaps_and_keeps_text_inert():
    figure = gun_barrel(
        [0, 660, 330],
        [9000, 9010, 9300],
        Length(),
        values=[0.1, 0.2, np.nan],
        labels=["<b>", "", ""],
        benches={"<i>": 9000},
    )
    checked = type(figure)(figure.to_dict())
    assert list(checked.data[1].text) == ["660"]
    assert (checked.data[-1].text[0], checked.layout.annotations[0].text) == ("&lt;b&gt;", "&lt;i&gt;")


@pytest.mark.parametrize("name", MEASURES)
def test_every_well_can_be_clicked_and_every_measure_has_its_years(name):
    clickable = [trace.customdata for trace in field_map(METRIC, name, 0).data if trace.customdata is not None]
    assert sorted(np.concatenate(clickable)) == [0, 1, 2, 3]
    assert 2022 in np.concatenate([trace.x for trace in yearly_chart(METRIC, name).data])


def test_the_close_up_leaves_out_distant_wells():
    assert list(close_up(METRIC, 0).data[-1].customdata) == [0, 1, 2]


def test_years_count_the_wells_of_each_class():
    assert by_year(METRIC, "relation").loc[2022].to_dict() == {"Child": 2, "Parent": 0, "Stand-alone": 0}


@pytest.mark.parametrize(("text", "rows"), [("05-002", [1]), ("05002", [1]), ("x", [3]), ("05", [0, 1, 2]), ("(9", [])])
def test_a_well_is_found_by_any_part_of_its_id(text, rows):
    assert find_well(METRIC, text).tolist() == rows


def test_a_well_is_found_by_its_name_too():
    names = UNIT.with_column("well_name", Column("Name", Role.LABEL), ["Peña 1H", None, "Peña 11H", "Other"])
    assert [find_well(Study(names), text).tolist() for text in ("peña-1h", "peña", "05-002")] == [[0], [0, 2], [1]]


def test_a_gaps_length_is_not_written_over_the_well_below_it():
    figure = gun_barrel([0, 1000, 2000, 500], [9000, 9000, 9000, 9110], Length(), height=230)
    assert list(figure.data[1].text) == ["", "1,000"]


def test_the_upload_map_draws_each_well_once_under_what_became_of_it():
    shapes = accounts_map(UNIT, np.array([True, True, True, False]), Length()).layout.shapes
    assert {shape.name: shape.path.count("M") for shape in shapes} == {"Fitted": 3, "Neighbour only": 1}


def test_typing_a_well_lists_its_neighbours():
    app = run_page("spacing", Study(UNIT))
    app.text_input(key="well").set_value("05-003").run()
    assert app.dataframe[0].value["Across (ft)"].tolist() == [1500, 1000]


def test_one_threshold_changes_in_metres_without_moving_the_others():
    app = on_tab(run_page("spacing", METRIC), "Thresholds")
    app.number_input[0].set_value(200)
    next(button for button in app.button if button.label == "Apply").click()
    on_tab(app, "Thresholds")
    assert app.session_state.study.settings.spacing == SpacingRules(max_horizontal_ft=200 / 0.3048)


@pytest.mark.parametrize(
    ("wells", "opening"),
    [
        (field(well("A")), "No well has a neighbour"),
        (
            field(well("A", day=None), well("B", 500, day=None), spot("C", lateral_length_ft=9e3)),
            "The typical well has",
        ),
        (field(spot("A", spacing_nearest_ft=500)), "The typical well started"),
    ],
)
def test_every_tab_opens_on_sparse_data(wells, opening):
    app = run_page("spacing", Study(wells))
    assert all(on_tab(app, name).subheader[0].value.startswith(opening) for name in TABS)
