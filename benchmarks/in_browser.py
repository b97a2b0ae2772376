"""The browser's share of `timings.py`: every page, tab and main slider, and the job from upload to report."""

import sys
import time
from pathlib import Path

import numpy as np

from elbowroom.ui.shell import PAGES

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from browsing import PATIENCE_MS, chromium, server

STOPWATCH = Path(__file__).with_name("stopwatch.js")
TITLES = [title for group in PAGES.values() for _, title, _ in group]
READING_MS = 10_000  # a visitor reads the Overview before moving on
WHAT_IF_SLIDERS = ("New wells", "Oil price", "Frac size", "Parent's distance")


def first_chart(home, *study):
    """Seconds from the command, with the browser already open."""
    with chromium() as browser:
        page = browser.new_page()
        page.wait_for_timeout(1000)
        started = time.perf_counter()
        with server(*study, env={"ELBOWROOM_HOME": str(home)}) as (address, _):
            page.goto(address, wait_until="commit")
            page.wait_for_function("document.querySelector('.js-plotly-plot .point')", polling=50, timeout=PATIENCE_MS)
            return time.perf_counter() - started


def redraw(page, act):
    act()
    seconds = page.evaluate(f"redrawn({PATIENCE_MS})") / 1000
    assert page.get_by_test_id("stException").count() == 0
    return seconds


def switch(page, title):
    return redraw(page, page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click)


def slide(page, name):
    """Toward the farther end, so that every step gives a value that no cache has seen."""
    slider = page.get_by_role("slider", name=name).first
    key = slider.evaluate("bar => 2 * bar.value < +bar.min + +bar.max ? 'ArrowRight' : 'ArrowLeft'")
    slider.focus()
    return np.median([redraw(page, lambda: page.keyboard.press(key)) for _ in range(5)])


def summary(name, seconds):
    print(f"  {name}: {', '.join(f'{each} {taken:.2f}' for each, taken in seconds.items())}", flush=True)
    yield f"{name}, median", np.median(list(seconds.values()))
    yield f"{name}, slowest", max(seconds.values())


def tabs(page):
    """Each tab's first opening."""
    for title in TITLES:
        switch(page, title)
        for name in page.get_by_role("tab", selected=False).all_inner_texts():
            yield f"{title}/{name}", redraw(page, page.get_by_role("tab", name=name, exact=True).first.click)


def explore(page):
    for visit in ("first visit", "return"):
        yield from summary(f"page switch, {visit}", {title: switch(page, title) for title in [*TITLES[1:], TITLES[0]]})
    switch(page, "What-if")
    shown = [name for name in WHAT_IF_SLIDERS if page.get_by_role("slider", name=name).count()]
    yield from summary("What-if sliders", {name: slide(page, name) for name in shown})
    switch(page, "Effects map")
    redraw(page, page.get_by_role("radio", name="Loss at a spacing").click)
    yield "Effects map slider", slide(page, "Spacing")
    switch(page, "Strata")
    yield "Strata slider", slide(page, "Bins")
    yield from summary("tabs", dict(tabs(page)))


def upload_to_report(page, files):
    """With default settings, on a server that has never seen these wells."""
    switch(page, "Upload")
    use, started = page.get_by_role("button", name="Use these wells and fit"), time.perf_counter()
    page.locator("input[type=file]").first.set_input_files(files)
    use.wait_for()
    yield "upload to review", time.perf_counter() - started
    page.evaluate(f"redrawn({PATIENCE_MS})")
    yield "fit", redraw(page, use.click)
    switch(page, "Studies and report")
    started = time.perf_counter()
    with page.expect_download() as download:
        page.get_by_role("button", name="Report").click()
    download.value.path()
    yield "report", time.perf_counter() - started


def visit(home, work, *study):
    with chromium() as browser, server(*study, env={"ELBOWROOM_HOME": str(home)}) as (address, _):
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.set_default_timeout(PATIENCE_MS)
        page.add_init_script(path=STOPWATCH)
        page.goto(address)
        page.locator(".js-plotly-plot").first.wait_for()
        page.wait_for_timeout(READING_MS)
        yield from work(page)


def timings(home, study, files):
    yield "first chart", first_chart(home, study)
    yield from visit(home, explore, study)
    yield from visit(home, lambda page: upload_to_report(page, files))


def demo_timings(home):
    """Only the demo has logs, so only here does Facies have anything to draw."""
    print(f"Demo's first chart on the first launch, which fits it: {first_chart(home):.1f} s")
    yield "first chart", first_chart(home)
    yield from visit(home, explore)
