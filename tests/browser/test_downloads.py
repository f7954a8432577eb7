"""Long downloads, counted in the file that Chromium saves."""

import csv
import json

import pytest

from tests.support.browser import (
    DESKTOP,
    PASSWORD,
    PHONE,
)

pytestmark = pytest.mark.slow

MATCHES, ENTRIES = 1000, 10_000
CREATE_ROWS = f"""
from uuid import uuid4
from accounts.models import LedgerEntry, User
from game.models import Match, Result, Table
user = User.objects.create_superuser("北风", password={PASSWORD!r})
closed = dict(public=False, terms={{}}, seq=1, phase="closed", seats=[])
table = Table.objects.create(creator=user, **closed)
record = dict(format=1, game="gomoku", options={{}}, setup={{}})
matches = Match.objects.bulk_create(
    Match(pk=uuid4(), table=table, game="gomoku", sealed=False, record=record | dict(moves=moves))
    for n in range({MATCHES})
    for moves in [[f"a{{n // 100 + 1}}", f"c{{n // 10 % 10 + 1}}", f"e{{n % 10 + 1}}"]]
)
Result.objects.bulk_create(Result(match=match, seat=0, user=user, score=1) for match in matches)
LedgerEntry.objects.all().delete()
LedgerEntry.objects.bulk_create(
    LedgerEntry(user=user, amount=n, reason="match", cause=n) for n in range({ENTRIES})
)
"""
CORRUPT_A_ROW = """
from django.db import connection
corrupt = "UPDATE accounts_ledgerentry SET created_at = '2030-13-45 00:00:00' WHERE amount = 5000"
connection.cursor().execute(corrupt)
"""


@pytest.fixture(params=["daphne", "uvicorn"])
def server(request, start_server):
    server = start_server("--server", request.param)
    server.shell(CREATE_ROWS)
    return server


def log_in(page, server):
    page.goto(f"{server.url}/accounts/login/")
    page.fill("[name=login]", "北风")
    page.fill("[name=password]", PASSWORD)
    page.press("[name=password]", "Enter")
    page.wait_for_url(f"{server.url}/")
    return page


def export_the_ledger(admin, server):
    admin.goto(f"{server.url}/admin/accounts/ledgerentry/")
    admin.check("#action-toggle")
    admin.click(".actions .question a")
    admin.select_option("[name=action]", label="Export as CSV")
    with admin.expect_download() as download:
        admin.click("[name=index]")
    return download.value


def test_every_row_is_saved_and_a_download_that_breaks_off_is_not(server, open_page):
    phone = log_in(open_page(PHONE), server)
    phone.goto(f"{server.url}/accounts/profile/")
    with phone.expect_download() as download:
        phone.get_by_role("link", name="Download my matches").tap()
    records = [json.loads(line) for line in download.value.path().read_text("utf-8").splitlines()]
    assert len(records) == len({tuple(record["moves"]) for record in records}) == MATCHES

    admin = log_in(open_page(DESKTOP), server)
    with export_the_ledger(admin, server).path().open(encoding="utf-8-sig", newline="") as file:
        rows = [(row["player"], int(row["amount"])) for row in csv.DictReader(file)]
    assert rows == [("北风", amount) for amount in range(ENTRIES)]

    server.shell(CORRUPT_A_ROW)
    assert export_the_ledger(admin, server).failure()
