"""Computer players think in a process of their own, never on the event loop."""

import asyncio
import logging
import multiprocessing
import os
import signal
import threading
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

from game import bots
from game.tables.model import Table

logger = logging.getLogger(__name__)


class Thinker:
    def __init__(self) -> None:
        self._pool = _new_pool()

    async def rank_moves(self, table: Table) -> list[str]:
        """Return moves for the seat on turn, best first, from that seat's view alone."""
        assert table.running
        state, pool = table.running.state, self._pool
        view = table.rules.view(state, table.turn)
        try:
            moves = await asyncio.wrap_future(pool.submit(bots.suggest, table.terms.game, view))
            # A move that the rules refuse would stall the table for good.
            table.rules.play(state, table.rules.read_move(moves[0]))
            return moves
        except Exception as error:
            logger.exception("The computer player failed, so it plays as on a timeout")
            if isinstance(error, BrokenExecutor) and pool is self._pool:
                self._pool = _new_pool()
            return [str(table.rules.timeout_move(state))]

    def stop(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)


def _new_pool() -> ProcessPoolExecutor:
    # A fork would copy the server's threads' locks and its sockets.
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _follow_the_server)


def _follow_the_server() -> None:
    """End when the server does, even if it is killed, and leave Ctrl-C to it."""

    def wait() -> None:
        server = multiprocessing.parent_process()
        assert server
        server.join()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
