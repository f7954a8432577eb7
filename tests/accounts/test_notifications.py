"""Storing, wording and listing notifications."""

from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone, translation

from accounts.bots.services import create_bot
from accounts.models import Notification, User
from accounts.moderation.blocking import set_blocked
from accounts.notifications.services import delete_old_notifications, send_notifications
from accounts.privacy.erasure import erase_users

pytestmark = pytest.mark.django_db


@pytest.fixture
def north():
    return User.objects.create_user("north")


@pytest.fixture
def south():
    return User.objects.create_user("south")


def build(user, key="k", **fields):
    return Notification(
        user=user, kind="review", key=key, **{"template": "Hi", "url": "/", **fields}
    )


def test_a_key_reaches_each_user_once_and_a_crowd_takes_one_query(
    north, south, django_assert_num_queries
):
    send_notifications([build(north)])
    with django_assert_num_queries(1):
        send_notifications([build(north), build(south), build(south)])
    assert (north.notifications.count(), south.notifications.count()) == (1, 1)


def test_nothing_is_sent_by_a_transaction_that_rolls_back(north):
    with transaction.atomic():
        send_notifications([build(north)])
        transaction.set_rollback(True)
    assert not north.notifications.exists()


def test_it_is_worded_when_read_with_the_senders_present_name(north, south):
    values = {"game": "Gomoku"}
    send_notifications([build(north, sender=south, template="%(name)s: %(game)s", values=values)])
    User.objects.filter(pk=south.pk).update(username="100%s")
    with translation.override("zh-hans"):
        assert north.notifications.get().message == "100%s: 五子棋"


def test_nothing_arrives_from_a_blocked_player_or_their_bot(north, south):
    set_blocked(north, south, True)
    bot = create_bot(south, "helper")
    send_notifications([build(north, "a", sender=south), build(north, "b", sender=bot)])
    assert not north.notifications.exists()


def test_the_api_lists_newest_first_and_marks_only_ones_own(client, north, south):
    send_notifications([build(north, str(n), template=f"No. {n}") for n in range(101)])
    send_notifications([build(south)])
    client.force_login(north)
    first = client.get("/api/me/notifications").json()
    assert [row["message"] for row in first["notifications"][:2]] == ["No. 100", "No. 99"]
    (oldest,) = client.get(first["next"]).json()["notifications"]
    ids = [oldest["id"], south.notifications.get().pk]
    client.post("/api/me/notifications/read", {"ids": ids}, "application/json")
    assert [each.pk for each in Notification.objects.filter(read=True)] == [oldest["id"]]


def test_the_page_shows_what_is_new_once(client, north):
    send_notifications([build(north, template="<b>")])
    client.force_login(north)
    first, second = (client.get("/notifications/").text for _ in range(2))
    assert "&lt;b&gt;" in first
    assert ("tag strong" in first, "tag strong" in second) == (True, False)


def test_they_go_with_either_account_and_with_age(north, south):
    east = User.objects.create_user("east")
    send_notifications([build(south), build(north, sender=south), build(north, "old"), build(east)])
    Notification.objects.filter(key="old").update(created_at=timezone.now() - timedelta(days=31))
    erase_users(User.objects.filter(pk=south.pk))
    delete_old_notifications()
    assert Notification.objects.get().user == east
