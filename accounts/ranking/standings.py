"""Write the rows of leaderboards, and keep the tallies in step with them."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Set
from contextlib import contextmanager
from datetime import timedelta
from itertools import chain
from typing import TypeAlias

from django.db import transaction
from django.db.models import Count
from msgspec import Struct

from accounts import sql
from accounts.models import Standing, Tally, User
from accounts.ranking.leaderboards import DAY_PREFIX, get_day_period
from accounts.site_time import site_date

StandingKey: TypeAlias = tuple[int, str]
"""A user's id and a leaderboard's key."""
DAYS_KEPT = 3
"""Today and yesterday are shown. A third is kept, as a change of time zone can step a day back."""
_SELECT_STANDINGS = (
    "SELECT id, user_id, board, value, matches, wins, provisional, listed"
    " FROM accounts_standing WHERE user_id IN %s AND board IN %s"
)
_SELECT_ACTIVE = "SELECT id FROM accounts_user WHERE id IN %s AND is_active"
_REPLACE_STANDING = "ON CONFLICT (user_id, board) DO UPDATE SET " + ", ".join(
    f"{name} = excluded.{name}" for name in ("value", "matches", "wins", "provisional", "listed")
)
_ADD_TO_TALLY = (
    "ON CONFLICT (board, value) DO UPDATE SET players = accounts_tally.players + excluded.players"
)


class StandingRow(Struct):
    """A `Standing`, which is far quicker to make than the model's object."""

    id: int | None
    user_id: int
    board: str
    value: int = 0
    matches: int = 0
    wins: int = 0
    provisional: bool = False
    listed: bool = True


class _TallyChange(Struct):
    board: str
    value: int
    players: int


def lock_leaderboards() -> None:
    """Take the one lock that all writers of leaderboards share, until the transaction ends.

    To avoid deadlocks, lock balances before this and users after it. No settlement takes it.
    """
    # The lock is a tally with no leaderboard. On SQLite, a transaction holds the whole database.
    if sql.is_postgres():
        select = "SELECT 1 FROM accounts_tally WHERE board = '' AND value = 0 FOR UPDATE"
        while not sql.fetch_rows(select):
            Tally.objects.bulk_create([Tally(board="", value=0, players=0)], ignore_conflicts=True)


@contextmanager
def edit_standings(keys: Set[StandingKey]) -> Iterator[dict[StandingKey, StandingRow]]:
    """Yield these rows to be changed, then store them. A row left with no match is deleted.

    The caller must hold `lock_leaderboards`.
    """
    users, leaderboards = {user for user, _ in keys}, {key for _, key in keys}
    stored, active_users = sql.run_together(
        sql.Statement(_SELECT_STANDINGS, [users, leaderboards]),
        sql.Statement(_SELECT_ACTIVE, [users]),
    )
    rows = {key: StandingRow(*row) for row in stored if (key := row[1:3]) in keys}
    changes: Counter[tuple[str, int]] = Counter()
    changes.subtract(Counter((row.board, row.value) for row in rows.values() if row.listed))
    rows |= {key: StandingRow(None, *key) for key in sorted(keys - rows.keys())}
    yield rows
    if emptied := [row.id for row in rows.values() if row.id and not row.matches]:
        Standing.objects.filter(pk__in=emptied).delete()
    # Taking a match off a day that has been deleted leaves a new row below zero.
    kept, active = [row for row in rows.values() if row.matches > 0], {*chain(*active_users)}
    for row in kept:
        row.listed = row.user_id in active
    changes.update((row.board, row.value) for row in kept if row.listed)
    writes = sql.build_insert(Standing, kept, _REPLACE_STANDING)
    sql.run_together(*writes, *_build_tally_writes(changes))


def set_listed(users: Collection[int], listed: bool) -> None:
    """Take users off every leaderboard, or put them back."""
    lock_leaderboards()
    rows = Standing.objects.filter(user__in=users, listed=not listed)
    groups = rows.values_list("board", "value").annotate(players=Count("pk"))
    changes = {(key, value): n if listed else -n for key, value, n in groups}
    sql.run_together(*_build_tally_writes(changes))
    rows.update(listed=listed)


def delete_old_days() -> None:
    """Delete the leaderboards of past days, each whole and in a transaction of its own."""
    oldest = get_day_period(site_date() - timedelta(days=DAYS_KEPT - 1))
    # Only listed rows are tallied, and indexed by leaderboard.
    unlisted = Standing.objects.filter(user__in=User.objects.filter(is_active=False), listed=False)
    tallied = Tally.objects.filter(board__contains=DAY_PREFIX).values_list("board")
    untallied = unlisted.filter(board__contains=DAY_PREFIX).values_list("board")
    for (key,) in tallied.union(untallied):
        if key.rpartition(":")[2] < oldest:
            with transaction.atomic():
                lock_leaderboards()
                for rows in (Standing.objects.filter(listed=True), unlisted, Tally.objects.all()):
                    rows.filter(board=key).delete()


@transaction.atomic
def delete_empty_tallies() -> None:
    """Delete the tallies that nobody is at. Till then, the next to reach that value reuses one."""
    lock_leaderboards()
    Tally.objects.filter(players=0).exclude(board="").delete()


def _build_tally_writes(changes: Mapping[tuple[str, int], int]) -> list[sql.Statement]:
    """Build the statements that add to the number of players at these leaderboards' values."""
    rows = [_TallyChange(*key, change) for key, change in changes.items() if change]
    return sql.build_insert(Tally, rows, _ADD_TO_TALLY)
