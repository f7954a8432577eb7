import pytest

from tests.support.browser import launch_chromium, new_page


@pytest.fixture
def open_page():
    """Each page has its own cookies. Any console error fails the test."""
    errors = []

    def note(message):
        if message.type == "error" and not message.text.startswith("WebSocket connection"):
            errors.append(message.text)

    with launch_chromium() as browser:

        def open_one(device, locale="en-GB", **options):
            page = new_page(browser, device, locale=locale, **options)
            page.on("console", note)
            page.on("pageerror", errors.append)
            return page

        yield open_one
    assert errors == []
