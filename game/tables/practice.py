"""Decides what a match between one person and computers means for the practice rating."""

from typing import Literal, TypeAlias

from game.bots.ratings import LEVEL_RATINGS, Opposition, measure_opposition
from game.records.format import Ending
from game.rules.interface import Seat
from game.tables import events, outages
from game.tables.limits import TableLimits
from game.tables.pending_change import PendingChange
from game.tables.state import MatchState, TableState

Exemption: TypeAlias = Literal["assisted", "stand_in", "unfinished"]


def find_practising_seat(table: TableState) -> Seat | None:
    """Return the seat of the match's only person, if the match can move a practice rating."""
    terms, players = table.terms, table.match.players if table.match else ()
    people = [seat for seat, player in enumerate(players) if not player.is_computer]
    is_eligible = terms.policy.has_practice_rating and terms.game in LEVEL_RATINGS
    return people[0] if is_eligible and len(people) == 1 else None


def should_record_hint(table: TableState) -> bool:
    match = table.running_match
    return bool(match and not match.assistance and find_practising_seat(table) is not None)


def record_hint(change: PendingChange, match_id: str) -> None:
    match = change.table.match
    if match and match.id == match_id and should_record_hint(change.table):
        change.add(events.HintGiven())


def judge_match(
    table: TableState, match: MatchState, seat: Seat, limits: TableLimits
) -> float | Exemption:
    """Return 1 for a win, 0.5 for a draw and 0 for a loss, or why the match does not count."""
    if match.assistance == "early":
        return "assisted"
    if match.had_stand_in:
        return "stand_in"
    player = table.get_player(seat)
    if match.ending == Ending("abandoned"):
        # Someone who is still connected has not walked away: an admin closed the table.
        has_walked_away = seat in match.movers and player.away_since is not None
        is_loss = player.left or (has_walked_away and not outages.was_interrupted(match, limits))
        return 0 if is_loss else "unfinished"
    assert match.scores
    own = match.scores[seat]
    has_won = own > 0 if table.rules.has_teams else own == max(match.scores)
    if player.left or (any(match.scores) and not has_won):
        return 0
    if match.assistance:
        return "assisted"
    return 1 if any(match.scores) else 0.5


def get_opposition(table: TableState, match: MatchState, seat: Seat) -> Opposition:
    """Return the strength of the computers. A match with no winner shows no teams."""
    scores = match.scores
    assert scores
    opponents, partners = [], []
    for other, player in enumerate(match.players):
        if other == seat:
            continue
        if table.rules.has_teams and scores[other] * scores[seat] > 0:
            partners.append(player.level)
        else:
            opponents.append(player.level)
    return measure_opposition(table.terms.game, opponents, partners)
