from uuid import uuid4

import pytest

from accounts.models import User

PLAYERS, LEDGER = "/admin/accounts/user/", "/admin/accounts/ledgerentry/"


@pytest.fixture
def player(db):
    return User.objects.create_user("张三", password="jasmine-and-oolong")


def act(client, action, player, **fields):
    return client.post(PLAYERS, {"action": action, "_selected_action": player.pk, **fields})


def test_an_admin_finds_a_player_and_their_ledger(admin_client, player):
    found = admin_client.get(PLAYERS, {"q": "张"})
    assert list(found.context["cl"].result_list) == [player]
    link = f"{LEDGER}?user__id__exact={player.pk}"
    assert link in admin_client.get(f"{PLAYERS}{player.pk}/change/").text
    assert [entry.amount for entry in admin_client.get(link).context["cl"].result_list] == [1000]


def test_an_adjustment_needs_a_reason_and_a_double_click_pays_once(
    admin_client, admin_user, player
):
    form = {"amount": -1200, "request_id": uuid4()}
    assert list(act(admin_client, "adjust_points", player, **form).context["form"].errors) == [
        "note"
    ]
    for _ in range(2):
        act(admin_client, "adjust_points", player, **form, note="Spilt the tea")
    entry = player.ledger.get(reason="adjustment")
    assert (entry.amount, entry.note, entry.admin) == (-1200, "Spilt the tea", admin_user)
    player.save()
    assert User.objects.get(pk=player.pk).points == -200


def test_the_ledger_cannot_be_rewritten(admin_client, player):
    entry = player.ledger.get().pk
    for path in (f"{entry}/change/", f"{entry}/delete/", "add/"):
        assert admin_client.post(LEDGER + path, {"amount": 5, "post": "yes"}).status_code == 403


def test_a_banned_player_is_logged_out_told_why_and_off_the_leaderboard(
    admin_client, client, player
):
    client.force_login(player)
    act(admin_client, "ban", player)
    assert client.get("/api/me").status_code == 401
    form = {"login": "张三", "password": "jasmine-and-oolong"}
    assert "banned" in client.post("/accounts/login/", form, follow=True).text
    assert "张三" not in client.get("/leaderboard/").text
    act(admin_client, "unban", player)
    assert client.post("/accounts/login/", form).url == "/"


def test_an_admin_cannot_ban_themselves(admin_client, admin_user):
    act(admin_client, "ban", admin_user)
    assert admin_client.get(PLAYERS).status_code == 200
