"""The game's models. A table's `Event` rows are the source of truth for its state.

Its other rows are derived from them, and written in the same transaction.
"""

from game.models.erasures import PendingErasure, TableVisitor
from game.models.matches import Match, Result
from game.models.recounts import RatingRecount, RewardRecount
from game.models.reports import ChatReport
from game.models.tables import IS_LISTED, IS_OPEN, Event, ListedSeat, Table
from game.models.workers import Connection, Pulse, Worker

__all__ = [
    "IS_LISTED",
    "IS_OPEN",
    "ChatReport",
    "Connection",
    "Event",
    "ListedSeat",
    "Match",
    "PendingErasure",
    "Pulse",
    "RatingRecount",
    "Result",
    "RewardRecount",
    "Table",
    "TableVisitor",
    "Worker",
]
