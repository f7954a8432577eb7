import codecs
import csv
import io
from uuid import uuid4

import pytest
from django.contrib.auth.models import Permission
from django.core.management import call_command
from django.utils import timezone

from accounts.models import Announcement, LedgerEntry, Season, User
from tests.support.admin import (
    confirm_admin_action,
    post_admin_action,
    read_download,
    set_site_rules,
)
from tests.support.stored_table import create_members, record_win

PLAYERS, LEDGER = "/admin/accounts/user/", "/admin/accounts/ledgerentry/"


@pytest.fixture
def player(db):
    return User.objects.create_user("张三", password="jasmine-and-oolong")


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
    assert list(
        post_admin_action(admin_client, "adjust_points", player, **form).context["form"].errors
    ) == ["note"]
    for _ in range(2):
        post_admin_action(admin_client, "adjust_points", player, **form, note="Spilt the tea")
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
    record_win(player, *create_members(1))
    client.force_login(player)
    assert (
        "note"
        in post_admin_action(admin_client, "ban", player, request_id=uuid4()).context["form"].errors
    )
    confirm_admin_action(admin_client, "ban", player)
    assert client.get("/api/me").json()["error"] == "banned"
    form = {"login": "张三", "password": "jasmine-and-oolong"}
    assert "banned" in client.post("/accounts/login/", form, follow=True).text
    assert "张三" not in client.get("/leaderboard/").text
    confirm_admin_action(admin_client, "unban", player)
    assert "张三" in client.get("/leaderboard/").text
    assert client.post("/accounts/login/", form).url == "/"
    call_command("audit")


def test_an_admin_cannot_ban_themselves(admin_client, admin_user):
    confirm_admin_action(admin_client, "ban", admin_user)
    assert admin_client.get(PLAYERS).status_code == 200


def test_each_action_works_in_bulk_and_leaves_its_reason_in_the_trail(admin_client, admin_user):
    both = create_members(2, motto="rude")
    confirm_admin_action(admin_client, "mute", *both, hours=3)
    confirm_admin_action(admin_client, "rename", *both)
    confirm_admin_action(admin_client, "clear_profile", *both)
    confirm_admin_action(admin_client, "adjust_points", *both, amount=7)
    for user in User.objects.exclude(pk=admin_user.pk):
        assert (user.is_muted, user.username[:6], user.motto) == (True, "Player", "")
        assert (user.points, User.objects.named(user.username).get()) == (1007, user)
    trail = admin_client.get("/admin/accounts/auditentry/", {"q": "p1"}).context["cl"].result_list
    assert [(entry.user, entry.change_message) for entry in trail] == [
        (admin_user, "Rename: spam"),
        (admin_user, "Mute 3 h: spam"),
    ]
    assert admin_client.post(f"/admin/accounts/auditentry/{trail[0].pk}/delete/").status_code == 403


def test_a_new_name_must_be_free_and_for_one_player(admin_client, player):
    (other,) = create_members(1)
    for chosen, name in [([player, other], "新名"), ([other], "张三"), ([other], "<b>")]:
        assert (
            "name"
            in confirm_admin_action(admin_client, "rename", *chosen, name=name)
            .context["form"]
            .errors
        )
    confirm_admin_action(admin_client, "rename", other, name="李四")
    assert User.objects.named("李四").get() == other


def test_acting_on_every_page_keeps_to_the_filter(admin_client, player):
    guests = create_members(30, is_guest=True)
    form = {"action": "ban", "_selected_action": guests[0].pk, "select_across": 1}
    asked = admin_client.post(f"{PLAYERS}?kind=guests", {**form, "index": 0})
    assert "and 10 more" in asked.text
    response = {**dict(asked.context["hidden_fields"]), "request_id": uuid4(), "note": "flood"}
    admin_client.post(f"{PLAYERS}?kind=guests", response)
    assert set(User.objects.filter(is_active=False)) == set(guests)


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ({"q": "ＬＩ"}, ["Lily"]),
        ({"q": "*li"}, ["grandma li", "Lily"]),
        ({"q": "三"}, ["张三"]),
        ({"q": "LI@example"}, ["grandma li"]),
        ({"q": "%"}, []),
        ({"kind": "guests"}, ["Lily"]),
        ({"kind": "admins"}, ["admin"]),
    ],
)
def test_players_are_searched_and_filtered(admin_client, player, query, found):
    User.objects.create_user("Lily", is_guest=True)
    User.objects.create_user("grandma li", "li@example.org")
    assert list(map(str, admin_client.get(PLAYERS, query).context["cl"].result_list)) == found


def test_a_long_list_is_counted_only_some_way_ahead(admin_client, player):
    LedgerEntry.objects.bulk_create(
        LedgerEntry(amount=0, reason="match", cause=str(n)) for n in range(1200)
    )
    assert "1000+ ledger" in admin_client.get(LEDGER).text
    last = admin_client.get(LEDGER, {"p": 49}).context["cl"]
    assert (last.result_count, len(last.result_list)) == (1202, 2)


