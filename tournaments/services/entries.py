"""Entering a tournament, and withdrawing from it."""

from django.conf import settings
from django.utils.translation import gettext as _

from accounts.exceptions import Denied
from accounts.guests import require_guests_allowed
from accounts.models import Skill, User
from accounts.moderation.blocking import get_blocked_ids
from game.selectors import build_outsider_error, is_in_club
from tournaments.models import Participant, Tournament
from tournaments.pairing.rounds import plan_rounds
from tournaments.schemas import MAX_ROUND_ROBIN_PLAYERS
from tournaments.services.guards import (
    lock_tournament,
    require_manager,
    require_unfinished,
    save_change,
)

Status = Participant.Status


def enter(tournament: Tournament, user: User) -> Participant:
    """Enter the user, or bring them back after a withdrawal. Entering again changes nothing."""
    if participant := tournament.participants.filter(user=user, status=Status.ACTIVE).first():
        return participant
    if user.is_guest:
        require_guests_allowed()
    # An admin can open a club's tournament, but could not reach their table.
    if not is_in_club(user, tournament.club or None):
        raise build_outsider_error()
    if user.pk in get_blocked_ids(tournament.organiser_id):
        raise Denied("blocked", _("This tournament is not open to you."), 403)
    skill = user.skills.filter(game=tournament.game).first() or Skill()
    with lock_tournament(tournament.pk) as locked:
        require_unfinished(locked)
        if (participant := locked.participants.filter(user=user).first()) is None:
            _require_room(locked)
            participant = Participant(tournament=locked, user=user, rating=skill.rating)
        elif participant.is_removed:
            raise Denied("removed", _("The organiser has removed you from this tournament."), 403)
        participant.status = Status.ACTIVE
        participant.save()
        save_field_change(locked)
    return participant


def withdraw(tournament: Tournament, player: User, user: User) -> None:
    """Take a player out of the rounds to come, for themselves or for the organiser.

    Their table in this round plays on, their results stand, and they may enter again.
    """
    if user != player:
        require_manager(user, tournament)
    with lock_tournament(tournament.pk) as locked:
        require_unfinished(locked)
        if drop_out(locked, player):
            save_field_change(locked)


def drop_out(locked: Tournament, player: User) -> bool:
    """Withdraw a player, and return whether they were in. Before the start, no trace stays."""
    entries = locked.participants.filter(user=player, status=Status.ACTIVE)
    return bool(entries.update(status=Status.WITHDRAWN) if locked.round else entries.delete()[0])


def save_field_change(locked: Tournament) -> None:
    """Store a change of players. Before the start, the number of rounds follows it."""
    if locked.phase == Tournament.Phase.OPEN:
        plan_for_field(locked, count_players(locked))
    save_change(locked)


def plan_for_field(tournament: Tournament, players: int) -> None:
    kind = tournament.format, tournament.rules.is_board_game, tournament.seats
    tournament.rounds = plan_rounds(*kind, players, tournament.requested_rounds)


def count_players(tournament: Tournament) -> int:
    return tournament.participants.exclude(status=Status.BARRED).count()


def _require_room(locked: Tournament) -> None:
    limit = settings.TEAHOUSE_TOURNAMENT_PLAYERS
    message = _("Entry closed when half the rounds were played.")
    if locked.format == Tournament.Format.ROUND_ROBIN:
        limit = min(limit, MAX_ROUND_ROBIN_PLAYERS)
        message = _("Nobody can enter a round robin once it has started.")
    if not locked.takes_entries:
        raise Denied("entry_closed", message, 409)
    if count_players(locked) >= limit:
        message = _("This tournament is full: it takes at most %(limit)d players.")
        raise Denied("tournament_full", message % {"limit": limit}, 409)
