"""Card puzzles: the endings of computers' matches, with every hand open."""

from collections.abc import Hashable, Iterable, Iterator
from random import Random
from typing import Any

from game.bots.endings import OutOfNodes, Solver
from game.bots.move_request import History
from game.records.deal_proof import Proof
from game.rules import GAMES
from game.rules.interface import Seat, Setup
from scripts.puzzles.prover import Prover, Unsuitable, choose_heuristic_move, get_default_options

_CARDS_LEFT = range(11, 21)
_MIN_HAND = 3
_MAX_NODES = 1500


class CardProver(Prover):
    min_first_bits = 1.5
    obvious_level = "normal"

    def __init__(self, state: Any, setup: Setup, moves: Iterable[str]) -> None:
        super().__init__(state, setup, moves)
        self._solver = Solver(self.rules.name, state, self.seat, max_nodes=_MAX_NODES)

    def wins(self, state: Any) -> bool:
        try:
            return self._solver.wins(state)
        except OutOfNodes:
            raise Unsuitable from None

    @classmethod
    def find_candidates(cls, rng: Random) -> Iterator[Prover]:
        """Play a deal, and yield its positions from the time when few cards are left."""
        rules, options = cls.rules, get_default_options(cls.rules)
        seed, cards_left = rng.getrandbits(31), rng.choice(_CARDS_LEFT)
        setup = rules.deal(options, Proof("", str(seed), ()))
        state = rules.start(options, setup)
        history: History = ()
        while (seat := rules.turn(state)) is not None:
            if sum(map(len, state.hands)) <= cards_left and len(state.hands[seat]) >= _MIN_HAND:
                yield cls(state, setup, (move for _, move in history))
            move = choose_heuristic_move(rules, state, "easy", seed, history)
            state, history = rules.play(state, rules.read_move(move)), (*history, (seat, move))


class DouDizhuProver(CardProver):
    """The peasants play as one, as each can see the other's hand."""

    rules = GAMES["doudizhu"]

    def get_key(self, state: Any) -> Hashable:
        return state.hands, state.turn, state.lead

    def get_identity(self) -> Hashable:
        hands = self.state.hands[self.seat :] + self.state.hands[: self.seat]
        return tuple("".join(card[0] for card in hand) for hand in hands)

    def is_ally(self, seat: Seat) -> bool:
        return seat == self.seat or self.state.landlord not in (seat, self.seat)


class BigTwoProver(CardProver):
    """The three opponents play as one, and are content if any of them goes out first."""

    rules = GAMES["bigtwo"]

    def get_key(self, state: Any) -> Hashable:
        return state.hands, state.turn, state.lead
