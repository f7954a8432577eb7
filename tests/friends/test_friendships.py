"""Asking, accepting and ending; blocks, mutes and bans; limits; and what becomes of the data."""

from datetime import date, timedelta

import pytest
from django.test import Client
from django.utils import timezone

from accounts.guests import expire_guests
from accounts.models import GuestLink, Notification, Standing, User
from accounts.moderation.bans import set_banned
from accounts.moderation.sanctions import mute_users
from accounts.privacy.erasure import erase_users
from friends.models import Friendship

NOBODY = [], [], []


def rows_of(caller):
    return User.objects.filter(pk=caller.user.pk)


def test_asking_twice_and_accepting_twice_make_one_friendship(north, south):
    assert [north.ask(south).json()["relation"] for _ in range(2)] == ["outgoing"] * 2
    assert (north.lists, south.lists) == (([], [], ["south"]), ([], ["north"], []))
    assert [south.ask(north).json()["relation"] for _ in range(2)] == ["friend"] * 2
    assert north.get("/api/me/friends").json() == {
        "friends": [{"name": "south", "online": False, "table": None}],
        "incoming": [],
        "outgoing": [],
    }
    assert (north.kinds, south.kinds) == (["friend"], ["friend_request"])


@pytest.mark.parametrize("is_accepted", [False, True])
@pytest.mark.parametrize("remover", ["north", "south"])
def test_either_side_declines_withdraws_or_ends_it(north, south, is_accepted, remover):
    north.befriend(south) if is_accepted else north.ask(south)
    caller, other = (north, south) if remover == "north" else (south, north)
    assert caller.delete(f"/api/me/friends/{other.name}").status_code == 200
    assert (north.lists, south.lists, south.kinds) == (NOBODY, NOBODY, [])


@pytest.mark.parametrize(("name", "status"), [("north", 400), ("nobody", 404), ("\0", 404)])
def test_a_bad_name_is_refused(north, name, status):
    assert north.send("/api/me/friends", name=name).status_code == status


def test_someone_blocked_sees_what_someone_ignored_sees(north, south, make_caller):
    ignored = make_caller("east")
    north.block(south)
    seen = []
    for caller in (south, ignored):
        code = caller.post(f"/players/{north.user.pk}/challenge", {"game": "gomoku"}).url[3:]
        answers = caller.ask(north), caller.send(f"/api/tables/{code}/invitations", name="north")
        seen.append(([(a.status_code, a.json()) for a in answers], caller.lists))
    assert seen[0] == seen[1] == ([(200, {"relation": "outgoing"}), (201, {})], ([], [], ["north"]))
    assert {each.sender for each in north.user.notifications.all()} == {ignored.user}
    assert north.ask(south).json()["error"] == "blocked_by_you"
    north.block(south, False)
    assert north.lists == ([], ["east"], [])


def test_a_block_ends_a_friendship_and_takes_back_what_was_sent(north, south):
    south.befriend(north)
    south.post(f"/players/{north.user.pk}/challenge", {"game": "gomoku"})
    north.block(south)
    assert (north.lists, south.lists, north.kinds) == (NOBODY, NOBODY, [])


def test_someone_muted_may_accept_but_not_ask(north, south, make_caller):
    mute_users(rows_of(north), timezone.now() + timedelta(hours=1))
    assert north.ask(make_caller("east")).json()["error"] == "muted"
    south.befriend(north)
    assert north.lists[0] == ["south"]


def test_someone_banned_is_out_of_sight_until_the_ban_ends(north, south):
    north.befriend(south)
    set_banned(rows_of(south), True)
    assert (north.lists, north.kinds, north.ask(south).status_code) == (NOBODY, [], 404)
    set_banned(rows_of(south), False)
    assert north.lists[0] == ["south"]


@pytest.mark.parametrize(
    ("setting", "error"),
    [("FRIENDS_PER_USER", "too_many_friends"), ("INVITATIONS_PER_HOUR", "too_many_invitations")],
)
def test_a_refusal_names_its_limit(north, make_caller, settings, setting, error):
    setattr(settings, f"TEAHOUSE_{setting}", 2)
    *_, last = (north.ask(make_caller(name)) for name in "abc")
    assert (last.status_code, last.json()["error"]) == (429, error)
    assert "at most 2 " in last.json()["message"]
    assert north.lists[2] == ["a", "b"]


def test_a_personal_link_makes_a_visitor_a_guest_who_has_asked(north):
    link = north.get("/friends/").context["link"]
    Client().post(link, {"name": "visitor"})
    assert north.lists[1] == ["visitor"]


def test_the_page_finds_by_name_and_returns_only_to_this_site(north, south):
    assert north.get("/friends/?q=OUT").context["others"] == [(south.user, None)]
    assert north.post("/friends/", {"add": "south", "next": "//example.com"}).url == "/friends/"
    assert south.lists[1] == ["north"]


def test_the_leaderboard_among_friends_has_its_own_places(north, south, make_caller):
    north.befriend(south)
    for caller, value in ((make_caller("east"), 9), (south, 5), (north, 1)):
        Standing.objects.create(user=caller.user, board="points::all", value=value)
    context = north.get("/leaderboard/?who=friends").context
    assert [(row.place, row.user.username) for row in context["page"]] == [
        (1, "south"),
        (2, "north"),
    ]
    assert context["own"].place == 2


def test_it_is_exported_and_goes_with_the_account(north, south):
    north.befriend(south)
    exported = north.get("/accounts/export/").json()
    assert exported["friends"] == ["south"]
    assert exported["notifications"][0]["message"] == "south is now your friend."
    erase_users(rows_of(north))
    assert (Friendship.objects.count(), Notification.objects.count()) == (0, 0)


def test_only_a_guest_with_no_friend_expires(north, make_caller):
    friend, asker = (make_caller(name, is_guest=True) for name in ("friend", "asker"))
    friend.befriend(north)
    asker.ask(north)
    User.objects.update(last_seen_on=date(2020, 1, 1))
    expire_guests()
    assert [rows_of(each).get().is_deleted for each in (friend, asker)] == [False, True]


def test_a_guests_link_works_once_and_a_preview_does_not_use_it(make_caller):
    guest, second, third = make_caller("guest", is_guest=True), Client(), Client()
    replaced, link = (guest.post("/accounts/carry-on/").context["link"] for _ in range(2))
    assert [third.get(each).status_code for each in (replaced, link)] == [410, 200]
    second.post(link)
    assert second.get("/api/me").json()["name"] == guest.get("/api/me").json()["name"] == "guest"
    assert third.post(link).status_code == 410


@pytest.mark.parametrize("change", ["time", "registering", "ban"])
def test_a_guests_link_dies_with(make_caller, change):
    guest = make_caller("guest", is_guest=True)
    link = guest.post("/accounts/carry-on/").context["link"]
    if change == "time":
        GuestLink.objects.update(expires_at=timezone.now())
    else:
        rows_of(guest).update(**{"is_active" if change == "ban" else "is_guest": False})
    assert Client().post(link).status_code == 410


def test_an_admin_lists_and_ends_friendships(north, south, make_caller):
    north.befriend(south)
    admin, url = (
        make_caller("admin", is_staff=True, is_superuser=True),
        "/admin/friends/friendship/",
    )
    assert "south" in admin.get(url, {"q": "nor"}).text
    assert "south" in admin.get("/admin/accounts/notification/").text
    form = {"action": "end_friendships", "_selected_action": Friendship.objects.first().pk}
    admin.post(url, {**form, "note": "asked to", "request_id": "0" * 32})
    assert north.lists == NOBODY
