"""Card puzzles: the endings of computers' matches, with every hand open."""

from collections.abc import Hashable, Iterable, Iterator
from random import Random
from typing import Any

from game.bots.endings import OutOfNodes, Solver
from game.records.deal_proof import Proof
from game.rules import GAMES
from game.rules.interface import Seat, Setup
from scripts.puzzles.prover import Prover, Unsuitable, choose_heuristic_move, get_default_options

_CARDS_LEFT = range(12, 20)
_WINDOW = 4
"""How many cards below its aim a continuation goes on."""
_ENDING_HAND = 7
"""The ending begins when a hand is this short."""
_CONTINUATIONS = 16
_PLAY_RATE = 0.7
_MIN_MOVES = 3
_SOLVER_HAND = range(3, 10)


class CardProver(Prover):
    obvious_level = "normal"
    max_nodes: int
    """What the solver may spend on one position."""

    def __init__(self, state: Any, setup: Setup, moves: Iterable[str], solver: Solver) -> None:
        super().__init__(state, setup, moves)
        self._solver = solver

    def wins(self, state: Any) -> bool:
        try:
            return self._solver.wins(state)
        except OutOfNodes:
            raise Unsuitable from None

    @classmethod
    def find_candidates(cls, rng: Random) -> Iterator[Prover]:
        """Play a deal to its ending, play that on in several ways, and yield the positions."""
        rules, seed = cls.rules, rng.getrandbits(31)
        options = get_default_options(rules)
        setup = rules.deal(options, Proof("", str(seed), ()))
        state = rules.start(options, setup)
        moves: list[str] = []
        while rules.turn(state) is not None and min(map(len, state.hands)) > _ENDING_HAND:
            moves.append(choose_heuristic_move(rules, state, "easy", seed + len(moves)))
            state = rules.play(state, rules.read_move(moves[-1]))
        if rules.turn(state) is None:
            return
        solvers = [
            Solver(rules.name, state, seat, cls.max_nodes) for seat in range(len(state.hands))
        ]
        for _ in range(_CONTINUATIONS):
            for ending, more in cls._play_on(state, rng):
                yield cls(ending, setup, moves + more, solvers[ending.turn])

    @classmethod
    def _play_on(cls, state: Any, rng: Random) -> Iterator[tuple[Any, list[str]]]:
        """Play at random, except that nobody gets down to a last card while others hold many."""
        cards_left = rng.choice(_CARDS_LEFT)
        moves: list[str] = []
        while (seat := cls.rules.turn(state)) is not None:
            legal, total = list(cls.rules.legal_moves(state)), sum(map(len, state.hands))
            if total < cards_left - _WINDOW:
                return
            is_in_race = len(state.hands[seat]) in _SOLVER_HAND
            if total <= cards_left and len(legal) >= _MIN_MOVES and is_in_race:
                yield state, moves
            spare = len(state.hands[seat]) - (2 if total > cards_left else 0)
            plays = [move for move in legal if 0 < len(getattr(move, "cards", ())) < spare]
            move = rng.choice(plays) if plays and rng.random() < _PLAY_RATE else legal[0]
            state = cls.rules.play(state, move)
            moves.append(str(move))


class DouDizhuProver(CardProver):
    """The peasants play as one, as each can see the other's hand."""

    rules = GAMES["doudizhu"]
    max_nodes = 800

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
    max_nodes = 2000

    def get_key(self, state: Any) -> Hashable:
        return state.hands, state.turn, state.lead
