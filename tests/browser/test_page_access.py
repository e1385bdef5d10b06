"""Signing in and out, on a server with TLS and tokens."""

import pytest
import trustme
from playwright.sync_api import expect

from browser.actions import ask_claim, upload_file
from cli.launching import run_server

WRITE_TOKEN, READ_TOKEN = "a-token-for-writers", "a-token-for-readers"


@pytest.fixture(scope="module")
def tls_site(tmp_path_factory):
    pem = tmp_path_factory.mktemp("tls") / "server.pem"
    trustme.CA().issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    flags = ("--http", 0, "--tls-cert", pem, "--tls-key", pem, "--no-learned")
    with run_server(*flags, ENTAILS_TOKEN=WRITE_TOKEN, ENTAILS_READ_TOKEN=READ_TOKEN) as addresses:
        yield f"https://{addresses['http']}/"


@pytest.fixture
def page(visit, tls_site):
    # The test's own certificate authority is not in the browser's trust store.
    return visit(f"{tls_site}#sources", ignore_https_errors=True)


def sign_in(page, token):
    page.get_by_label("This server needs a token").fill(token)
    page.keyboard.press("Enter")


def test_a_writer_loads_and_asks_and_signing_out_leaves_nothing(page):
    sign_in(page, WRITE_TOKEN)
    expect(upload_file(page, "dogs.txt", "Rex barks.")).to_contain_text("1 sentence")
    expect(ask_claim(page, "Rex barks").locator(".badge")).to_have_text("true")
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("This server needs a token")).to_be_visible()
    assert "Rex" not in page.content() + page.evaluate("JSON.stringify(sessionStorage)")
    assert page.evaluate("sessionStorage.getItem('token')") is None


def test_a_wrong_token_is_rejected_and_a_reader_is_told_so(page):
    sign_in(page, "a-wrong-token")
    expect(page.get_by_role("alert")).to_contain_text("rejected the token")
    sign_in(page, READ_TOKEN)
    expect(page.get_by_text("You have read-only access")).to_be_visible()
    expect(page.get_by_label("Sentences to add")).to_be_hidden()


def test_a_token_that_is_rejected_later_brings_back_the_form(page):
    sign_in(page, READ_TOKEN)
    expect(page.get_by_text("You have read-only access")).to_be_visible()
    page.get_by_role("navigation").get_by_role("link", name="Ask").click()
    page.get_by_label("A claim").fill("Rex barks")
    page.evaluate("sessionStorage.setItem('token', 'a-revoked-token')")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("rejected the token")
    sign_in(page, READ_TOKEN)
    expect(page.get_by_label("A claim")).to_have_value("Rex barks")
