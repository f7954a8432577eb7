"""Computer players think in processes of their own, never on the event loop."""

import logging
import time
from concurrent.futures import BrokenExecutor
from typing import NamedTuple

from game import bots
from game.bots.request import MoveRequest, SearchBudget
from game.live.engine_pool.process import Workshop, result_of
from game.live.engine_pool.search import Searcher
from game.rules.refusal import IllegalMove
from game.tables.state import TableState

logger = logging.getLogger(__name__)

QUICK_TIMEOUT = 5.0
"""A quick process that answers nobody for this long has hung."""
START_TIMEOUT = 60.0
"""On a busy machine, each replacement would be as slow to start as the last."""


class RankedMoves(NamedTuple):
    moves: list[str]
    """Best first."""
    plain: bool
    """Whether they come from a weaker player than the seat's level."""


class EnginePool:
    def __init__(self, searcher: Searcher | None = None) -> None:
        self._searcher = searcher
        self._workshop = Workshop()
        self._started: Workshop | None = None
        self._answered_at = time.monotonic()

    async def answer(self, table: TableState) -> RankedMoves:
        """Return moves for the seat on turn. A person's seat has the normal level."""
        assert table.running_match
        question = _question(table)
        needs_search = bots.is_search_level(question.game, question.level)
        if self._searcher and needs_search:
            moves = await self._searcher.rank_moves(question)
            if moves is not None and _is_sound(table, moves):
                return RankedMoves(moves, plain=False)
        moves = await self._answer_quickly(question)
        if moves is not None and _is_sound(table, moves):
            return RankedMoves(moves, plain=needs_search)
        return RankedMoves([str(table.rules.timeout_move(table.running_match.state))], plain=True)

    def stop(self) -> None:
        self._workshop.close()
        if self._searcher:
            self._searcher.stop()

    async def _answer_quickly(self, question: MoveRequest) -> list[str] | None:
        """Replace a process that crashes or hangs, and give up if this question ends two."""
        replaced = 0
        while replaced < 2:
            workshop = self._workshop
            try:
                return await self._ask(workshop, question)
            except (BrokenExecutor, TimeoutError) as error:
                if workshop is self._workshop:
                    logger.error("The quick computer process is replaced: %r", error)
                    workshop.close()
                    self._workshop, replaced = Workshop(), replaced + 1
            except Exception:
                logger.exception("The computer player failed, so it plays as on a timeout")
                break
        return None

    async def _ask(self, workshop: Workshop, question: MoveRequest) -> list[str]:
        # Any small job of `bots` tells when the process has started and imported the players.
        start = workshop is not self._started and workshop.submit(
            bots.get_default_seconds, question.game
        )
        job = workshop.submit(bots.rank_moves_by_heuristics, question)
        if start:
            await result_of(start, START_TIMEOUT)
            self._started = workshop
        while True:
            waiting_since = time.monotonic()
            try:
                moves = await result_of(job, QUICK_TIMEOUT)
            except TimeoutError:
                # A long queue that moves is no hang.
                if self._answered_at <= waiting_since:
                    raise
            else:
                self._answered_at = time.monotonic()
                return moves


def _question(table: TableState) -> MoveRequest:
    """The seat's view and the moves made in the open are all that leave this process."""
    match, seat, game = table.running_match, table.turn, table.terms.game
    assert match
    assert seat is not None
    history = tuple(zip(match.movers, match.moves, strict=True))
    view, level = table.rules.view(match.state, seat), table.seated_players[seat].level
    return MoveRequest(game, view, history, level, SearchBudget(bots.get_default_seconds(game)))


def _is_sound(table: TableState, moves: list[str]) -> bool:
    """A move that the rules refuse would stall the table for good."""
    assert table.running_match
    try:
        table.rules.play(table.running_match.state, table.rules.read_move(moves[0]))
    except (IllegalMove, IndexError):
        logger.exception("The computer player offered no legal move")
        return False
    return True
