"""Work out every winning move that a solver can reach, and the longest defence to each."""

import math
from collections import Counter
from collections.abc import Hashable
from typing import Any

from review.puzzles.catalogue import ANY_OTHER_MOVE, Branch, Position, get_move_key
from scripts.puzzles.prover import Prover, Unsuitable, choose_heuristic_move

MAX_POSITIONS = 40
MAX_PLIES = 40
_MIN_FIRST_BITS = 1
"""At least half of the first moves must fail."""
_MIN_DECISIONS = 2
_SURPRISE_BITS = 1.5
"""What a turn adds to the effort if its obvious move is wrong."""


class SolutionTree:
    """The solver's turns in one puzzle. Raises Unsuitable unless the puzzle is worth solving."""

    def __init__(self, prover: Prover) -> None:
        self._prover, self._rules = prover, prover.rules
        self._options: dict[Hashable, list[tuple[str, Any]]] = {}
        self._bounds: dict[Hashable, tuple[int, float]] = {}
        self._indexes: dict[Hashable, int] = {}
        self._turns: list[tuple[Any, dict[str, Branch]]] = []
        if not prover.wins(prover.state) or self._count_bits(prover.state) < _MIN_FIRST_BITS:
            raise Unsuitable
        self._add_turn(prover.state, ())
        self.effort = self._measure_effort()

    def list_positions(self) -> tuple[Position, ...]:
        return tuple(Position(wins, self._refute_rest(state, wins)) for state, wins in self._turns)

    def _add_turn(self, state: Any, path: tuple[Hashable, ...]) -> int:
        """Add a turn of the solver's and all that follow it. Return its index."""
        key = self._prover.get_key(state)
        # A way back to an earlier position could be repeated into a draw.
        if key in path or len(self._turns) > MAX_POSITIONS:
            raise Unsuitable
        if key not in self._indexes:
            wins: dict[str, Branch] = {}
            self._indexes[key] = len(self._turns)
            self._turns.append((state, wins))
            for move, after in sorted(self._list_options(state), key=self._get_option_length):
                replies, after = self._defend(after)
                is_won = self._rules.turn(after) is None
                index = None if is_won else self._add_turn(after, (*path, key))
                wins[get_move_key(self._rules.name, move)] = Branch(replies, index)
        return self._indexes[key]

    def _defend(self, state: Any) -> tuple[tuple[str, ...], Any]:
        """Play on to the solver's next turn. Opponents hold out longest, and a partner hurries."""
        replies = []
        while (seat := self._rules.turn(state)) is not None:
            if seat == self._prover.seat and not self._prover.is_formality(state):
                break
            options = self._list_options(state)
            # Among equals, the last is the strongest play, and a pass comes first.
            choose = min if self._prover.is_ally(seat) else max
            move, state = choose(options[::-1], key=self._get_option_length)
            replies.append(move)
        return tuple(replies), state

    def _list_options(self, state: Any) -> list[tuple[str, Any]]:
        """List the moves, and the states after them, that keep the solver's win."""
        key = self._prover.get_key(state)
        if key not in self._options:
            if len(self._options) > self._prover.max_states:
                raise Unsuitable
            moves = self._prover.list_moves(state)
            options = [(str(move), self._rules.play(state, move)) for move in moves]
            if self._is_ally_on_turn(state):
                options = [option for option in options if self._prover.wins(option[1])]
            self._options[key] = options
        return self._options[key]

    def _is_ally_on_turn(self, state: Any) -> bool:
        seat = self._rules.turn(state)
        return seat is not None and self._prover.is_ally(seat)

    def _get_option_length(self, option: tuple[str, Any]) -> float:
        """Return how long a won position lasts with the best play on both sides."""
        if (length := self._prover.get_length(option[1])) is not None:
            return length
        for plies in range(MAX_PLIES):
            if self._wins_within(option[1], plies):
                return plies
        raise Unsuitable

    def _wins_within(self, state: Any, plies: int) -> bool:
        if self._rules.turn(state) is None:
            return True
        key = self._prover.get_key(state)
        least, most = self._bounds.get(key, (1, math.inf))
        if not least <= plies < most:
            return plies >= most
        combine = any if self._is_ally_on_turn(state) else all
        wins = combine(self._wins_within(s, plies - 1) for _, s in self._list_options(state))
        self._bounds[key] = (least, plies) if wins else (plies + 1, most)
        return wins

    def _count_bits(self, state: Any) -> float:
        """Return how unlikely a guess is to win. The moves that are not searched count as one."""
        searched = len(list(self._prover.list_moves(state)))
        choices = min(searched + 1, len(list(self._rules.legal_moves(state))))
        return math.log2(choices / len(self._list_options(state)))

    def _measure_effort(self) -> float:
        """Add up how hard each turn of the quickest solution is to guess."""
        effort, decisions = 0.0, 0
        index: int | None = 0
        while index is not None:
            state, wins = self._turns[index]
            if bits := self._count_bits(state):
                obvious = choose_heuristic_move(self._rules, state, self._prover.obvious_level, 0)
                is_surprise = get_move_key(self._rules.name, obvious) not in wins
                effort, decisions = effort + bits + is_surprise * _SURPRISE_BITS, decisions + 1
            index = next(iter(wins.values())).position
        if decisions < _MIN_DECISIONS:
            raise Unsuitable
        return effort

    def _refute_rest(self, state: Any, wins: dict[str, Branch]) -> dict[str, tuple[str, ...]]:
        moves = {get_move_key(self._rules.name, str(m)): m for m in self._rules.legal_moves(state)}
        replies = {
            key: self._refute(self._rules.play(state, move))
            for key, move in moves.items()
            if key not in wins
        }
        if not replies:
            return {}
        ((commonest, _),) = Counter(replies.values()).most_common(1)
        rarer = {key: moves for key, moves in replies.items() if moves != commonest}
        return {ANY_OTHER_MOVE: commonest, **rarer}

    def _refute(self, state: Any) -> tuple[str, ...]:
        replies = []
        while self._rules.turn(state) not in (None, self._prover.seat):
            move = self._prover.refute(state)
            state = self._rules.play(state, move)
            replies.append(str(move))
        return tuple(replies)
