"""Times every feature through the command line, the Python API and Chromium.

python benchmarks/timings.py [--wells 500 5000 50000] [--real] [--through commands api browser] [--validate]
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from basins import VACA_MUERTA_FIT, real_files, write_basin

import elbowroom
from elbowroom.synthetic.recipe import Recipe
from elbowroom.ui.shell import PAGES

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from browsing import HIDE_CHARTS, STOPWATCH, chromium, go_to, server, settle

Timings = Iterator[tuple[str, float]]


@dataclass(frozen=True)
class Case:
    files: list[Path]
    settings: elbowroom.Settings
    planned: Path | None
    scratch: Path

    @property
    def study(self) -> Path:
        return self.scratch / "study.elbowroom"


def command(*arguments: object) -> tuple[float, float]:
    """Seconds, and peak memory in GiB."""
    started = time.perf_counter()
    line = [sys.executable, "-m", "elbowroom", *map(str, arguments)]
    process = subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, line
    return time.perf_counter() - started, usage.ru_maxrss / 2**20


def commands(case: Case, options: argparse.Namespace) -> Timings:
    out, settings = case.scratch / "out.csv", case.scratch / "settings.toml"
    settings.write_text(case.settings.to_toml(), encoding="utf-8")
    yield "spacing", command("spacing", *case.files, "--out", out)[0]
    seconds, memory = command("fit", *case.files, "--settings", settings, "--out", case.study)
    yield from (("fit", seconds), ("fit, peak GiB", memory))
    yield "effects", command("effects", case.study, "--out", out)[0]
    if case.planned:
        yield "forecast", command("forecast", case.study, case.planned, "--out", out)[0]
    yield "report", command("report", case.study, "--out", out.with_suffix(".html"))[0]
    if options.validate:
        yield "validate", command("validate", case.study, "--out", out)[0]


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
    if case.planned:
        with timed("forecast"):
            forecast = study.forecast(elbowroom.read_planned(case.planned, study.wells))
        wells = forecast.merge(pd.read_csv(case.planned.with_name("truth.csv")))
        times["error, points"] = 100 * np.sqrt(((wells.loss - wells.true_loss) ** 2).mean())
        times["coverage"] = wells.true_loss.between(wells.loss_low - 0.005, wells.loss_high + 0.005).mean()
    yield from times.items()
    yield "peak GiB so far", resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def first_chart(browser, home: Path, *study: Path) -> float:
    page = browser.new_page()
    started = time.perf_counter()
    with server(*study, env={"ELBOWROOM_HOME": str(home)}) as (address, _):
        page.goto(address)
        page.locator(".js-plotly-plot .point").first.wait_for(timeout=300_000)
        seconds = time.perf_counter() - started
    page.close()
    return seconds


def redraw(page, act) -> float:
    """From the browser's message to the end of the run that it causes."""
    page.evaluate("runs.length = 0")
    act()
    page.wait_for_function("runs.length > 0", polling=100, timeout=60_000)
    settle(page)
    page.wait_for_timeout(300)
    return page.evaluate("runs[0]") / 1000


def browser(case: Case, options: argparse.Namespace) -> Timings:
    titles = [title for group in PAGES.values() for _, title, _ in group]
    with chromium() as running:
        yield "first chart", first_chart(running, case.scratch / "home", case.study)
        with server(case.study, env={"ELBOWROOM_HOME": str(case.scratch / "home")}) as (address, _):
            page = running.new_page(viewport={"width": 1440, "height": 900})
            page.add_init_script(STOPWATCH)
            page.goto(address)
            page.wait_for_timeout(10_000)  # as a visitor reads the Overview
            for visit in ("first visit", "return", "charts hidden"):
                if visit == "charts hidden":  # without a GPU, drawing takes the same cores as the server
                    yield from sliders(page, "")
                    go_to(page, titles[0])
                    page.add_style_tag(content=HIDE_CHARTS)
                times = {
                    title: redraw(page, lambda title=title: go_to(page, title)) for title in [*titles[1:], titles[0]]
                }
                print(f"  {visit}: {', '.join(f'{title} {seconds:.2f}' for title, seconds in times.items())}")
                yield f"page switch, {visit}, median", np.median(list(times.values()))
                yield f"page switch, {visit}, slowest", max(times.values())
            yield from sliders(page, ", charts hidden")


def sliders(page, note: str) -> Timings:
    go_to(page, "What-if")
    yield f"What-if slider{note}", slide(page, "Frac size")
    go_to(page, "Effects map")
    page.get_by_role("radio", name="Loss at a spacing").click()
    settle(page)
    yield f"Effects map slider{note}", slide(page, "Spacing")


def slide(page, name: str) -> float:
    slider = page.get_by_role("slider", name=name).first
    return float(np.median([redraw(page, lambda: slider.press("ArrowRight")) for _ in range(3)]))


def cases(options: argparse.Namespace, scratch: Path) -> Iterator[tuple[str, Case]]:
    for wells in options.wells:
        basin = write_basin(Recipe.drawn(5000, wells=wells), scratch / str(wells))
        yield f"{wells:,}", Case([basin / "wells.csv"], elbowroom.Settings(), basin / "planned.csv", basin)
    for name, files in real_files().items() if options.real else ():
        (scratch / name).mkdir()
        yield (
            name,
            Case(files, VACA_MUERTA_FIT if name == "Vaca Muerta" else elbowroom.Settings(), None, scratch / name),
        )


if __name__ == "__main__":
    interfaces = {each.__name__: each for each in (commands, api, browser)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wells", type=int, nargs="*", default=[500, 5000, 50_000])
    parser.add_argument("--real", action="store_true", help="also the two real fields")
    parser.add_argument("--through", nargs="+", choices=list(interfaces), default=list(interfaces))
    parser.add_argument("--validate", action="store_true", help="also the model comparison, which takes minutes")
    arguments, table = parser.parse_args(), {}
    with tempfile.TemporaryDirectory() as folder:
        print(f"--help: {command('--help')[0]:.2f} s")
        if "browser" in arguments.through:
            with chromium() as running:
                for launch in ("first", "second"):
                    print(f"Demo's first chart, {launch} launch: {first_chart(running, Path(folder, 'demo')):.1f} s")
        for label, case in cases(arguments, Path(folder)):
            print(label, flush=True)
            table[label] = {(via, what): s for via in arguments.through for what, s in interfaces[via](case, arguments)}
            print({what: round(float(s), 2) for what, s in table[label].items()}, flush=True)
    print(pd.DataFrame(table).round(2).to_string())
