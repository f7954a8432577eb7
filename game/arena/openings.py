"""Where a round starts, and who sits where. Both sides get every start, so luck cancels."""

from collections.abc import Callable, Iterable
from random import Random
from typing import Any

from game import bots
from game.bots.request import MoveRequest, SearchBudget
from game.rules.interface import AnyRules
from game.rules.options import Options


class SeededRandom(Random):
    def shuffled(self, cards: Iterable[str]) -> list[str]:
        pile = list(cards)
        return self.sample(pile, len(pile))

    def number(self, label: str, below: int) -> int:
        return self.randrange(below)


def _first_seat_is_landlord(rules: AnyRules, options: Options, dice: SeededRandom) -> list[str]:
    """There is no bidding, as in published comparisons."""
    return ["call", "pass", "pass"] if options["bidding"] == "rob" else ["bid 3"]


def _three_even_stones(rules: AnyRules, options: Options, dice: SeededRandom) -> list[str]:
    """Black wins from most starts, so the stones are placed as for swap2."""
    state, moves = rules.start({**options, "opening": "swap2"}, {}), []
    for _ in range(3):
        budget = SearchBudget(0.2, dice.getrandbits(31))
        moves.append(
            bots.rank_moves(MoveRequest(rules.name, rules.view(state, 0), (), "hard", budget))[0]
        )
        state = rules.play(state, rules.read_move(moves[-1]))
    return [*moves, "take white"] if options["opening"] == "swap2" else moves


def _two_random_stones(rules: AnyRules, options: Options, dice: SeededRandom) -> list[str]:
    return dice.sample([str(move) for move in rules.legal_moves(rules.start(options, {}))], 2)


_OPENINGS: dict[str, Callable[[AnyRules, Options, SeededRandom], list[str]]] = {
    "doudizhu": _first_seat_is_landlord,
    "gomoku": _three_even_stones,
    "wuhu": _two_random_stones,
}


def opening(rules: AnyRules, options: Options, dice: SeededRandom) -> list[str]:
    return _OPENINGS[rules.name](rules, options, dice) if rules.name in _OPENINGS else []


def sides(rules: AnyRules, options: Options, view: Any) -> list[set[int]]:
    """Return the seats that the first contestant takes in each match of a round."""
    seats = set(range(rules.seats(options)))
    if (landlord := getattr(view, "landlord", None)) is not None:
        return [{landlord}, seats - {landlord}]
    return [{seat} for seat in sorted(seats)]
