import dataclasses
import io
import json
import random
import zipfile

import numpy as np
import pandas as pd
import pytest
from make_sample_study import SAMPLES, facts, rock_maps

from elbowroom.errors import Refusal
from elbowroom.study.core import Study
from elbowroom.study.plans import scenario
from elbowroom.study.results import ArchivedStudy, latest_results, out_of_date
from elbowroom.study.wording import headline
from elbowroom.wells import Column
from elbowroom.workspace import parts, study_file
from elbowroom.workspace.manifest import FORMAT_VERSION, ColumnEntry
from elbowroom.workspace.study_file import load_study, read_study, save_study, study_bytes


def opened(content):
    return read_study(io.BytesIO(content), "mine.elbowroom")


def entries(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(named):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in named.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def with_json(content, name, change):
    named = entries(content)
    described = json.loads(named[name])
    change(described)
    return zipped(named | {name: json.dumps(described)})


def from_older_method(content, name="study.json"):
    return with_json(content, name, lambda described: described["results"].update(method=0))


def assert_same(first, second):
    if isinstance(first, pd.DataFrame):
        pd.testing.assert_frame_equal(first, second, check_exact=True)
    elif isinstance(first, np.ndarray):
        np.testing.assert_array_equal(first, second, strict=True)
    elif dataclasses.is_dataclass(first):
        assert type(first) is type(second)
        for field in dataclasses.fields(first):
            assert_same(getattr(first, field.name), getattr(second, field.name))
    elif isinstance(first, tuple | list):
        for pair in zip(first, second, strict=True):
            assert_same(*pair)
    elif isinstance(first, dict):
        assert_same(list(first.items()), list(second.items()))
    else:
        np.testing.assert_equal(first, second)


def reseeded(study):
    return study.edited(settings=study.settings.but(fit=study.settings.fit.but(seed=99)))


@pytest.fixture(scope="module")
def saved(study):
    return study_bytes(study)


def test_a_saved_study_opens_with_every_field_and_the_same_forecasts(study, basin, tmp_path):
    scenarios, maps = {"=1+1": {"wells": 6, "benches": ["A"]}}, {"porosity": rock_maps(study.wells)}
    original = study.edited(name="Añelo", scenarios=scenarios, rock_maps=maps)
    save_study(original, tmp_path / "a")
    loaded = load_study(tmp_path / "a")
    assert_same(original, loaded)
    assert loaded.fit_key == study.fit_key
    assert_same(study.forecast(basin.planned), loaded.forecast(basin.planned))


def test_the_file_has_a_place_for_every_field_of_a_column():
    assert {field.name for field in dataclasses.fields(Column)} | {"name"} == set(ColumnEntry.model_fields)


def test_only_the_model_is_saved_by_class_name(saved):
    named = entries(saved)
    assert {name.rsplit(".", 1)[1] for name in named} == {"json", "parquet", "npy"}
    assert b'"class"' not in named["study.json"]
    assert all(name.startswith("model/") for name in named if name.endswith(".npy"))


def test_an_edited_study_keeps_its_last_fit_and_undoing_the_edit_restores_it(study):
    loaded = opened(study_bytes(reseeded(study)))
    assert loaded.fit is None
    assert "settings have changed" in out_of_date(loaded)
    assert_same(loaded.edited(settings=study.settings).fit, study.fit)


def test_a_study_from_an_older_method_shows_its_results_and_refits_on_request(study, saved, basin):
    old = opened(from_older_method(saved))
    assert "another version of the method" in out_of_date(old)
    assert latest_results(old).headline == headline(study)
    assert_same(old.effects(), study.effects())
    with pytest.raises(Refusal, match="elbowroom refit"):
        old.forecast(basin.planned)
    assert_same(opened(study_bytes(old.edited(name="Renamed"))).archive, old.archive)
    assert_same(old.fitted(), study)


def test_an_older_methods_results_survive_an_edit_made_before_the_upgrade(study):
    old = opened(from_older_method(study_bytes(reseeded(study)), "previous/study.json"))
    assert old.settings.fit.seed == 99
    assert_same(old.effects(), study.effects())


def test_a_model_whose_classes_have_changed_is_out_of_date_not_fatal(study, saved):
    old = opened(with_json(saved, "model/model.json", lambda model: model["fields"].popitem()))
    assert isinstance(old, ArchivedStudy)
    assert_same(old.effects(), study.effects())


def test_a_fit_is_dropped_once_another_program_has_edited_its_wells_or_settings(study, saved):
    fewer = study.wells.table[:500].astype({"first_production_date": "str"})
    cut = opened(zipped(entries(saved) | {"wells.parquet": fewer.to_parquet()}))
    assert_same(cut.wells.table, study.wells.table[:500])
    reseeded = opened(with_json(saved, "study.json", lambda described: described["settings"]["fit"].update(seed=2)))
    assert latest_results(cut) is latest_results(reseeded) is None
    assert opened(with_json(saved, "study.json", lambda described: described.update(name="Renamed"))).fit is not None


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("*.elbowroom")), ids=lambda path: path.stem)
def test_every_released_format_opens_whole(sample):
    study, expected = load_study(sample), json.loads(sample.with_suffix(".json").read_text())
    assert facts(study) == pytest.approx(expected["facts"])
    assert scenario(study, "Base case").unit.start_date.year == 2027
    results = latest_results(study)
    assert results.tables["finding"].set_index("estimate").loss["causal"] == expected["causal_loss"]
    assert opened(from_older_method(sample.read_bytes())).archive.headline == expected["headline"]
    assert Study(study.wells, study.settings).fitted().effects().well_id.isin(study.effects().well_id).all()


