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
        if title == "Facies" and name != "demo":
            expect(main.get_by_role("heading").first).to_contain_text("needs well logs")
        elif title != "Studies and report":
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


# For each point of each path on the map, whether the axes take it in.
IN_VIEW = """plot => {
    const {xaxis, yaxis, shapes} = plot._fullLayout, within = (value, {range}) => range[0] < value && value < range[1];
    const points = shapes.flatMap(shape => [...shape.path.matchAll(/[ML](-?[0-9.]+),(-?[0-9.]+)/g)]);
    return points.map(([, x, y]) => within(+x, xaxis) && within(+y, yaxis));
}"""


def test_the_upload_maps_axes_take_in_every_well(visitor):
    page = visitor()
    go_to(page, "Upload")
    plot = page.locator(".js-plotly-plot").first
    plot.locator(".legend").wait_for()
    wells = int(re.search(r"([\d,]+) wells read", page.get_by_test_id("stMain").inner_text())[1].replace(",", ""))
    assert plot.evaluate(IN_VIEW) == [True] * 2 * wells
    page.context.close()


# The place on screen, and the name, of the westernmost well in view.
WESTERNMOST = """plot => {
    const wells = plot._fullData.find(trace => trace.customdata), {xaxis, yaxis} = plot._fullLayout;
    const within = (value, {range}) => range[0] < value && value < range[1];
    const seen = [...wells.x.keys()].filter(at => within(wells.x[at], xaxis) && within(wells.y[at], yaxis));
    const west = seen.sort((one, other) => wells.x[one] - wells.x[other])[0], box = plot.getBoundingClientRect();
    return [box.x + xaxis._offset + xaxis.l2p(wells.x[west]), box.y + yaxis._offset + yaxis.l2p(wells.y[west])];
}"""


def test_clicking_a_well_on_the_zoomed_effects_map_shows_that_well_and_keeps_the_zoom(visitor):
    page = visitor()
    go_to(page, "Effects map")
    plot = page.locator(".js-plotly-plot").first

    def miles_across():
        settle(page)
        return plot.evaluate("plot => plot._fullLayout.xaxis.range[1] - plot._fullLayout.xaxis.range[0]")

    plot.hover()
    whole = miles_across()
    plot.locator('[data-title="Zoom in"]').click()
    assert miles_across() == pytest.approx(whole / 2)
    x, y = plot.evaluate(WESTERNMOST)
    page.mouse.move(x + 1, y)
    name = plot.locator(".hovertext .line").first.text_content()
    page.wait_for_timeout(200)  # Plotly drops a click that comes within 50 ms of the pointer's last move
    page.mouse.down()
    page.mouse.up()
    expect(page.get_by_test_id("stMain")).to_contain_text(f"{name} loses")
    assert miles_across() == pytest.approx(whole / 2)
    page.context.close()


def test_a_name_that_looks_like_links_and_emoji_stays_text(visitor):
    page, name = visitor(), "a@b.test http://c.test www.d.test :smile: [e](f) **g**"
    go_to(page, "Studies and report")
    page.get_by_role("textbox", name="Name").fill(name)
    page.keyboard.press("Enter")
    header = page.get_by_test_id("stCaptionContainer").filter(has_text="b.test").first
    assert name in header.inner_text().replace("\N{WORD JOINER}", "")
    expect(header.get_by_role("link")).to_have_count(0)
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
        expect(main.get_by_test_id("stMultiSelect").filter(has_text="Fit only")).to_contain_text(only, ignore_case=True)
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
