"""The work of a search, counted in SQLite's own steps."""

from uuid import uuid4

from django.db import connection

from accounts.admin import search as admin_search
from accounts.models import LedgerEntry
from game.models import Match, Result
from tests.support.stored_table import StoredTableDriver, create_members


def add_matches(table, users, count):
    matches = Match.objects.bulk_create(
        Match(pk=uuid4(), table=table, game="gomoku", sealed=False) for _ in range(count)
    )
    seats = [(match, users[number % len(users)]) for number, match in enumerate(matches)]
    Result.objects.bulk_create(
        Result(match=match, seat=0, user=user, score=1, game="gomoku") for match, user in seats
    )
    LedgerEntry.objects.bulk_create(
        LedgerEntry(user=user, amount=1, reason="match", cause=match.pk) for match, user in seats
    )


def search(client, page, text):
    """Return the rows shown, and the database's steps in hundreds."""
    steps = []
    connection.connection.set_progress_handler(lambda: steps.append(1), 100)
    try:
        return list(client.get(page, {"q": text}).context["cl"].result_list), len(steps)
    finally:
        connection.connection.set_progress_handler(None, 0)


def test_a_search_costs_the_same_in_a_list_three_times_as_long(admin_client, monkeypatch):
    monkeypatch.setattr(admin_search, "MAX_SORTED_ROWS", 500)
    *common, rare = create_members(9)
    table, costs = StoredTableDriver([rare]).row, []
    add_matches(table, [rare], 3)
    pages = ["/admin/game/match/", "/admin/game/result/", "/admin/accounts/ledgerentry/"]
    searches = [(page, text) for page in pages for text in ("p", rare.username)]
    for more in (1200, 2400):
        add_matches(table, common, more)
        costs.append([search(admin_client, *asked)[1] for asked in searches])
    assert [
        s for s, small, large in zip(searches, *costs, strict=True) if large > small * 1.2 + 5
    ] == []
    walked = [search(admin_client, *asked)[0] for asked in searches]
    monkeypatch.setattr(admin_search, "MAX_SORTED_ROWS", 10**6)
    assert walked == [search(admin_client, *asked)[0] for asked in searches]
    assert [len(rows) for rows in walked] == [25, 3, 25, 3, 25, 4]
