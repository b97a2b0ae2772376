from dashboard import run_page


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
    for tab in ("Number of bins", "What confounds most"):
        app.session_state.detail = tab
        assert len(app.run().get("plotly_chart")) == 2
        assert "rock quality and operator" in app.subheader[0].value
