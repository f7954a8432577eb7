"""Starting a round: pairing it without a lock, and then storing all of it in one transaction."""

from collections.abc import Mapping, Sequence

from django.utils.translation import gettext as _

from accounts.exceptions import Denied
from accounts.models import User
from game.services import TableChanges
from tournaments.history import History, PlayerId, Seating
from tournaments.models import Pairing, Tournament
from tournaments.overview import load_history
from tournaments.pairing.process import pair_without_blocking
from tournaments.schemas import build_table_terms
from tournaments.services import notifications
from tournaments.services.entries import plan_for_field
from tournaments.services.guards import (
    lock_tournament,
    require_manager,
    require_unfinished,
    save_change,
)
from tournaments.services.results import end_round_if_done, finish

MAX_ATTEMPTS = 5

Phase = Tournament.Phase


def start_round(tournament: Tournament, user: User, number: int) -> None:
    """Start a round, unless it has started. If it cannot be paired, the tournament ends early."""
    require_manager(user, tournament)
    for _attempt in range(MAX_ATTEMPTS):
        current = Tournament.objects.get(pk=tournament.pk)
        if 1 <= number <= current.round:
            return
        _require_next_round(current, number)
        if try_next_round(current):
            return
    raise Denied("players_changed", _("The players changed during the pairing. Try again."), 409)


def try_next_round(tournament: Tournament) -> bool:
    """Pair and open the next round. Return False, with nothing stored, if the pairing is stale."""
    history, number = load_history(tournament), tournament.round + 1
    has_enough = len(history.active_ids) >= 2
    if number == 1 and not has_enough:
        raise Denied("too_few_players", _("A tournament needs at least two players."), 409)
    seatings = pair_without_blocking(history) if has_enough else None
    pairings = _build_pairings(tournament, history, seatings or [])
    users = {each.pk: each.user for each in tournament.participants.select_related("user")}
    if not users.keys() >= set(history.active_ids):
        return False
    changes = _prepare_tables(tournament, pairings, users)
    with lock_tournament(tournament.pk) as locked:
        if not _is_still_valid(locked, tournament, history, is_paired=seatings is not None):
            return False
        if seatings is None:
            locked.ending = locked.Ending.NO_PAIRING if has_enough else locked.Ending.TOO_FEW
            finish(locked)
        else:
            if number == 1:
                plan_for_field(locked, len(history.players))
            locked.phase, locked.round, locked.next_round_at = Phase.PLAYING, number, None
            to_play = (pairing for pairing in pairings if not pairing.done)
            for pairing, table in zip(to_play, changes.save(), strict=True):
                pairing.table = table
            Pairing.objects.bulk_create(pairings)
            notifications.call_to_tables(locked, pairings, users)
            end_round_if_done(locked)
        save_change(locked)
    return True


def _require_next_round(tournament: Tournament, number: int) -> None:
    require_unfinished(tournament)
    if number != tournament.round + 1:
        message = _("The next round is round %(round)d.") % {"round": tournament.round + 1}
        raise Denied("bad_round", message, 409)
    if tournament.phase == Phase.PLAYING:
        message = _("Round %(round)d is still being played.") % {"round": tournament.round}
        raise Denied("round_in_play", message, 409)


def _is_still_valid(
    locked: Tournament, before: Tournament, history: History, is_paired: bool
) -> bool:
    """Tell whether nothing that the pairing depends on has changed since it was made."""
    if locked.version == before.version:
        return True
    if any(getattr(locked, name) != getattr(before, name) for name in ("phase", "round", "paused")):
        return False
    now = load_history(locked)
    # In a filling hall the pairing would never be current, so those who came during it are late.
    if is_paired and locked.format != Tournament.Format.ROUND_ROBIN:
        return now.rounds == history.rounds and set(now.players) >= set(history.players)
    return now == history


def _build_pairings(
    tournament: Tournament, history: History, seatings: Sequence[Seating]
) -> list[Pairing]:
    """Return the unsaved pairings. A bye is done at once, as is a game against one who has left."""
    present = {*history.active_ids, None}
    pairings = []
    for number, players in enumerate(seatings, 1):
        pairing = Pairing(tournament=tournament, round=tournament.round + 1, number=number)
        pairing.players = list(players)
        pairing.absent = [seat for seat, player in enumerate(players) if player not in present]
        pairing.done = len(players) == 1 or bool(pairing.absent)
        pairings.append(pairing)
    return pairings


def _prepare_tables(
    tournament: Tournament, pairings: Sequence[Pairing], users: Mapping[PlayerId, User]
) -> TableChanges:
    number = tournament.round + 1
    terms, changes = build_table_terms(tournament, number), TableChanges()
    secret = tournament.derive_secret(number) if tournament.is_duplicate else None
    for pairing in pairings:
        if not pairing.done:
            players = [users.get(player) for player in pairing.players]
            changes.open_reserved(terms, players, secret, tournament.organiser_id)
    return changes
