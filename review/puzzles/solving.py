"""Follow a solver's moves through a puzzle. Nothing here uses Django."""

from collections.abc import Iterable
from typing import Any, Literal, TypeAlias

import msgspec

from game.records.verifier import ReplayedMatch, replay_record
from game.rules import get_rules
from review.puzzles.catalogue import ANY_OTHER_MOVE, Position, Puzzle, get_move_key

Outcome: TypeAlias = Literal["unfinished", "wrong", "solved"]


class Line:
    """The moves played from a puzzle's start: the solver's, and the replies to them."""

    def __init__(self, puzzle: Puzzle) -> None:
        start = replay_record(msgspec.to_builtins(puzzle.record))
        assert isinstance(start, ReplayedMatch)
        seat = start.rules.turn(start.state)
        assert seat is not None
        self.puzzle, self.rules, self.seat = puzzle, get_rules(puzzle.game), seat
        self.states: list[Any] = [start.state]
        self.moves: list[str] = []
        self.outcome: Outcome = "unfinished"
        self._position: Position = puzzle.positions[0]

    def follow(self, moves: Iterable[str]) -> None:
        """Play the solver's moves, up to the first wrong one. Raises IllegalMove."""
        for text in moves:
            key = get_move_key(self.puzzle.game, self.append(text))
            if key not in self._position.wins:
                refutations = self._position.refutations
                for reply in refutations.get(key, refutations[ANY_OTHER_MOVE]):
                    self.append(reply)
                self.outcome = "wrong"
                return
            branch = self._position.wins[key]
            for reply in branch.replies:
                self.append(reply)
            if branch.position is None:
                self.outcome = "solved"
            else:
                self._position = self.puzzle.positions[branch.position]

    def append(self, text: str) -> str:
        """Play any seat's move without judging it. Return it in standard notation."""
        move = self.rules.read_move(text)
        self.states.append(self.rules.play(self.states[-1], move))
        self.moves.append(str(move))
        return str(move)

    def find_best_move(self) -> str:
        """Return the first of the winning moves. The line must be unfinished."""
        best = next(iter(self._position.wins))
        moves = map(str, self.rules.legal_moves(self.states[-1]))
        return next(move for move in moves if get_move_key(self.puzzle.game, move) == best)

    def finish(self) -> None:
        """Play the best moves to the end."""
        while self.outcome == "unfinished":
            self.follow([self.find_best_move()])
