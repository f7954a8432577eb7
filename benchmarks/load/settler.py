"""One process of the settlements scenario, which ends and starts matches with no sockets.

It runs in Django's shell. It reads each order as a line of JSON, and prints what it counted.
"""

import json
import random
import sys
import threading
import time
from collections import Counter, deque
from collections.abc import Sequence
from functools import partial

from django.db import OperationalError
from psycopg.errors import LockNotAvailable

from accounts.models import User
from accounts.ranking.tally import tally_matches
from benchmarks.load import fixtures
from game.live.database import call_and_release_connection
from game.models import Table
from game.records.format import Ending
from game.selectors import build_identity
from game.storage import event_store
from game.storage.event_store import TableChange
from game.storage.limits import load_table_limits
from game.tables import gameplay, seating
from game.tables.pending_change import Action, PendingChange
from game.tables.state import ConnectionInfo

_LOCK_TIMEOUT = 0.001
"""The shortest that PostgreSQL takes. A settlement that meets it is counted, and tried again."""


class Tables:
    """Gomoku tables of members or of guests, each with a match in play."""

    def __init__(self, first: int, count: int, rated: bool) -> None:
        fixtures.create_tables("gomoku", first, count, rated)
        numbers = range(first, first + count)
        ids = dict(Table.objects.values_list("code", "pk"))
        names = [f"player-{number}-{seat}" for number in numbers for seat in range(2)]
        users = User.objects.in_bulk(names, field_name="username")
        self._ids = deque(ids[str(fixtures.FIRST_CODE + number)] for number in numbers)
        self._states = {key: event_store.load_table(key) for key in self._ids}
        self._limits, self._rng = load_table_limits(), random.Random(first)
        self._counts: Counter[str] = Counter()
        for seat in range(2):
            players = (users[name] for name in names[seat::2])
            self._commit(self._ids, [partial(_connect, user=user) for user in players])
        self._commit(self._ids, [gameplay.start_match] * count)
        assert all(state.match and state.match.rated == rated for state in self._states.values())

    def play(self, seconds: float, batch_size: int, interval: float) -> Counter[str]:
        """End a batch of matches in one commit and start the next in another, each `interval`."""
        self._counts, began = Counter(), time.monotonic()
        while (elapsed := time.monotonic() - began) < seconds:
            time.sleep(max(0, self._counts["matches"] / batch_size * interval - elapsed))
            self._ids.rotate(batch_size)
            batch = [self._ids[place] for place in range(batch_size)]
            endings = (Ending("resign", self._rng.randrange(2)) for _ in batch)
            self._commit(batch, [partial(gameplay.end_match_early, ending=e) for e in endings])
            self._commit(batch, [gameplay.start_match] * batch_size)
            self._counts["matches"] += batch_size
        return self._counts

    def _commit(self, table_ids: Sequence[int], actions: Sequence[Action]) -> None:
        changes = []
        for key, action in zip(table_ids, actions, strict=True):
            action(pending := PendingChange(self._states[key], time.time(), self._limits))
            changes.append(TableChange(key, self._states[key], pending))
            self._states[key] = pending.table
        commit = partial(event_store.commit_changes, changes)
        try:
            stored = call_and_release_connection(partial(commit, _LOCK_TIMEOUT))
        except OperationalError as error:
            if not isinstance(cause := error.__cause__, LockNotAvailable):
                raise
            # PostgreSQL names the row that it waited for. It also locks a file to lengthen it.
            is_row = "tuple" in (cause.diag.context or "")
            self._counts["row_waits" if is_row else "other_waits"] += 1
            stored = call_and_release_connection(commit)
        assert all(stored)


def obey_orders(number: int, count: int) -> None:
    """Set up `count` tables of guests and as many of members, then play as told."""
    tables = {rated: Tables((2 * number + rated) * count, count, rated) for rated in (False, True)}
    threading.Thread(target=_tally_every_second, daemon=True).start()
    print("{}", flush=True)
    for line in sys.stdin:
        rated, *order = json.loads(line)
        counts = tables[rated].play(*order)
        call_and_release_connection(tally_matches)  # The window includes the last matches' tally.
        print(json.dumps(counts), flush=True)


def _tally_every_second() -> None:
    while True:
        call_and_release_connection(tally_matches)
        time.sleep(1)


def _connect(change: PendingChange, user: User) -> None:
    seating.connect(change, ConnectionInfo(str(user.pk), build_identity(user), "settler", False))
