"""Who is in a club, what those outside it see, its chat, and what goes with an account."""

from datetime import date, timedelta

import pytest
from django.test import Client
from django.utils import timezone

from accounts.guests import expire_guests
from accounts.models import SiteProfile, SiteRules, User
from accounts.privacy.erasure import erase_users
from clubs.models import Club
from clubs.services.members import join
from game.models import IS_OPEN, Table
from lobby.profiles.export import export_user_data
from tests.friends.conftest import Caller
from tests.support.erasure import find_db_tables_containing, finish_erasures


def test_joining_twice_changes_nothing_and_limits_are_named(club, stranger, settings):
    assert club.join(club.members[0]).status_code == 200
    assert club.read()["members"] == ["host", "north", "south", "east"]
    settings.TEAHOUSE_CLUB_MEMBERS, settings.TEAHOUSE_CLUBS_PER_USER = 4, 1
    assert "at most 4 members" in club.join(stranger).json()["message"]
    assert "at most 1 clubs" in club.host.send("/api/clubs", name="Two").json()["message"]


@pytest.mark.parametrize("name", ["", " \0", "x" * 41, "Pest club"])
def test_a_bad_name_is_refused(stranger, name):
    SiteRules(filtered_words="pest").save()
    assert stranger.send("/api/clubs", name=name).json()["error"] == "bad_name"


def test_someone_outside_sees_only_the_invitation(club, stranger):
    north, south, _east = club.members
    match = club.start_match(north, south).end([1, -1])
    table = club.start_match(north, south).row
    body = {"game": "gomoku", "format": "swiss", "club": club.code}
    event = north.send("/api/tournaments", **body).json()["code"]
    north.send(f"{club.url}/chat", text="a secret")
    north.befriend(stranger)

    for visitor in (stranger, Client()):
        invitation = visitor.get(club.url).text
        assert "Join the club" in invitation
        assert not any(text in invitation for text in ("north", "a secret", table.code, "<b>cards"))
        for page in ("television", "tables", "members", "history", "nights/1"):
            assert visitor.get(f"{club.url}/{page}").url == club.url
        for path in (f"/t/{table.code}", f"/tournaments/{event}", f"/api/tournaments/{event}"):
            assert visitor.get(path).status_code == 403
        for path in ("/", "/api/tables", "/api/tournaments", north.user.get_absolute_url()):
            shown = visitor.get(path).text
            assert not any(text in shown for text in (table.code, event, str(match.pk), club.code))
    refused = [
        stranger.get(f"/api{club.url}"),
        stranger.send("/api/tables", game="gomoku", club=club.code),
        stranger.send("/api/tournaments", **body),
        stranger.send(f"/api/tournaments/{event}/players"),
        stranger.send(f"{club.url}/chat", text="hello"),
        north.send(f"/api/tables/{table.code}/invitations", name="stranger"),
    ]
    assert {(each.status_code, each.json()["error"]) for each in refused} == {(403, "not_in_club")}
    assert stranger.get("/api/me/friends").json()["friends"][0]["table"] is None
    assert south.get(f"/t/{table.code}").status_code == 200


def test_a_removed_member_loses_their_seat_and_cannot_come_back_by_the_link(club, commit):
    north, south, _east = club.members
    club.start_match(north, south)
    assert "Only the organiser" in club.set_role(south, north, "removed").text
    assert "Finish your match" in north.post(f"{club.url}/leave", follow=True).text
    with commit():
        club.set_role(club.host, north, "removed")
    assert not north.user.seated_at.exists()
    assert club.join(north).json()["error"] == "not_open"
    club.set_role(club.host, north, "member")
    assert "north" not in club.read()["members"]
    assert club.join(north).status_code == 200


def test_a_removed_members_bots_go_with_them(club):
    north = club.members[0]
    bot = Caller("robot", owner=north.user)
    join(club.row, bot.user)
    club.set_role(club.host, north, "removed")
    assert club.read()["members"] == ["host", "south", "east"]


