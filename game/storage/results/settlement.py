"""Records, results and points, stored in the transaction of the events that cause them."""

from collections.abc import Callable
from functools import partial

import msgspec
from django.utils import timezone

from accounts import sql
from game import models
from game.records.format import Ending
from game.storage.results.match_ledger import MatchLedger
from game.storage.results.matches import store_results, store_start
from game.tables import events, outages
from game.tables.change import AppliedEvent
from game.tables.limits import TableLimits
from game.tables.state import MatchState, TableState


class Settlement:
    """One transaction's. Points wait for `pay`, so that all its users are locked in one go."""

    def __init__(self) -> None:
        self._users: set[int] = set()
        self._dues: list[Callable[[MatchLedger], None]] = []

    def note(self, table_id: int, applied: AppliedEvent, limits: TableLimits) -> None:
        table, match = applied.table, applied.table.match
        if match is None:
            return
        match applied.logged.event:
            case events.MatchStarted():
                store_start(table_id, table, match)
            case events.DealVoided():
                _store_record(table, match, sealed=True)
            case events.MatchEnded(ending=ending):
                _store_record(table, match, sealed=False)
                if match.proof and match.proof.redeal:
                    # Void deals share this match's secret, so their records open only now.
                    models.Match.objects.filter(table=table_id, sealed=True).update(sealed=False)
                if ending != Ending("abandoned"):
                    self._owe(table, match, partial(_settle_match, table=table, match=match))
                if ending and ending.kind == "timeout" and _may_blame(match, limits):
                    self._owe(table, match, partial(MatchLedger.charge_loss_on_time, match=match))
            case events.LeftMatch(seat, penalty, at_fault=True):
                charge = partial(
                    MatchLedger.charge_leaving, match=match, seat=seat, penalty=penalty
                )
                self._owe(table, match, charge)
            case events.AutoPlaySet(seat, timed_out=True) if _may_blame(match, limits):
                self._owe(
                    table, match, partial(MatchLedger.charge_timeouts, match=match, seat=seat)
                )

    def pay(self) -> None:
        if self._dues:
            books = MatchLedger(self._users)
            for due in self._dues:
                due(books)
            books.close()

    def _owe(
        self, table: TableState, match: MatchState, due: Callable[[MatchLedger], None]
    ) -> None:
        if not table.terms.policy.is_paid:
            return
        self._users.update(player.user for player in match.players if player.user)
        self._dues.append(due)


def _may_blame(match: MatchState, limits: TableLimits) -> bool:
    return match.has_several_people and not outages.was_interrupted(match, limits)


def _store_record(table: TableState, match: MatchState, sealed: bool) -> None:
    record = msgspec.to_builtins(match.build_record(table.terms))
    row = models.Match(pk=match.id, record=record, sealed=sealed, ended_at=timezone.now())
    sql.update_objects([row], "record", "sealed", "ended_at")


def _settle_match(books: MatchLedger, table: TableState, match: MatchState) -> None:
    store_results(table, match, books.win_rewards)
    books.pay_scores(table, match)