def test_the_keys_written_change_only_with_the_format_version(study):
    def keys(node):
        if isinstance(node, dict):
            return set(node) | {f"{key}.{inner}" for key in node for inner in keys(node[key])}
        return set().union(*map(keys, node)) if isinstance(node, list) else set()

    saved = study_bytes(study.edited(rock_maps={"porosity": rock_maps(study.wells)}))
    sample = (SAMPLES / f"format-{FORMAT_VERSION}.elbowroom").read_bytes()
    then, now = (json.loads(entries(content)["study.json"]) | {"scenarios": {}} for content in (sample, saved))
    assert keys(now) == keys(then)


def test_a_newer_format_asks_for_an_upgrade(saved):
    newer = with_json(saved, "study.json", lambda described: described.update(version=FORMAT_VERSION + 1, name=[]))
    with pytest.raises(Refusal, match=r"mine\.elbowroom.*newer Elbowroom.*Upgrade"):
        opened(newer)


@pytest.mark.parametrize("share", [0, 0.001, 0.5, 0.9999])
def test_a_truncated_file_is_called_cut_short(saved, share):
    with pytest.raises(Refusal, match="cut short"):
        opened(saved[: int(share * len(saved))])


@pytest.mark.parametrize(("module", "limit"), [(study_file, "MAX_UNPACKED_BYTES"), (parts, "MAX_CELLS")])
def test_a_study_past_a_size_limit_is_refused(saved, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 1000)
    with pytest.raises(Refusal, match="which is the limit"):
        opened(saved)


def test_damaged_bytes_give_a_refusal_or_the_same_numbers(study, saved):
    rng, refused = random.Random(0), 0
    for _ in range(60):
        damaged = bytearray(saved)
        # Half of the damage goes to the zip's directory, which no checksum covers.
        damaged[rng.choice([rng.randrange(len(saved)), -rng.randrange(1, 4000)])] ^= rng.randrange(1, 256)
        try:
            loaded = opened(bytes(damaged))
        except Refusal:
            refused += 1
        else:
            assert_same(loaded.wells, study.wells)
            assert_same(loaded.effects(), study.effects())
    assert refused > 20


def test_a_mangled_description_or_part_gives_a_refusal_or_a_study_that_saves_again(saved):
    rng, named, outcomes = random.Random(1), entries(saved), set()

    def mangle(node):
        key = rng.choice(list(node) if isinstance(node, dict) else range(len(node)))
        if isinstance(node[key], dict | list) and node[key] and rng.random() < 0.7:
            mangle(node[key])
        else:
            node[key] = rng.choice([None, -1, 1e308, "", "../x", [], {}, True])

    for turn in range(80):
        if turn % 2:
            content = with_json(saved, "study.json", mangle)
        else:
            content = zipped(named | {rng.choice(list(named)): rng.choice([b"", b"[" * 10**5, *named.values()])})
        try:
            outcomes.add(len(study_bytes(opened(content))) > 0)
        except Refusal:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}
