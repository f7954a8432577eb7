"""Exact search of card endings, in plain Python, under any house rules."""

from game.bots.endings.hidden_hands import find_sure_wins, put_wins_first
from game.bots.endings.model import OutOfNodes
from game.bots.endings.open_hands import Solver

__all__ = ["OutOfNodes", "Solver", "find_sure_wins", "put_wins_first"]
