from dataclasses import replace

import pytest

from elbowroom.errors import Cancelled
from elbowroom.progress import silent
from elbowroom.study.core import Study
from elbowroom.study.results import last_fitted
from elbowroom.wells import Column, Role
from elbowroom.workspace import shelf, start
from elbowroom.workspace.desk import Desk


@pytest.fixture(autouse=True)
def empty_home(tmp_path, monkeypatch):
    monkeypatch.setenv("ELBOWROOM_HOME", str(tmp_path))


def after_restart(visitor="a", starting="demo"):
    desk = Desk(visitor, starting)
    desk.resume()
    return desk


def names(desk):
    return [stored.name for stored in desk.shelf.studies()]


def test_work_comes_back_after_a_restart_to_its_owner_alone(study):
    after_restart().put(study)
    assert after_restart().study.effects().equals(study.effects())
    assert (after_restart("b").study, names(after_restart("b"))) == (None, [])


def test_a_server_started_on_another_study_opens_that_and_still_lists_earlier_work(study):
    after_restart().put(study)
    desk = after_restart(starting="other")
    assert (desk.study, names(desk)) == (None, [study.name])


def test_edits_replace_the_stored_study_but_a_new_upload_never_does(study):
    desk = after_restart()
    desk.put(study)
    desk.put(desk.study.edited(name="Renamed"))
    desk.put(desk.study.edited(wells=study.wells.with_column("gr", Column("Gamma", Role.ROCK), 1.0)))
    assert names(desk) == ["Renamed"]
    desk.put(Study(replace(study.wells), name="Renamed"))
    assert names(desk) == ["Renamed", "Renamed"]
    assert desk.shelf.load(desk.shelf.studies()[1].slot).previous.fit is not None


def test_a_fit_is_stored_with_the_edits_made_while_it_ran(study):
    desk = after_restart()
    work = desk.fitting(Study(study.wells))
    desk.put(desk.study.edited(name="Renamed", settings=study.settings.but(length_unit="m")))
    work(silent)
    stored = after_restart().study
    assert (stored.name, stored.length.symbol, stored.effects().equals(study.effects())) == ("Renamed", "m", True)


def test_an_edit_from_a_page_that_has_not_seen_the_fit_yet_keeps_it(study):
    desk, unfitted = after_restart(), Study(study.wells)
    desk.fitting(unfitted)(silent)
    desk.put(unfitted.edited(name="Renamed"))
    assert (desk.study.name, desk.study.fit is not None) == ("Renamed", True)


def test_a_fit_lands_in_its_own_study_after_the_visitor_opens_another(study):
    desk = after_restart()
    work = desk.fitting(Study(study.wells, name="First"))
    desk.add(Study(study.wells, name="Second"))
    work(silent)
    assert desk.study.fit is None
    assert {stored.name: stored.fitted for stored in desk.shelf.studies()} == {"First": True, "Second": False}


def test_a_stopped_fit_leaves_the_last_good_result(study):
    def stop(fraction, message):
        raise Cancelled

    edited = study.edited(settings=study.settings.but(length_unit="m", fit=study.settings.fit.but(seed=1)))
    with pytest.raises(Cancelled):
        after_restart().fitting(edited)(stop)
    shown = last_fitted(after_restart().study)
    assert (shown.effects().equals(study.effects()), shown.length.symbol) == (True, "m")


def test_a_full_shelf_says_so_and_drops_nothing_and_deleting_makes_room(study, monkeypatch):
    monkeypatch.setattr(shelf, "MAX_STUDIES", 1)
    desk = after_restart()
    desk.add(study.edited(name="First"))
    first = desk.slot
    desk.add(study.edited(name="Second"))
    assert "Delete some" in desk.unsaved
    assert (desk.study.name, names(desk)) == ("Second", ["First"])
    desk.delete(first)
    assert (desk.unsaved, names(desk)) == (None, ["Second"])


def test_the_servers_limit_counts_everyones_studies(study, monkeypatch):
    first, second = after_restart("a"), after_restart("b")
    first.put(study)
    monkeypatch.setenv("ELBOWROOM_TOTAL_GB", str(1.5 * first.shelf.studies()[0].path.stat().st_size / 2**30))
    second.put(study)
    first.put(study.edited(name="Renamed"))
    assert "Tell its host" in second.unsaved
    assert (first.unsaved, names(first)) == (None, ["Renamed"])


def test_a_stored_study_that_does_not_open_is_reported_and_kept(study):
    desk = after_restart()
    desk.put(study)
    desk.shelf.studies()[0].path.write_bytes(b"damaged")
    desk = after_restart()
    assert "damaged" in desk.unopened
    desk.put(study)
    assert sorted(names(desk)) == [study.name, "Unreadable study"]


def test_the_demo_is_fitted_once_and_again_if_its_cache_is_unreadable(study, monkeypatch, tmp_path):
    made = []
    monkeypatch.setattr(start, "demo_study", lambda: made.append(1) or study)
    start.fitted_demo()
    assert (start.fitted_demo().effects().equals(study.effects()), len(made)) == (True, 1)
    next((tmp_path / "cache").iterdir()).write_bytes(b"")
    assert (start.fitted_demo().fit is study.fit, len(made)) == (True, 2)
