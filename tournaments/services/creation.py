"""Creating a tournament, running one again, and giving one a new organiser."""

from django.conf import settings
from django.db import transaction
from django.dispatch import Signal
from django.utils.translation import gettext as _

from accounts.exceptions import Denied
from accounts.guests import require_guests_allowed
from accounts.models import User
from game.selectors import build_outsider_error, is_in_club
from tournaments.models import IS_UNFINISHED, Tournament, generate_code
from tournaments.schemas import TournamentRequest, build_request, build_tournament
from tournaments.selectors import can_organise
from tournaments.services.entries import plan_for_field
from tournaments.services.guards import (
    lock_tournament,
    require_allowed_words,
    require_manager,
    save_change,
)

tournament_created = Signal()
"""Sent inside the transaction. The argument is `tournament`."""


def create_tournament(
    organiser: User, request: TournamentRequest, previous: Tournament | None = None
) -> Tournament:
    """Open a tournament for entry. The organiser is not entered."""
    tournament = build_tournament(request)
    _require_can_organise(organiser, tournament.title)
    if not is_in_club(organiser, request.club):
        raise build_outsider_error()
    tournament.organiser, tournament.previous = organiser, previous
    plan_for_field(tournament, 0)
    with transaction.atomic():
        # Counted under a lock, so that two requests cannot both take the last place.
        User.objects.select_for_update(no_key=True).get(pk=organiser.pk)
        limit = settings.TEAHOUSE_TOURNAMENTS_PER_USER
        if organiser.tournaments_organised.filter(IS_UNFINISHED).count() >= limit:
            message = _("You may have at most %(limit)d open tournaments. End one first.")
            raise Denied("too_many_tournaments", message % {"limit": limit}, 429)
        while Tournament.objects.filter(code=tournament.code).exists():
            tournament.code = generate_code()
        tournament.save()
        tournament_created.send(Tournament, tournament=tournament)
    return tournament


def run_again(tournament: Tournament, user: User) -> Tournament:
    """Open one with the same settings, but no rewards. A second call returns that one."""
    require_manager(user, tournament)
    with lock_tournament(tournament.pk) as locked:
        if not locked.is_finished:
            raise Denied("not_over", _("This tournament is not over yet."), 409)
        if following := Tournament.objects.filter(previous=locked).first():
            return following
        save_change(locked)
        return create_tournament(user, build_request(locked), previous=locked)


def hand_over(tournament: Tournament, organiser: User) -> None:
    with lock_tournament(tournament.pk) as locked:
        locked.organiser = organiser
        save_change(locked)


def _require_can_organise(user: User, title: str) -> None:
    if user.is_guest:
        require_guests_allowed()
    if not can_organise(user):
        message = _("Only registered players may organise a tournament here. Please log in.")
        raise Denied("members_only", message, 403)
    if title and user.is_muted:
        raise Denied("muted", _("You cannot name a tournament while you are muted."), 403)
    require_allowed_words(title, "bad_title")
