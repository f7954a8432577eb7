"""How long a computer pauses before its move, so that it seems to think about a hard choice.

At cards this reads only a watcher's view. So the pause says nothing about the computer's hand, and
a forced pass takes just as long as a chosen one.
"""

from collections.abc import Callable
from random import Random
from typing import Any

from game.rules.bigtwo.view import View as BigTwoView
from game.rules.doudizhu.view import View as DouDizhuView
from game.rules.gomoku.lines import GRID, LINES, count_run
from game.rules.gomoku.view import View as GomokuView
from game.rules.interface import AnyRules, Seat
from game.rules.wuhu.view import View as WuhuView

MAX_FACTOR = 3.5
"""The longest pause, as a multiple of the shortest."""
_UNKNOWN_DIFFICULTY = 0.3


def compute_pause_factor(rules: AnyRules, state: Any, seed: str) -> float:
    """Return the pause of the seat on turn, from 1 to MAX_FACTOR. The seed varies it."""
    seat = rules.turn(state)
    assert seat is not None
    difficulty = _UNKNOWN_DIFFICULTY
    if estimate := _DIFFICULTY_ESTIMATES.get(rules.name):
        difficulty = estimate(rules.view(state, seat if rules.is_board_game else None), seat)
    return 1 + (MAX_FACTOR - 1) * difficulty * Random(seed).uniform(0.4, 1)


def _estimate_cards(view: DouDizhuView | BigTwoView, seat: Seat) -> float:
    """A lead is harder than a reply, and a long hand than a short one. So is a close finish."""
    held, lead = view.counts[seat], view.lead
    if held == 1 or (lead and (len(lead.cards) > held or {"BJ", "RJ"} <= set(lead.cards))):
        return 0
    is_close = any(count <= 2 for other, count in enumerate(view.counts) if other != seat)
    return (0.1 if lead else 0.4) + 0.3 * held / 20 + 0.3 * is_close


def _estimate_gomoku(view: GomokuView, _seat: Seat) -> float:
    """The opening is easy, and so is completing or blocking a four."""
    for names in (view.black, view.white):
        stones = frozenset(map(GRID.read, names))
        for point in stones.intersection(map(GRID.read, view.placed[-2:])):
            if any(sum(count_run(stones, ray) for ray in line) >= 3 for line in LINES[point]):
                return 0
    return min(1, len(view.placed) / 20)


def _estimate_wuhu(view: WuhuView, _seat: Seat) -> float:
    """More moves to choose from are harder, except on a nearly empty board."""
    opening = len(view.placed) / 10 if view.stage == "placing" else 1
    return min(1, opening, (len(view.moves) - 1) / 16)


_DIFFICULTY_ESTIMATES: dict[str, Callable[[Any, Seat], float]] = {
    "doudizhu": _estimate_cards,
    "bigtwo": _estimate_cards,
    "gomoku": _estimate_gomoku,
    "wuhu": _estimate_wuhu,
}
"""Each returns how hard a choice is, from 0 to 1."""
