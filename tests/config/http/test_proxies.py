import sqlite3
from contextlib import closing
from ipaddress import ip_network

import pytest
import requests
from websockets.sync.client import connect

from accounts.throttle import get_client_address
from config.http.proxies import proxy_headers_middleware
from tests.support.browser import PASSWORD


@pytest.fixture
def resolve_client(settings):
    """A function that returns the client's address and the scheme, as the application sees them."""
    settings.TEAHOUSE_PROXIES = [ip_network("10.0.0.0/8"), ip_network("::1")]

    async def call(peer, *forwarded, kind="http"):
        async def application(scope, receive, send):
            result.extend([scope["client"][0], scope["scheme"]])

        headers = [(b"x-forwarded-for", line.encode()) for line in forwarded]
        headers.append((b"x-forwarded-proto", b"https"))
        result, scope = (
            [],
            {"type": kind, "scheme": "http", "client": (peer, 1), "headers": headers},
        )
        await proxy_headers_middleware(application)(scope, None, None)
        return result

    return call


@pytest.mark.parametrize(
    ("peer", "forwarded", "address"),
    [
        ("10.0.0.1", ["192.0.2.1"], "192.0.2.1"),
        ("10.0.0.1", ["198.51.100.9, 192.0.2.1, 10.0.0.2"], "192.0.2.1"),
        ("10.0.0.1", ["198.51.100.9", "192.0.2.1:4711"], "192.0.2.1"),
        ("::ffff:10.0.0.1", ["[2001:db8::1]:4711"], "2001:db8::1"),
        ("::1", ["10.0.0.7, 10.0.0.2"], "10.0.0.7"),
        ("10.0.0.1", ["192.0.2.1, unknown"], "10.0.0.1"),
        ("10.0.0.1", [], "10.0.0.1"),
    ],
)
async def test_the_client_is_the_nearest_hop_that_is_not_a_trusted_proxy(
    resolve_client, peer, forwarded, address
):
    assert await resolve_client(peer, *forwarded) == [address, "https"]
    assert await resolve_client(peer, *forwarded, kind="websocket") == [address, "wss"]


async def test_an_untrusted_peers_headers_are_ignored(resolve_client):
    assert await resolve_client("192.0.2.1", "10.0.0.1") == ["192.0.2.1", "http"]


def test_an_ipv6_network_counts_as_one_address(rf):
    addresses = ["2001:db8::1", "2001:db8::f:2", "2001:db8:0:1::1", "::ffff:192.0.2.1", "192.0.2.1"]
    first, same, other, mapped, plain = (
        get_client_address(rf.get("/", REMOTE_ADDR=c)) for c in addresses
    )
    assert first == same != other
    assert mapped == plain


def submit_form(server, page, address, **form):
    """Open a page, and send its form to the address that it redirected to."""
    with requests.Session() as browser:
        browser.trust_env = False
        browser.headers["X-Forwarded-For"] = address
        url = browser.get(server.url + page).url
        return browser.post(url, {**form, "csrfmiddlewaretoken": browser.cookies["csrftoken"]})


@pytest.mark.slow
def test_limits_hold_across_two_processes_behind_a_proxy(start_server):
    variables = {"TEAHOUSE_PROXIES": "127.0.0.1", "TEAHOUSE_WRONG_CODES_PER_MINUTE": "1"}
    one, two = servers = [
        start_server(**variables),
        start_server("--server", "uvicorn", **variables),
    ]
    passwords = {"password1": PASSWORD, "password2": PASSWORD}
    submit_form(one, "/accounts/signup/", "192.0.2.1", username="north", **passwords)
    with closing(sqlite3.connect(one.data / "teahouse.sqlite3")) as database, database:
        database.execute("UPDATE accounts_user SET is_staff = 1")

    def log_in(server, address, password, page="/admin/"):
        return submit_form(server, page, address, login="north", password=password)

    assert log_in(two, "192.0.2.1", PASSWORD).url == f"{two.url}/admin/"
    for turn in range(5):
        page = "/admin/" if turn < 3 else "/accounts/login/"
        assert "not correct" in log_in(servers[turn % 2], f"192.0.2.{turn}", "wrong", page).text
    for server in servers:
        assert "Too many wrong" in log_in(server, "192.0.2.9", PASSWORD).text

    def guess_a_code(server, address):
        headers = {
            "Authorization": f"Bearer {server.create_guest().token}",
            "X-Forwarded-For": address,
        }
        url = f"ws://127.0.0.1:{server.port}/ws/tables/000000"
        with connect(url, additional_headers=headers, proxy=None) as socket:
            return socket.recv(10)

    assert "no_such_table" in guess_a_code(one, "2001:db8::1")
    assert "too_many_codes" in guess_a_code(two, "192.0.2.7, 2001:db8::2")
    assert "no_such_table" in guess_a_code(two, "2001:db8:0:1::1")


@pytest.mark.django_db
def test_wrong_passwords_are_limited_by_ipv6_network(client, settings):
    settings.ACCOUNT_RATE_LIMITS = {"login_failed": "1/m/ip"}
    form = {"login": "north", "password": "wrong"}
    addresses = ["2001:db8::1", "2001:db8::2", "2001:db8:0:1::1"]
    pages = [client.post("/accounts/login/", form, REMOTE_ADDR=address) for address in addresses]
    assert ["Too many failed" in page.text for page in pages] == [False, True, False]
