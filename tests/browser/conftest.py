"""Headless Chromium, from PATH or $CHROMIUM, on the page of a real server."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from cli.launching import CORPUS, run_server
from entails_client import connect

TIMEOUT_MS = 60_000


@pytest.fixture(scope="module")
def browser():
    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    assert path, "install Chromium, or name it in CHROMIUM"
    expect.set_options(timeout=TIMEOUT_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=["--disable-quic", "--disable-background-networking"]
        )


@pytest.fixture(scope="module")
def site():
    with run_server("--http", 0) as addresses, connect(addresses["grpc"]) as kb:
        kb.load(CORPUS)
        yield f"http://{addresses['http']}/"


@pytest.fixture
def visit(browser):
    """Opens a page. The test fails if a script does, or if the page asks anything of another server."""
    errors, pages = [], []

    def open_page(url, **device):
        page = browser.new_page(**device)
        page.set_default_timeout(TIMEOUT_MS)
        own = url.partition("#")[0]
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: "Content Security" in message.text and errors.append(message.text))
        page.on("request", lambda request: request.url.startswith(own) or errors.append(request.url))
        page.goto(url)
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not errors
