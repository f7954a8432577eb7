"""A real server's responses to bad requests."""

import http.client
import subprocess
from urllib.parse import urlencode

import pytest

from tests.support.services import find_program

CSRF_TOKEN = "t" * 32
FORM = "application/x-www-form-urlencoded"
MULTIPART = b'--x\r\nContent-Disposition: form-data; name="game"\r\n\r\ngomoku\r\n--x--\r\n'


def post_form(server, path, fields):
    body = urlencode({"csrfmiddlewaretoken": CSRF_TOKEN, **fields}).encode()
    return server.request(path, body, {"Cookie": f"csrftoken={CSRF_TOKEN}"})


@pytest.mark.parametrize(
    ("content_type", "body"),
    [
        (f"{FORM}; charset=gbk", b"game=gomoku"),
        (f"{FORM}; charset=utf-16", b"game=gomoku"),
        ("multipart/form-data; boundary=x; charset=hex", MULTIPART),
        ("multipart/form-data; boundary=x; charset=idna", MULTIPART),
        ("multipart/form-data", MULTIPART),
        ("text/plain; a*=bogus''%ff", b"game=gomoku"),
        (FORM, b"a=1&" * 1500),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_form_gets_400_without_a_traceback(shared_server, content_type, body):
    logged = len(shared_server.output)
    headers = {"Content-Type": content_type, "Cookie": f"csrftoken={CSRF_TOKEN}"}
    status, response = shared_server.request("/play", body, headers)
    assert status == 400
    assert isinstance(response, str)
    assert "Traceback" not in shared_server.output[logged:]


def test_too_many_fields_get_a_400_that_names_the_limit(shared_server):
    query, message = "?" + "a=1&" * 1500, "A request may have at most 1000 fields."
    assert shared_server.request(f"/api/tables{query}") == (
        400,
        {"error": "bad_request", "message": message},
    )
    status, page = shared_server.request(f"/leaderboard/{query}")
    assert (status, message in page) == (400, True)


def test_a_get_of_a_post_only_view_gets_a_405_page(shared_server):
    status, page = shared_server.request("/play")
    assert (status, "cannot be opened in this way" in page) == (405, True)


def test_an_oversized_body_gets_a_413_page_that_names_the_limit(shared_server):
    status, page = shared_server.request("/accounts/signup/", b" " * (2**20 + 1))
    assert (status, "<p>A request may have at most 1048576 bytes.</p>" in page) == (413, True)


def test_text_fields_may_not_use_the_extra_bytes_allowed_for_a_photo(shared_server):
    status, page = post_form(shared_server, "/accounts/profile/", {"motto": "a" * 2**21})
    assert (status, "at most 1048576 bytes" in page) == (400, True)


@pytest.mark.parametrize("kind", ["daphne", pytest.param("uvicorn", marks=pytest.mark.slow)])
def test_an_oversized_photo_redirects_back_to_its_form(shared_server, start_server, kind):
    server = shared_server if kind == "daphne" else start_server("--server", kind)
    form_url = f"{server.url}/accounts/profile/"
    connection = http.client.HTTPConnection("127.0.0.1", server.port)

    def send(referer):
        connection.request("POST", "/accounts/profile/", b" " * 13_000_000, {"Referer": referer})
        response = connection.getresponse()
        response.read()
        return response

    response = send(form_url)
    assert (response.status, response.headers["Location"]) == (303, form_url)
    cookie = response.headers["Set-Cookie"].partition(";")[0]
    assert (
        "A picture may have at most 10 MiB." in server.request("/", headers={"Cookie": cookie})[1]
    )
    assert send("https://elsewhere.example/").status == 413
    connection.close()


@pytest.mark.slow
def test_a_full_disk_gives_pages_the_503_that_it_gives_the_api(start_server):
    server, password = start_server(), "jasmine-and-oolong"
    member = {"username": "north", "password1": password, "password2": password}
    subprocess.run(
        [find_program("prlimit"), f"--pid={server.process.pid}", "--fsize=0:"], check=True
    )
    status, problem = server.request("/api/guests", {})
    assert (status, problem["error"]) == (503, "unavailable")
    for path, fields in [("/play", {"game": "gomoku"}), ("/accounts/signup/", member)]:
        status, page = post_form(server, path, fields)
        assert (status, f"<p>{problem['message']}</p>" in page) == (503, True)


@pytest.mark.parametrize(
    ("path", "body", "field"),
    [
        ("/api/tables", {"game": "gomoku", "stak": 0}, "stak"),
        ("/api/tables", {"game": "gomoku", "publik": False}, "publik"),
        ("/api/guests", {"nam": "north"}, "nam"),
        ("/api/me/blocks", {"name": "north", "block": False}, "block"),
        ("/api/suggestions", {"record": {"game": "gomoku"}, "levl": "easy"}, "levl"),
    ],
)
def test_an_unknown_field_is_refused_by_name(shared_server, path, body, field):
    status, response = shared_server.request(
        path, body, {"Authorization": f"Bearer {shared_server.create_guest().token}"}
    )
    assert (status, response["error"]) == (400, "bad_request")
    assert f"unknown field `{field}`" in response["message"]


def test_an_unknown_field_on_the_socket_is_refused_by_name(shared_server):
    guest = shared_server.create_guest()
    socket = guest.join(guest.open_table())
    socket.send("configure", lock=True)
    assert "unknown field `lock`" in socket.wait_for_frame("error")["message"]
    socket.send("ping", id=7)
    assert "version" in socket.wait_for_frame("pong")


def test_the_daphne_root_path_header_is_ignored(shared_server):
    status, page = shared_server.request("/", headers={"Daphne-Root-Path": ".elsewhere.example"})
    assert (status, "elsewhere.example" in page) == (200, False)
