import pytest
from django.db.models import Sum

from accounts.models import LedgerEntry, User
from game.schemas import TableRequest
from game.selectors import build_identity
from game.services import open_table, seat_users
from game.storage import event_store
from game.storage.limits import get_default_table_limits
from game.tables import gameplay, seating
from game.tables.commands import Ready
from game.tables.pending_change import PendingChange
from game.tables.reducer import replay_events
from game.tables.state import ConnectionInfo

pytestmark = pytest.mark.django_db


def play_match_against_computers(user):
    row = open_table(user, TableRequest("doudizhu"), seat_users([user], "normal"))
    before = replay_events(event_store.read_events(row.pk))
    pending = PendingChange(before, 0, get_default_table_limits())
    connection = ConnectionInfo(row.code, build_identity(user), "worker", False)
    seating.connect(pending, connection)
    gameplay.set_ready(pending, connection, Ready())
    gameplay.set_auto_play(pending, connection, True)
    while match := pending.table.running_match:
        move = list(before.rules.legal_moves(match.state))[-1]
        gameplay.play_computer_move(pending, match.position_key, str(move))
    return event_store.TableChange(row.pk, before, pending)


def test_an_outdated_change_stores_nothing_and_the_rest_of_the_batch_commits():
    user = User.objects.create_user("north")
    first, second = (play_match_against_computers(user) for _ in range(2))
    assert event_store.commit_changes([first]) == [True]
    assert event_store.commit_changes([second, first]) == [True, False]
    assert user.ledger.filter(reason="match").count() == 2
    assert replay_events(event_store.read_events(first.table_id)) == first.pending.table


def test_computers_points_go_to_the_house_so_that_a_match_sums_to_zero():
    user = User.objects.create_user("north")
    event_store.commit_changes([play_match_against_computers(user)])
    entries = LedgerEntry.objects.filter(reason="match")
    assert [entry.user for entry in entries.order_by("pk")] == [user, None, None]
    assert entries.aggregate(total=Sum("amount")) == {"total": 0}
    assert User.objects.get().points == user.ledger.aggregate(total=Sum("amount"))["total"] != 1000
