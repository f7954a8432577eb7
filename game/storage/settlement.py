"""Records, results and points, stored in the transaction of the event that causes them."""

import msgspec
from django.utils import timezone

from accounts.models import LedgerEntry
from game import models
from game.records.format import Ending
from game.tables import events
from game.tables.draft import Step
from game.tables.model import Match, Table


def settle(table_id: int, step: Step) -> list[LedgerEntry]:
    """Write what the step means for its match, and return the points that it moves."""
    table, match = step.table, step.table.match
    if match is None:
        return []
    match step.entry.event:
        case events.MatchStarted():
            models.Match.objects.create(pk=match.id, table_id=table_id, game=table.terms.game)
        case events.DealVoided():
            _store_record(table, match)
        case events.MatchEnded(scores=scores, ending=ending):
            _store_record(table, match)
            # Void deals share this match's secret, so their records open only now.
            models.Match.objects.filter(table=table_id, sealed=True).update(sealed=False)
            if not (table.terms.one_screen or ending == Ending("abandoned")):
                return _store_results(table, match, scores)
        case events.LeftMatch(seat, penalty) if penalty:
            return [_entry(match, seat, LedgerEntry.Reason.LEAVE, -penalty)]
    return []


def _store_record(table: Table, match: Match) -> None:
    record = msgspec.to_builtins(match.record(table.terms))
    models.Match.objects.filter(pk=match.id).update(record=record, ended_at=timezone.now())


def _store_results(table: Table, match: Match, scores: tuple[int, ...]) -> list[LedgerEntry]:
    models.Result.objects.bulk_create(
        models.Result(
            match_id=match.id, seat=seat, user_id=player.user, name=player.name, score=scores[seat]
        )
        for seat, player in enumerate(match.players)
    )
    return [
        _entry(match, seat, LedgerEntry.Reason.MATCH, score * table.terms.stake)
        for seat, score in enumerate(scores)
    ]


def _entry(match: Match, seat: int, reason: str, amount: int) -> LedgerEntry:
    return LedgerEntry(
        user_id=match.players[seat].user,
        amount=amount,
        reason=reason,
        match=match.id,
        cause=f"{reason}:{match.id}:{seat}",
    )
