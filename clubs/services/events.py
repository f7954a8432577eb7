"""A club's tournaments: telling the members of them, and repeating them each week."""

from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_noop

from accounts.exceptions import Denied
from accounts.models import Notification, User
from clubs import selectors
from clubs.models import Club
from clubs.services.guards import change_club
from clubs.services.news import get_key_prefix, tell_members
from tournaments.models import Tournament
from tournaments.schemas import build_request
from tournaments.services import create_tournament
from tournaments.services.guards import lock_tournament, save_change

REMINDER_TIME = timedelta(minutes=15)
REPEAT_AFTER = timedelta(days=1)
"""This long after its start, the next one opens even if a weekly tournament has not finished."""


def announce_tournament(tournament: Tournament, **_signal: Any) -> None:
    """Receives `tournament_created`."""
    if club := Club.objects.filter(code=tournament.club).first():
        template = gettext_noop("%(name)s has opened a tournament at %(club)s.")
        url = tournament.get_absolute_url()
        tell_members(club, f"tournament:{tournament.pk}", template, url, tournament.organiser)


def send_reminders() -> None:
    """Tell the members of each tournament that is about to start, unless it was only just made."""
    now = timezone.now()
    soon = Tournament.objects.filter(
        phase=Tournament.Phase.OPEN,
        starts_at__range=(now, now + REMINDER_TIME),
        created_at__lt=now - REMINDER_TIME,
    )
    template = gettext_noop("A tournament at %(club)s starts in a few minutes.")
    for tournament in soon.filter(club__in=Club.objects.values("code")):
        club, subject = Club.objects.get(code=tournament.club), f"start:{tournament.pk}"
        if not Notification.objects.filter(key=get_key_prefix(club) + subject).exists():
            tell_members(club, subject, template, tournament.get_absolute_url())


def open_next_weeks() -> None:
    is_over = Q(phase=Tournament.Phase.FINISHED) | Q(starts_at__lt=timezone.now() - REPEAT_AFTER)
    for pk in Tournament.objects.filter(is_over, weekly=True).values_list("pk", flat=True):
        # Its organiser is at their limit of tournaments, or muted. The next sweep tries again.
        with suppress(Denied), lock_tournament(pk) as locked:
            if locked.weekly:
                _open_next_week(locked)


def stop_repeating(club: Club, user: User, tournament_id: int) -> None:
    """For an organiser of the club or of the tournament: make this one the last."""
    with change_club(club.pk):
        if tournament := Tournament.objects.filter(club=club.code, pk=tournament_id).first():
            if tournament.organiser_id != user.pk:
                selectors.require_organiser(user, club)
            with lock_tournament(tournament.pk) as locked:
                locked.weekly = False
                save_change(locked)


def _open_next_week(locked: Tournament) -> None:
    """Pass the repeat on. It ends with a cancellation, or with two weeks in which nobody came."""
    locked.weekly = False
    save_change(locked)
    club = Club.objects.filter(code=locked.club).first()
    is_forgotten = locked.previous and not (locked.round or locked.previous.round)
    if club is None or locked.is_cancelled or is_forgotten:
        return
    members = selectors.list_members(club)
    organiser = members.filter(user=locked.organiser).first()
    if organiser := organiser or selectors.list_organisers(club).first():
        assert locked.starts_at
        request = build_request(locked)
        request.starts_at, request.weekly = _get_next_start(locked.starts_at), True
        was_run_again = Tournament.objects.filter(previous=locked).exists()
        create_tournament(organiser.user, request, None if was_run_again else locked)


def _get_next_start(start: datetime) -> datetime:
    """Return the same hour of a later week by the site's clocks, also after they change."""
    following = start.astimezone(timezone.get_default_timezone()) + timedelta(weeks=1)
    while following <= timezone.now():
        following += timedelta(weeks=1)
    return following
