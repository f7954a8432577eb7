import pytest

from tests.support.browser import launch_chromium, new_page


@pytest.fixture(scope="package")
def browser():
    """One Chromium a worker. It ends with this package, as async tests cannot run beside it."""
    with pytest.MonkeyPatch.context() as patch, launch_chromium() as browser:
        # Playwright keeps an event loop in this thread, which makes Django refuse queries.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield browser


@pytest.fixture
def open_page(browser):
    """A function that opens a page with its own cookies.

    A script error fails the test. So does a console error, unless `requests_may_fail`.
    """
    errors = []

    def record_error(message):
        if message.type == "error" and not message.text.startswith("WebSocket connection"):
            errors.append(message.text)

    def open_one(device, locale="en-GB", requests_may_fail=False, **options):
        page = new_page(browser, device, locale=locale, **options)
        page.on("pageerror", errors.append)
        if not requests_may_fail:
            page.on("console", record_error)
        return page

    yield open_one
    for context in browser.contexts:
        context.close()
    assert errors == []
