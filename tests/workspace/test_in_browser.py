"""Real servers on loopback, seen through Chromium."""

import re
import socket
import socketserver
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
import tomli_w
from browsing import PATIENCE_MS, chromium, free_port, go_to, open_page, server, settle
from identity_provider import provider, sign_in_settings
from playwright.sync_api import expect

from elbowroom.ui.shell import PAGES
from elbowroom.workspace.study_file import load_study, save_study, study_bytes


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def host_study(study, tmp_path_factory):
    path = tmp_path_factory.mktemp("host") / "host.elbowroom"
    save_study(study, path)
    return path


@pytest.fixture
def home(tmp_path):
    return {"ELBOWROOM_HOME": str(tmp_path / "home")}


@pytest.fixture
def faulty(home, tmp_path):
    return home | {"PYTHONPATH": str(Path(__file__).parents[1] / "faults"), "FAULTS": str(tmp_path)}


def text(page):
    return page.get_by_test_id("stMain")


def rename(page, name):
    page.get_by_role("textbox", name="Name").fill(name)
    page.keyboard.press("Enter")


def upload(page, name, content):
    page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "application/zip", "buffer": content})


def wait_until(condition):
    for _ in range(PATIENCE_MS // 100):
        if condition():
            return
        time.sleep(0.1)
    pytest.fail("it never happened")


@contextmanager
def proxy(port):
    """Passes loopback connections on to `port`, saying that it has, as a reverse proxy does."""

    def copy(source, target, first=b""):
        with suppress(OSError):
            target.sendall(first)
            while block := source.recv(65536):
                target.sendall(block)
            target.shutdown(socket.SHUT_WR)

    def handle(client, address, listener):
        with socket.create_connection(("127.0.0.1", port)) as upstream:
            request = client.recv(65536).replace(b"\r\n", b"\r\nX-Forwarded-For: 127.0.0.1\r\n", 1)
            threading.Thread(target=copy, args=(client, upstream, request), daemon=True).start()
            copy(upstream, client)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), handle) as listener:
        listener.daemon_threads = True
        threading.Thread(target=listener.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{listener.server_address[1]}"
        finally:
            listener.shutdown()


def test_a_link_opens_its_page_and_sliders_on_a_fresh_server_and_no_page_asks_the_internet(browser, host_study, home):
    port, asked = free_port(), []
    with server(host_study, env=home, port=port) as (address, _):
        page = open_page(browser, f"{address}/what_if")
        page.get_by_test_id("stSidebar").get_by_text("Metres").click()
        settle(page)
        page.get_by_role("slider", name="Oil price").press("ArrowRight")
        settle(page)
        link, answer = page.url, text(page).get_by_role("heading").first.inner_text()
        sliders = page.get_by_test_id("stSlider").all_inner_texts()
        assert "&" in link
        page.context.close()
    with server(host_study, env=home, port=port) as (address, _):
        page = open_page(browser, link)
        expect(text(page).get_by_role("heading").first).to_have_text(answer)
        expect(page.get_by_test_id("stSlider")).to_have_text(sliders, use_inner_text=True)
        page.context.on("request", lambda request: asked.append(request.url))
        page.reload()
        for pages in PAGES.values():
            for _, title, _ in pages:
                go_to(page, title)
        assert page.locator("link[rel~=icon]").get_attribute("href").startswith("data:")
        assert asked
        assert [url for url in asked if not url.startswith((address, "data:", "blob:"))] == []
        with proxy(port) as public:
            shared = open_page(browser, public)
            expect(text(shared)).to_contain_text("not set up to be shared")
            expect(text(shared)).not_to_contain_text("Test basin")
            shared.context.close()
        page.context.close()


def test_a_fit_outlives_a_refresh_a_closed_tab_and_a_restart_and_stays_private(
    browser, study, host_study, faulty, tmp_path
):
    mine = study.edited(name="<img src=x> **mine**", settings=study.settings.but(fit=study.settings.fit.but(seed=4)))
    port = free_port()
    with server(host_study, "--open-to-all", command="serve", env=faulty, port=port), proxy(port) as address:
        page = open_page(browser, f"{address}/studies")
        upload(page, "cut.elbowroom", study_bytes(mine)[:5000])
        expect(text(page)).to_contain_text("damaged or cut short")
        upload(page, "mine.elbowroom", study_bytes(mine))
        expect(text(page)).to_contain_text(f"{mine.name} is saved")
        (tmp_path / "slow fit").touch()
        page.get_by_role("button", name="Fit again").click()
        expect(text(page)).to_contain_text("Half way through")
        page.reload()
        expect(text(page)).to_contain_text("Half way through")
        expect(text(page)).to_contain_text("Out of date")

        other = open_page(browser, f"{address}/studies")
        expect(text(other)).to_contain_text("You are on Test basin")
        expect(text(other)).not_to_contain_text(re.compile("mine|Half way"))
        other.context.close()

        context = page.context
        page.close()
        (tmp_path / "slow fit").unlink()
        wait_until(lambda: load_study(next(tmp_path.glob("home/studies/*/*.elbowroom"))).fit)
    with server(host_study, env=faulty) as (address, _):
        page = context.new_page()
        page.goto(f"{address}/studies")
        expect(text(page)).to_contain_text(f"{mine.name} is saved")
        expect(text(page)).to_contain_text("wells · fitted")
        expect(text(page)).not_to_contain_text("Out of date")
        context.close()


def test_a_full_disk_and_a_kill_during_a_save_leave_the_last_good_study(browser, host_study, faulty, tmp_path):
    with server(host_study, env=faulty) as (address, process):
        page = open_page(browser, f"{address}/studies")
        rename(page, "First")
        expect(text(page)).to_contain_text("First is saved")
        (tmp_path / "full disk").touch()
        rename(page, "Second")
        expect(text(page)).to_contain_text(re.compile("Not saved.*No space left"))
        with page.expect_download() as rescued:
            page.get_by_role("button", name="Download", exact=True).click()
        assert load_study(rescued.value.path()).name == "Second"
        (tmp_path / "full disk").unlink()
        page.get_by_role("button", name="Save again").click()
        expect(text(page)).to_contain_text("Second is saved")

        (tmp_path / "slow save").touch()
        rename(page, "Third")
        wait_until((tmp_path / "saving").exists)
        process.kill()
    (tmp_path / "slow save").unlink()
    with server(host_study, env=faulty) as (address, _):
        page.goto(f"{address}/studies")
        expect(text(page)).to_contain_text("Second is saved")
        page.context.close()


def test_a_deep_link_waits_behind_sign_in_and_opens_only_for_the_listed(browser, host_study, home, tmp_path):
    def signed_in(email):
        page = open_page(browser, f"{public}/studies?units=Metres")
        expect(text(page)).not_to_contain_text("Test basin")
        page.get_by_role("button", name="Sign in").click()
        page.locator("input[name=email]").fill(email)
        page.keyboard.press("Enter")
        return page

    port, settings = free_port(), tmp_path / "team.toml"
    with provider() as issuer, proxy(port) as public:
        settings.write_text(tomli_w.dumps(sign_in_settings(issuer, public)))
        with server(host_study, "--sign-in", settings, command="serve", env=home, port=port):
            outsider = signed_in("visitor@example.org")
            expect(text(outsider)).to_contain_text("not on this server's list")
            expect(text(outsider)).not_to_contain_text("Test basin")
            outsider.context.close()

            first = signed_in("engineer@example.com")
            expect(first.get_by_role("radio", name="Metres")).to_be_checked()
            expect(first).to_have_url(f"{public}/studies?units=Metres")
            rename(first, "Follows me")
            expect(text(first)).to_contain_text("Follows me is saved")
            first.context.close()

            elsewhere = signed_in("engineer@example.com")
            expect(text(elsewhere)).to_contain_text("Follows me is saved")
            elsewhere.context.close()
