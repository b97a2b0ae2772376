"""A study as one file: a durable part that every later release reads, and a model that only its own method runs."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

from elbowroom.causal.fit import METHOD_VERSION, Fit
from elbowroom.errors import Refusal
from elbowroom.settings import Settings
from elbowroom.study.cache import stage
from elbowroom.study.core import Study
from elbowroom.study.results import ArchivedStudy, Results, latest_results
from elbowroom.synthetic.basin import Truth
from elbowroom.synthetic.physics import Physics
from elbowroom.wells import LEFT_OUT_COLUMNS, MONTHLY_COLUMNS, STANDARD, Column, Role, WellSet
from elbowroom.workspace.codec import classes_within, decode, encode
from elbowroom.workspace.files import write_atomically
from elbowroom.workspace.manifest import FORMAT, FORMAT_VERSION, ColumnEntry, Manifest, ResultsEntry, SurfaceEntry
from elbowroom.workspace.parts import Parts, parquet_bytes
from elbowroom.workspace.rock_maps import read_rock_maps, write_rock_maps

ENDING = ".elbowroom"
MAX_UNPACKED_BYTES = 2 * 2**30
_FIT_INPUTS = "model/inputs.json"


def save_study(study: Study, path: Path) -> None:
    """Write `study` to `path`, which is left as it was if anything goes wrong."""
    write_atomically(path, study_bytes(study))


def load_study(path: Path) -> Study:
    """The saved study, with no refit. It is an `ArchivedStudy` if another version of the method fitted it."""
    with path.open("rb") as file:
        return read_study(file, path.name)


def study_bytes(study: Study) -> bytes:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        _write(study, Parts(archive))
    return buffer.getvalue()


def read_study(file: BinaryIO, name: str) -> Study:
    with _opened(file, name) as parts:
        return _read(parts)


def read_manifest(path: Path) -> Manifest:
    """What a saved study says of itself, without reading its tables."""
    with path.open("rb") as file, _opened(file, path.name) as parts:
        return _manifest(parts)


def _write(study: Study, parts: Parts) -> None:
    results = None if study.previous else latest_results(study)
    surfaces = write_rock_maps(study.rock_maps, parts)
    manifest = _describe(study, surfaces, results)
    parts.write_json("study.json", manifest.model_dump(mode="json"))
    _write_wells(study.wells, parts)
    if study.truth:
        parts.write_table("truth.parquet", study.truth.table)
    for name, table in results.tables.items() if results else ():
        parts.write_table(f"results/{name}.parquet", table)
    if study.fit:
        model = parts.within("model")
        model.write_json("model.json", encode(study.fit, model, "fit"))
        parts.write_json(_FIT_INPUTS, _fit_inputs(manifest, parts))
    if study.previous:
        _write(study.previous, parts.within("previous"))


def _describe(study: Study, surfaces: list[SurfaceEntry], results: Results | None) -> Manifest:
    return Manifest(
        name=study.name,
        saved=datetime.now(UTC),
        wells=len(study.wells),
        columns=[_column_entry(name, column) for name, column in study.wells.columns.items()],
        notes=list(study.wells.notes),
        monthly=study.wells.monthly is not None,
        settings=study.settings.model_dump(mode="json"),
        scenarios=study.scenarios,
        surfaces=surfaces,
        truth=study.truth.physics.model_dump(mode="json") if study.truth else None,
        results=ResultsEntry.model_validate(vars(results) | {"tables": list(results.tables)}) if results else None,
        previous=study.previous is not None,
    )


def _column_entry(name: str, column: Column) -> ColumnEntry:
    return ColumnEntry.model_validate(asdict(column) | {"name": name, "unit": column.plain_unit})


def _write_wells(wells: WellSet, parts: Parts) -> None:
    parts.write_table("wells.parquet", wells.table)
    parts.write_table("left_out.parquet", wells.left_out)
    if wells.monthly is not None:
        # The dashboard saves after every edit, and this table can hold millions of unchanged rows.
        parts.write_parquet("monthly.parquet", stage(lambda: parquet_bytes(wells.monthly), "parquet", wells.digest))


def _fit_inputs(manifest: Manifest, parts: Parts) -> dict[str, Any]:
    """What the saved fit belongs to, so that it is not shown for data or settings that another program has edited."""
    checksums = {name: parts.checksum(name) for name in ("wells.parquet", "monthly.parquet")}
    return checksums | {name: manifest.settings.get(name) for name in ("spacing", "fit")}


@contextmanager
def _opened(file: BinaryIO, name: str) -> Iterator[Parts]:
    try:
        with ZipFile(file) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise Refusal(f"It unpacks to over {MAX_UNPACKED_BYTES / 2**30:g} GB, which is the limit.")
            yield Parts(archive)
    except Refusal as refusal:
        raise Refusal(f"{name} cannot be opened. {refusal}") from refusal
    except Exception as error:  # zipfile, zlib, Arrow and NumPy each report damage in several ways of their own
        raise Refusal(
            f"{name} is not an Elbowroom study, or it is damaged or cut short. Copy or download it again."
        ) from error


def _manifest(parts: Parts) -> Manifest:
    described = parts.read_json("study.json")
    if described["format"] != FORMAT:
        raise ValueError("another program's file")
    if described["version"] > FORMAT_VERSION:
        raise Refusal(
            f"It was saved by a newer Elbowroom (format {described['version']}; this one reads up to "
            f"{FORMAT_VERSION}). Upgrade Elbowroom to open it."
        )
    return Manifest.model_validate(described)


def _read(parts: Parts, outermost: bool = True) -> Study:
    manifest = _manifest(parts)
    physics = manifest.truth
    durable: dict[str, Any] = {
        "wells": _read_wells(manifest, parts),
        "settings": Settings.checked(manifest.settings),
        "name": manifest.name,
        "truth": None if physics is None else Truth(Physics.checked(physics), parts.read_table("truth.parquet")),
        "scenarios": manifest.scenarios,
        "rock_maps": read_rock_maps(manifest.surfaces, parts),
    }
    edited_elsewhere = parts.has(_FIT_INPUTS) and parts.read_json(_FIT_INPUTS) != _fit_inputs(manifest, parts)
    if manifest.results and not edited_elsewhere:
        fit = _read_model(manifest.results, parts.within("model"))
        if fit is None:
            return ArchivedStudy(**durable, archive=_read_results(manifest.results, parts))
        return Study(**durable, fit=fit)
    previous = _read(parts.within("previous"), outermost=False) if manifest.previous and outermost else None
    if isinstance(previous, ArchivedStudy):
        return ArchivedStudy(**durable, archive=previous.archive)
    return Study(**durable, previous=previous if previous and previous.fit else None)


def _read_wells(manifest: Manifest, parts: Parts) -> WellSet:
    columns = {
        entry.name: Column(**entry.model_dump(exclude={"name", "role"}), role=Role(entry.role))
        for entry in manifest.columns
    }
    table, left_out = parts.read_table("wells.parquet"), parts.read_table("left_out.parquet")
    monthly = parts.read_table("monthly.parquet") if manifest.monthly else None
    if not (
        set(STANDARD) <= set(table) == set(columns)
        and set(LEFT_OUT_COLUMNS) <= set(left_out)
        and (monthly is None or set(MONTHLY_COLUMNS) <= set(monthly))
    ):
        raise ValueError("a table lacks its columns")
    table = table.astype({name: dtype for name, (dtype, _) in STANDARD.items()})
    return WellSet(table, columns, monthly, left_out, tuple(manifest.notes))


def _read_results(entry: ResultsEntry, parts: Parts) -> Results:
    names = dict.fromkeys(["finding", "effects", "checks", *entry.tables])
    tables = {name: parts.read_table(f"results/{name}.parquet") for name in names}
    return Results(entry.method, entry.headline, entry.verdict, tables)


def _read_model(entry: ResultsEntry, parts: Parts) -> Fit | None:
    """None unless this release can run the model. The data and results must open either way."""
    if entry.method != METHOD_VERSION or not parts.has("model.json"):
        return None
    classes = classes_within(Fit)
    try:
        fit = decode(parts.read_json("model.json"), parts, classes)
    except (KeyError, TypeError, ValueError):
        return None
    return fit if isinstance(fit, Fit) else None
