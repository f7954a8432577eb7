"""The preferences that are stored with the account."""

import pytest
from django.test import Client

from accounts.models import User
from accounts.privacy.erasure import erase_users
from lobby.profiles.export import export_user_data
from tests.support.client import seat_three_guests, start_match

PATH = "/api/me/preferences"
OFF = {"automatic_moves": False}


@pytest.fixture
def guest(db, client):
    user = User.objects.create_user("north", is_guest=True)
    client.force_login(user)
    return user


def test_a_guests_choice_is_stored_exported_and_erased(client, guest):
    other = User.objects.create_user("south")
    assert client.get(PATH).json() == {"automatic_moves": True}
    assert client.post(PATH, OFF, "application/json").json() == OFF
    assert client.get(PATH).json() == OFF
    assert list(User.objects.filter(automatic_moves=True)) == [other]
    guest.refresh_from_db()
    assert export_user_data(guest)["automatic_moves"] is False
    erase_users(User.objects.filter(pk=guest.pk))
    assert User.objects.get(pk=guest.pk).automatic_moves


@pytest.mark.parametrize("body", [{}, {"automatic_moves": "no"}, {**OFF, "is_staff": True}])
def test_a_bad_body_is_refused_and_changes_nothing(client, guest, body):
    assert client.post(PATH, body, "application/json").json()["error"] == "bad_request"
    assert client.get(PATH).json() == {"automatic_moves": True}


def test_it_needs_a_login_and_the_csrf_token(guest):
    strict = Client(enforce_csrf_checks=True)
    assert strict.post(PATH, OFF, "application/json").status_code == 401
    strict.force_login(guest)
    assert strict.post(PATH, OFF, "application/json").json()["error"] == "csrf_failed"


def test_it_changes_nothing_on_the_socket(shared_server):
    _, guests, sockets = seat_three_guests(shared_server, turn_seconds=0)
    start_match(sockets)
    socket, guest = sockets[0], guests[0]
    version, state = socket.wait_until_idle()["version"], socket.state
    assert shared_server.request(PATH, OFF, guest.headers) == (200, OFF)
    assert (socket.wait_until_idle()["version"], socket.state) == (version, state)
    assert "automatic" not in "".join(socket.raw_frames)