def test_a_moderator_cannot_reach_an_admin_or_become_one(client, admin_user, player):
    moderator = User.objects.create_user("moderator", is_staff=True)
    moderator.user_permissions.add(Permission.objects.get(codename="change_user"))
    client.force_login(moderator)
    confirm_admin_action(client, "ban", admin_user, player)
    assert list(User.objects.filter(is_active=False)) == [player]
    assert post_admin_action(client, "password_links", admin_user).status_code == 302
    for user in (moderator, admin_user):
        client.post(f"{PLAYERS}{user.pk}/change/", {"is_superuser": "on", "email": "m@example.org"})
    assert list(User.objects.filter(is_superuser=True)) == [admin_user]
    assert not User.objects.filter(email="m@example.org").exists()
    assert client.get(PLAYERS, {"password__startswith": "a"}).status_code == 400
    assert client.get("/admin/accounts/siterules/", follow=True).status_code == 403


def test_with_registration_closed_an_admin_adds_a_player_and_gives_them_a_link(
    admin_client, client
):
    set_site_rules(admin_client, registration_open=False)
    secret = {"password1": "longjing-tea", "password2": "longjing-tea"}
    assert "closed" in client.post("/accounts/signup/", {"username": "李四", **secret}).text
    admin_client.post(f"{PLAYERS}add/", {"username": "李四"})
    newcomer = User.objects.named("李四").get()
    ((_, link),) = post_admin_action(admin_client, "password_links", newcomer).context["links"]
    client.post(client.get(link).url, secret)
    assert client.get("/api/me").json().items() >= {"name": "李四", "points": 1000}.items()


def test_the_site_rules_take_effect_and_their_old_values_are_in_the_trail(admin_client, client):
    set_site_rules(admin_client, signup_reward=5, filtered_words="笨蛋")
    assert "Welcome gift: 1000 → 5" in admin_client.get("/admin/accounts/auditentry/").text
    assert client.post("/api/guests", {"name": "大笨 蛋"}, "application/json").status_code == 400
    table = client.post("/play", {"game": "gomoku"}).url
    assert client.get("/api/me").json()["points"] == 5
    set_site_rules(admin_client, guests_allowed=False)
    assert client.post("/api/guests", {}, "application/json").json()["error"] == "no_guests"
    assert client.post("/quick", {"game": "wuhu"}).status_code == 403
    assert client.get(table).status_code == 200
    client.logout()
    assert "Join as a guest" not in client.get(table).text


def test_an_announcement_shows_on_pages_while_it_lasts(admin_client, client):
    form = {"text": "<i>Tea at six", "starts_at_0": "2020-01-01", "starts_at_1": "00:00"}
    admin_client.post("/admin/accounts/announcement/add/", form)
    assert "&lt;i&gt;Tea at six" in client.get("/").text
    Announcement.objects.update(ends_at=timezone.now())
    assert "Tea at six" not in client.get("/").text


def test_a_new_season_ends_the_last_which_stays_readable(admin_client, client, player):
    seasons, (other,) = "/admin/accounts/season/", create_members(1)
    admin_client.post(f"{seasons}add/", {"name": "Spring"})
    record_win(player, other)
    past = {"name": "Winter", "starts_at_0": "2020-01-01", "starts_at_1": "00:00"}
    assert "in the past" in admin_client.post(f"{seasons}add/", past).text
    admin_client.post(
        f"{seasons}add/", {"name": "Summer", "ends_at_0": "2999-01-01", "ends_at_1": "00:00"}
    )
    assert "overlaps Summer" in admin_client.post(f"{seasons}add/", {"name": "Autumn"}).text
    record_win(other, player)
    summer, spring = Season.objects.all()
    assert admin_client.post(f"{seasons}{spring.pk}/delete/", {"post": "yes"}).status_code == 403
    for season, winner in [(spring, player), (summer, other)]:
        page = client.get("/leaderboard/", {"period": f"season-{season.pk}"}).context["page"]
        assert (page[0].standing.user, page[0].standing.value) == (winner, 10)


def test_a_planned_season_can_be_moved_and_leaves_no_gap(admin_client):
    seasons = "/admin/accounts/season/"
    admin_client.post(f"{seasons}add/", {"name": "Spring"})
    planned = Season.objects.create(name="Summer", starts_at="2130-01-01T00:00Z")
    for year, status in [(2129, 302), (2131, 302), (9999, 200)]:
        form = {"name": "Summer", "starts_at_0": f"{year}-01-01", "starts_at_1": "00:00"}
        assert admin_client.post(f"{seasons}{planned.pk}/change/", form).status_code == status
    assert Season.objects.at(timezone.now().replace(2130, 6, 1)).name == "Spring"


def test_a_malformed_url_or_selection_is_a_bad_request(admin_client):
    assert admin_client.get(PLAYERS, {"email": "\0"}).status_code == 400
    for page in (PLAYERS, "/admin/game/match/"):
        form = {"action": "void", "_selected_action": "x"}
        assert admin_client.post(page, form).status_code == 400


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ('张三, "好"', '张三, "好"'),
        ("=1+1", "'=1+1"),
        (" ＝1+1", "' ＝1+1"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("-2+3", "'-2+3"),
        ("a;=1+1", "a;'=1+1"),
        ("007", "'007"),
    ],
)
def test_a_csv_export_keeps_chinese_and_numbers_and_runs_nothing(admin_client, player, text, cell):
    User.objects.filter(pk=player.pk).update(motto=text)
    confirm_admin_action(admin_client, "adjust_points", player, amount=-1200)
    content = read_download(post_admin_action(admin_client, "export_csv", player))
    (row,) = csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
    assert content.startswith(codecs.BOM_UTF8)
    assert (row["name"], row["motto"], row["points"]) == ("张三", cell, "-200")
