"""A new user's whole job, in Chromium."""

import os
import re
from pathlib import Path

import pytest
from browsing import chromium, go_to, open_page, server, settle
from playwright.sync_api import expect

from elbowroom.ui.shell import PAGES

TITLES = [title for group in PAGES.values() for _, title, _ in group]


@pytest.fixture(scope="module")
def visitor(tmp_path_factory):
    home = {"ELBOWROOM_HOME": str(tmp_path_factory.mktemp("home"))}
    with server(env=home, cwd=home["ELBOWROOM_HOME"]) as (address, _), chromium() as browser:
        yield lambda: open_page(browser, address)


def walk(page, name):
    """Every page answers with a sentence and a picture. ELBOWROOM_SCREENSHOTS names a folder to keep them in."""
    main = page.get_by_test_id("stMain")
    for title in TITLES:
        go_to(page, title)
        expect(main.get_by_role("heading").first).to_be_visible()
        if title != "Studies and report":
            expect(main.locator(".js-plotly-plot").first).to_be_visible()
        expect(main.get_by_test_id("stAlertContentError")).to_have_count(0)
        if folder := os.environ.get("ELBOWROOM_SCREENSHOTS"):
            page.wait_for_timeout(1500)
            page.screenshot(path=Path(folder, f"{name} {title}.png"))
        yield main


def test_a_newcomer_lands_on_the_fitted_demo_and_every_page_says_that_it_is_synthetic(visitor):
    page = visitor()
    expect(page.get_by_role("heading", name=re.compile("Neighbours cost the average well"))).to_be_visible()
    for main in walk(page, "demo"):
        expect(main).to_contain_text("Synthetic data")
    page.context.close()


def test_clicking_a_well_on_the_effects_map_shows_that_well(visitor):
    page = visitor()
    go_to(page, "Effects map")
    plot = page.locator(".js-plotly-plot").first
    plot.locator("canvas").first.wait_for(state="attached")
    x, y, name = plot.evaluate(
        """plot => {
            const wells = plot._fullData.find(trace => trace.customdata), {xaxis, yaxis} = plot._fullLayout;
            const west = wells.x.indexOf(Math.min(...wells.x)), box = plot.getBoundingClientRect();
            return [box.x + xaxis._offset + xaxis.l2p(wells.x[west]), box.y + yaxis._offset + yaxis.l2p(wells.y[west]),
                    wells.text[west]];
        }"""
    )
    page.mouse.move(x - 3, y)
    page.wait_for_timeout(500)
    page.mouse.click(x - 2, y, delay=100)
    expect(page.get_by_test_id("stMain")).to_contain_text(f"{name} loses")
    page.context.close()


@pytest.mark.parametrize(
    ("field", "files", "only"),
    [
        ("dj-niobrara", ["wells.csv", "completions.csv", "monthly_production.csv.gz"], None),
        ("vaca-muerta", ["wells.csv", "laterals.geojson"], "ventana: petróleo"),
    ],
)
def test_raw_files_go_from_upload_to_a_well_count_and_a_report(visitor, shared, field, files, only):
    page = visitor()
    main = page.get_by_test_id("stMain")
    go_to(page, "Upload")
    page.locator("input[type=file]").set_input_files([shared / "data" / field / name for name in files])
    use = page.get_by_role("button", name="Use these wells and fit")
    use.wait_for()
    settle(page)
    if only:
        page.get_by_role("combobox", name="Fit only these wells").fill(only)
        page.get_by_role("option", name=re.compile(f"^{only}$", re.I)).click()
        page.keyboard.press("Escape")
        settle(page)
    use.click()
    expect(main.get_by_role("heading").first).to_contain_text("of its 12-month oil")
    for shown in walk(page, field):
        expect(shown.get_by_test_id("stCaptionContainer").first).not_to_contain_text("Synthetic data")

    go_to(page, "What-if")
    expect(main.get_by_role("heading").first).to_contain_text(re.compile(r"\d+ wells?"))
    go_to(page, "Studies and report")
    with page.expect_download() as download:
        page.get_by_role("button", name="Report").click()
    assert "The recommended plan" in download.value.path().read_text("utf-8")
    page.context.close()
