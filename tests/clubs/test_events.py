"""A club's tournaments: their start time, their weekly repeat, and the ladder."""

from datetime import UTC, datetime, timedelta

from django.db.models import F
from django.utils import timezone

from clubs.boards import get_ladder
from clubs.services import events
from game.selectors import get_terms
from tournaments import services, sweeper
from tournaments.models import Participant, Tournament


def schedule(club, /, **fields):
    start = (timezone.now() + timedelta(days=1)).isoformat()
    body = {"game": "gomoku", "format": "swiss", "starts_at": start, "weekly": True}
    return club.host.send("/api/tournaments", **body | {"club": club.code} | fields)


def pass_time(**duration):
    ago = timedelta(**duration)
    Tournament.objects.update(starts_at=F("starts_at") - ago, created_at=F("created_at") - ago)
    for _again in range(2):
        sweeper.sweep()
        events.send_reminders()
        events.open_next_weeks()


def test_members_are_told_and_it_starts_by_itself_and_repeats(club, stranger):
    north, south, east = club.members
    first = Tournament.objects.get(code=schedule(club).json()["code"])
    for member in (north, south):
        services.enter(first, member.user)
    pass_time(hours=23, minutes=50)
    assert (east.kinds, stranger.kinds) == (["club", "club"], [])
    assert "repeats every week" in east.get(club.url).text
    assert not first.pairings.exists()

    pass_time(minutes=10)
    table = first.pairings.get().table
    assert get_terms(table).club == club.code
    assert stranger.get(f"/t/{table.code}").status_code == 403
    pass_time(days=1)
    first, second = Tournament.objects.order_by("pk")
    assert (second.starts_at - first.starts_at, second.club) == (timedelta(weeks=1), club.code)
    assert len(east.kinds) == 3

    east.post(f"{club.url}/tournaments/{second.pk}/last")
    assert Tournament.objects.get(weekly=True) == second
    club.host.post(f"{club.url}/tournaments/{second.pk}/last")
    pass_time(weeks=1)
    assert Tournament.objects.count() == 2


def test_the_repeat_ends_when_nobody_comes_twice(club):
    schedule(club)
    for _week in range(3):
        pass_time(weeks=1)
    assert list(Tournament.objects.values_list("ending", "weekly")) == [("too_few", False)] * 2


def test_next_week_keeps_the_hour_when_the_clocks_change(settings):
    settings.TIME_ZONE = "Europe/London"
    following = events._get_next_start(datetime(2100, 3, 26, 19, tzinfo=UTC))
    assert following == datetime(2100, 4, 2, 18, tzinfo=UTC)


def test_an_admin_from_outside_may_look_but_not_enter(club, admin_client):
    path = f"/api/tournaments/{schedule(club).json()['code']}"
    assert admin_client.get(path).status_code == 200
    answer = admin_client.post(f"{path}/players", {}, "application/json")
    assert (answer.status_code, Participant.objects.count()) == (403, 0)


def test_reminders_pass_over_a_tournament_whose_club_is_gone(club):
    schedule(club)
    club.row.delete()
    pass_time(hours=23, minutes=50)
    assert club.members[0].kinds == ["club"]


def test_a_bad_schedule_is_refused(club):
    for fields in ({"starts_at": "2001-01-01T00:00:00Z"}, {"starts_at": None}, {"club": None}):
        assert schedule(club, **fields).json()["error"] == "bad_start"


def test_places_count_on_the_ladder_and_stay_off_the_profile_for_others(club, stranger):
    schedule(club)
    for place, member in enumerate(club.members, 1):
        Participant(tournament=Tournament.objects.get(), user=member.user, place=place).save()
    assert [(row.user.username, row.score) for row in get_ladder(club.row)] == [
        ("north", 3),
        ("south", 2),
        ("east", 1),
    ]
    north = club.members[0]
    assert "Tournament places" in north.get(north.user.get_absolute_url()).text
    assert "Tournament places" not in stranger.get(north.user.get_absolute_url()).text
