from dashboard import run_page

from elbowroom.spacing.ready_made import READY_MADE
from elbowroom.study.core import Study
from elbowroom.wells import WellSet


def test_the_demo_calls_out_the_paradox_and_counts_every_well(demo):
    app = run_page("strata", demo)
    assert app.subheader[0].value.startswith("The trend reverses")
    assert any("Simpson’s paradox" in text.value for text in app.markdown)
    assert app.dataframe[0].value.Wells.sum() == len(demo.sample)


def test_typed_edges_make_the_bins_and_thin_ones_are_flagged(study):
    app = run_page("strata", study)
    app.selectbox(key="hold").set_value("proppant_lb_per_ft")
    app.selectbox(key="edges").set_value("Typed edges").run()
    proppant = study.sample.table.proppant_lb_per_ft
    edge = round(proppant.nsmallest(10).max())
    table = app.text_input[0].set_value(f"{edge}").run().dataframe[0].value
    assert table.Wells.tolist() == [(proppant < edge).sum(), (proppant >= edge).sum()]
    assert table["Too thin to trust"].tolist() == [True, False]
    assert "bin edges" in app.text_input[0].set_value("low").run().error[0].value


def test_each_tab_draws_its_chart_with_two_confounders(study):
    app = run_page("strata", study)
    app.selectbox(key="also").set_value("operator")
    for tab in ("Number of bins", "What matters most"):
        app.session_state.strata_tab = tab
        assert len(app.run().get("plotly_chart")) == 2
        assert "rock quality and operator" in app.subheader[0].value


def test_choosing_the_second_confounder_first_leaves_only_that_one(study):
    app = run_page("strata", study)
    app.selectbox(key="also").set_value("operator").run()
    app.selectbox(key="hold").set_value("operator").run()
    assert list(app.dataframe[0].value.columns[:2]) == ["Operator", "Wells"]


def test_ready_made_spacing_with_no_location_has_strata(study):
    table = study.wells.table[["well_id", "oil_12mo_bbl"]].assign(spacing_nearest_ft=study.measures.nearest_ft)
    app = run_page("strata", Study(WellSet.of(table, study.wells.columns | READY_MADE)).fitted())
    assert app.dataframe[0].value.Wells.sum() == len(table)
