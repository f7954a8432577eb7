"""Invitations, challenges, playing again, and the record against a player."""

import uuid

import pytest

from accounts.models import Notification
from friends.selectors import HeadToHead, get_head_to_head, get_recent_opponents
from friends.table_notifications import expire_stale_notifications
from game import services
from game.models import IS_OPEN, Match, Table
from game.schemas import TableRequest
from game.selectors import get_expected_users, get_terms


def challenge(caller, other, game="doudizhu"):
    response = caller.post(f"/players/{other.user.pk}/challenge", {"game": game})
    return Table.objects.get(IS_OPEN, code=response.url.removeprefix("/t/"))


def store_match(callers, scores, **terms):
    """Store a finished Dou Dizhu match at a table that has closed. None is a computer."""
    table = services.open_table(callers[0].user, TableRequest("doudizhu", **terms))
    services.change_table(table, services.close_table)
    match = Match.objects.create(
        pk=uuid.uuid4(), table=table, game=table.game, record={}, sealed=False
    )
    for seat, (caller, score) in enumerate(zip(callers, scores, strict=True)):
        who = {"user": caller.user} if caller else {"level": "hard"}
        match.results.create(seat=seat, score=score, game=table.game, **who)
    return match


def test_a_challenge_opens_one_private_table_and_invites_once(north, south):
    table = challenge(north, south)
    assert (challenge(north, south), table.public) == (table, False)
    assert north.send(f"/api/tables/{table.code}/invitations", name="south").status_code == 201
    assert get_expected_users(table) == {north.user.pk, south.user.pk}
    (sent,) = south.get("/api/me/notifications").json()["notifications"]
    assert (sent["message"], sent["url"]) == ("north invites you to play Dou Dizhu.", f"/t/{table}")


def test_only_a_player_invites_and_only_to_a_free_seat(north, south, make_caller):
    east = make_caller("east")
    path = f"/api/tables/{challenge(north, south, 'gomoku')}/invitations"
    assert south.send(path, name="east").json()["error"] == "not_seated"
    assert north.send(path, name="east").json()["error"] == "no_free_seat"
    assert east.kinds == []


def test_a_challenge_past_the_limit_opens_no_table(north, south, make_caller, settings):
    settings.TEAHOUSE_INVITATIONS_PER_HOUR = 1
    north.ask(make_caller("east"))
    assert north.post(f"/players/{south.user.pk}/challenge", {"game": "gomoku"}).status_code == 429
    assert not Table.objects.exists()


@pytest.mark.parametrize("is_closed", [False, True])
def test_an_invitation_ends_with_its_table(north, south, is_closed):
    table = challenge(north, south)
    if is_closed:
        services.change_table(table, services.close_table)
    expire_stale_notifications()
    assert Notification.objects.get().is_expired == is_closed


def test_playing_again_repeats_the_terms_the_people_and_the_computer(north, south, make_caller):
    match = store_match([north, south, None], [2, -1, -1], stake=25, turn_seconds=60)
    path = f"/matches/{match.pk}/again"
    assert path in south.get(south.user.get_absolute_url()).text
    assert make_caller("east").post(path).status_code == 403
    assert south.post(path).url == south.post(path).url
    table = Table.objects.get(IS_OPEN)
    assert get_terms(table) == get_terms(match.table)
    assert [seat and seat["bot"] for seat in table.seats] == [False, None, True]
    assert north.kinds == ["invitation"]


def test_the_record_compares_scores_and_leaves_out_voided_matches(north, south, make_caller):
    east = make_caller("east")
    for scores in ([2, -1, -1], [2, -1, -1], [-1, 2, -1], [1, 1, -2]):
        store_match([north, south, None], scores)
    store_match([north, south, None], [2, -1, -1]).results.update(voided=True)
    store_match([north, east, None], [2, -1, -1])
    assert get_head_to_head(north.user, south.user) == [HeadToHead("doudizhu", 2, 1, 1)]
    assert get_recent_opponents(north.user) == [east.user, south.user]
    north.befriend(east)
    assert get_recent_opponents(north.user) == [south.user]
