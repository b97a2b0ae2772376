"""Users move a What-if slider in Chromium while another fits: `python benchmarks/team.py [--users 10]`.

The server and the browser share this machine, on loopback. A real team draws its charts on its own machines,
so here they are sent but hidden, unless --draw is given.
"""

import argparse
import asyncio
import os
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
from playwright.async_api import async_playwright, expect

from elbowroom.study.core import Study
from elbowroom.synthetic.basin import make_basin
from elbowroom.synthetic.recipe import Recipe
from elbowroom.workspace.study_file import save_study, study_bytes

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from browsing import PATIENCE_MS, QUIET, server

HIDE_CHARTS = ".stElementContainer:has(.stPlotlyChart) { display: none }"
PAUSE_S = (1.0, 3.0)  # a user reads the result before the next move


async def arrive(browser, address, name):
    """A new visitor, who gives their copy of the study a name of their own."""
    context = await browser.new_context(viewport={"width": 1280, "height": 720})
    context.set_default_timeout(PATIENCE_MS)
    await context.add_init_script(path=Path(__file__).with_name("stopwatch.js"))
    page = await context.new_page()
    await page.goto(f"{address}/studies")
    await page.get_by_role("textbox", name="Name").fill(name)
    await page.keyboard.press("Enter")
    await expect(page.get_by_test_id("stMain")).to_contain_text(f"{name} is saved", timeout=PATIENCE_MS)
    return page


async def go_to(page, title):
    await page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click()
    await page.wait_for_timeout(1000)
    await page.locator('[data-test-script-state="notRunning"]').wait_for()


async def check(page, name, others):
    shown = await page.get_by_test_id("stMain").inner_text()
    assert not await page.locator('[data-testid="stException"], [data-testid="stAlertContentError"]').count(), shown
    assert name in shown and not any(other in shown for other in others if other != name), shown


async def slide(page, name, names, moves, rng):
    times = []
    for move in range(moves):
        await asyncio.sleep(rng.uniform(*PAUSE_S))
        await page.get_by_role("slider", name="New wells").first.press("ArrowRight" if move % 6 < 3 else "ArrowLeft")
        times.append(await page.evaluate(f"redrawn({PATIENCE_MS})"))
        await check(page, name, names)
    return times


async def keep_fitting(page, study, sliding):
    """Each fit has a new seed, so that none comes from the cache. Returns how many ended."""
    fits, button = 0, page.get_by_role("button", name="Fit again")
    while not sliding.done():
        fits += 1
        edited = study.edited(name="Fitter", settings=study.settings.but(fit=study.settings.fit.but(seed=fits)))
        upload = {"name": "next.elbowroom", "mimeType": "application/zip", "buffer": study_bytes(edited)}
        await page.locator("input[type=file]").set_input_files(upload)
        await button.click()
        await button.wait_for(state="detached")
    return fits


async def measure(address, study, users, moves, draw):
    names = [f"User {number:02d}" for number in range(users)]
    async with async_playwright() as playwright:
        program = os.environ.get("ELBOWROOM_CHROMIUM") or shutil.which("chromium")
        browser = await playwright.chromium.launch(executable_path=program, args=QUIET)
        fitter, *pages = [await arrive(browser, address, name) for name in ["Fitter", *names]]
        for page in pages:
            if not draw:
                await page.add_style_tag(content=HIDE_CHARTS)
            await go_to(page, "What-if")
        sliding = asyncio.gather(
            *(
                slide(page, names[n], [*names, "Fitter"], moves, np.random.default_rng(n))
                for n, page in enumerate(pages)
            )
        )
        fits, times = await keep_fitting(fitter, study, sliding), await sliding
        for page, name in zip([fitter, *pages], ["Fitter", *names], strict=True):
            await go_to(page, "Studies and report")
            await check(page, name, [*names, "Fitter"])
        await browser.close()
    return fits, np.concatenate(times)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--users", type=int, default=10, choices=range(1, 21), metavar="1..20")
    parser.add_argument("--moves", type=int, default=20, choices=range(1, 101), metavar="1..100")
    parser.add_argument("--wells", type=int, default=5000)
    parser.add_argument("--draw", action="store_true")
    options = parser.parse_args()
    study = Study(make_basin(Recipe(wells=options.wells, seed=1, monthly=True)).wells).fitted()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "team.elbowroom"
        save_study(study, path)
        with server(path, "--open-to-all", command="serve", env={"ELBOWROOM_HOME": folder}) as (address, _):
            fits, times = asyncio.run(measure(address, study, options.users, options.moves, options.draw))
    median, slow = np.percentile(times, [50, 95])
    print(f"{options.users} users, {len(study.wells):,} wells, {os.cpu_count()} cores: {len(times)} moves, {fits} fits")
    print(f"No error and no crossed data. Response: median {median:.0f} ms, 95th percentile {slow:.0f} ms")


if __name__ == "__main__":
    main()
