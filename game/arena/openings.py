"""The opening and seatings of a round. Both sides play every seat, so that luck cancels."""

from collections.abc import Callable, Iterable
from random import Random
from typing import Any

from game import bots
from game.bots.move_request import MoveRequest, SearchBudget
from game.rules.interface import AnyRules
from game.rules.options import Options


class SeededRandom(Random):
    """A `Random` that the rules can also deal with, as their `RandomSource`."""

    def shuffled(self, cards: Iterable[str]) -> list[str]:
        pile = list(cards)
        return self.sample(pile, len(pile))

    def number(self, label: str, below: int) -> int:
        return self.randrange(below)


def _skip_bidding(rules: AnyRules, options: Options, rng: SeededRandom) -> list[str]:
    """Make the first seat the landlord, as published comparisons do."""
    return ["call", "pass", "pass"] if options["bidding"] == "rob" else ["bid 3"]


def _place_balanced_stones(rules: AnyRules, options: Options, rng: SeededRandom) -> list[str]:
    """Place three stones as for swap2, since Black wins from most other starts."""
    state, moves = rules.start({**options, "opening": "swap2"}, {}), []
    for _ in range(3):
        budget = SearchBudget(0.2, rng.getrandbits(31))
        request = MoveRequest(rules.name, rules.view(state, 0), (), "hard", budget)
        moves.append(bots.rank_moves(request)[0])
        state = rules.play(state, rules.read_move(moves[-1]))
    return [*moves, "take white"] if options["opening"] == "swap2" else moves


def _place_random_stones(rules: AnyRules, options: Options, rng: SeededRandom) -> list[str]:
    return rng.sample([str(move) for move in rules.legal_moves(rules.start(options, {}))], 2)


_OPENINGS: dict[str, Callable[[AnyRules, Options, SeededRandom], list[str]]] = {
    "doudizhu": _skip_bidding,
    "gomoku": _place_balanced_stones,
    "wuhu": _place_random_stones,
}


def choose_opening(rules: AnyRules, options: Options, rng: SeededRandom) -> list[str]:
    return _OPENINGS[rules.name](rules, options, rng) if rules.name in _OPENINGS else []


def list_seatings(rules: AnyRules, options: Options, view: Any) -> list[set[int]]:
    """Return the seats that the first contestant takes in each match of a round."""
    seats = set(range(rules.seats(options)))
    if rules.has_teams:
        # Before the bidding any seat will do, as the first bidder is drawn at random.
        alone = {view.landlord or 0}
        return [alone, seats - alone]
    return [{seat} for seat in sorted(seats)]
