"""The leaderboards of one day: their turn at midnight, voids, their deletion and an upgrade."""

from datetime import UTC, datetime, timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.core.management import call_command
from django.utils import timezone

from accounts.bots.services import create_bot
from accounts.models import SiteRules, Standing, Tally, User
from accounts.moderation.bans import set_banned
from accounts.ranking.standings import delete_old_days
from config.models import SiteTimeZone
from game.models import Match
from game.storage.voiding.services import void_matches
from tests.support.stored_table import create_members, record_win

pytestmark = pytest.mark.django_db

LATE_EVENING_IN_SHANGHAI = datetime(2026, 3, 3, 15, 30, tzinfo=UTC)


@pytest.fixture
def wait(settings, monkeypatch):
    """A function that moves the time on from half an hour before the site's midnight."""
    settings.TIME_ZONE, now = "Asia/Shanghai", [LATE_EVENING_IN_SHANGHAI]
    monkeypatch.setattr(timezone, "now", lambda: now[-1])
    return lambda **span: now.append(now[-1] + timedelta(**span))


def get_scores(client, period, **query):
    page = client.get("/leaderboard/", {"period": period, **query}).context["page"]
    return [(row.user, row.score) for row in page]


def get_stored_days(model):
    keys = model.objects.filter(board__contains=":day-").values_list("board", flat=True)
    return {int(key[-2:]) for key in keys}


def get_all_rows():
    fields = ("board", "user", "value", "matches", "wins", "provisional", "listed")
    return (
        set(Standing.objects.values_list(*fields)),
        set(Tally.objects.exclude(players=0).values_list("board", "value", "players")),
        {match.pk: set(match.receipt["periods"]) for match in Match.objects.all()},
    )


def test_a_day_turns_at_the_sites_midnight(client, wait):
    north, south = create_members(2)
    record_win(north, south, stake=30)
    wait(hours=1)
    assert get_scores(client, "today") == []
    record_win(south, north)
    assert get_scores(client, "today") == [(south, "+10"), (north, "−10")]
    assert get_scores(client, "yesterday") == [(north, "+30"), (south, "−30")]
    assert get_scores(client, "week") == [(north, "+20"), (south, "−20")]


def test_a_void_comes_off_its_own_day(client, wait):
    north, south = create_members(2)
    first = record_win(north, south)
    wait(hours=1)
    record_win(south, north)
    void_matches([first], "agreed", south)
    assert get_scores(client, "yesterday") == get_scores(client, "yesterday", by="rating") == []
    assert get_scores(client, "today", by="rating") == [(south, "1605?"), (north, "1395?")]
    call_command("audit")


def test_old_days_are_deleted_and_a_later_void_does_not_bring_them_back(client, wait):
    north, south, *banned = create_members(4)
    record_win(*banned, "wuhu")
    set_banned(User.objects.filter(pk__in=[user.pk for user in banned]), True)
    matches = [record_win(north, south)]
    for _ in range(3):
        wait(days=1)
        matches.append(record_win(north, south))
    delete_old_days()
    assert get_stored_days(Standing) == get_stored_days(Tally) == {4, 5, 6}
    void_matches(matches[:1], "agreed", south)
    assert get_stored_days(Standing) == get_stored_days(Tally) == {4, 5, 6}
    assert get_scores(client, "week") == [(north, "+30"), (south, "−30")]
    call_command("audit")


def test_an_upgrade_counts_the_day_so_far_in_the_sites_stored_zone(settings, wait):
    SiteRules.objects.create(full_weight_matches=1)
    SiteTimeZone.objects.update_or_create(defaults={"name": settings.TIME_ZONE})
    north, south, banned = create_members(3)
    record_win(north, south), record_win(create_bot(north, "Knife"), create_bot(south, "Fork"))
    wait(hours=1)
    record_win(south, north, stake=7), record_win(north, south, stake=7)
    record_win(banned, north, "wuhu")
    set_banned(User.objects.filter(pk=banned.pk), True)
    expected = get_all_rows()
    for model in (Standing, Tally):
        model.objects.filter(board__contains=":day-").delete()
    for match in Match.objects.all():
        match.receipt["periods"] = [p for p in match.receipt["periods"] if "day-" not in p]
        match.save()
    settings.TIME_ZONE = "UTC"
    import_module("game.migrations.0010_earlier_roles_levels_and_days").days(apps, None)
    assert get_all_rows() == expected
