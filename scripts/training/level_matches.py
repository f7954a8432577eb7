"""Plays whole matches between our own levels, bidding included."""

from collections.abc import Sequence
from typing import Any

from game import bots
from game.arena.openings import SeededRandom
from game.bots.move_request import History, Level, MoveRequest, SearchBudget
from game.records.format import FORMAT_VERSION
from game.rules import GAMES
from game.rules.options import Options, resolve_options

_RANDOM_STONES = {"gomoku": 2, "wuhu": 4}
"""Wuhu Qi's small board has so few openings of two stones that most matches would be repeats."""


def play_record(
    game: str, levels: Sequence[Level], seed: str, seconds: float, options: Options | None = None
) -> dict[str, Any]:
    """Return a finished match's record. The seats take `levels` in turn.

    On a board the first stones are any of the computer's suggestions, so that matches differ.
    """
    rules, rng = GAMES[game], SeededRandom(seed)
    options = resolve_options(rules.options, options or {})
    setup = rules.deal(options, rng)
    state = rules.start(options, setup)
    history: History = ()
    while (seat := rules.turn(state)) is not None:
        level, budget = levels[seat % len(levels)], SearchBudget(seconds, rng.getrandbits(31))
        moves = bots.rank_moves(MoveRequest(game, rules.view(state, seat), history, level, budget))
        is_random = len(history) < _RANDOM_STONES.get(game, 0)
        move = rules.read_move(rng.choice(moves) if is_random else moves[0])
        state, history = rules.play(state, move), (*history, (seat, str(move)))
    record = {"format": FORMAT_VERSION, "game": game, "options": options, "setup": setup}
    return record | {"moves": [move for _seat, move in history]}
