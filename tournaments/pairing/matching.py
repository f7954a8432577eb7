"""Swiss pairing as one maximum weight matching, for systems on which py4swiss cannot be installed.

It keeps every absolute rule of the Dutch system, and its main aims in order: equal points, due
sides, and the top half of a score group against the bottom half. It ignores earlier floats.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import networkx

from tournaments.history import PlayerId, Seating
from tournaments.scoring.board_games import PLAYED
from tournaments.scoring.score_card import ScoreCard

MAX_PLAYERS = 64
ABSOLUTE = 3
BYE = -1
PRIORITY = 10**9
"""Each aim's cost is this many times the next one's, so that lesser costs never outweigh it."""


@dataclass(frozen=True, slots=True)
class Candidate:
    id: PlayerId
    rank: int
    half_points: int
    opponents: frozenset[PlayerId | None]
    has_had_bye: bool
    claim: int
    """How strongly the player is due to move first, up to `ABSOLUTE`. Negative for second."""


def pair(cards: Sequence[ScoreCard]) -> list[Seating] | None:
    """Pair these players, who come best first, or return None if the rules do not allow it."""
    players = [_describe_player(card, rank) for rank, card in enumerate(cards)]
    group_sizes = Counter(player.half_points for player in players)
    graph = networkx.Graph()
    for a, b in combinations(players, 2):
        if b.id not in a.opponents and abs(a.claim + b.claim) < 2 * ABSOLUTE:
            graph.add_edge(a.rank, b.rank, weight=-_get_cost(a, b, group_sizes[a.half_points]))
    for player in players if len(players) % 2 else ():
        if not player.has_had_bye:
            graph.add_edge(player.rank, BYE, weight=player.rank - player.half_points * PRIORITY**3)
    pairs = sorted(map(sorted, networkx.max_weight_matching(graph, maxcardinality=True)))
    if 2 * len(pairs) < len(players):
        return None
    games = [_choose_sides(players[a], players[b]) for a, b in pairs if a != BYE]
    return games + [(players[b].id,) for a, b in pairs if a == BYE]


def _describe_player(card: ScoreCard, rank: int) -> Candidate:
    # As in the Dutch pairing, a voided game has still used up its side.
    sides = [2 * score.seat - 1 for score in card.rounds if score.outcome in {*PLAYED, "void"}]
    if abs(owed := sum(sides)) > 1:
        claim = ABSOLUTE * owed // abs(owed)
    elif len(sides) > 1 and sides[-1] == sides[-2]:
        claim = ABSOLUTE * sides[-1]
    else:
        claim = 2 * owed or sum(sides[-1:])
    opponents = frozenset(score.opponent for score in card.rounds)
    has_had_bye = any(score.outcome in ("bye", "forfeit_win") for score in card.rounds)
    return Candidate(card.player, rank, round(2 * card.points), opponents, has_had_bye, claim)


def _get_cost(a: Candidate, b: Candidate, group_size: int) -> int:
    gap = a.half_points - b.half_points
    denied_claim = min(abs(a.claim), abs(b.claim)) if a.claim * b.claim > 0 else 0
    offset = b.rank - a.rank - (0 if gap else group_size // 2)
    return (gap**2 * PRIORITY + denied_claim) * PRIORITY + offset**2


def _choose_sides(a: Candidate, b: Candidate) -> Seating:
    """Grant the stronger claim, or else that of `a`, who ranks higher."""
    lead = a.claim - b.claim or a.claim or (-1) ** a.rank
    return (a.id, b.id) if lead > 0 else (b.id, a.id)
