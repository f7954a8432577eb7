"""Scoring of board games: 1 for a win or a bye, ½ for a draw, and the tie-breaks."""

from collections.abc import Mapping, Sequence

from tournaments.history import History, PlayerId, TableResult
from tournaments.scoring.score_card import Outcome, RoundScore, ScoreCard, Term, TieBreak

POINTS: Mapping[Outcome, float] = {"win": 1, "bye": 1, "forfeit_win": 1, "draw": 0.5}
PLAYED: frozenset[Outcome] = frozenset({"win", "draw", "loss"})


def score_board_games(history: History) -> list[ScoreCard]:
    rounds: dict[PlayerId, list[RoundScore]] = {player.id: [] for player in history.players}
    for number, tables in enumerate(history.rounds, 1):
        paired = {
            p: _score_seat(table, seat) for table in tables for seat, p in table.list_people()
        }
        for player, scores in rounds.items():
            scores.append(paired.get(player) or RoundScore(number, "missed"))
    points = {player: sum(score.points for score in rounds[player]) for player in rounds}
    cards = []
    for player, scores in rounds.items():
        buchholz, sonneborn_berger = _sum_opponents(points[player], scores, points)
        is_round_robin = history.format == "round_robin"
        first = (
            _sum_games_among_tied(points[player], scores, points) if is_round_robin else buchholz
        )
        cards.append(ScoreCard(player, points[player], tuple(scores), (first, sonneborn_berger)))
    return cards


def _score_seat(table: TableResult, seat: int) -> RoundScore:
    outcome = _get_outcome(table, seat)
    return RoundScore(table.round, outcome, table, seat, POINTS.get(outcome, 0))


def _get_outcome(table: TableResult, seat: int) -> Outcome:
    if table.is_bye:
        return "bye"
    if not table.done:
        return "pending"
    if table.absent:
        return "absent" if seat in table.absent else "forfeit_win"
    if table.scores is None:
        return "void"
    own, other = table.scores[seat], table.scores[1 - seat]
    return "draw" if own == other else "win" if own > other else "loss"


def _sum_opponents(
    own: float, rounds: Sequence[RoundScore], points: Mapping[PlayerId, float]
) -> tuple[TieBreak, TieBreak]:
    """Return Buchholz and Sonneborn-Berger."""
    buchholz, sonneborn_berger = [], []
    for score in rounds:
        if score.outcome != "pending":
            opponent = score.opponent if score.outcome in PLAYED else None
            strength = own if opponent is None else points[opponent]
            buchholz.append(Term(score.round, strength, opponent))
            sonneborn_berger.append(Term(score.round, strength * score.points, opponent))
    return (
        TieBreak("buchholz", tuple(buchholz)),
        TieBreak("sonneborn_berger", tuple(sonneborn_berger)),
    )


def _sum_games_among_tied(
    own: float, rounds: Sequence[RoundScore], points: Mapping[PlayerId, float]
) -> TieBreak:
    terms = (
        Term(score.round, score.points, score.opponent)
        for score in rounds
        if score.opponent is not None and score.outcome != "pending"
        if points[score.opponent] == own
    )
    return TieBreak("direct", tuple(terms))
