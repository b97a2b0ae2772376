import json
import time
from dataclasses import replace

import pytest
from dashboard import run_page

from elbowroom.intake import read_wells
from elbowroom.metrics import Errors
from elbowroom.study.core import Study
from elbowroom.study.error_tables import FURTHER, MAIN, errors_table
from elbowroom.study.validation import cross_fitted, run_trials
from elbowroom.study.validation_wording import validation_method
from elbowroom.ui.elements import inert
from elbowroom.validation.models import Model
from elbowroom.validation.schemes import Scheme


def on_tab(study, tab, **choices):
    app = run_page("validation", study)
    for key, value in ({"check": tab} | choices).items():
        app.session_state[key] = value
    app.run()
    assert not app.exception
    assert not app.error
    return app


def words(app):
    shown = [*app.subheader, *app.markdown, *app.caption, *app.info, *app.warning]
    figures = [json.dumps(json.loads(chart.proto.spec)["layout"]) for chart in app.get("plotly_chart")]
    return " ".join([element.value for element in shown] + figures).replace("\\", "")


def test_the_page_opens_on_what_is_known_and_says_what_was_held_out(study):
    fresh = study.edited(settings=study.settings.but(fit=study.settings.fit.but(seed=7))).fitted()
    app = run_page("validation", fresh)
    assert "synthetic pads" in words(app)
    assert "slightly kind" in validation_method(fresh)
    assert "True loss, synthetic" in words(app)
    misses = (cross_fitted(fresh).wells.predicted / fresh.sample.volume - 1).abs()
    assert app.table[0].value.Wells[0].replace("\\", "") == f"{misses.median():.1%}"


def test_squared_errors_are_written_out_with_their_unit():
    errors = Errors.of([1e6, 3e6], [3e6, 1e6])
    table = errors_table({"Wells": errors}, "thousand m³", MAIN + FURTHER)
    assert table.loc["Wells", ["MSE", "R²"]].tolist() == ["4,000,000,000,000 (thousand m³)²", "−3.00"]


def test_the_grid_shows_finished_models_beside_waiting_ones(study):
    run_trials(study, [Scheme.HOLD_OUT], [Model.LEAST_SQUARES])
    text = words(on_tab(study, "Model comparison"))
    assert all(part in text for part in ("RMSE", "Not run yet", "Training set (flattering)"))


def test_picked_pads_are_forecast_in_the_background(study):
    app = on_tab(study, "Blind tests", blind_test=Scheme.PICKED, **{f"picked {study.fit_key}": (1, 2, 3)})
    next(button for button in app.button if button.label == "Run this blind test").click()
    for _ in range(300):
        app.session_state.check = "Blind tests"
        if app.run().table and len(app.table[0].value) == len(Model):
            break
        time.sleep(0.5)
    assert set(app.table[0].value.Model) == {inert(model.label) for model in Model}
    assert "its total for these wells is" in words(app)


@pytest.mark.parametrize("column", ["", "operator", "first_production_date", "parent_ft"])
def test_errors_can_be_set_against_any_kind_of_column(study, column):
    text = words(on_tab(study, "Errors", against=column))
    assert "so uneven a scatter" in text
    assert "so patchy a map" in text


def test_real_data_are_said_to_have_no_true_effect(study):
    text = words(on_tab(replace(study, truth=None), "Is the effect right?", effect_test="Plant a known loss"))
    assert "no true effect" in text
    assert "not that bias is gone" in text


def test_the_tree_is_labelled_as_association(study):
    assert "Association, not cause" in words(on_tab(study, "Go or no-go"))


def test_wells_with_no_location_or_pad_are_told_what_is_missing(study, tmp_path):
    columns = study.wells.table[["well_id", "oil_12mo_bbl"]].assign(spacing_nearest_ft=study.measures.nearest_ft)
    columns[:400].to_csv(tmp_path / "bare.csv", index=False)
    bare = Study(read_wells([tmp_path / "bare.csv"])).fitted()
    assert "flatters every figure" in validation_method(bare)
    assert "need coordinates" in run_page("validation", bare, check="Blind tests").error[0].value
    assert "needs the wells' coordinates" in words(on_tab(bare, "Errors"))
