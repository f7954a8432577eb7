"""Weighs a rated match as it starts, and rates it when it ends."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

import msgspec

from accounts import sql
from accounts.ranking.match_weights import Company, get_match_weights
from accounts.ranking.rated_matches import RatedMatch, RatingBatch, RatingReceipt
from accounts.rating_formula import MAX_SIGMA
from game.models import Match, Result
from game.rules import GAMES
from game.rules.interface import AnyRules
from game.tables.state import MatchState, SeatedPlayer

MAX_SIGMAS = {"doudizhu": 3.0, "bigtwo": 1.5, "gomoku": MAX_SIGMA, "wuhu": 5.0}
"""Limits how far one match moves a rating: the more luck decides a game, the less.

`python -m benchmarks.rating_steps` finds these values.
"""
_DEFAULT_CARD_GAME_SIGMA = 2.5
_SELECT_WEIGHTS = "SELECT id, weight FROM game_match WHERE id IN %s"


class FinishedMatch(NamedTuple):
    """A match that has a result, with its rows, which are not stored yet."""

    row: Match
    state: MatchState
    results: list[Result]


def get_max_sigma(rules: AnyRules) -> float:
    default = MAX_SIGMA if rules.is_board_game else _DEFAULT_CARD_GAME_SIGMA
    return MAX_SIGMAS.get(rules.name, default)


def get_weights(tables: Iterable[Sequence[SeatedPlayer]]) -> list[int]:
    """Return how much a rated match among each table's players would count, in per cent."""
    return get_match_weights([_get_company(players) for players in tables])


def rate_matches(matches: Sequence[FinishedMatch], at: datetime) -> list[sql.Statement]:
    """Set the matches' receipts and their results' ratings. The caller has locked the balances.

    Return the statements that store the players' ratings, and queue the matches for the tally.
    """
    users = (result.user_id or 0 for match in matches for result in match.results)
    weights, *found = sql.run_together(
        sql.Statement(_SELECT_WEIGHTS, [{match.row.pk for match in matches}]),
        *RatingBatch.build_reads(users, at),
    )
    batch, weight_by_id = RatingBatch(at, *found), {UUID(str(key)): n for key, n in weights}
    for row, state, results in matches:
        among_bots, max_sigma = state.players[0].is_bot_account, get_max_sigma(GAMES[row.game])
        receipt = RatingReceipt(batch.periods, among_bots, max_sigma)
        row.weight, row.receipt = weight_by_id[row.pk], msgspec.to_builtins(receipt)
        changes = batch.rate(build_rated_match(row, results, receipt))
        for result, (before, after) in zip(results, changes, strict=True):
            result.set_rating(before, after)
    return batch.build_writes()


def build_rated_match(match: Match, rows: list[Result], receipt: RatingReceipt) -> RatedMatch:
    return RatedMatch(
        match.pk,
        match.game,
        users=[row.user_id or 0 for row in rows],
        scores=[row.score for row in rows],
        stake=match.stake,
        in_teams=GAMES[match.game].has_teams,
        receipt=receipt,
        weight=match.weight,
    )


def _get_company(players: Sequence[SeatedPlayer]) -> Company:
    if owners := {player.owner for player in players if player.owner}:
        return Company(owners, among_bots=True)
    return Company({player.user for player in players if player.user})
