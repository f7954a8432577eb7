import pytest


@pytest.fixture
def reviews_on(settings, db):
    """Let reviews be queued. No worker runs here, so no engine is loaded."""
    settings.TEAHOUSE_SEARCH = True
