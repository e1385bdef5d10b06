"""Sequences of user actions on the page."""


def open_view(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name).click()


def ask_claim(page, claim):
    open_view(page, "Ask")
    page.get_by_label("A claim").fill(claim)
    page.keyboard.press("Enter")
    return page.locator("#ask-result")


def check_text(page, text):
    open_view(page, "Check")
    page.get_by_label("A draft").fill(text)
    page.keyboard.press("Control+Enter")
    return page.locator("#check-result")


def upload_file(page, name, text):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Load files").click()
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": text.encode()})
    return page.locator("#write-result")
