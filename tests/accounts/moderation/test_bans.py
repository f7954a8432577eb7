from datetime import UTC, datetime, timedelta

import pytest
from django.contrib.auth import get_user
from django.test import Client
from django.utils import timezone

from accounts.authentication import issue_token
from accounts.models import User
from accounts.moderation.bans import lift_expired_bans, set_banned
from tests.accounts.login.test_login import PASSWORD, log_in, sign_up

pytestmark = pytest.mark.django_db
END = datetime(2999, 1, 2, 3, 4, tzinfo=UTC)


def ban(user, reason="", until=None):
    set_banned(User.objects.filter(pk=user.pk), True, reason, until)


def get_me(token):
    return Client().get("/api/me", headers={"Authorization": f"Bearer {token}"}).json()


def test_a_banned_browser_is_told_everywhere_and_gets_no_new_account(client, settings):
    settings.TIME_ZONE = "Asia/Shanghai"
    table = client.post("/play", {"game": "gomoku"}).url
    ban(get_user(client), "<b>spam</b>", END)
    pages = [client.get(path, follow=True) for path in ("/", table, "/accounts/profile/")]
    refusals = [
        client.post(table),
        client.post("/play", {"game": "gomoku"}),
        client.post("/quick", {"game": "gomoku"}),
        sign_up(client, "again"),
    ]
    for page in pages + refusals:
        assert page.text.count("2999-01-02 11:04 (UTC+0800). Reason: &lt;b&gt;spam") == 1
    assert {page.status_code for page in refusals} == {403}
    for response in (client.get("/api/me"), client.post("/api/guests", {}, "application/json")):
        assert (response.status_code, response.json()["error"]) == (403, "banned")
        assert "Reason: <b>spam</b>" in response.json()["message"]
    assert User.objects.count() == 1


def test_a_login_says_why_only_to_the_right_password_and_marks_the_browser(client):
    ban(User.objects.create_user("north", password=PASSWORD), "spam")
    User.objects.create_user("south", password=PASSWORD)
    assert "spam" not in log_in(client, "north", "wrong").text
    assert "until an admin lifts the ban. Reason: spam" in log_in(client, "north").text
    assert client.post("/play", {"game": "gomoku"}).status_code == 403
    log_in(client, "south")
    assert (get_user(client).username, "spam" in client.get("/").text) == ("south", False)


def test_a_ban_ends_by_itself_for_the_player_and_their_bots(client):
    owner, other = User.objects.create_user("north"), User.objects.create_user("south")
    bots = [User.objects.create_user(name, owner=owner) for name in ("Kettle", "Spoon")]
    tokens = [issue_token(user) for user in (owner, *bots, other)]
    ban(bots[1], "cheats")
    ban(owner, "spam", END)
    ban(other, "rude", END)
    lift_expired_bans()
    reasons = [get_me(token)["message"].split()[-1] for token in tokens]
    assert reasons == ["spam", "spam", "cheats", "rude"]
    ban(owner, "spam", timezone.now() - timedelta(seconds=1))
    lift_expired_bans()
    assert [get_me(token).get("error") for token in tokens] == [None, None, "banned", "banned"]
    owner.refresh_from_db()
    assert (owner.ban_reason, owner.banned_until) == ("", None)


def test_a_ban_with_no_reason_shows_none():
    token = issue_token(User.objects.create_user("north", is_active=False))
    assert get_me(token)["message"] == "This account is banned until an admin lifts the ban."
