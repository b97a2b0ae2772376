from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from browsing import chromium, open_page, server, settle
from dashboard import run_page, switch
from playwright.sync_api import expect

from elbowroom.intake import read_wells
from elbowroom.planning.basis import ASSUMED
from elbowroom.settings import Settings
from elbowroom.spacing.ready_made import READY_MADE
from elbowroom.study.core import Study
from elbowroom.study.plan_wording import recommendation
from elbowroom.study.plans import appraise, default_plan
from elbowroom.synthetic.basin import OUTCOME, make_basin
from elbowroom.synthetic.physics import Physics
from elbowroom.synthetic.recipe import Recipe
from elbowroom.ui.elements import inert
from elbowroom.wells import ENDS, Column, Role, WellSet
from elbowroom.workspace.study_file import save_study

TABS = [
    "In brief",
    "The last well",
    "Each well",
    "Over time",
    "Prices",
    "Scenarios",
    "Upload planned wells",
    "Assumptions",
]


def text(elements):
    return " ".join(element.value for element in elements).replace("\\", "")


def rerun(app, tab=None):
    if tab:
        app.session_state.plan_tab = tab
    app.run()
    assert not app.exception and not app.error
    return app


def click(app, label, tab=None):
    next(button for button in app.button if button.label == label).click()
    return rerun(app, tab)


def every_tab(app):
    for tab in TABS:
        rerun(app, tab)
    return app.dataframe[-1].value.set_index("Assumption")


def test_the_page_opens_on_the_recommended_plan_and_every_tab_draws(study):
    app = run_page("what_if", study)
    assert app.session_state.plan_last == default_plan(study)
    assert app.subheader[0].value == inert(recommendation(study, appraise(study)))
    assert len(app.get("plotly_chart")) == 3
    assert every_tab(app).Value["Royalty"] == "20%"


def test_moving_a_count_takes_over_from_the_best_and_is_remembered(study):
    app = run_page("what_if", study)
    app.slider(key="plan_wells_0").set_value(11)
    assert "Your layout" in text(rerun(app).markdown)
    assert switch(switch(app, "overview"), "what_if").session_state.plan_last.benches[0].wells == 11
    assert click(app, "Reset").session_state.plan_last == default_plan(study)


def test_a_link_reopens_a_plan(study):
    plan = run_page(
        "what_if", study, plan_set_by="Spacing", plan_spacing_0="700", plan_oil_price="55"
    ).session_state.plan_last
    assert (plan.benches[0].spacing_ft, plan.economics.oil_price) == (700, 55)


def test_a_saved_scenario_comes_back_exactly(study):
    app = run_page("what_if", study)
    app.slider(key="plan_outside").set_value(100.0)
    app.slider(key="plan_wells_0").set_value(3)
    saved = rerun(app, "Scenarios").session_state.plan_last
    app.text_input[0].set_value("**Tight** <b>")
    click(app, "Save scenario", "Scenarios")
    assert saved.parents.count == 1 and app.dataframe[0].value.Scenario.tolist() == ["**Tight** <b>"]
    assert click(app, "Reset", "Scenarios").session_state.plan_last != saved
    assert click(app, "Open", "Scenarios").session_state.plan_last == saved


def test_a_change_to_metres_keeps_the_plan(study):
    app = run_page("what_if", study)
    app.slider(key="plan_width").set_value(4000.0)
    before = rerun(app).session_state.plan_last
    app.session_state.study = study.edited(settings=study.settings.but(length_unit="m"))
    assert rerun(app).session_state.plan_last == before
    assert app.slider(key="plan_width").value == 1219


def test_a_field_with_no_effect_gets_no_confident_count():
    wells = make_basin(Recipe(wells=500, seed=2, physics=Physics(size=0), monthly=True)).wells
    app = run_page("what_if", Study(wells).fitted())
    assert "cannot say how many" in text(app.subheader) and "told from zero" in text(app.warning)
    assert every_tab(app).Source["Loss at 3 years over loss at 1 year"] == ASSUMED


@pytest.mark.parametrize(
    "dropped", [ENDS, [*ENDS, "longitude", "latitude", "first_production_date", "lateral_length_ft"]]
)
def test_a_bare_table_of_spacing_columns_and_gas_can_be_planned(study, dropped):
    unwanted = [*dropped, "formation", "tvd_ft", "proppant_lb_per_ft", "fluid_bbl_per_ft"]
    table = study.wells.table.drop(columns=unwanted).assign(spacing_mean_ft=5280 / study.measures.wells_per_section)
    columns = study.wells.columns | READY_MADE | {OUTCOME: Column("Output", Role.OUTCOME)}
    table = table.assign(spacing_mean_ft=table.spacing_mean_ft.fillna(2640), **{OUTCOME: table[OUTCOME] / 60})
    app = run_page("what_if", Study(WellSet.of(table, columns), Settings(length_unit="m")).fitted())
    assert not app.subheader
    app.selectbox(key="plan_outcome_unit").set_value("MMcf of gas")
    assert " m apart" in text(rerun(app).subheader)
    assumptions = every_tab(app)
    assert set(assumptions.Source[["Proppant", "Arps b factor", "Hit on existing wells over a sibling's loss"]]) == {
        ASSUMED
    }


def test_vaca_muerta_is_planned_in_its_own_units(shared):
    folder = shared / "data" / "vaca-muerta"
    study = Study(read_wells([folder / "wells.csv", folder / "laterals.geojson"])).fitted()
    appraisal = appraise(study)
    assert appraisal.products.oil_bbl == pytest.approx(6289.8, abs=0.1)
    assert 100_000 < appraisal.outlook.forecast.p50[0] * appraisal.products.oil_bbl < 500_000
    assert every_tab(run_page("what_if", study)).Source["Gas to oil ratio in Mcf/bbl"] == "Measured"


def test_in_a_browser_a_unit_is_moved_and_planned_wells_are_forecast(basin, study, tmp_path):
    save_study(replace(study, truth=None), tmp_path / "study.elbowroom")
    basin.planned[["well_id", "pad_id", "formation", *ENDS]][:20].to_csv(tmp_path / "new.csv", index=False)
    with server(tmp_path / "study.elbowroom") as (address, _), chromium() as browser:
        page = open_page(browser, f"{address}/what_if")
        heading = page.get_by_role("heading", level=3).first
        expect(heading).to_have_text(recommendation(study, appraise(study)))

        page.get_by_role("button", name="Move the unit").click()
        ground = page.get_by_role("dialog").locator(".nsewdrag")
        ground.wait_for()
        settle(page)
        ground.hover()
        ground.click(delay=100)
        expect(heading).not_to_have_text(recommendation(study, appraise(study)))
        settle(page)
        moved = heading.inner_text()
        expect(open_page(browser, page.url).get_by_role("heading", level=3).first).to_have_text(moved)

        with page.expect_download() as download:
            page.get_by_role("button", name="Plan in Excel").click()
        assert moved in pd.read_excel(download.value.path(), "Summary", engine="openpyxl").to_numpy(np.str_)

        page.get_by_role("tab", name="Upload planned wells").click()
        page.locator("input[type=file]").set_input_files(tmp_path / "new.csv")
        expect(page.get_by_text("The 20 wells in new.csv lose")).to_be_visible()
