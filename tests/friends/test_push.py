"""Web Push, against a local stand-in that decrypts each message."""

import pytest

from accounts.passwords.reset import create_reset_link
from friends.models import PushSubscription
from friends.push.delivery import claim_pushes, post_push
from friends.push.subscriptions import get_keys, is_known_service
from tests.support.client import ApiClient
from tests.support.notifications import execute_sql
from tests.support.push_service import PushService
from tests.support.services import wait_until


@pytest.fixture
def service(settings):
    with PushService() as service:
        settings.TEAHOUSE_HTTPS, settings.TEAHOUSE_PUSH_SERVICES = True, [service.origin]
        yield service


def subscribe(caller, service, path="/201", **changes):
    return caller.send("/api/me/push", **service.build_subscription(path) | changes)


@pytest.mark.slow
def test_a_server_pushes_what_is_new_and_drops_an_expired_subscription(start_server, service):
    server = start_server(TEAHOUSE_HTTPS="on", TEAHOUSE_PUSH_SERVICES=service.origin)

    def post(path, body, guest=None):
        headers = {"X-Forwarded-Proto": "https", **(guest.headers if guest else {})}
        status, answer = server.request(path, body, headers)
        assert status < 300, answer
        return answer

    north, south = (ApiClient(server, **post("/api/guests", {"name": n})) for n in "ns")
    for path in ("/201", "/410"):
        post("/api/me/push", service.build_subscription(path), south)
    post("/api/me/friends", {"name": "s"}, north)
    (site_key,) = execute_sql(server, "SELECT application_server_key FROM friends_pushkeys")
    for message, signer in (service.receive(), service.receive()):
        assert (message["message"], (signer,)) == ("n would like to be your friend.", site_key)
    left = [(f"{service.origin}/201",)]
    wait_until(lambda: execute_sql(server, "SELECT endpoint FROM friends_pushsubscription") == left)


@pytest.mark.parametrize(("status", "is_kept"), [(201, 1), (307, 1), (503, 1), (404, 0), (410, 0)])
def test_a_push_is_sent_once_in_its_readers_language(north, south, service, status, is_kept):
    south.cookies["django_language"] = "zh-hans"
    subscribe(south, service, f"/{status}")
    north.post(f"/players/{south.user.pk}/challenge", {"game": "gomoku"})
    (push,) = claim_pushes()
    assert post_push(push, get_keys()) == is_kept
    message, _signer = service.receive()
    assert (message["kind"], "五子棋" in message["message"]) == ("invitation", True)
    assert (claim_pushes(), service.requests.empty()) == ([], True)


@pytest.mark.parametrize(
    ("endpoint", "is_known"),
    [
        ("https://push.test/send/abc:1", True),
        ("https://a-1.relay.test/w/?token=x", True),
        ("http://push.test/a", False),
        ("https://push.test:8443/a", False),
        ("https://push.test.other.test/a", False),
        ("https://push.test@other.test/a", False),
        ("https://push.test\\@other.test/a", False),
        ("https://other.test/.relay.test/a", False),
        ("https://pushxtest/a", False),
        ("https://push.test/a\n", False),
    ],
)
def test_only_a_listed_service_is_known(settings, endpoint, is_known):
    settings.TEAHOUSE_PUSH_SERVICES = ["https://push.test", "https://*.relay.test"]
    assert is_known_service(endpoint) == is_known


def test_nothing_goes_to_a_service_that_is_not_listed(north, south, service, settings):
    subscribe(south, service)
    north.ask(south)
    settings.TEAHOUSE_PUSH_SERVICES = []
    assert subscribe(north, service).json()["error"] == "bad_push_service"
    assert (post_push(claim_pushes()[0], get_keys()), service.requests.empty()) == (False, True)


def test_bad_keys_and_plain_http_are_refused(north, service, settings):
    assert subscribe(north, service, p256dh="AAAA").json()["error"] == "bad_push_keys"
    assert "push-switch" in north.get("/notifications/").text
    settings.TEAHOUSE_HTTPS = False
    assert subscribe(north, service).json()["error"] == "no_push"
    assert "push-switch" not in north.get("/notifications/").text


def test_the_oldest_browser_gives_way_and_logging_out_ends_ones_own(north, service, settings):
    settings.TEAHOUSE_PUSH_BROWSERS_PER_USER = 2
    for path in ("/a", "/b", "/c"):
        subscribe(north, service, path)
    north.post("/accounts/logout/")
    assert PushSubscription.objects.get().endpoint.endswith("/b")


@pytest.mark.parametrize("way", ["change", "reset"])
def test_a_new_password_ends_all_of_ones_subscriptions(north, south, service, client, rf, way):
    north.user.set_password("the old teapot")
    north.user.save()
    for browser in (north, client):
        browser.force_login(north.user)
    for caller, path in ((north, "/a"), (north, "/b"), (south, "/c")):
        assert subscribe(caller, service, path).status_code == 201
    url = "/accounts/password/change/"
    if way == "reset":
        client.logout()
        url = client.get(create_reset_link(rf.get("/"), north.user)).url
    form = {"oldpassword": "the old teapot", "password1": "a new teapot"}
    client.post(url, form | {"password1": "x", "password2": "x"})
    assert PushSubscription.objects.count() == 3
    client.post(url, form | {"password2": "a new teapot"})
    assert PushSubscription.objects.get().user == south.user


def test_carrying_on_as_another_guest_ends_the_browsers_subscription(north, make_caller, service):
    subscribe(north, service)
    assert PushSubscription.objects.exists()
    north.post(make_caller("guest", is_guest=True).post("/accounts/carry-on/").context["link"])
    assert north.get("/api/me").json()["name"] == "guest"
    assert not PushSubscription.objects.exists()
