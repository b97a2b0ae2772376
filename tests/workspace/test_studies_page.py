from dataclasses import replace

import pytest
from dashboard import run_page, switch

from elbowroom.study.core import Study
from elbowroom.study.results import ArchivedStudy, Results
from elbowroom.ui.shell import PAGES
from elbowroom.ui.tour import STOPS

NAMES = [name for pages in PAGES.values() for name, _, _ in pages]


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()
    assert not app.exception


def warnings(app):
    return " ".join(warning.value for warning in app.warning)


@pytest.mark.parametrize("cause", ["settings have changed", "another version of the method"])
def test_every_page_marks_an_out_of_date_result(study, cause):
    edited = study.edited(settings=study.settings.but(fit=study.settings.fit.but(seed=6)))
    archived = ArchivedStudy(study.wells, archive=replace(Results.of(study), method=0))
    app = run_page("overview", edited if cause.startswith("settings") else archived)
    for name in NAMES:
        assert cause in warnings(switch(app, name)), name


def test_an_older_methods_tables_are_shown(study):
    app = run_page("studies", ArchivedStudy(study.wells, archive=replace(Results.of(study), method=0)))
    assert app.dataframe[1].value.loss.equals(study.effects().loss)


def test_switching_to_metres_keeps_the_fit(study):
    app = run_page("overview", study)
    app.radio(key="units").set_value("m").run()
    assert (app.session_state.study.length.symbol, app.session_state.study.fit) == ("m", study.fit)
    assert "Out of date" not in warnings(app)


def test_a_stored_study_reopens_in_its_own_unit_and_another_can_be_deleted(study):
    app = run_page("studies", study)
    desk = app.session_state.desk
    desk.add(study.edited(name="Metric", settings=study.settings.but(length_unit="m")))
    metric = desk.slot
    desk.add(Study(study.wells, name="Spare"))
    spare = desk.slot
    app.run().button(key=f"open {metric}").click().run()
    assert (app.session_state.study.name, app.radio(key="units").value) == ("Metric", "m")
    app.button(key=f"delete {spare}").click().run()
    assert [stored.name for stored in desk.shelf.studies()] == ["Metric"]


def test_the_tour_runs_from_the_paradox_to_the_report(study):
    app = run_page("overview", study)
    labels = ["Five-minute tour", *["Next"] * (len(STOPS) - 1)]
    for label, stop in zip(labels, STOPS, strict=True):
        press(app, label)
        assert any(stop.question in text.value for text in app.markdown)
    press(app, "Report")
    assert app.text_input(key="study_name").value == study.name
    assert "End tour" not in [button.label for button in app.button]
