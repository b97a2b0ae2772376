import pytest
from browsing import chromium, go_to, open_page, server, settle
from dashboard import run_page, switch
from intake.field import csv, field
from playwright.sync_api import expect

from elbowroom.intake import Topic
from elbowroom.intake.sources import Source
from elbowroom.study.accounts import notes_by_file
from elbowroom.study.draft import Draft
from elbowroom.wells import Role
from elbowroom.workspace.study_file import save_study

AMBIGUOUS = field().assign(first_production_date=["02/03/2020", "03/04/2020"] * 2)


def upload(study, *sources):
    app = run_page("overview", study)
    app.session_state.draft = Draft().with_sources(sources)
    return switch(app, "upload")


def press(app, label):
    next(button for button in app.button if button.label.startswith(label)).click().run()
    assert not app.exception
    return app


def test_with_no_files_the_page_accounts_for_the_open_study(study):
    text = " ".join(element.value for element in run_page("upload", study).markdown)
    assert f"{len(study.wells):,} wells read: {len(study.sample):,} to fit" in text
    assert "synthetic" in text


@pytest.mark.parametrize("source", [Source("x.xlsx", b"PK\x03\x04 torn"), csv(field().iloc[:, :3])])
def test_a_failed_upload_says_why_and_leaves_the_study_as_it_was(study, source):
    app = upload(study, source)
    assert source.name.split(".")[0] in app.error[0].value
    assert app.session_state.study is study


def test_a_question_is_answered_on_the_spot_and_unknown_columns_are_asked_about(study):
    app = press(upload(study, csv(AMBIGUOUS.assign(score=[1, 2, 3, 4]))), "Day first")
    assert app.subheader[0].value.startswith("4 wells read")
    next(box for box in app.selectbox if box.label == "score").set_value("rock").run()
    wells = app.session_state.draft.wells
    assert (wells.table.first_production_date[0].month, wells.named(Role.ROCK)) == (3, ["score"])
    assert app.session_state.study is study


def test_wells_with_no_production_can_still_be_opened_for_their_spacing(study):
    app = press(upload(study, csv(field().drop(columns="oil_12mo_bbl"))), "Use these wells")
    assert len(app.session_state.study.pairs) == 12


def test_an_answer_about_a_file_does_not_pass_to_its_replacement():
    draft = Draft().with_sources([csv(AMBIGUOUS)])
    draft = draft.answered(draft.answers.plus(Topic.DATES, "wells.csv", "day-first"))
    assert draft.with_sources([*draft.sources, csv(field()[["well_id"]].assign(toc=2), "rock.csv")]).wells is not None
    assert draft.with_sources([*draft.sources, csv(AMBIGUOUS[:3])]).wells is None


@pytest.mark.parametrize(
    ("file", "columns", "name"),
    [
        ("Smith Ranch v1.2.csv", {}, "Smith Ranch v1.2"),
        ("WellHeaders (2).csv", {"Basin": "DELAWARE", "Formation": "Wolfcamp"}, "Delaware 2017–2022"),
        ("wells.csv", {"Formation": list("abcd"), "Field Name": "Wattenberg"}, "Wattenberg 2017–2022"),
        ("wells.csv", {"first_production_date": None}, "Wells"),
    ],
)
def test_a_study_is_named_after_its_file_or_else_its_wells(file, columns, name):
    assert Draft().with_sources([csv(field().assign(**columns), file)]).name == name


def test_a_field_of_oil_and_gas_wells_opens_on_the_commoner_and_can_be_switched(study):
    app = upload(
        study, csv(field().assign(gas_12mo_mcf=[1e5, 1e5, 1e5, 9e6], window=["Black", "Light", "Light", "Dry"]))
    )

    def shown():
        return app.multiselect[0].value, app.selectbox[0].value, app.subheader[0].value.replace("\\", "")[:22]

    assert shown() == ([("window", "Black"), ("window", "Light")], "oil_12mo_bbl", "4 wells read: 3 to fit")
    next(radio for radio in app.radio if "fitted apart" in radio.label).set_value("gas").run()
    assert shown() == ([("window", "Dry")], "gas_12mo_mcf", "4 wells read: 1 to fit")
    app.multiselect[0].set_value([]).run()
    assert shown() == ([], "oil_12mo_bbl", "4 wells read: 4 to fit")


def test_notes_are_listed_under_their_files():
    notes = [
        "a b.csv: 'x.y' is blank.",
        "Wells set aside: 2.",
        "a b.csv names no datum.",
        "c.xlsx, sheet D is not used.",
    ]
    assert notes_by_file(notes) == {"a b.csv": notes[::2], "": [notes[1]], "c.xlsx": [notes[3]]}


def test_a_dropped_file_outlives_a_page_switch_and_goes_to_a_fit(study, tmp_path):
    save_study(study, tmp_path / "start.study")
    table = study.wells.table.iloc[:400].drop(columns=["longitude", "latitude", "lateral_estimated"])
    table.to_csv(tmp_path / "my field.csv", index=False, sep=";", decimal=",")
    with server(tmp_path / "start.study") as (address, _), chromium() as browser:
        page = open_page(browser, f"{address}/upload")
        page.locator("input[type=file]").set_input_files(tmp_path / "my field.csv")
        expect(page.get_by_role("heading", name="400 wells read")).to_be_visible()
        settle(page)
        go_to(page, "Spacing")
        go_to(page, "Upload")
        page.get_by_role("button", name="Use these wells and fit").click()
        expect(page.get_by_text("my field · 400 wells")).to_be_visible()
        expect(page.get_by_role("button", name="Cancel")).to_be_hidden()
        go_to(page, "Overview")
        expect(page.get_by_role("heading", name="12-month oil").first).to_be_visible()
