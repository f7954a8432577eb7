import pytest

from tests.support.browser import chromium


@pytest.fixture
def open_page():
    """Each page has its own cookies. Any console error fails the test."""
    errors = []

    def note(message):
        if message.type == "error" and not message.text.startswith("WebSocket connection"):
            errors.append(message.text)

    with chromium() as browser:

        def new_page(device, locale="en-GB", **options):
            page = browser.new_context(**device, locale=locale, **options).new_page()
            page.on("console", note)
            page.on("pageerror", errors.append)
            return page

        yield new_page
    assert errors == []
