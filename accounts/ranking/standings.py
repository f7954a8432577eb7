"""Write the rows of leaderboards, and keep the tallies in step with them."""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TypeAlias

from django.db import transaction
from django.db.models import Count

from accounts.models import Standing, Tally, User
from accounts.ranking.leaderboards import DAY_PREFIX, get_day_period
from accounts.site_time import site_date

StandingKey: TypeAlias = tuple[int, str]
"""A user's id and a leaderboard's key."""
DAYS_KEPT = 3
"""Today and yesterday are shown. A third is kept, as a change of time zone can step a day back."""
_LOCK_ROW = {"board": "", "value": 0, "players": 0}


def lock_leaderboards() -> None:
    """Take the one lock that all writers of leaderboards share, until the transaction ends.

    To avoid deadlocks, lock balances before this and users after it.
    """
    row = Tally.objects.filter(**_LOCK_ROW).select_for_update()
    if not row.exists():
        Tally.objects.bulk_create([Tally(**_LOCK_ROW)], ignore_conflicts=True)
        row.get()


@contextmanager
def edit_standings(keys: Collection[StandingKey]) -> Iterator[dict[StandingKey, Standing]]:
    """Yield these rows to be changed, then store them. A row left with no match is deleted.

    The caller must hold `lock_leaderboards`.
    """
    users, leaderboards = {user for user, _ in keys}, {key for _, key in keys}
    stored = Standing.objects.filter(user__in=users, board__in=leaderboards)
    found = {key: row for row in stored if (key := (row.user_id, row.board)) in keys}
    changes: Counter[tuple[str, int]] = Counter()
    changes.subtract((row.board, row.value) for row in found.values() if row.listed)
    rows = {key: found.get(key) or Standing(user_id=key[0], board=key[1]) for key in sorted(keys)}
    yield rows
    if emptied := [row.pk for row in found.values() if not row.matches]:
        Standing.objects.filter(pk__in=emptied).delete()
    active = set(User.objects.filter(pk__in=users, is_active=True).values_list("pk", flat=True))
    # Taking a match off a day that has been deleted leaves a new row below zero.
    kept = [row for row in rows.values() if row.matches > 0]
    for row in kept:
        row.pk, row.listed = None, row.user_id in active
    changes.update((row.board, row.value) for row in kept if row.listed)
    Standing.objects.bulk_create(
        kept,
        update_conflicts=True,
        unique_fields=["user", "board"],
        update_fields=["value", "matches", "wins", "provisional", "listed"],
    )
    _update_tallies(changes)


def set_listed(users: Collection[int], listed: bool) -> None:
    """Take users off every leaderboard, or put them back."""
    lock_leaderboards()
    rows = Standing.objects.filter(user__in=users, listed=not listed)
    groups = rows.values_list("board", "value").annotate(players=Count("pk"))
    _update_tallies(Counter({(key, value): n if listed else -n for key, value, n in groups}))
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


def _update_tallies(changes: Counter[tuple[str, int]]) -> None:
    """Add to the number of players that each leaderboard has at each value."""
    keys, values = {key for key, _ in changes}, {value for _, value in changes}
    touched = Tally.objects.filter(board__in=keys, value__in=values)
    before = {(key, value): n for key, value, n in touched.values_list("board", "value", "players")}
    tallies = [
        Tally(board=key, value=value, players=before.get((key, value), 0) + change)
        for (key, value), change in changes.items()
        if change
    ]
    Tally.objects.bulk_create(
        tallies, update_conflicts=True, unique_fields=["board", "value"], update_fields=["players"]
    )
    touched.filter(players=0).delete()
