"""Counting finished matches for a club's nights, and ending a night. Each is safe to repeat."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_noop

from accounts.models import User
from clubs import selectors
from clubs.boards import get_board
from clubs.models import Club, ClubTable, Night, NightMatch
from clubs.services.guards import change_club, mark_changed
from clubs.services.news import tell_members
from game import services
from game.models import Match, Result


def catch_up(clubs: QuerySet[Club]) -> None:
    """Count these clubs' new matches, and end their idle nights. It locks only those behind."""
    uncounted = _get_uncounted_matches().filter(table__club_table__club__in=clubs)
    behind = set(uncounted.values_list("table__club_table__club", flat=True))
    behind.update(_get_idle_nights().filter(club__in=clubs).values_list("club", flat=True))
    for club_id in behind:
        with change_club(club_id) as locked:
            _catch_up(locked)


def end_night(club: Club, user: User) -> None:
    """End tonight, and close its tables. A match in play goes on, and counts for this night."""
    selectors.require_organiser(user, club)
    changes = services.TableChanges()
    for table in selectors.list_open_tables(club):
        changes.change(table, services.close_unless_playing)
    with change_club(club.pk) as locked:
        _catch_up(locked)
        if night := locked.nights.filter(ended_at=None).first():
            _end(night, timezone.now())
            changes.save()


def forget_closed_tables() -> None:
    uncounted = _get_uncounted_matches().filter(table=OuterRef("table"))
    if (done := ClubTable.objects.filter(~Exists(uncounted), table__phase="closed")).exists():
        done.delete()


def note_voided_matches(match_ids: Collection[str], **_signal: Any) -> None:
    """Receives `matches_voided`."""
    nights = Night.objects.filter(matches__match__in=list(map(UUID, match_ids)))
    mark_changed(Club.objects.filter(pk__in=nights.values("club")))


def _catch_up(locked: Club) -> None:
    uncounted = _get_uncounted_matches().filter(table__club_table__club=locked)
    for match in uncounted.defer("record").order_by("ended_at"):
        NightMatch.objects.create(match=match, night=_find_night(locked, match))
    if night := _get_idle_nights().filter(club=locked).first():
        _end(night, night.last_match_at)


def _find_night(locked: Club, match: Match) -> Night:
    """Return the night in which a match began, which may be a new one."""
    assert match.ended_at
    if ended := locked.nights.filter(ended_at__gt=match.started_at).order_by("pk").first():
        return ended
    night = locked.nights.filter(ended_at=None).first()
    if night and match.started_at - night.last_match_at >= _get_idle_time():
        _end(night, night.last_match_at)
        night = None
    night = night or Night(club=locked, started_at=match.started_at, last_match_at=match.ended_at)
    night.last_match_at = max(night.last_match_at, match.ended_at)
    night.save()
    return night


def _end(night: Night, moment: datetime) -> None:
    night.ended_at = moment
    night.save(update_fields=["ended_at"])
    players = [row.user.pk for row in get_board(night)]
    template = gettext_noop("The night at %(club)s is over. See who won.")
    tell_members(night.club, f"night:{night.pk}", template, night.get_absolute_url(), only=players)


def _get_uncounted_matches() -> QuerySet[Match]:
    has_results = Exists(Result.objects.filter(match=OuterRef("pk")))
    at_club_tables = Match.objects.filter(table__in=ClubTable.objects.values("table"))
    return at_club_tables.filter(has_results, night_match=None)


def _get_idle_nights() -> QuerySet[Night]:
    cutoff = timezone.now() - _get_idle_time()
    return Night.objects.filter(ended_at=None, last_match_at__lte=cutoff)


def _get_idle_time() -> timedelta:
    return timedelta(hours=settings.TEAHOUSE_CLUB_NIGHT_HOURS)