def test_a_person_takes_over_before_a_bot(club):
    first = club.members[0]
    User.objects.filter(pk=first.user.pk).update(owner=club.members[2].user)
    erase_users(User.objects.filter(pk=club.host.user.pk))
    assert club.members[1].get(f"/api{club.url}").json()["organisers"] == ["south"]


def test_a_member_id_out_of_range_is_refused(club):
    answer = club.host.post(f"{club.url}/members/{10**30}", {"role": "removed"}, follow=True)
    assert "not in this club" in answer.text


def test_a_new_guest_needs_the_sites_invitation_code(club, client):
    SiteProfile.objects.update_or_create(pk=1, defaults={"invitation_code": "jasmine"})
    for path in (club.url, "/clubs/"):
        answer = client.post(path, {"name": "newcomer", "club": "Mine"}, follow=True)
        assert "Invitation code" in answer.text
    assert not User.objects.filter(username="newcomer").exists()


def test_an_organisers_block_keeps_someone_out(club, stranger):
    club.host.block(stranger)
    assert club.join(stranger).status_code == 403


def test_the_last_organiser_stays_and_the_last_member_takes_the_club_along(club, commit):
    assert "needs an organiser" in club.host.post(f"{club.url}/leave", follow=True).text
    assert "needs an organiser" in club.set_role(club.host, club.host, "member").text
    club.open_table()
    club.set_role(club.host, club.members[-1], "organiser")
    with commit():
        for caller in (club.host, *club.members):
            assert caller.post(f"{club.url}/leave").url == "/clubs/"
    assert not Club.objects.exists()
    assert not Table.objects.filter(IS_OPEN).exists()


def test_a_guest_in_a_club_does_not_expire(club):
    kept, other = Caller("kept", is_guest=True), Caller("other", is_guest=True)
    club.join(kept)
    User.objects.update(last_seen_on=date(2000, 1, 1))
    expire_guests()
    assert list(User.objects.filter(is_deleted=True)) == [other.user]


def test_the_chat_is_moderated(club, admin_client):
    north, south, east = club.members
    SiteRules(filtered_words="pest").save()
    south.block(north)
    User.objects.filter(pk=east.user.pk).update(muted_until=timezone.now() + timedelta(hours=1))
    chat = f"{club.url}/chat"
    answers = [north.send(chat, text="<i>you pest").status_code for _ in range(6)]
    assert answers == [201] * 5 + [429]
    assert east.send(chat, text="hello").json()["error"] == "muted"
    assert "&lt;i&gt;you ****" in east.get(club.url).text
    assert "you ****" not in south.get(club.url).text

    line = f"{chat}/{club.row.chat.first().pk}"
    east.send(line)
    assert "1 line of club chat is reported" in admin_client.get("/admin/").text
    assert admin_client.get("/admin/clubs/chatline/?reported=yes").context["cl"].result_count == 1
    assert (east.delete(line).status_code, club.host.delete(line).status_code) == (403, 200)
    assert club.row.chat.count() == 4


def test_an_account_is_exported_and_erased_and_its_club_goes_on(db):
    founder, heir = Caller("Mirabel"), Caller("heir")
    code = founder.send("/api/clubs", name="Mirabel and friends").json()["code"]
    heir.send(f"/api/clubs/{code}/members")
    founder.send(f"/clubs/{code}/chat", text="Welcome")
    heir.send(f"/clubs/{code}/chat", text="Thanks, Mirabel")
    founder.post(f"/clubs/{code}/tables", {"gomoku": 1, "turn_seconds": 30, "stake": 0})
    exported = export_user_data(founder.user)["clubs"]
    assert (exported["memberships"][0]["code"], exported["chat"][0]["text"]) == (code, "Welcome")

    erase_users(User.objects.filter(pk=founder.user.pk))
    finish_erasures()
    assert find_db_tables_containing("Mirabel") == set()
    assert heir.get(f"/api/clubs/{code}").json()["organisers"] == ["heir"]
    erase_users(User.objects.filter(pk=heir.user.pk))
    assert not Club.objects.exists()
