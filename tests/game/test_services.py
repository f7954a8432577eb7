"""Changing tables from outside their sockets."""

import pytest
from django.db import transaction

from accounts.exceptions import Denied
from accounts.models import User
from accounts.privacy.erasure import erase_users
from game import services, signals
from game.models import Table
from game.schemas import TableRequest, build_terms
from game.storage import event_store
from game.storage.erasure import run_erasure_batch
from tests.support.stored_table import create_members

pytestmark = pytest.mark.django_db


def open_gomoku(creator, *players):
    return services.open_table(creator, TableRequest("gomoku"), services.seat_users(players))


def get_seated(table):
    return [player and player.user for player in event_store.load_table(table.pk).seats]


@pytest.fixture
def announced():
    """The arguments of each `table_changed` signal."""
    found = []

    def receive(signal, sender, **arguments):
        found.append(arguments)

    signals.table_changed.connect(receive)
    yield found
    signals.table_changed.disconnect(receive)


def test_a_player_moves_between_tables_in_one_save():
    north, south = create_members(2)
    old, changes = open_gomoku(north, north), services.TableChanges()
    changes.change(old, services.unseat_users([north]))
    changes.open(south, build_terms(TableRequest("wuhu")), services.seat_users([south, north]))
    assert (get_seated(old), Table.objects.count()) == ([north.pk, None], 1)
    (new,) = changes.save()
    assert (get_seated(old), get_seated(new)) == ([None, None], [south.pk, north.pk])


def test_a_change_is_decided_again_if_the_table_has_moved_on():
    north, south = create_members(2)
    table, changes = open_gomoku(north), services.TableChanges()
    changes.change(table, services.seat_users([north]))
    services.change_table(table, services.seat_users([south]))
    changes.save()
    assert get_seated(table) == [south.pk, north.pk]


def test_a_late_refusal_is_denied_and_stores_none_of_the_changes():
    north, south, east = create_members(3)
    old, wanted = open_gomoku(north, north), open_gomoku(south, south)
    changes = services.TableChanges()
    changes.change(old, services.unseat_users([north]))
    changes.change(wanted, services.seat_users([north]))
    services.change_table(wanted, services.seat_users([east]))
    with pytest.raises(Denied, match="every seat is taken"):
        changes.save()
    assert (get_seated(old), get_seated(wanted)) == ([north.pk, None], [south.pk, east.pk])


def test_two_actions_for_one_table_are_an_error_and_store_nothing():
    north, south = create_members(2)
    table, changes = open_gomoku(north), services.TableChanges()
    for user in (north, south):
        changes.change(table, services.seat_users([user]))
    with pytest.raises(ValueError, match="two actions"):
        changes.save()
    assert get_seated(table) == [None, None]


def test_a_name_erased_meanwhile_is_not_written_back():
    north, south = create_members(2)
    table, changes = open_gomoku(north, north), services.TableChanges()
    name = north.username
    changes.change(table, services.seat_users([south]))
    erase_users(User.objects.filter(pk=north.pk))
    run_erasure_batch()
    changes.save()
    table.refresh_from_db()
    assert [seat["name"] in (name, south.username) for seat in table.seats] == [False, True]


def test_a_change_is_announced_only_once_it_is_committed(
    announced, django_capture_on_commit_callbacks
):
    (north,) = create_members(1)
    table = open_gomoku(north)
    with django_capture_on_commit_callbacks(execute=True):
        with transaction.atomic():
            services.change_table(table, services.close_table)
            transaction.set_rollback(True)
        services.change_table(table, services.unseat_users([]))
        services.change_table(table, services.seat_users([north]))
        assert announced == []
    assert announced == [{"table_id": table.pk}]
