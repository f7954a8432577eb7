"""What an organiser can do to a tournament. A decision that affects others has a public reason."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from accounts.exceptions import Denied
from accounts.models import User
from game import services
from tournaments.models import Notice, Pairing, Participant, Tournament
from tournaments.schemas import clean_reason, validate_rounds
from tournaments.selectors import get_rounds_problem
from tournaments.services import notifications, results
from tournaments.services.entries import count_players, plan_for_field, save_field_change
from tournaments.services.guards import (
    lock_tournament,
    require_allowed_words,
    require_manager,
    require_unfinished,
    save_change,
)

MAX_SCORE = 1_000_000

Phase, Ending = Tournament.Phase, Tournament.Ending


def set_paused(tournament: Tournament, user: User, paused: bool) -> None:
    """Stop rounds from starting by themselves, or let them again after a whole break."""
    require_manager(user, tournament)
    with lock_tournament(tournament.pk) as locked:
        if locked.paused != paused:
            locked.paused = paused
            results.schedule_next_round(locked)
            save_change(locked)


def set_rounds(tournament: Tournament, user: User, rounds: int) -> None:
    """Change the number of rounds, to one that the players who have entered can play."""
    require_manager(user, tournament)
    validate_rounds(rounds)
    with lock_tournament(tournament.pk) as locked:
        require_unfinished(locked)
        players = count_players(locked)
        if rounds <= locked.rounds_played:
            message = _("Round %(round)d has already been played.") % {"round": rounds}
            raise Denied("bad_rounds", message)
        if problem := get_rounds_problem(locked, rounds, players):
            raise Denied("bad_rounds", problem)
        locked.requested_rounds = rounds
        plan_for_field(locked, players)
        save_change(locked)


def set_rewards(tournament: Tournament, first: int, second: int, third: int) -> None:
    """Attach rewards, for an admin. In a finished tournament the difference is paid at once."""
    with lock_tournament(tournament.pk) as locked:
        locked.first_reward, locked.second_reward, locked.third_reward = first, second, third
        if locked.is_finished:
            results.award_places(locked)
        save_change(locked)


def remove_player(tournament: Tournament, user: User, participant_id: int, reason: str) -> None:
    """Put a player out for good. They lose a game in play, and are ranked below all others."""
    notice = _build_notice(tournament, user, Notice.Kind.REMOVED, reason)
    changes = services.TableChanges()
    with lock_tournament(tournament.pk) as locked:
        if (participant := locked.participants.filter(pk=participant_id).first()) is None:
            raise Denied("no_such_player", _("That player is not in this tournament."), 404)
        if participant.is_removed:
            return
        participant.status = (
            Participant.Status.REMOVED if locked.round else Participant.Status.BARRED
        )
        participant.save(update_fields=["status"])
        for pairing in locked.pairings.filter(done=False):
            if pairing.table and participant.pk in pairing.players:
                changes.change(pairing.table, services.withdraw_user(participant.user))
        changes.save()
        notifications.end_call_to_table(locked, participant.user)
        if locked.is_finished:
            results.award_places(locked)
        notice.participant = participant
        notice.save()
        save_field_change(locked)


def correct_result(
    tournament: Tournament,
    user: User,
    pairing_id: int,
    scores: Sequence[int],
    reason: str,
    deal: int | None = None,
) -> None:
    """Replace a finished table's totals, or in duplicate the scores of one deal (from 0).

    A board game's scores are (1, -1), (0, 0) or (-1, 1). Records and ratings do not change.
    """
    notice = _build_notice(tournament, user, Notice.Kind.CORRECTED, reason)
    with lock_tournament(tournament.pk) as locked:
        pairing = _get_pairing(locked, pairing_id)
        if not pairing.done or locked.is_round_sealed(pairing.round):
            raise Denied("round_in_play", _("That result can be corrected once it is final."), 409)
        before = pairing.to_result()
        _set_scores(locked, pairing, scores, deal)
        if pairing.to_result() != before:
            pairing.save(update_fields=["corrected_scores", "corrected_deals"])
            if locked.is_finished:
                results.award_places(locked)
            notice.pairing = pairing
            notice.save()
            save_change(locked)


def end_table(
    tournament: Tournament,
    user: User,
    pairing_id: int,
    reason: str,
    scores: Sequence[int] | None = None,
) -> None:
    """End a stuck table. Its match in play is void, and finished deals stand.

    Except in duplicate, `scores` may give the table a result. It is dropped if the table is done.
    """
    notice = _build_notice(tournament, user, Notice.Kind.TABLE_ENDED, reason)
    notice.pairing = _get_pairing(tournament, pairing_id)
    changes = _prepare_to_stop([notice.pairing])
    with lock_tournament(tournament.pk) as locked:
        if not (pairing := _get_pairing(locked, pairing_id)).done:
            if scores is not None:
                _set_scores(locked, pairing, scores, None)
                pairing.save(update_fields=["corrected_scores"])
            changes.save()
            results.store_results(locked, [pairing.pk])
            notice.save()
            save_change(locked)


def end_tournament(tournament: Tournament, user: User, reason: str) -> None:
    """End early, and award the places. A round in play is played to its end first."""
    notice = _build_notice(tournament, user, Notice.Kind.ENDED, reason)
    with lock_tournament(tournament.pk) as locked:
        if locked.is_finished or locked.ending:
            return
        locked.ending = Ending.ENDED if locked.round else Ending.CANCELLED
        if locked.phase != Phase.PLAYING:
            results.finish(locked)
        notice.save()
        save_change(locked)


def cancel_tournament(tournament: Tournament, user: User, reason: str) -> None:
    """Stop every table at once. Nobody gets a place or a reward."""
    notice = _build_notice(tournament, user, Notice.Kind.CANCELLED, reason)
    prepared = tournament.pairings.filter(done=False).select_related("table").in_bulk()
    changes = _prepare_to_stop(list(prepared.values()))
    with lock_tournament(tournament.pk) as locked:
        if locked.is_cancelled:
            return
        require_unfinished(locked)
        if locked.pairings.filter(done=False).exclude(pk__in=prepared).exists():
            raise Denied("round_started", _("A round has just started. Try again."), 409)
        locked.ending = Ending.CANCELLED
        changes.save()
        results.store_results(locked, prepared)
        results.finish(locked)
        notice.save()
        save_change(locked)


def _build_notice(tournament: Tournament, user: User, kind: str, reason: str) -> Notice:
    """Check that the user may decide, and return the unsaved notice of it."""
    require_manager(user, tournament)
    require_allowed_words(reason := clean_reason(reason), "bad_reason")
    return Notice(tournament=tournament, kind=kind, author=user, reason=reason)


def _get_pairing(tournament: Tournament, pairing_id: int) -> Pairing:
    pairing = tournament.pairings.filter(pk=pairing_id).first()
    if pairing is None or len(pairing.players) == 1:
        raise Denied("no_such_table", _("That table is not in this tournament."), 404)
    return pairing


def _prepare_to_stop(pairings: Sequence[Pairing]) -> services.TableChanges:
    changes = services.TableChanges()
    for pairing in pairings:
        if pairing.table and not pairing.done:
            changes.change(pairing.table, services.stop_table)
    return changes


def _set_scores(
    tournament: Tournament, pairing: Pairing, scores: Sequence[int], deal: int | None
) -> None:
    limit = 1 if tournament.rules.is_board_game else MAX_SCORE
    if len(scores) != len(pairing.players) or sum(scores) != 0:
        raise Denied("bad_scores", _("Give a score for each seat. They must add up to 0."))
    if max(map(abs, scores)) > limit:
        raise Denied("bad_scores", _("A score is from -%(limit)d to %(limit)d.") % {"limit": limit})
    if not tournament.is_duplicate:
        pairing.corrected_scores = list(scores)
    elif deal is not None and 0 <= deal < len(pairing.deal_scores):
        pairing.corrected_deals[str(deal)] = list(scores)
    else:
        raise Denied("bad_deal", _("In duplicate, choose a deal that the table has played."))
