"""The address, and what needs attention, on the admin's front page."""

import pytest

from accounts.models import SiteRules, User
from game.templatetags import attention

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def enough_disk(monkeypatch):
    monkeypatch.setattr(attention, "MIN_FREE_BYTES", 0)


def test_the_address_is_one_that_others_can_open_or_a_warning_says_so(admin_client, settings):
    local = {"Host": "localhost:8000"}
    assert "Only this computer" in admin_client.get("/admin/", headers=local).text
    settings.TEAHOUSE_URL = "http://192.168.1.5:8000"
    page = admin_client.get("/admin/", headers=local).text
    assert 'value="http://192.168.1.5:8000/"' in page
    assert "Only this computer" not in page


def test_all_is_well_until_something_needs_an_admin_who_may_act(admin_client, client, monkeypatch):
    assert "All is well" in admin_client.get("/admin/").text
    SiteRules.objects.create(registration_open=False, guests_allowed=False)
    monkeypatch.setattr(attention, "MIN_FREE_BYTES", 2**70)
    page = admin_client.get("/admin/").text
    assert ("Nobody new can come in" in page, "The disk has only" in page) == (True, True)
    assert "All is well" not in page
    client.force_login(User.objects.create_user("moderator", is_staff=True))
    assert "All is well" in client.get("/admin/").text
