"""Players from PyPI, for measuring only. Teahouse does not install them."""

import contextlib
import io
import random
from importlib import import_module
from types import ModuleType, SimpleNamespace

from game.arena.interface import Contestant, ContestantError, Turn
from game.rules.cards import Pass
from game.rules.doudizhu.ranks import RANK_OF
from game.rules.gomoku.lines import GRID

_DOUZERO_RANKS = (*range(3, 15), 17, 20, 30)


def _load(module: str, install: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError as error:
        raise ContestantError(f"{error}; first run: {install}") from None


class RLCard(Contestant):
    """DouZero's rule-based baseline. It knows only the play of the cards, with no wild ones."""

    def __init__(self) -> None:
        install = "pip install rlcard==1.2.0 && pip install --no-deps douzero==1.1.0"
        self._agent = _load("douzero.evaluation.rlcard_agent", install).RLCardAgent

    def move(self, turn: Turn) -> str:
        view = turn.view
        if view.wild:
            raise ContestantError("“rlcard” does not play with wild cards")
        if view.stage != "playing":
            return str(Pass())
        names = ("landlord", "landlord_down", "landlord_up")
        moves = {tuple(_numbers(move)): move for move in turn.legal_moves()}
        latest = [move for _, move in turn.history[:-3:-1]] if view.lead else [str(Pass())] * 2
        known = SimpleNamespace(
            player_hand_cards=_numbers(" ".join(view.hand)),
            last_move=_numbers(view.lead.move) if view.lead else [],
            last_two_moves=[_numbers(move) for move in latest],
            last_pid=names[((view.lead.seat if view.lead else view.seat) - view.landlord) % 3],
            legal_actions=[list(move) for move in moves],
        )
        random.seed(turn.seed)
        return moves[tuple(self._agent(names[(view.seat - view.landlord) % 3]).act(known))]


def _numbers(move: str) -> list[int]:
    return sorted(_DOUZERO_RANKS[RANK_OF[card]] for card in move.split() if card in RANK_OF)


class PypiGomoku(Contestant):
    """The threat-space player of `gomoku` 0.1.0. It takes the time that it needs."""

    def __init__(self) -> None:
        install = "pip install gmpy2 flask-socketio && pip install --no-deps gomoku==0.1.0"
        self._board = _load("gomoku.board", install).Board
        self._kind = _load("gomoku.player.threat_space", install).ThreatSpace

    def begin(self) -> None:
        self._player = self._kind()

    def move(self, turn: Turn) -> str:
        board = self._board()
        for name in turn.view.placed:
            board.move_index(GRID.read(name))
        # It would follow a stored line even onto a point that has since been taken.
        if not all(board.is_valid_index(step.gain_square) for step in self._player.winning_line):
            self._player.winning_line = []
        random.seed(turn.seed)
        with contextlib.redirect_stdout(io.StringIO()):
            chosen = self._player.make_move(board)
        return GRID.name(chosen[0] * GRID.size + chosen[1] if isinstance(chosen, tuple) else chosen)
