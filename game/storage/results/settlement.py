"""Stores what events mean for matches and points, in the transaction that stores the events."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

import msgspec
from django.db import transaction
from django.utils import timezone

from accounts import sql
from game import signals
from game.models import Match, Result, Table
from game.records.format import Ending
from game.storage.results import practice_ratings, ratings
from game.storage.results.match_ledger import MatchLedger
from game.tables import events, outages, practice
from game.tables.limits import TableLimits
from game.tables.pending_change import PendingChange
from game.tables.state import MatchState, TableState, can_be_rated_together


def settle_changes(changes: Iterable[tuple[int, PendingChange]]) -> None:
    """Settle each table's new events. Points are paid last, to lock all the balances at once."""
    users: set[int] = set()
    payments, practice_matches = [], []
    for table_id, change in changes:
        for applied in change.applied_events:
            table, event = applied.table, applied.logged.event
            if isinstance(event, (events.MatchEnded, events.SeriesEnded)):
                _signal_end_on_commit(table_id, table, event)
            if (match := table.match) is None:
                continue
            _store_match(table_id, table, match, event)
            for payment in _list_payments(table, match, event, change.limits):
                if table.terms.policy.is_paid:
                    users.update(player.user for player in match.players if player.user)
                    payments.append(payment)
            is_end = isinstance(event, events.MatchEnded)
            if is_end and (seat := practice.find_practising_seat(table)) is not None:
                users.update(player.user for player in match.players if player.user)
                practice_matches.append((table, match, seat, change.limits))
    if payments or practice_matches:
        ledger = MatchLedger(users)
        for payment in payments:
            payment(ledger)
        ledger.save()
        for practice_match in practice_matches:
            practice_ratings.store_result(*practice_match)


def _signal_end_on_commit(table_id: int, table: TableState, event: events.Event) -> None:
    if isinstance(event, events.MatchEnded) and table.match:
        send = partial(signals.match_finished.send_robust, Match, match_id=table.match.id)
    else:
        send = partial(signals.table_finished.send_robust, Table)
    transaction.on_commit(partial(send, table_id=table_id))


def _store_match(table_id: int, table: TableState, match: MatchState, event: events.Event) -> None:
    """Create the match's row when it starts, and add its record when it ends."""
    if isinstance(event, events.MatchStarted):
        row = Match(pk=match.id, table_id=table_id, game=table.terms.game, stake=table.terms.stake)
        row.unranked = _get_unranked_reason(match)
        if match.rated:
            row.weight = ratings.get_weight(match.players)
        sql.insert_objects([row])
    elif isinstance(event, (events.DealVoided, events.MatchEnded)):
        record = msgspec.to_builtins(match.build_record(table.terms))
        sealed = isinstance(event, events.DealVoided) or table.is_sealed
        row = Match(pk=match.id, record=record, sealed=sealed, ended_at=timezone.now())
        sql.update_objects([row], "record", "sealed", "ended_at")
        if not sealed and match.proof and match.proof.redeal:
            # The void deals before this match share its secret, so were sealed until now.
            Match.objects.filter(table=table_id, sealed=True).update(sealed=False)


def _list_payments(
    table: TableState, match: MatchState, event: events.Event, limits: TableLimits
) -> Iterator[Callable[[MatchLedger], None]]:
    match event:
        case events.MatchEnded() if table.rules.is_void(match.state):
            pass  # A duplicate deal that all passed has no winner to rate or reward.
        case events.MatchEnded(ending=ending) if ending != Ending("abandoned"):
            yield partial(_store_and_pay_results, table=table, match=match)
            if ending and ending.kind == "timeout" and _penalises_timeouts(match, limits):
                yield partial(MatchLedger.charge_loss_on_time, match=match)
        case events.LeftMatch(seat, penalty, at_fault=True):
            yield partial(MatchLedger.charge_leaving, match=match, seat=seat, penalty=penalty)
        case events.AutoPlaySet(seat, timed_out=True) if _penalises_timeouts(match, limits):
            yield partial(MatchLedger.charge_timeouts, match=match, seat=seat)


def _store_and_pay_results(ledger: MatchLedger, table: TableState, match: MatchState) -> None:
    """Store each seat's result, rate the match if it is rated, and pay its points."""
    assert match.scores
    winning = [score > 0 for score in match.scores]
    results = [
        Result(
            match_id=match.id,
            seat=seat,
            user_id=player.user,
            name=player.name if player.is_computer else "",
            score=match.scores[seat],
            game=table.terms.game,
            left=table.get_player(seat).left,
            public=table.terms.public,
            team_size=winning.count(winning[seat]) if table.rules.has_teams else 0,
            level=player.level if player.is_computer else "",
        )
        for seat, player in enumerate(match.players)
    ]
    receipt = ratings.update_ratings(table, match, results) if match.rated else None
    row = Match(pk=match.id, unranked=_get_unranked_reason(match))
    row.receipt, row.rewards = msgspec.to_builtins(receipt), msgspec.to_builtins(ledger.win_rewards)
    sql.update_objects([row], "receipt", "rewards", "unranked")
    sql.insert_objects(results)
    ledger.pay_scores(table, match)


def _penalises_timeouts(match: MatchState, limits: TableLimits) -> bool:
    return match.has_several_people and not outages.was_interrupted(match, limits)


def _get_unranked_reason(match: MatchState) -> str:
    if match.rated:
        return ""
    return Match.Unranked.CASUAL if can_be_rated_together(match.players) else Match.Unranked.COMPANY
