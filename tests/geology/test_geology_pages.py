import time

import pytest
from dashboard import run_page, switch

from elbowroom.geology.rock_map import EVERY_BENCH
from elbowroom.intake.sources import Source
from elbowroom.study.geology import mappable_benches
from elbowroom.study.geology_defaults import warm_facies, warm_surfaces
from elbowroom.study.tasks import Task


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def opened(app, key, tab):
    app.session_state[key] = tab
    app.run()
    assert not app.exception
    assert not app.error
    return app


def test_the_surfaces_page_compares_methods_and_adds_a_column(demo):
    app = run_page("surfaces", demo)
    assert "80 control points" in app.subheader[0].value
    scores = app.dataframe[0].value.set_index("Method")["RMSE (ft)"]
    assert scores["Spline with barriers"] < scores["Spline without barriers"]
    for tab in ("Where it misses", "Variogram and uncertainty"):
        assert len(opened(app, "surface_detail", tab).get("plotly_chart")) == 4
    labelled(app.button, "Add to the well table").click().run()
    for _ in range(600):
        if app.session_state.study.rock_maps or app.error:
            break
        time.sleep(0.1)
        app.run()
    assert app.session_state.study.wells.table.mapped_zone_top_in_reservoir.between(7000, 10_000).all()


def test_a_field_with_no_logs_is_asked_for_them_and_may_try_an_example_that_cannot_join_it(study):
    app = run_page("facies", study)
    assert "needs well logs" in app.subheader[0].value
    assert not app.get("plotly_chart")
    assert "Logged wells" not in labelled(switch(app, "surfaces").selectbox, "Control points").options
    labelled(switch(app, "facies").button, "Try a synthetic example").click().run()
    assert labelled(app.selectbox, "Well").value == "Pilot 1"
    assert any("Synthetic example" in text.value for text in app.markdown)
    labelled(switch(app, "surfaces").selectbox, "Control points").select("Logged wells").run()
    assert labelled(app.button, "Add to the well table").disabled
    labelled(switch(app, "facies").button, "Close the example").click().run()
    assert "needs well logs" in app.subheader[0].value


@pytest.mark.parametrize("field", ["demo", "study"])
def test_a_warmed_page_has_nothing_left_to_work_out(field, request, monkeypatch):
    study = request.getfixturevalue(field)
    warm_surfaces(study)
    warm_facies(study)
    missing, finished = [], Task.finished
    monkeypatch.setattr(Task, "finished", lambda task: finished(task) or missing.append(task.title))
    assert "typically misses" in run_page("surfaces", study).subheader[0].value
    assert bool(run_page("facies", study).get("plotly_chart")) == (field == "demo")
    assert missing == []


def test_depth_is_mapped_a_bench_at_a_time_and_other_rock_over_every_well(study):
    commonest = study.wells.table.formation.mode()[0]
    assert mappable_benches(study.wells, "tvd_ft")[0] == commonest
    assert mappable_benches(study.wells, "porosity")[0] == EVERY_BENCH


def test_a_facies_share_can_be_mapped_once_there_is_a_model(demo):
    app = switch(run_page("facies", demo), "surfaces")
    labelled(app.selectbox, "Value").select("Share of Limestone").run()
    assert app.subheader[0].value.startswith("Share of Limestone in Reservoir is mapped from 80")


def test_a_few_uploaded_points_are_mapped_and_called_untested(demo):
    app = run_page("surfaces", demo)
    app.session_state.points_source = Source("tops.csv", b"East,North,Top\n0,0,1\n9,0,2\n0,9,3\n9,9,5")
    labelled(app.selectbox, "Control points").select("A file").run()
    assert not app.exception
    assert "too few to test" in app.subheader[0].value


@pytest.mark.parametrize("tab", ["Crossplot", "Find classes", "Add to wells", "What was read"])
def test_each_facies_tab_shows_something(demo, tab):
    app = run_page("facies", demo)
    assert "never seen" in app.subheader[0].value
    assert [metric.label for metric in app.metric][-1] == "Leave one well out (the one to believe)"
    shown = next(found for found in opened(app, "facies_detail", tab).tabs if found.label == tab)
    assert len(shown.get("plotly_chart")) + len(shown.dataframe) > 0


def test_a_geologist_adds_a_class_and_fills_the_missing_sonic(demo):
    app = run_page("facies", demo)
    labelled(app.selectbox, "Classifier").select("Linear")
    opened(app, "facies_detail", "Add a class")
    top = labelled(app.number_input, "Top (ft)")
    top.set_value(top.min)
    labelled(app.number_input, "Base (ft)").set_value(top.min + 10)
    labelled(app.text_input, "Class").set_value("Ash")
    labelled(app.button, "Add the class").click()
    assert "one of 5 facies" in opened(app, "facies_detail", "Add a class").subheader[0].value
    next(b for b in opened(app, "facies_detail", "Fill a curve").button if b.label.startswith("Fill")).click().run()
    assert app.session_state.logged.logs[7].filled.DTC.all()
    assert app.session_state.logged.synthetic
