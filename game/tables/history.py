"""Answers the `moves` and `positions` commands, which look back over the current match."""

from typing import Any

from game.rules.refusal import Refusal, gettext_noop
from game.tables import frames
from game.tables.state import MatchState, TableState

POSITIONS_PER_FRAME = 10


class MatchHistory:
    """One socket's look back. It keeps the states, so that no move is replayed twice."""

    def __init__(self) -> None:
        self._key: tuple[str, int] | None = None
        self._states: list[Any] = []
        """The state before each move, and after the last."""

    def list_moves(self, table: TableState, start: int) -> frames.Moves:
        """Return the moves from ply `start` on. Every move is made in the open."""
        match = self._catch_up(table)
        moves = [
            frames.PlayedMove(
                match.movers[ply], match.moves[ply], getattr(self._states[ply], "stage", None)
            )
            for ply in range(start, match.ply)
        ]
        return frames.Moves(match.id, match.epoch, start, moves)

    def list_positions(self, table: TableState, start: int) -> frames.Positions:
        """Return a watcher's view of a few positions, from ply `start` on."""
        rules = table.rules
        if not rules.is_board_game:
            raise Refusal("no_positions", gettext_noop("only a board game shows earlier positions"))
        match = self._catch_up(table)
        views = [rules.view(s, None) for s in self._states[start : start + POSITIONS_PER_FRAME]]
        return frames.Positions(match.id, match.epoch, start, views)

    def _catch_up(self, table: TableState) -> MatchState:
        match, rules = table.match, table.rules
        if match is None:
            raise Refusal("no_match", gettext_noop("no match is being played"))
        if self._key != (match.id, match.epoch):
            self._key = match.id, match.epoch
            self._states = [rules.start(table.terms.options, match.setup)]
        for move in match.moves[len(self._states) - 1 :]:
            self._states.append(rules.play(self._states[-1], rules.read_move(move)))
        return match
