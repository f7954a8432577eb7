"""Scoring of card games: against the others at the table, or in duplicate at the other tables."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace

from tournaments.history import History, PlayerId, Scores, TableResult
from tournaments.scoring.score_card import RoundScore, ScoreCard, Term, TieBreak

Round = tuple[dict[PlayerId, RoundScore], int]
"""A round's score for each player in it, and the most that an absent player could have earned."""


def score_card_games(history: History) -> list[ScoreCard]:
    is_duplicate = history.format == "duplicate"
    rounds = list(map(_score_duplicate_round if is_duplicate else _score_round, history.rounds))
    cards = []
    for player in history.players:
        scores = tuple(
            paired.get(player.id) or RoundScore(number, "missed", maximum=maximum)
            for number, (paired, maximum) in enumerate(rounds, 1)
        )
        points = sum(score.points for score in scores)
        if maximum := sum(score.maximum for score in scores):
            points = round(100 * points / maximum, 1)
        totals = tuple(Term(s.round, s.score) for s in scores if s.outcome == "played")
        cards.append(ScoreCard(player.id, points, scores, (TieBreak("total_score", totals),)))
    return cards


def compute_match_points(tables: Sequence[TableResult], deal: int) -> dict[int, Scores]:
    """Return each seat's match points for a deal (from 0), by the number of each table that has it.

    The most is 2 for each other table in the answer.
    """
    played = {t.number: scores for t in tables if deal < len(t.deals) and (scores := t.deals[deal])}
    by_seat = [sorted(column) for column in zip(*played.values(), strict=True)]
    return {
        number: tuple(map(_compute_points, scores, by_seat)) for number, scores in played.items()
    }


def _compute_points(score: int, ordered: Sequence[int]) -> int:
    """Return 2 for each lower score and 1 for each tie. `ordered` includes the score itself."""
    return bisect_left(ordered, score) + bisect_right(ordered, score) - 1


def _score_round(tables: Sequence[TableResult]) -> Round:
    paired = {}
    for table in tables:
        for seat, player in table.list_people():
            score = _describe_seat(table, seat, table.done)
            if score.outcome == "played":
                score = replace(
                    score, points=_compute_points(score.score, sorted(table.scores or ()))
                )
            paired[player] = score
    return paired, 0


def _score_duplicate_round(tables: Sequence[TableResult]) -> Round:
    # Nothing counts until every table is done, as an early score would hint at the cards.
    is_done = all(table.done for table in tables)
    count = max(len(table.deals) for table in tables) if is_done else 0
    deals = [points for deal in range(count) if (points := compute_match_points(tables, deal))]
    whole = sum(2 * (len(points) - 1) for points in deals)
    paired = {}
    for table in tables:
        own = [points for points in deals if table.number in points]
        maximum = sum(2 * (len(points) - 1) for points in own)
        for seat, player in table.list_people():
            score = _describe_seat(table, seat, is_done)
            if score.outcome == "played":
                earned = sum(points[table.number][seat] for points in own)
                score = replace(score, points=earned, maximum=maximum)
            elif score.outcome == "absent":
                score = replace(score, maximum=whole)
            paired[player] = score
    return paired, whole


def _describe_seat(table: TableResult, seat: int, is_done: bool) -> RoundScore:
    if not is_done:
        return RoundScore(table.round, "pending", table, seat)
    if seat in table.absent:
        return RoundScore(table.round, "absent", table, seat)
    if table.scores is None:
        return RoundScore(table.round, "void", table, seat)
    return RoundScore(table.round, "played", table, seat, score=table.scores[seat])
