"""The Sources view and its effect on results, on a server that is empty at the start of each test."""

import pytest
from playwright.sync_api import expect

from browser.actions import ask_claim, check_text, open_view, upload_file
from cli.launching import load_interrupted, run_server

MARKUP = "<img src=x onerror=\"document.title='run'\">"


@pytest.fixture
def page(visit, server, client):
    return visit(f"http://{server.http_address}/#sources")


def test_an_empty_knowledge_base_says_what_to_do(page):
    open_view(page, "Ask")
    notice = page.locator("#empty-notice")
    expect(notice).to_contain_text(".pdf")
    notice.get_by_role("link", name="Sources").click()
    upload_file(page, "dogs.txt", "Rex barks.")
    expect(notice).to_be_hidden()


def test_sources_are_added_and_removed_and_their_text_stays_text(page):
    page.get_by_label("Sentences to add").fill(f"Moles dig {MARKUP} tunnels.")
    page.get_by_label("Name of the source").fill(MARKUP)
    page.keyboard.press("Enter")
    expect(page.locator(".source b", has_text=MARKUP)).to_be_visible()

    expect(ask_claim(page, f"Moles dig {MARKUP} tunnels.").locator("figure").first).to_contain_text(MARKUP)
    expect(check_text(page, f"Moles dig {MARKUP} tunnels. Birds fly.")).to_contain_text(MARKUP)
    expect(page.locator("main img")).to_have_count(0)

    open_view(page, "Sources")
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name=f"Remove {MARKUP}").click()
    expect(page.locator(".source")).to_have_count(0)


def test_a_double_submit_stores_once_and_text_typed_during_a_save_survives(page, client):
    pending_routes = []
    page.route("**/v1/add", lambda route: pending_routes.append(route))
    field = page.get_by_label("Sentences to add")
    field.fill("Rex barks.")
    with page.expect_request("**/v1/add"):
        page.keyboard.press("Control+Enter")
    page.keyboard.press("Control+Enter")
    page.keyboard.type(" Tom purrs.")
    (route,) = pending_routes
    route.continue_()
    expect(field).to_have_value("Tom purrs.")
    page.reload()
    expect(field).to_have_value("Tom purrs.")
    assert client.stats().sentences == 1


def test_an_upload_replaces_a_source_only_after_confirmation(page, client):
    expect(upload_file(page, "dogs.txt", "Rex barks.")).to_contain_text("1 sentence")
    page.once("dialog", lambda dialog: dialog.dismiss())
    expect(upload_file(page, "dogs.txt", "Rex does not bark.")).to_contain_text("was not loaded")
    assert client.ask("Rex barks").verdict == "true"
    page.once("dialog", lambda dialog: dialog.accept())
    expect(upload_file(page, "dogs.txt", "Rex does not bark.")).to_contain_text("Replaced")
    assert client.ask("Rex barks").verdict == "false"


def test_a_verdict_is_marked_outdated_when_another_client_changes_the_sources(page, client):
    client.add("Rex barks.", record_id="rex")
    result = ask_claim(page, "Rex barks")
    expect(result.locator(".badge")).to_have_text("true")
    expect(result.get_by_role("status")).to_have_count(0)
    client.add("Rex does not bark.", record_id="rex")
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(result.get_by_role("status")).to_contain_text("Outdated")
    result.get_by_role("button", name="Run again").click()
    expect(result.locator(".badge")).to_have_text("false")
    expect(result.get_by_role("status")).to_have_count(0)


def test_skipped_content_shows_its_text_and_the_full_count(page):
    result = upload_file(page, "faq.txt", "".join(f"Does pump {number} leak?\n" for number in range(60)))
    result.get_by_text("60 skipped").click()
    expect(result.locator("q").first).to_have_text("Does pump 0 leak?")


def test_a_load_error_names_a_control_that_fixes_it(page):
    expect(upload_file(page, "ants.jsonl", '{"text": "Ants march."}\n{oops\n')).to_contain_text("Line 2")
    table = "a,b\nRex barks at the postman.,Tom purrs on the sofa.\n"
    page.get_by_text("Load options").click()
    page.get_by_label("Text column").fill("c")
    alert = upload_file(page, "pets.csv", table).get_by_role("alert")
    expect(alert).to_contain_text("Text column")
    expect(alert).not_to_contain_text("--")
    page.get_by_label("Text column").fill("b")
    page.once("dialog", lambda dialog: dialog.accept())
    expect(upload_file(page, "pets.csv", table)).to_contain_text("1 sentence")


def test_an_interrupted_load_is_shown_beside_an_answer(visit, tmp_path):
    load_interrupted(tmp_path / "pumps.kb", tmp_path / "pumps.txt")
    with run_server("--http", 0, "--kb", tmp_path / "pumps.kb", "--no-learned") as addresses:
        page = visit(f"http://{addresses['http']}/")
        expect(ask_claim(page, "Pump 1 leaks")).to_contain_text("1 source is not fully loaded")
        open_view(page, "Sources")
        expect(page.locator(".source")).to_contain_text("Not fully loaded")
