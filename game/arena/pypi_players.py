"""Contestants that wrap players from PyPI. Teahouse does not install them."""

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


def _import_optional(module: str, install: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError as error:
        raise ContestantError(f"{error}; first run: {install}") from None


class RLCardPlayer(Contestant):
    """DouZero's rule-based baseline. It knows only the play of the cards, with no wild ones."""

    def __init__(self) -> None:
        install = "pip install rlcard==1.2.0 && pip install --no-deps douzero==1.1.0"
        self._agent = _import_optional("douzero.evaluation.rlcard_agent", install).RLCardAgent

    def choose_move(self, turn: Turn) -> str:
        view = turn.view
        if view.wild:
            raise ContestantError("“rlcard” does not play with wild cards")
        if view.stage != "playing":
            return str(Pass())
        names = ("landlord", "landlord_down", "landlord_up")
        moves = {tuple(_encode_ranks(move)): move for move in turn.legal_moves()}
        latest = [move for _, move in turn.history[:-3:-1]] if view.lead else [str(Pass())] * 2
        info_set = SimpleNamespace(
            player_hand_cards=_encode_ranks(" ".join(view.hand)),
            last_move=_encode_ranks(view.lead.move) if view.lead else [],
            last_two_moves=[_encode_ranks(move) for move in latest],
            last_pid=names[((view.lead.seat if view.lead else view.seat) - view.landlord) % 3],
            legal_actions=[list(move) for move in moves],
        )
        random.seed(turn.seed)
        return moves[tuple(self._agent(names[(view.seat - view.landlord) % 3]).act(info_set))]


def _encode_ranks(move: str) -> list[int]:
    return sorted(_DOUZERO_RANKS[RANK_OF[card]] for card in move.split() if card in RANK_OF)


class ThreatSpacePlayer(Contestant):
    """The threat-space player of `gomoku` 0.1.0. It has no time limit."""

    def __init__(self) -> None:
        install = "pip install gmpy2 flask-socketio && pip install --no-deps gomoku==0.1.0"
        self._board = _import_optional("gomoku.board", install).Board
        self._player_class = _import_optional("gomoku.player.threat_space", install).ThreatSpace

    def start_match(self) -> None:
        self._player = self._player_class()

    def choose_move(self, turn: Turn) -> str:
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
