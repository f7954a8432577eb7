"""Wuhu Qi puzzles: endings of up to eight stones, judged by the engine's table of all of them."""

from collections.abc import Hashable, Iterator
from random import Random

from game.bots.engines.wuhu.bitboards import pack_points
from game.rules import GAMES
from game.rules.boards import COLOURS, Stones
from game.rules.interface import Setup
from game.rules.wuhu.moves import Move
from game.rules.wuhu.patterns import GRID
from game.rules.wuhu.state import State
from scripts.puzzles.prover import Prover, get_default_options
from scripts.puzzles.wuhu_endings import find_narrow_win, load_table, look_up

_RULES = GAMES["wuhu"]
_STARTING_STONES = ((4, 4), (4, 4), (4, 4), (4, 3), (4, 3), (5, 3), (3, 3))
_MIN_STEPS = range(2, 7)


class WuhuProver(Prover):
    rules = _RULES
    obvious_level = "easy"

    def wins(self, state: State) -> bool:
        return _get_value(state, self.seat) > 0

    def get_key(self, state: State) -> Hashable:
        return state.live, state.turn, state.owed

    def get_identity(self) -> Hashable:
        return _look_up(self.state)

    def get_length(self, state: State) -> float:
        """Measure a win by the steps to the next capture, which is what the table knows."""
        return -_get_value(state, self.seat)

    def refute(self, state: State) -> Move:
        """Choose the quickest win, or else a draw."""
        moves: Iterator[Move] = _RULES.legal_moves(state)
        return max(moves, key=lambda move: _get_value(_RULES.play(state, move), state.turn))


def find_candidates(rng: Random) -> Iterator[Prover]:
    """Play endings from scattered stones, and yield a narrow win in which some steps lose."""
    min_steps, sizes = rng.choice(_MIN_STEPS), rng.choice(_STARTING_STONES)
    found = find_narrow_win(load_table(), sizes, min_steps, rng.getrandbits(31))
    if any(found):
        own, other = (frozenset(p for p in GRID.points if bits >> p & 1) for bits in found)
        turn = rng.randrange(2)
        setup = _build_setup((other, own) if turn else (own, other), turn)
        yield WuhuProver(_RULES.start(get_default_options(_RULES), setup), setup)


def _build_setup(stones: tuple[Stones, ...], turn: int) -> Setup:
    names = (" ".join(GRID.names(sorted(points))) for points in stones)
    return {**dict(zip(COLOURS, names, strict=True)), "turn": COLOURS[turn]}


def _get_value(state: State, seat: int) -> float:
    """Return above 0 if `seat` wins and below 0 if it loses. It is larger the sooner that shows."""
    if state.stage == "over":
        return 0 if state.loser is None else -2 if state.loser == seat else 2
    if state.owed:
        captures = _RULES.legal_moves(state)
        value = max(_get_value(_RULES.play(state, move), state.turn) for move in captures)
    else:
        _, steps = _look_up(state)
        value = steps and 1 / steps
    return value if seat == state.turn else -value


def _look_up(state: State) -> tuple[int, int]:
    """Return the ending's number, and the steps to its next capture: above 0 if the mover wins."""
    own, other = (pack_points(state.live[side]) for side in (state.turn, state.opponent))
    return look_up(load_table(), own, other)
