import time

import pytest
from dashboard import run_page

from elbowroom.intake.sources import Source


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
    for tab in ("Split and residuals", "Variogram and uncertainty"):
        assert len(opened(app, "surface_detail", tab).get("plotly_chart")) == 4
    labelled(app.button, "Add to the well table").click().run()
    for _ in range(600):
        if app.session_state.study.rock_maps or app.error:
            break
        time.sleep(0.1)
        app.run()
    assert app.session_state.study.wells.table.mapped_zone_top_in_reservoir.between(7000, 10_000).all()


def test_the_demos_pilots_cannot_be_joined_to_another_field(study):
    assert labelled(run_page("facies", study).selectbox, "Well").value == "Pilot 1"
    app = run_page("surfaces", study)
    labelled(app.selectbox, "Control points").select("Logged wells").run()
    assert labelled(app.button, "Add to the well table").disabled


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
    labelled(app.selectbox, "Discriminant").select("Linear")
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
