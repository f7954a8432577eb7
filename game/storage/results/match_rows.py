"""Builds the rows of the matches that start or end in one batch of changes."""

from uuid import UUID

import msgspec
from django.utils import timezone

from accounts import sql
from game.models import Match, Result
from game.storage.results import ratings
from game.tables import events
from game.tables.state import MatchState, TableState, can_be_rated_together

_UNSEAL = "UPDATE game_match SET sealed = false WHERE table_id IN %s AND sealed"


class MatchRows:
    """Collects the rows. Nothing is written before `store_starts`."""

    def __init__(self) -> None:
        self.ended: dict[str, Match] = {}
        """By id. A settlement adds its receipt and rewards before `build_ends`."""
        self._started: list[tuple[Match, MatchState]] = []
        self._unsealed_tables: set[int] = set()

    def add_event(
        self, table_id: int, table: TableState, match: MatchState, event: events.Event
    ) -> None:
        """Make the match's row when it starts, and its record when it ends."""
        if isinstance(event, events.MatchStarted):
            self._started.append((_build_row(table_id, table, match), match))
        elif isinstance(event, (events.DealVoided, events.MatchEnded)):
            row = self.ended[match.id] = _build_row(table_id, table, match)
            row.record = msgspec.to_builtins(match.build_record(table.terms))
            row.sealed = isinstance(event, events.DealVoided) or table.is_sealed
            row.ended_at = timezone.now()
            if not row.sealed and match.proof and match.proof.redeal:
                self._unseal_void_deals(table_id)

    def store_starts(self) -> None:
        """Store the new matches, each rated one with its weight."""
        if rated := [(row, match) for row, match in self._started if match.rated]:
            weights = ratings.get_weights(match.players for _, match in rated)
            for (row, _), weight in zip(rated, weights, strict=True):
                row.weight = weight
        # Unsealing comes first, as a table's next match may be among the new ones.
        unseal = [sql.Statement(_UNSEAL, [self._unsealed_tables])] if self._unsealed_tables else []
        sql.run_together(*unseal, *sql.build_insert(Match, [row for row, _ in self._started]))

    def build_ends(self) -> list[sql.Statement]:
        fields = "record", "sealed", "ended_at", "receipt", "rewards", "unranked"
        return sql.build_update(list(self.ended.values()), *fields)

    def _unseal_void_deals(self, table_id: int) -> None:
        """Unseal the void deals before a table's match. They share its secret, so had to wait."""
        self._unsealed_tables.add(table_id)
        for row in self.ended.values():
            if row.table_id == table_id:
                row.sealed = False


def build_results(table: TableState, match: MatchState) -> list[Result]:
    assert match.scores
    winning = [score > 0 for score in match.scores]
    return [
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


def _build_row(table_id: int, table: TableState, match: MatchState) -> Match:
    terms, unranked = table.terms, _get_unranked_reason(match)
    key = UUID(match.id)
    return Match(id=key, table_id=table_id, game=terms.game, stake=terms.stake, unranked=unranked)


def _get_unranked_reason(match: MatchState) -> str:
    if match.rated:
        return ""
    return Match.Unranked.CASUAL if can_be_rated_together(match.players) else Match.Unranked.COMPANY
