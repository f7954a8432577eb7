"""The site's invitation code: who is asked, where they go next, and who never sees it."""

import html
import re

import pytest
from django.contrib.auth import get_user
from django.contrib.auth.models import Permission
from django.test import Client

from accounts.models import SiteProfile, User
from game.models import Table
from tests.accounts.login.test_login import PASSWORD, log_in, sign_up
from tests.accounts.social.test_social import log_in_with_provider
from tests.support.admin import ParsedPage
from tests.support.login_providers import mock_providers

pytestmark = pytest.mark.django_db
CODE = "Jasmine 茶 88"


def set_code(code=CODE):
    SiteProfile.objects.update_or_create(defaults={"invitation_code": code})


def give_code(client, url="/invitation/", code=CODE):
    """Fill in the invitation page, and follow its redirect as a browser does."""
    page = client.get(url)
    assert page.status_code == 200
    form = ParsedPage(page.text.partition("<footer")[0].replace("<input id", '<input type="" id'))
    response = client.post(url, data := form.form | {"invitation_code": code})
    return client.post(response.url, data) if response.status_code == 307 else response


def create_guest(client, **body):
    return client.post("/api/guests", body, content_type="application/json")


@pytest.mark.parametrize(
    ("path", "destination"), [("/play", "/t/"), ("/quick", "/quick/")], ids=["computer", "quick"]
)
def test_a_game_on_the_home_page_asks_and_then_starts(client, path, destination):
    set_code()
    asked = client.post(path, {"game": "gomoku", "name": "north"})
    assert asked.url.startswith("/invitation/")
    assert not User.objects.exists()
    assert give_code(client, asked.url).url.startswith(destination)
    assert get_user(client).username == "north"


def test_a_tables_link_does_not_let_a_newcomer_in(client):
    table = Client().post("/play", {"game": "gomoku"}).url.partition("#")[0]
    set_code()
    asked = client.post(table, {"name": "south"}, headers={"Referer": f"http://testserver{table}"})
    assert User.objects.count() == 1
    assert f"/accounts/login/?next=%2Ft%2F{table[3:]}" in client.get(asked.url).text
    assert give_code(client, asked.url).url == table
    assert get_user(client).username == "south"


def test_registering_asks_before_the_form_and_once_for_each_browser(client):
    set_code()
    refused = sign_up(client, "north")
    assert refused.url == "/invitation/?next=%2Faccounts%2Fsignup%2F"
    assert not User.objects.exists()
    asked = client.get("/accounts/signup/?next=/leaderboard/")
    assert '"/accounts/login/?next=/leaderboard/"' in client.get(asked.url).text
    assert give_code(client, asked.url).url == "/accounts/signup/?next=/leaderboard/"
    sign_up(client, "north")
    client.post("/accounts/logout/")
    sign_up(client, "south")
    assert User.objects.count() == 2
    set_code("another one")
    assert client.get("/accounts/signup/").url.startswith("/invitation/")


def test_a_first_login_through_a_provider_asks_and_a_later_one_does_not(
    client, settings, monkeypatch
):
    set_code()
    with mock_providers(settings, monkeypatch) as providers:
        asked = log_in_with_provider(client, providers, next="/leaderboard/")
        client.post("/accounts/signup/name/", {"username": "north"})
        assert not User.objects.exists()
        assert give_code(client, asked.url).url == "/leaderboard/"
        log_in_with_provider(other_browser := Client(), providers)
    assert get_user(client) == get_user(other_browser) == User.objects.get(username="茶客小王")


def test_people_who_are_already_here_are_not_asked(client):
    client.post("/play", {"game": "gomoku"})
    guest = get_user(client)
    User.objects.create_user("member", password=PASSWORD)
    set_code()
    assert client.post("/play", {"game": "wuhu"}).url.startswith("/t/")
    sign_up(client, "north")
    assert User.objects.get(username="north", is_guest=False) == guest
    log_in(member := Client(), "member")
    assert member.post("/play", {"game": "gomoku"}).url.startswith("/t/")
    assert create_guest(member).json()["error"] == "invitation_required"


@pytest.mark.parametrize("typed", [CODE, "jasmine茶88", " ＪＡＳＭＩＮＥ　茶-８８。"])
def test_the_api_takes_the_code_as_people_type_it(client, typed):
    assert create_guest(client, invitation_code=typed).status_code == 201
    set_code()
    refused = create_guest(client)
    assert (refused.status_code, refused.json()["error"]) == (403, "invitation_required")
    assert create_guest(client, invitation_code=typed).status_code == 201


def test_only_wrong_codes_count_towards_the_limit(client, settings):
    settings.TEAHOUSE_WRONG_INVITATIONS = 2
    set_code()
    assert [create_guest(client, invitation_code=CODE).status_code for _ in range(3)] == [201] * 3
    assert create_guest(client, invitation_code="\0").json()["error"] == "bad_invitation_code"
    assert "not the invitation code" in give_code(client, code="oolong").text
    limited = give_code(client)
    assert (limited.status_code, "At most 2 wrong codes" in limited.text) == (429, True)
    assert "invitation" not in client.cookies


def test_a_wrong_code_keeps_the_form_that_waits(client):
    set_code()
    url = client.post("/play", {"game": "wuhu"}).url
    assert 'name="game" value="wuhu"' in give_code(client, url, "oolong").text
    give_code(client, url)
    assert Table.objects.get().game == "wuhu"


def test_a_strangers_link_cannot_post_their_form_as_a_member(client):
    set_code()
    link = Client().post("/play", {"game": "wuhu"}).url
    client.force_login(User.objects.create_user("member"))
    response = give_code(client, link)
    assert (response.status_code, response.url) == (303, "/")
    assert not Table.objects.exists()


@pytest.mark.parametrize("query", ["next=//example.org", "next=/%0a", "form=made:up", "form=%00"])
def test_the_page_leads_only_to_this_site(client, query):
    set_code()
    response = give_code(client, f"/invitation/?{query}")
    assert (response.status_code, response.url) == (303, "/")


def test_only_an_admin_who_may_see_the_code_gets_it(client, admin_client):
    table = admin_client.post("/play", {"game": "gomoku"}).url.partition("#")[0]
    set_code()
    moderator = Client()
    moderator.force_login(user := User.objects.create_user("moderator", is_staff=True))
    pages = [client.get(path) for path in ("/", table, "/invitation/", "/manifest.json")]
    pages += [admin_client.get(table), admin_client.get(f"{table}?watch=1")]
    for page in [*pages, moderator.get("/admin/")]:
        assert (page.status_code, "jasmine" in page.text.lower()) == (200, False)
    user.user_permissions.add(Permission.objects.get(codename="view_siteprofile"))
    link = re.search(r'type="text" value="(.*?)"', moderator.get("/admin/").text)[1]
    assert html.unescape(link) == "http://testserver/invitation/#Jasmine%20%E8%8C%B6%2088"
