"""Choosing a move by search if possible, else by heuristics, else as a timeout would."""

import logging
import time
from concurrent.futures import BrokenExecutor
from typing import NamedTuple

from game import bots
from game.bots.move_request import MoveRequest, SearchBudget
from game.child_process import EngineProcess, wait_for_job
from game.live.engine_pool.search import SearchEngine
from game.rules.refusal import IllegalMove
from game.tables.state import TableState

logger = logging.getLogger(__name__)

HEURISTIC_TIMEOUT = 5.0
"""The heuristic process has hung if it finishes no job for this long."""
START_TIMEOUT = 60.0
"""Generous, since on a busy machine a replacement would be just as slow to start."""


class RankedMoves(NamedTuple):
    moves: list[str]
    """Best first."""
    plain: bool
    """Whether they come from a weaker player than the seat's level asks for."""


class EnginePool:
    def __init__(self, search: SearchEngine | None = None) -> None:
        self._search = search
        self._heuristic_process = EngineProcess()
        self._started_process: EngineProcess | None = None
        self._last_result_at = time.monotonic()

    async def rank_moves(self, table: TableState, is_advice: bool = False) -> RankedMoves:
        """Return moves for the seat on turn, at that seat's level (normal, for a person)."""
        assert table.running_match
        request = _build_move_request(table, is_advice)
        needs_search = bots.is_search_level(request.game, request.level)
        if self._search and needs_search:
            moves = await self._search.rank_moves(request)
            if moves is not None and _is_best_move_legal(table, moves):
                return RankedMoves(moves, plain=False)
        moves = await self._rank_by_heuristics(request)
        if moves is not None and _is_best_move_legal(table, moves):
            return RankedMoves(moves, plain=needs_search)
        return RankedMoves([str(table.rules.timeout_move(table.running_match.state))], plain=True)

    def stop(self) -> None:
        self._heuristic_process.kill()
        if self._search:
            self._search.stop()

    async def _rank_by_heuristics(self, request: MoveRequest) -> list[str] | None:
        """Return None on an error, or if the request crashes or hangs two processes in a row."""
        replaced_count = 0
        while replaced_count < 2:
            process = self._heuristic_process
            try:
                return await self._run_heuristic_job(process, request)
            except (BrokenExecutor, TimeoutError) as error:
                # Another request may have replaced it already.
                if process is self._heuristic_process:
                    logger.error("The quick computer process is replaced: %r", error)
                    process.kill()
                    self._heuristic_process = EngineProcess()
                    replaced_count += 1
            except Exception:
                logger.exception("The computer player failed, so it plays as on a timeout")
                break
        return None

    async def _run_heuristic_job(self, process: EngineProcess, request: MoveRequest) -> list[str]:
        # A trivial job, queued first, tells when a new process has imported `bots`.
        is_new = process is not self._started_process
        probe = process.submit(bots.get_default_seconds, request.game) if is_new else None
        job = process.submit(bots.rank_moves_by_heuristics, request)
        if probe:
            await wait_for_job(probe, START_TIMEOUT)
            self._started_process = process
        while True:
            waiting_since = time.monotonic()
            try:
                moves = await wait_for_job(job, HEURISTIC_TIMEOUT)
            except TimeoutError:
                # Keep waiting as long as the jobs ahead of ours are finishing.
                if self._last_result_at <= waiting_since:
                    raise
            else:
                self._last_result_at = time.monotonic()
                return moves


def _build_move_request(table: TableState, is_advice: bool) -> MoveRequest:
    """Return what the computer may know: the view of the seat on turn, and the moves so far."""
    match, seat, game = table.running_match, table.turn, table.terms.game
    assert match
    assert seat is not None
    history = tuple(zip(match.movers, match.moves, strict=True))
    view, player = table.rules.view(match.state, seat), table.seated_players[seat]
    budget = SearchBudget(bots.get_default_seconds(game))
    # A move for a person's seat is a hint or auto-play.
    is_advice = is_advice or not player.is_computer
    return MoveRequest(game, view, history, player.level, budget, is_advice)


def _is_best_move_legal(table: TableState, moves: list[str]) -> bool:
    # An illegal move would be refused again and again, and stall the table for good.
    assert table.running_match
    try:
        table.rules.play(table.running_match.state, table.rules.read_move(moves[0]))
    except (IllegalMove, IndexError):
        logger.exception("The computer player offered no legal move")
        return False
    return True
