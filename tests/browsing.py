"""A real server on loopback, and a real Chromium to look at it."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
PATIENCE_MS = 90_000
expect.set_options(timeout=PATIENCE_MS)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def server(*arguments, command="app", env=None, port=None, cwd=None):
    """Run `elbowroom app` with these arguments; yields its address and process."""
    port = port or free_port()
    line = [sys.executable, "-m", "elbowroom", command, *map(str, arguments), "--port", str(port)]
    environment = {**os.environ, "STREAMLIT_SERVER_HEADLESS": "true", **(env or {})}
    process = subprocess.Popen(line, env=environment, cwd=cwd, stdout=subprocess.DEVNULL)
    try:
        address = f"http://127.0.0.1:{port}"
        _wait_for(address, process)
        yield address, process
    finally:
        process.kill()
        process.wait()


def _wait_for(address, process):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(PATIENCE_MS // 50):
        assert process.poll() is None, "the server stopped"
        try:
            direct.open(f"{address}/_stcore/health", timeout=5).close()
            return
        except OSError:
            time.sleep(0.05)
    raise TimeoutError("the server never answered")


@contextmanager
def chromium():
    program = os.environ.get("ELBOWROOM_CHROMIUM") or shutil.which("chromium")
    if not program:
        pytest.skip("Chromium is not on PATH, and ELBOWROOM_CHROMIUM does not name it")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET)
        yield browser
        browser.close()


def open_page(browser, address, width=1440, height=900, **context):
    """A new visitor's tab, once the page has finished drawing."""
    page = browser.new_context(viewport={"width": width, "height": height}, **context).new_page()
    page.set_default_timeout(PATIENCE_MS)
    page.goto(address)
    page.get_by_test_id("stMainBlockContainer").get_by_test_id("stElementContainer").filter(
        visible=True
    ).first.wait_for()
    settle(page)
    return page


def settle(page):
    """Wait until the script has run and nothing is stale or loading; fail on a traceback."""
    page.wait_for_timeout(300)
    page.wait_for_function(
        """() => document.querySelector('[data-test-script-state="notRunning"]')
            && !document.querySelector('[data-stale="true"], [data-testid="stSkeleton"]')"""
    )
    assert page.get_by_test_id("stException").count() == 0


def go_to(page, title):
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click()
    settle(page)
