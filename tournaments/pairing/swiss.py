"""Swiss pairing of board games, by the FIDE Dutch system."""

from collections.abc import Callable, Sequence
from importlib.util import find_spec
from itertools import chain, groupby, zip_longest

from tournaments.history import History, Seating
from tournaments.scoring.board_games import score_board_games
from tournaments.scoring.score_card import ScoreCard

HAS_DUTCH_ENGINE = find_spec("py4swiss") is not None
"""It has no wheel for some systems, and cannot be built from PyPI."""
SECTION_SIZE = 16

PairPlayers = Callable[[Sequence[ScoreCard]], list[Seating] | None]


def pair_swiss(history: History) -> list[Seating] | None:
    """Return the next round, or None if no pairing keeps the rules.

    The time to pair grows faster than the square of the field, so a large one is cut into sections.
    """
    cards, active = score_board_games(history), set(history.active_ids)
    ranked = sorted((card for card in cards if card.player in active), key=lambda c: -c.points)
    pair, max_players = _load_engine(cards)
    sections = _cut_into_sections(ranked) if len(ranked) > max_players else [ranked]
    ranks = {card.player: rank for rank, card in enumerate(ranked)}
    paired: list[list[Seating]] = []
    while (index := len(paired)) < len(sections):
        if tables := pair(sorted(sections[index], key=lambda card: ranks[card.player])):
            paired.append(tables)
        elif len(sections) == 1:
            return None
        else:  # Join the section to the next, or the last to the one before, and try again.
            first = min(index, len(sections) - 2)
            sections[first] += sections.pop(first + 1)
            del paired[first:]
    return list(chain.from_iterable(paired))


def _load_engine(cards: Sequence[ScoreCard]) -> tuple[PairPlayers, int]:
    """Return a function that pairs some of the players, and the most that it pairs quickly."""
    # Imported late: each takes time and memory, and most workers never pair a round.
    if HAS_DUTCH_ENGINE:
        from tournaments.pairing import dutch

        return dutch.DutchPairer(cards).pair, dutch.MAX_PLAYERS
    from tournaments.pairing import matching

    return matching.pair, matching.MAX_PLAYERS


def _cut_into_sections(ranked: Sequence[ScoreCard]) -> list[list[ScoreCard]]:
    """Cut the field so that each player is with the opponent whom the Dutch system tries first.

    That is their counterpart in the other half of their score group. Only the last section is odd.
    """
    order: list[ScoreCard] = []
    for _points, members in groupby(ranked, key=lambda card: card.points):
        group = list(members)
        if len(order) % 2:  # The best of the group meets the one who is left over from above.
            order.append(group.pop(0))
        half = len(group) // 2
        order += filter(None, chain.from_iterable(zip_longest(group[:half], group[half:])))
    return [order[start : start + SECTION_SIZE] for start in range(0, len(order), SECTION_SIZE)]
