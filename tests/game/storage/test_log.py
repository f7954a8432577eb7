from functools import partial

import pytest
from django.db.models import Sum

from accounts.models import LedgerEntry, User
from game.storage import log
from game.storage.opening import open_table, person
from game.storage.policy import site_policy
from game.tables import hosting, playing, seating
from game.tables.applying import replay
from game.tables.draft import Draft
from game.tables.model import Visit
from game.wishes import Wish

pytestmark = pytest.mark.django_db


def whole_match_against_computers(user):
    row = open_table(user, Wish("doudizhu"), partial(hosting.seat_with_bots, person=person(user)))
    before = replay(log.read(row.pk))
    draft, visit = Draft(before, 0, site_policy()), Visit(row.code, person(user), "worker", False)
    seating.connect(draft, visit)
    playing.ready(draft, visit, True, "")
    playing.set_auto(draft, visit, True)
    while match := draft.table.running:
        move = list(before.rules.legal_moves(match.state))[-1]
        playing.computer_move(draft, match.moment, str(move))
    return log.Change(row.pk, before, draft)


def test_a_change_that_lost_its_table_stores_nothing_and_the_rest_of_the_batch_commits():
    user = User.objects.create_user("north")
    first, second = (whole_match_against_computers(user) for _ in range(2))
    assert log.commit([first]) == [True]
    assert log.commit([second, first]) == [True, False]
    assert user.ledger.filter(reason="match").count() == 2
    assert replay(log.read(first.table_id)) == first.draft.table


def test_computers_are_booked_to_the_house_so_that_a_match_sums_to_zero():
    user = User.objects.create_user("north")
    log.commit([whole_match_against_computers(user)])
    entries = LedgerEntry.objects.filter(reason="match")
    assert [entry.user for entry in entries.order_by("pk")] == [user, None, None]
    assert entries.aggregate(total=Sum("amount")) == {"total": 0}
    assert User.objects.get().points == user.ledger.aggregate(total=Sum("amount"))["total"] != 1000
