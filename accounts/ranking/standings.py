"""Changing leaderboards' lines, with their tallies kept in step."""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import TypeAlias

from django.db.models import Count

from accounts.models import Standing, Tally, User

StandingKey: TypeAlias = tuple[int, str]
"""A user and a board."""
_LOCK = {"board": "", "value": 0, "players": 0}


def lock_leaderboards() -> None:
    """All players share the tallies, so writers take turns. Lock balances before, users after."""
    row = Tally.objects.filter(**_LOCK).select_for_update()
    if not row.exists():
        Tally.objects.bulk_create([Tally(**_LOCK)], ignore_conflicts=True)
        row.get()


@contextmanager
def editing(keys: Collection[StandingKey]) -> Iterator[dict[StandingKey, Standing]]:
    """Yield these lines, and store what is done to them. One with no match goes. Needs the lock."""
    users, boards = {user for user, _ in keys}, {board for _, board in keys}
    stored = Standing.objects.filter(user__in=users, board__in=boards)
    found = {key: line for line in stored if (key := (line.user_id, line.board)) in keys}
    changes: Counter[tuple[str, int]] = Counter()
    changes.subtract((line.board, line.value) for line in found.values() if line.listed)
    lines = {key: found.get(key) or Standing(user_id=key[0], board=key[1]) for key in sorted(keys)}
    yield lines
    if emptied := [line.pk for line in found.values() if not line.matches]:
        Standing.objects.filter(pk__in=emptied).delete()
    active = set(User.objects.filter(pk__in=users, is_active=True).values_list("pk", flat=True))
    kept = [line for line in lines.values() if line.matches]
    for line in kept:
        line.pk, line.listed = None, line.user_id in active
    changes.update((line.board, line.value) for line in kept if line.listed)
    Standing.objects.bulk_create(
        kept,
        update_conflicts=True,
        unique_fields=["user", "board"],
        update_fields=["value", "matches", "wins", "provisional", "listed"],
    )
    _retally(changes)


def set_listed(users: Collection[int], listed: bool) -> None:
    """Take users off every board, or put them back."""
    lock_leaderboards()
    lines = Standing.objects.filter(user__in=users, listed=not listed)
    groups = lines.values_list("board", "value").annotate(players=Count("pk"))
    _retally(Counter({(board, value): n if listed else -n for board, value, n in groups}))
    lines.update(listed=listed)


def _retally(changes: Counter[tuple[str, int]]) -> None:
    boards, values = {board for board, _ in changes}, {value for _, value in changes}
    touched = Tally.objects.filter(board__in=boards, value__in=values)
    before = {(b, value): n for b, value, n in touched.values_list("board", "value", "players")}
    tallies = [
        Tally(board=board, value=value, players=before.get((board, value), 0) + change)
        for (board, value), change in changes.items()
        if change
    ]
    Tally.objects.bulk_create(
        tallies, update_conflicts=True, unique_fields=["board", "value"], update_fields=["players"]
    )
    touched.filter(players=0).delete()
