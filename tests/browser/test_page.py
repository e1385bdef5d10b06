"""The Ask, Check and Conflicts views, used as a person would."""

import re

import pytest
from playwright.sync_api import expect

from browser.actions import ask_claim, check_text, open_view


def test_the_cited_sentence_comes_first_and_the_proof_is_explained(visit, site):
    result = ask_claim(visit(site), "A feline ate a rodent")
    expect(result.locator(".badge")).to_have_text("true")
    expect(result.locator("blockquote")).to_have_text("The cat ate a mouse.")
    expect(result.locator("cite")).to_have_text("animals.txt, line 1")
    expect(result.locator(".origin")).to_have_text("stored source")
    assert result.locator(".citation").bounding_box()["y"] < result.locator(".steps").bounding_box()["y"]
    expect(result.locator(".basis")).to_have_text(re.compile(r"^By \w+\. \w+"))
    expect(result.locator(".confidence")).to_contain_text("Of 100 verdicts")
    expect(result.get_by_text("“rodent” is more general than “mouse”")).to_be_visible()
    expect(result.locator(".steps mark", has_text="mouse")).to_have_count(1)
    expect(result.locator(".sentence").first.locator(".polarity.up")).to_have_count(3)


def test_downward_words_and_headings(visit, site):
    result = ask_claim(visit(site), "No otters eat green grass")
    expect(result.locator(".sentence").first.locator(".polarity.down")).to_have_count(4)
    expect(result.locator(".context")).to_have_text("Otters › Diet")


def test_an_unknown_shows_evidence_and_unsupported_words(visit, site):
    result = ask_claim(visit(site), "Penguins eat pineapples")
    expect(result.locator(".badge")).to_have_text("unknown")
    expect(result.locator(".unsupported mark")).to_have_text(["pineapples"])
    expect(result.locator(".citation", has_text="Penguins eat fish.")).to_be_visible()


def test_identical_words_are_not_shown_as_opposite(visit, site):
    page = visit(site)

    def add_identical_pair(route):
        answer = route.fetch().json()
        answer["evidence"][0]["alignment"] = [
            {"claim": "Penguins", "premise": "penguins", "match": "opposite"},
            {"claim": "hate", "premise": "love", "match": "opposite"},
        ]
        route.fulfill(json=answer)

    page.route("**/v1/ask", add_identical_pair)
    citation = ask_claim(page, "Penguins eat pineapples").locator(".citation").first
    expect(citation.locator(".unmatched")).to_have_text("opposite or negated: hate / love")


@pytest.mark.parametrize("question", ["What do penguins eat?", "what do penguins eat"])
def test_an_open_question_lists_proved_answers(visit, site, question):
    first_match = ask_claim(visit(site), question).locator(".entries > li").first
    expect(first_match.locator("summary b")).to_have_text("fish")
    expect(first_match.locator("blockquote")).to_have_text("Penguins eat fish.")


def test_a_question_without_an_answer_shows_the_nearest_evidence(visit, site):
    result = ask_claim(visit(site), "What do penguins drink?")
    expect(result).to_contain_text("No answer can be proved.")
    expect(result.locator("blockquote").first).to_contain_text("Penguins")


def test_an_error_is_no_verdict_and_names_a_view(visit, site):
    result = ask_claim(visit(site), "birds " * 200)
    expect(result.get_by_role("alert")).to_contain_text("use the Check view")
    expect(result.locator(".badge")).to_have_count(0)


def test_a_document_is_coloured_by_status(visit, site):
    text = "🦦🦦\n\nOtters eat crustaceans and have wings. Penguins eat pineapples. Any questions?"
    result = check_text(visit(site), text)
    document = result.locator(".document")
    expect(document.locator("mark.true")).to_have_text(re.compile(r"^Otters eat crustaceans\.?$"))
    expect(document.locator("mark.unknown.unsupported-span")).to_have_text("pineapples")
    assert document.text_content() == text
    expect(result.locator(".summary")).to_contain_text("33% supported by the stored sources")
    expect(result.locator(".non-claim").last).to_have_text("No claim (question): Any questions?")
    document.locator("mark.false", has_text="wings").click()
    expect(result.locator("details[open] blockquote")).to_have_text("Otters do not have wings.")


