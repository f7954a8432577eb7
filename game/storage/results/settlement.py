"""Stores what events mean for matches and points, in the transaction that stores the events.

It locks only its own players' balances, and sends a whole batch's statements in a few messages.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

import msgspec
from django.db import transaction

from accounts import sql
from game import signals
from game.models import Match, Result, Table
from game.records.format import Ending
from game.rules.interface import Seat
from game.storage.results import practice_ratings, ratings
from game.storage.results.match_ledger import MatchLedger
from game.storage.results.match_rows import MatchRows, build_results
from game.storage.results.ratings import FinishedMatch
from game.tables import events, outages, practice
from game.tables.limits import TableLimits
from game.tables.pending_change import PendingChange
from game.tables.state import MatchState, TableState

_MATCH_EVENTS = (
    events.MatchStarted,
    events.DealVoided,
    events.MatchEnded,
    events.LeftMatch,
    events.AutoPlaySet,
)


def settle_changes(changes: Iterable[tuple[int, PendingChange]]) -> None:
    """Settle each table's new events."""
    settlement = _Settlement()
    for table_id, change in changes:
        for applied in change.applied_events:
            table, event = applied.table, applied.logged.event
            if isinstance(event, (events.MatchEnded, events.SeriesEnded)):
                _signal_end_on_commit(table_id, table, event)
            if isinstance(event, _MATCH_EVENTS):
                settlement.add_event(table_id, table, event, change.limits)
    settlement.store()


class _Settlement:
    """Collects a batch's events first, so that all its balances are locked at once."""

    def __init__(self) -> None:
        self._rows = MatchRows()
        self._users: set[int] = set()
        self._payments: list[Callable[[MatchLedger], None]] = []
        self._finished: list[FinishedMatch] = []
        self._practised: list[tuple[TableState, MatchState, Seat, TableLimits]] = []

    def add_event(
        self, table_id: int, table: TableState, event: events.Event, limits: TableLimits
    ) -> None:
        if (match := table.match) is None:
            return
        self._rows.add_event(table_id, table, match, event)
        users = [player.user for player in match.players if player.user]
        if table.terms.policy.is_paid:
            if _has_result(table, match, event):
                row = self._rows.ended[match.id]
                self._finished.append(FinishedMatch(row, match, build_results(table, match)))
            for payment in _list_payments(table, match, event, limits):
                self._users.update(users)
                self._payments.append(payment)
        is_end = isinstance(event, events.MatchEnded)
        if is_end and (seat := practice.find_practising_seat(table)) is not None:
            self._users.update(users)
            self._practised.append((table, match, seat, limits))

    def store(self) -> None:
        self._rows.store_starts()
        writes = self._pay_and_rate() if self._payments or self._practised else []
        sql.run_together(*writes, *self._rows.build_ends())
        for practised in self._practised:
            practice_ratings.store_result(*practised)

    def _pay_and_rate(self) -> list[sql.Statement]:
        """Lock the balances, and return the statements that store points, ratings and results."""
        ledger = MatchLedger(self._users)
        for payment in self._payments:
            payment(ledger)
        writes = ledger.build_writes()
        if rated := [match for match in self._finished if match.state.rated]:
            writes += ratings.rate_matches(rated, ledger.locked_at)
        for match in self._finished:
            match.row.rewards = msgspec.to_builtins(ledger.win_rewards)
        results = [result for match in self._finished for result in match.results]
        return writes + sql.build_insert(Result, results)


def _signal_end_on_commit(table_id: int, table: TableState, event: events.Event) -> None:
    if isinstance(event, events.MatchEnded) and table.match:
        send = partial(signals.match_finished.send_robust, Match, match_id=table.match.id)
    else:
        send = partial(signals.table_finished.send_robust, Table)
    transaction.on_commit(partial(send, table_id=table_id))


def _has_result(table: TableState, match: MatchState, event: events.Event) -> bool:
    if not isinstance(event, events.MatchEnded) or event.ending == Ending("abandoned"):
        return False
    # A duplicate deal that all passed has no winner to rate or reward.
    return not table.rules.is_void(match.state)


def _list_payments(
    table: TableState, match: MatchState, event: events.Event, limits: TableLimits
) -> Iterator[Callable[[MatchLedger], None]]:
    match event:
        case events.MatchEnded(ending=ending) if _has_result(table, match, event):
            yield partial(MatchLedger.pay_scores, table=table, match=match)
            if ending and ending.kind == "timeout" and _penalises_timeouts(match, limits):
                yield partial(MatchLedger.charge_loss_on_time, match=match)
        case events.LeftMatch(seat, penalty, at_fault=True):
            yield partial(MatchLedger.charge_leaving, match=match, seat=seat, penalty=penalty)
        case events.AutoPlaySet(seat, timed_out=True) if _penalises_timeouts(match, limits):
            yield partial(MatchLedger.charge_timeouts, match=match, seat=seat)


def _penalises_timeouts(match: MatchState, limits: TableLimits) -> bool:
    return match.has_several_people and not outages.was_interrupted(match, limits)
