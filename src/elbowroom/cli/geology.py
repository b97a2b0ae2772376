"""Commands for surfaces and logs."""

from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from elbowroom.cli.common import Out, report_progress, say, spare
from elbowroom.errors import Refusal

if TYPE_CHECKING:
    import pandas as pd

    from elbowroom.geology.logs.log import Log
    from elbowroom.study.facies import FaciesStudy

commands = typer.Typer()
_TUNED = "Tuned on the points by default."


@commands.command()
def surface(
    points: Annotated[Path, typer.Argument(metavar="POINTS", help="Control points.", exists=True, dir_okay=False)],
    x: Annotated[str, typer.Option(help="The column of eastings or longitudes.")],
    y: Annotated[str, typer.Option(help="The column of northings or latitudes.")],
    value: Annotated[str, typer.Option(help="The column to interpolate.")],
    at: Annotated[Path, typer.Option(help="Targets, with the same x and y columns.", exists=True, dir_okay=False)],
    out: Out,
    method: Annotated[
        Literal["auto", "idw", "natural", "spline", "kriging"], typer.Option(case_sensitive=False)
    ] = "auto",
    barriers: Annotated[
        Path | None,
        typer.Option(help="Faults: a GIS file of lines, or a CSV of line, x, y.", exists=True, dir_okay=False),
    ] = None,
    power: Annotated[float | None, typer.Option(help=f"Of inverse distance. {_TUNED}")] = None,
    neighbours: Annotated[int | None, typer.Option(help="How many points each target uses.")] = None,
    smoothing: Annotated[float | None, typer.Option(help=f"Of the spline; 0 honours every point. {_TUNED}")] = None,
    anisotropy: Annotated[float | None, typer.Option(help=f"The long range over the short. {_TUNED}")] = None,
    azimuth: Annotated[float | None, typer.Option(help=f"Of the long range, in degrees. {_TUNED}")] = None,
) -> None:
    """Interpolate control points at each target."""
    from elbowroom.geology.surfaces.layers import coordinates, read_faults, read_layer, with_predictions
    from elbowroom.geology.surfaces.surface import Surface, described
    from elbowroom.geology.surfaces.tuning import Method, SurfaceSettings
    from elbowroom.geology.tables import read_measurements
    from elbowroom.intake.sources import Source
    from elbowroom.progress import part_of
    from elbowroom.workspace.exports import write_table

    spare(out, points, at, barriers)
    chosen = {"power": power, "neighbours": neighbours, "smoothing": smoothing, "anisotropy": anisotropy}
    settings = SurfaceSettings.checked(chosen | {"azimuth_deg": azimuth})
    known, targets = (read_measurements(Source.of(path), [x, y, value]) for path in (points, at))
    layer = read_layer(known, x, y, value, read_faults(Source.of(barriers), x, y) if barriers else None)
    xy = layer.placed(coordinates(targets, x, y))
    fitted = Surface.fitted(layer.points, Method(method), settings, part_of(report_progress, 0, 0.5))
    table = fitted.table(xy, part_of(report_progress, 0.5, 1))
    write_table(with_predictions(targets, table), out)
    for note in (*layer.points.notes, f"Method: {described(fitted.model)}."):
        say(note)
    for note, count in table.note[table.note != ""].value_counts().items():
        say(f"{count:,} of {len(table):,} targets, {note}.")


@commands.command()
def facies(
    files: Annotated[
        list[Path], typer.Argument(metavar="LAS...", help="LAS or CSV logs.", exists=True, dir_okay=False)
    ],
    curves: Annotated[str, typer.Option(help="The curves to use, such as GR,RHOB,NPHI.")],
    predict: Annotated[Path, typer.Option(help="The well to classify.", exists=True, dir_okay=False)],
    out: Out,
    labels: Annotated[
        str | None, typer.Option(help="The curve of known facies. Without it, classes are found.")
    ] = None,
    core: Annotated[
        Path | None,
        typer.Option(help="Known facies as a table of well, top, base, facies.", exists=True, dir_okay=False),
    ] = None,
    method: Annotated[Literal["blend", "linear", "quadratic", "nearest"], typer.Option(case_sensitive=False)] = "blend",
    normalise: Annotated[bool, typer.Option(help="Even out calibration from well to well.")] = True,
    smoothing: Annotated[int | None, typer.Option(help="The mode map's neighbourhood, in samples.")] = None,
    accuracy: Annotated[bool, typer.Option(help="Also test the model, leaving out each well in turn.")] = False,
) -> None:
    """Give each depth of a well its facies."""
    from elbowroom.geology.facies.settings import FaciesSettings
    from elbowroom.geology.facies.teaching import Lesson
    from elbowroom.geology.logs.intervals import read_log_set
    from elbowroom.geology.logs.log import CORE
    from elbowroom.intake.sources import Source
    from elbowroom.study.facies import FaciesStudy
    from elbowroom.workspace.exports import write_table

    spare(out, *files, predict, core)
    names = list(dict.fromkeys(name.strip().upper() for name in curves.split(",") if name.strip()))
    if labels and (core or labels.strip().upper() in names):
        raise Refusal("--labels cannot be one of --curves, nor go with --core. Give the known facies once.")
    settings = FaciesSettings.checked({"curves": names, "rule": method, "normalise": normalise, "smoothing": smoothing})
    logged, log = read_log_set(map(Source.of, files), Source.of(core) if core else None), _one_log(predict)
    study = FaciesStudy(logged, settings, Lesson(CORE if core else labels))
    table = study.model(report_progress).predict(log).table()
    if accuracy:
        _say_accuracy(study)
    write_table(table, out)
    _say_notes(study, log, table)


def _one_log(path: Path) -> "Log":
    from elbowroom.geology.logs.reading import read_logs
    from elbowroom.intake.sources import Source

    logs = read_logs([Source.of(path)])
    if len(logs) != 1:
        raise Refusal(f"{path.name} holds {len(logs)} wells, and --predict takes one.")
    return logs[0]


def _say_accuracy(study: "FaciesStudy") -> None:
    for name, confusion in study.accuracy(report_progress).measures.items():
        say(f"{name}: {confusion.accuracy:.1%}")


def _say_notes(study: "FaciesStudy", log: "Log", table: "pd.DataFrame") -> None:
    from elbowroom.intake.tables import listed

    model, curves = study.model(), study.settings.curves
    for note in study.logged.notes:
        say(note)
    wells_by_note = defaultdict(list)
    for well in (*study.logged.logs, log):
        for note in well.notes:
            wells_by_note[note].append(well.name)
    for note, names in wells_by_note.items():
        say(f"{listed(names)}: {note}")
    for name in sorted({well.name for well in study.logged.logs} - {well.name for well in model.taught}):
        say(f"{name} taught nothing: no depth has a class and every curve.")
    for curve in (curve for curve in curves if not log.find(curve)):
        say(f"{log.name} has no {curve}, so it was classed on the other curves.")
    say(f"Classed {table.facies.count():,} of {len(table):,} depths as: {', '.join(model.classes)}.")
    if table.facies.isna().any():
        say("The other depths have under half of the curves, and are left blank.")
