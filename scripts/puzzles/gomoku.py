"""Gomoku puzzles: races in which the solver wins by fours, and loses by any other move."""

from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from itertools import count
from random import Random

from game.rules import GAMES
from game.rules.gomoku.lines import GRID
from game.rules.gomoku.state import Place, State
from scripts.puzzles import fours
from scripts.puzzles.prover import Prover, Unsuitable, get_default_options

_RULES = GAMES["gomoku"]
_CENTRE = fours.pack(y * GRID.size + x for y in range(5, 10) for x in range(5, 10))
_OPENING_STONES = 4
_WISH_RATE = 0.85
_MAX_STONES = 56
_SCREENING_NODES, _PROVING_NODES = 120, 20_000
_MAX_FOURS = 8
"""With more ways to make a four, their orders are too many to store."""


class GomokuProver(Prover):
    rules = _RULES
    obvious_level = "normal"

    def __init__(self, state: State, moves: Iterable[str]) -> None:
        super().__init__(state, {}, moves)
        self._search = fours.FoursSearch(_PROVING_NODES)

    def wins(self, state: State) -> bool:
        if state.stage == "over":
            return state.turn == self.seat
        own, other = _pack(state)
        if state.turn == self.seat:
            return bool(self._search.find_winning_point(own, other))
        if fours.find_threats(own, other).fives or not fours.find_threats(other, own).fives:
            return False
        return all(self.wins(_RULES.play(state, move)) for move in self.list_moves(state))

    def get_key(self, state: State) -> Hashable:
        return state.stones

    def list_moves(self, state: State) -> list[Place]:
        """List a five, or else the block of a five, or else the fours."""
        own, other = _pack(state)
        threats = fours.find_threats(own, other)
        urgent = threats.fives or fours.find_threats(other, own).fives
        return [Place(fours.unpack(bit)) for bit in fours.split_bits(urgent) or threats.fours]

    def is_formality(self, state: State) -> bool:
        return bool(fours.find_threats(*_pack(state)).fives)

    def refute(self, state: State) -> Place:
        point = self._search.find_winning_point(*_pack(state))
        return Place(fours.unpack(point)) if point else self.list_moves(state)[0]


def find_candidates(rng: Random) -> Iterator[Prover]:
    """Play a match, and yield its races, longest first.

    Each is a position of the match and one more stone: an attack that comes a move too late.
    """
    races = []
    placed: list[int] = []
    for defender, solver, stone in _play_match(rng):
        with suppress(Unsuitable):
            for attack in _list_late_attacks(defender, solver):
                if length := _measure_race(solver, defender | attack):
                    races.append((length + rng.random(), [*placed, fours.unpack(attack)]))
        placed.append(fours.unpack(stone))
    for _, points in sorted(races, reverse=True):
        state = _RULES.start(get_default_options(_RULES), {})
        for point in points:
            state = _RULES.play(state, Place(point))
        yield GomokuProver(state, GRID.names(points))


def _list_late_attacks(defender: int, solver: int) -> list[int]:
    """List the defender's open threes, if the solver already threatens a win by several fours."""
    attacks = fours.find_open_rows(defender, solver, 2)
    if not attacks or len(fours.find_threats(solver, defender).fours) > _MAX_FOURS:
        return []
    search = fours.FoursSearch(_SCREENING_NODES)
    if search.find_winning_point(solver, defender, 1):
        return []
    return fours.split_bits(attacks) if search.find_winning_point(solver, defender) else []


def _measure_race(solver: int, defender: int) -> int:
    """Return how many fours the solver needs, or 0 unless that is the only way to survive."""
    search = fours.FoursSearch(_SCREENING_NODES)
    if not (search.needs_fours(solver, defender) and search.find_winning_point(solver, defender)):
        return 0
    return next(n for n in count(1) if search.find_winning_point(solver, defender, n))


def _play_match(rng: Random) -> Iterator[tuple[int, int, int]]:
    """Yield the mover's stones, the other side's and the move, until one side is sure to win.

    The players make and block open rows, and never look for fours. So wins by fours pile up.
    """
    own = other = 0
    for ply in range(_MAX_STONES):
        defences = fours.find_defences(own, other)
        if not defences or fours.find_threats(own, other).fives:
            return
        attack, block = (fours.find_open_rows(*sides, 2) for sides in ((own, other), (other, own)))
        build, crowd = (fours.find_open_rows(*sides, 1) for sides in ((own, other), (other, own)))
        # Each wish in turn narrows the choice, if it can. Some are skipped, for variety.
        wishes = [
            attack & block,
            attack & build,
            block & build,
            attack,
            block,
            build & crowd,
            build,
        ]
        points = defences & ~(own | other)
        for wish in wishes if ply >= _OPENING_STONES else [_CENTRE]:
            if points & wish and (wish == _CENTRE or rng.random() < _WISH_RATE):
                points &= wish
        stone = rng.choice(fours.split_bits(points))
        yield own, other, stone
        own, other = other, own | stone


def _pack(state: State) -> tuple[int, int]:
    """Return the stones of the side to move, and the other side's."""
    return fours.pack(state.stones[state.colour]), fours.pack(state.stones[1 - state.colour])
