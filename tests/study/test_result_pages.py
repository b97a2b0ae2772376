"""The Overview, Fit and Effects pages."""

import time

import pytest
from dashboard import run_page, switch
from fields import field, with_table

from elbowroom.report import sections
from elbowroom.study import core
from elbowroom.study.core import Study
from elbowroom.study.layers import Layer
from elbowroom.study.wording import headline
from elbowroom.ui.elements import inert


def test_every_view_draws_without_refitting(study, monkeypatch):
    monkeypatch.setattr(core, "fit_sample", None)
    app = run_page("overview", study)
    assert app.subheader[0].value == inert(headline(study))
    assert len(switch(app, "fit").get("plotly_chart")) == 5
    assert len(run_page("fit", study, view="The three models").metric) == 3
    assert any("Passed" in text.value for text in run_page("fit", study, view="Trust checks").markdown)
    sentences = {run_page("effects", study, layer=layer.value).subheader[0].value for layer in Layer}
    assert len(sentences) == len(Layer)


@pytest.mark.parametrize("page", ["overview", "fit", "effects"])
def test_with_no_effect_no_page_claims_one(page):
    sentence = run_page(page, Study(field(size=0).wells).fitted()).subheader[0].value
    assert "told from zero" in sentence


def test_wells_with_no_parents_are_given_no_cost_of_a_parent(study):
    wells = field(400).wells
    together = Study(with_table(wells, first_production_date=wells.table.first_production_date.min())).fitted()
    for fitted, shown in ((study, True), (together, False)):
        assert any("5-year-old parent" in text.value for text in run_page("overview", fitted).markdown) == shown
        assert any("-year-old parent" in c.proto.spec for c in run_page("fit", fitted).get("plotly_chart")) == shown
        assert ("five-year-old parent" in sections.curves(fitted).answer) == shown


def test_choosing_controls_and_pressing_fit_gives_a_new_fit():
    app = run_page("fit", Study(field(400).wells))
    next(box for box in app.multiselect if box.label.startswith("Effect modifiers")).set_value(["porosity"])
    next(button for button in app.button if button.label == "Fit").click().run()
    for _ in range(600):
        if app.run().session_state.study.fit:
            break
        time.sleep(0.1)
    assert app.session_state.study.result.forecaster.loss.modifiers.names == ["porosity"]


def test_a_well_id_stays_text_on_the_effects_page():
    wells = field(400).wells
    app = run_page("effects", Study(with_table(wells, well_id="![x](y)<img src=x>" + wells.table.well_id)).fitted())
    assert any(r"\!\[x\]\(y\)\<img" in text.value for text in app.markdown)
    assert not any("<img" in chart.proto.spec or "u003cimg" in chart.proto.spec for chart in app.get("plotly_chart"))
