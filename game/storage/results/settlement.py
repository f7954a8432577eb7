"""Stores what events mean for matches and points, in the transaction that stores the events."""

from collections.abc import Callable
from typing import TypeAlias

from game.models import Match
from game.records.format import Ending
from game.storage.results.match_ledger import MatchLedger
from game.storage.results.matches import store_match_record, store_match_results, store_match_start
from game.tables import events, outages
from game.tables.change import AppliedEvent
from game.tables.limits import TableLimits
from game.tables.state import MatchState, TableState

_Payment: TypeAlias = Callable[[MatchLedger], None]


class Settlement:
    """Settles one transaction's events. Points are paid last, to lock all balances at once."""

    def __init__(self) -> None:
        self._users: set[int] = set()
        self._payments: list[_Payment] = []

    def add_event(self, table_id: int, applied: AppliedEvent, limits: TableLimits) -> None:
        table, match = applied.table, applied.table.match
        if match is None:
            return
        match applied.logged.event:
            case events.MatchStarted():
                store_match_start(table_id, table, match)
            case events.DealVoided():
                store_match_record(table, match, sealed=True)
            case events.MatchEnded(ending=ending):
                store_match_record(table, match, sealed=False)
                if match.proof and match.proof.redeal:
                    # The void deals before this match share its secret, so were sealed until now.
                    Match.objects.filter(table=table_id, sealed=True).update(sealed=False)
                if ending != Ending("abandoned"):
                    self._queue(table, match, lambda ledger: _settle_match(ledger, table, match))
                if ending and ending.kind == "timeout" and _penalises_timeouts(match, limits):
                    self._queue(table, match, lambda ledger: ledger.charge_loss_on_time(match))
            case events.LeftMatch(seat, penalty, at_fault=True):
                self._queue(
                    table, match, lambda ledger: ledger.charge_leaving(match, seat, penalty)
                )
            case events.AutoPlaySet(seat, timed_out=True) if _penalises_timeouts(match, limits):
                self._queue(table, match, lambda ledger: ledger.charge_timeouts(match, seat))

    def pay_points(self) -> None:
        if self._payments:
            ledger = MatchLedger(self._users)
            for payment in self._payments:
                payment(ledger)
            ledger.save()

    def _queue(self, table: TableState, match: MatchState, payment: _Payment) -> None:
        if table.terms.policy.is_paid:
            self._users.update(player.user for player in match.players if player.user)
            self._payments.append(payment)


def _penalises_timeouts(match: MatchState, limits: TableLimits) -> bool:
    return match.has_several_people and not outages.was_interrupted(match, limits)


def _settle_match(ledger: MatchLedger, table: TableState, match: MatchState) -> None:
    store_match_results(table, match, ledger.win_rewards)
    ledger.pay_scores(table, match)