def test_pasted_passages_are_searched_alone_and_survive_a_reload(visit, site):
    page = visit(f"{site}#check")
    page.get_by_label("Passage 1").fill("Tom purrs.")
    page.get_by_role("button", name="Add a passage").click()
    page.keyboard.type("Rex barks.")
    page.get_by_label("A draft").fill("Rex barks. Birds fly.")
    page.reload()
    page.get_by_role("button", name="Check").click()
    result = page.locator("#check-result")
    expect(result.locator(".badge")).to_have_text(["verified", "unsupported"])
    result.locator("summary").first.click()
    expect(result.locator("figcaption")).to_have_text("Passage 2, line 1given passage")

    page.get_by_label("Search stored sources").check()
    page.get_by_role("button", name="Check").click()
    expect(result.locator(".summary")).to_contain_text("100% supported by 2 passages and the stored sources")


def test_a_learned_step_is_explained_and_can_be_excluded(visit, site):
    page = visit(f"{site}#check")
    page.get_by_label("Passage 1").fill("Full-time employees accrue 20 days of paid vacation per year.")
    result = check_text(page, "Full-time employees get 20 days of paid vacation each year.")
    result.locator("summary").click()
    expect(result.locator(".basis")).to_contain_text("By a learned step.")
    expect(result.locator(".mutation")).to_have_text(re.compile(r"supports .*\(confidence \d+%\)"))
    page.locator("#check-basis").select_option("no learned steps")
    page.get_by_role("button", name="Check").click()
    expect(result.locator(".badge")).to_have_text("unsupported")


def test_conflicts_are_browsed(visit, site):
    page = visit(f"{site}#conflicts")
    pair = page.locator(".pairs > li", has_text="12 dollars")
    expect(pair).to_contain_text("15 dollars")
    pair.get_by_text("Why").click()
    expect(pair.locator(".steps").first).to_be_visible()
    page.get_by_label("Exceptions to general statements").check()
    page.get_by_role("button", name="Search").click()
    expect(page.locator(".pairs > li", has_text="Penguins do not fly.")).to_contain_text("exception")


def test_the_keyboard_is_enough(visit, site):
    page = visit(site)
    expect(page.get_by_label("A claim")).to_be_focused()
    for key in ("Shift+Tab", "Shift+Tab", "Shift+Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_label("A draft")).to_be_focused()
    page.keyboard.type("Penguins fly.")
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#check-result .badge")).to_have_text("refuted")
    for key in ("Tab", "Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#check-result blockquote")).to_have_text("Penguins do not fly.")


FIND_BROKEN_WORDS = """() => {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const brokenWords = [];
  while (walker.nextNode()) {
    // A path can be longer than a line, and then it must break.
    if (walker.currentNode.data.startsWith("/")) continue;
    for (const match of walker.currentNode.data.matchAll(/\\p{L}+/gu)) {
      const range = new Range();
      range.setStart(walker.currentNode, match.index);
      range.setEnd(walker.currentNode, match.index + match[0].length);
      if (range.getClientRects().length > 1) brokenWords.push(match[0]);
    }
  }
  return brokenWords;
}"""


def test_nothing_overflows_and_no_word_breaks_on_a_phone(visit, site):
    page = visit(site, viewport={"width": 320, "height": 640})

    def check_layout(locator):
        expect(locator.first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 320
        assert page.evaluate(FIND_BROKEN_WORDS) == []

    check_layout(ask_claim(page, "A feline ate a rodent").locator(".steps"))
    check_layout(ask_claim(page, "Which birds do not fly?").locator(".entries .citation"))
    check_layout(check_text(page, "Otters eat crustaceans. All dachshunds are carnivores.").locator(".badge"))
    for view, selector in (("Sources", ".source"), ("Conflicts", ".pairs")):
        open_view(page, view)
        check_layout(page.locator(selector))


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_colour_scheme_is_followed(visit, site, scheme):
    body = visit(site, color_scheme=scheme).locator("body")
    colours = body.evaluate("body => [getComputedStyle(body).backgroundColor, getComputedStyle(body).color]")
    background, text = (int(re.search(r"\d+", colour)[0]) for colour in colours)
    assert (background > text) == (scheme == "light")
