"""The match that the home page shows as it is played."""

from typing import Any, Literal, TypedDict

from django.db.models import Count, Q, QuerySet

from game import selectors
from game.models import IS_LISTED, IS_OPEN, Table
from game.rules.interface import Seat
from lobby.listing import Listing, serialize_table

CANDIDATES = 20
MAX_EVENTS = 5000
"""A longer log takes too long to replay, only to be shown on the home page."""
READS_AFTER_END = 8
"""How many more times a finished match is shown, so that its end is seen and a rematch follows."""


class LiveGame(Listing):
    turn: Seat | None
    view: Any


class LiveFrame(TypedDict):
    type: Literal["live"]
    people: int
    table: LiveGame | None


class LiveGameReader:
    """Follows one public match until it ends, and then chooses another."""

    def __init__(self) -> None:
        self._watcher: selectors.WatcherView | None = None
        self._reads_left = 0

    def read(self) -> LiveFrame:
        return LiveFrame(type="live", people=selectors.count_users_at_tables(), table=self._read())

    def _read(self) -> LiveGame | None:
        tables, watcher = _get_watchable_tables(), self._watcher
        table = tables.filter(pk=watcher.table_id).first() if watcher else None
        is_playing = table and table.phase == "playing"
        self._reads_left = READS_AFTER_END if is_playing else self._reads_left - 1
        if not (table and watcher) or self._reads_left < 0:
            self._watcher = None
            if not (table := _choose_table(tables)):
                return None
            watcher = self._watcher = selectors.WatcherView(table.pk)
            self._reads_left = READS_AFTER_END
        turn, view = watcher.read()
        return LiveGame(**serialize_table(table), turn=turn, view=view)


def _get_watchable_tables() -> QuerySet[Table]:
    """Return the public tables that anyone may watch, and that someone is at."""
    tables = Table.objects.filter(IS_OPEN, IS_LISTED, connections__isnull=False)
    return tables.exclude(Q(terms__locked=True) | Q(terms__max_watchers=0)).distinct()


def _choose_table(tables: QuerySet[Table]) -> Table | None:
    """Of the newest tables in play, return the one with the most people at it."""
    newest = tables.filter(phase="playing", seq__lte=MAX_EVENTS).order_by("-pk")
    candidates = Table.objects.filter(pk__in=list(newest.values_list("pk", flat=True)[:CANDIDATES]))
    return candidates.annotate(people=Count("connections")).order_by("-people", "-pk").first()
