"""Times every feature through the command line, the Python API and Chromium.

python benchmarks/timings.py [--wells 500 5000 50000] [--real] [--through api commands browser] [--quick]
"""

import argparse
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import in_browser
import numpy as np
import pandas as pd
from basins import VACA_MUERTA_FIT, real_files, write_basin
from geology import api_jobs, write_inputs
from intake import write_files
from metering import cost_of

import elbowroom
from elbowroom.study.plan_tables import planned_wells
from elbowroom.synthetic.recipe import Recipe

Timings = Iterator[tuple[str, float]]


@dataclass(frozen=True)
class Case:
    files: list[Path]
    settings: elbowroom.Settings
    scratch: Path
    geology: dict[str, list[object]]  # the arguments of `surface` and `facies`

    @property
    def planned(self) -> Path:
        return self.scratch / "planned.csv"

    @property
    def study(self) -> Path:
        return self.scratch / "study.elbowroom"


def commands(case: Case, options: argparse.Namespace) -> Timings:
    out, settings = case.scratch / "out.csv", case.scratch / "settings.toml"
    settings.write_text(case.settings.to_toml(), encoding="utf-8")
    yield "spacing", cost_of("spacing", *case.files, "--out", out).seconds
    fit = cost_of("fit", *case.files, "--settings", settings, "--out", case.study)
    yield from (("fit", fit.seconds), ("fit, peak GiB", fit.peak_gib))
    write_plan(elbowroom.load_study(case.study), case.planned)
    jobs = {"effects": [case.study, "--out", out], "report": [case.study, "--out", out.with_suffix(".html")]}
    jobs["forecast"] = [case.study, case.planned, "--out", out]
    if not options.quick:
        jobs |= {"validate": [case.study, "--out", out], **case.geology}
    for name, arguments in jobs.items():
        yield name, cost_of(name, *arguments).seconds


def api(case: Case, options: argparse.Namespace) -> Timings:
    import econml.grf  # noqa: F401
    import lightgbm  # noqa: F401

    times = {}

    @contextmanager
    def timed(name: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        times[name] = time.perf_counter() - started

    with timed("read"):
        study = elbowroom.Study(elbowroom.read_wells(case.files), case.settings)
    with timed("spacing"):
        study.measures, study.groups  # noqa: B018
    with timed("fit"):
        study = study.fitted()
    with timed("save and load"):
        elbowroom.save_study(study, case.study)
        elbowroom.load_study(case.study)
    with timed("first plan"):
        plan = elbowroom.appraise(study).plan
    with timed("changed plan"):
        elbowroom.appraise(study, plan.but(unit=plan.unit.but(setback_ft=400)))
    write_plan(study, case.planned)
    with timed("forecast"):
        forecast = study.forecast(elbowroom.read_planned(case.planned, study.wells))
    jobs = {"report": lambda: elbowroom.report_html(study)}
    if not options.quick:
        jobs |= {"validate": lambda: elbowroom.validate(study), **(api_jobs(case.scratch) if case.geology else {})}
    for name, job in jobs.items():
        with timed(name):
            job()
    yield from times.items()
    if (truth := case.scratch / "truth.csv").exists():
        wells = forecast.merge(pd.read_csv(truth))
        yield "error, points", 100 * np.sqrt(((wells.loss - wells.true_loss) ** 2).mean())
        yield "coverage", wells.true_loss.between(wells.loss_low - 0.005, wells.loss_high + 0.005).mean()


def write_plan(study: elbowroom.Study, path: Path) -> None:
    """A real field comes with no planned wells, so it gets its recommended ones."""
    if not path.exists():
        planned_wells(elbowroom.appraise(study)).to_csv(path, index=False)


def browser(case: Case, options: argparse.Namespace) -> Timings:
    if not case.study.exists():
        elbowroom.save_study(elbowroom.Study(elbowroom.read_wells(case.files), case.settings).fitted(), case.study)
    return in_browser.timings(case.scratch / "home", case.study, case.files)


def monthly_reading(folder: Path) -> float:
    """Seconds to read 50,000 wells with 100 months each."""
    folder.mkdir()
    write_files(folder, count=50_000, months=100, stations=0)
    started = time.perf_counter()
    elbowroom.read_wells(sorted(folder.iterdir()))
    return time.perf_counter() - started


def cases(options: argparse.Namespace, scratch: Path) -> Iterator[tuple[str, Case]]:
    for wells in options.wells:
        basin = write_basin(Recipe.drawn(options.seed, wells=wells), scratch / str(wells))
        geology = {} if options.quick else write_inputs(basin, scale=wells / 5000)
        yield f"{wells:,}", Case([basin / "wells.csv"], elbowroom.Settings(), basin, geology)
    for name, files in real_files().items() if options.real else ():
        (scratch / name).mkdir()
        yield name, Case(files, VACA_MUERTA_FIT if name == "Vaca Muerta" else elbowroom.Settings(), scratch / name, {})


if __name__ == "__main__":
    # The API goes first, since the others leave results in this process's cache.
    interfaces = {each.__name__: each for each in (api, commands, browser)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wells", type=int, nargs="*", default=[500, 5000, 50_000])
    parser.add_argument("--seed", type=int, default=8000, help="of the synthetic basins")
    parser.add_argument("--real", action="store_true", help="also the two real fields")
    parser.add_argument("--through", nargs="+", choices=list(interfaces), default=list(interfaces))
    parser.add_argument("--quick", action="store_true", help="without the model comparison, geology and monthly rows")
    arguments, table = parser.parse_args(), {}
    with tempfile.TemporaryDirectory() as folder:
        print(f"--help: {cost_of('--help').seconds:.2f} s")
        if "browser" in arguments.through:
            table["Demo"] = {("browser", what): s for what, s in in_browser.demo_timings(Path(folder, "demo"))}
        if not arguments.quick:
            print(f"Reading 5 million monthly rows: {monthly_reading(Path(folder, 'monthly')):.1f} s")
        for label, case in cases(arguments, Path(folder)):
            print(label, flush=True)
            table[label] = {(via, what): s for via in arguments.through for what, s in interfaces[via](case, arguments)}
            print({what: round(float(s), 2) for what, s in table[label].items()}, flush=True)
    print(pd.DataFrame(table).round(2).to_string(na_rep=""))
