"""Two instances, one on daphne and one on uvicorn, behind `deploy/nginx.conf`."""

import asyncio
import io
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from socket import create_server
from types import SimpleNamespace

import pytest
import requests
from PIL import Image
from websockets.exceptions import ConnectionClosed

from tests.support.metrics import scrape
from tests.support.nginx import Nginx
from tests.support.server import MANAGE, Server, run_command
from tests.support.services import Redis, find_free_port, wait_until

POINTS = [f"{column}{row}" for row in range(1, 16) for column in "abcdefghijklmno"]
STONES = [
    [point for index, point in enumerate(POINTS) if (index % 15 // 2 + index // 15) % 2 == seat]
    for seat in (0, 1)
]
"""A pattern with never more than two in a row, so that a match lasts."""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, postgres):
    data = tmp_path_factory.mktemp("cluster")
    with Redis(data) as redis:
        shared = {
            "DATABASE_URL": postgres.create_database(),
            "REDIS_URL": redis.url,
            "TEAHOUSE_URL": "https://tea.example.org",
            "TEAHOUSE_METRICS_TOKEN": "for-prometheus",
        }
        with (
            Server(data, **shared) as first,
            Server(data, "--server", "uvicorn", **shared) as second,
            Nginx(first, second) as nginx,
        ):
            yield nginx, (first, second)


class ReconnectingPlayer:
    """Reconnects when its socket closes, and sends an unanswered move again, as the page does."""

    def __init__(self, nginx, code, guest, finish):
        self.nginx, self.code, self.guest, self.finish = nginx, code, guest, finish
        self.ply, self.close_codes, self.match = 0, [], None

    async def play(self):
        while True:
            async with self.nginx.connect(self.code, self.guest) as socket:
                try:
                    return await self._play_until_over(socket)
                except ConnectionClosed as closed:
                    self.close_codes.append(closed.rcvd and closed.rcvd.code)

    async def _play_until_over(self, socket):
        if not self.match:
            await socket.send(json.dumps({"type": "ready"}))
        moved_at = None
        while True:
            state = json.loads(await socket.recv())
            assert state["type"] == "state", state
            if not (match := state["match"]):
                continue
            assert match["ply"] >= self.ply, "a move that was shown is lost"
            self.ply, self.match = match["ply"], match
            if match["scores"] is not None:
                return
            if match["turn"] == state["seat"] and moved_at != self.ply:
                moved_at = self.ply
                # The board must outlast a slow machine's restarts.
                await asyncio.sleep(0.1 if self.ply < 150 else 2)
                await socket.send(json.dumps(self._choose_command(state["seat"])))

    def _choose_command(self, seat):
        if self.finish.is_set():
            return {"type": "resign"}
        point = STONES[seat][self.ply // 2]
        return {"type": "move", "match": self.match["id"], "ply": self.ply, "move": point}


@pytest.mark.slow
async def test_a_rolling_restart_during_play_loses_no_move_and_fails_no_page(cluster):
    nginx, instances = cluster
    finish, players, statuses = threading.Event(), [], set()
    for _ in range(2):
        guests = [nginx.create_guest(), nginx.create_guest()]
        code = guests[0].open_table(game="gomoku", turn_seconds=0)
        players += [ReconnectingPlayer(nginx, code, guest, finish) for guest in guests]

    def browse():
        while not finish.wait(0.2):
            statuses.add(nginx.request("/api/me", headers=players[0].guest.headers)[0])

    def wait_for_more_moves():
        plies = [player.ply for player in players]
        wait_until(lambda: all(p.ply > ply + 2 for p, ply in zip(players, plies, strict=True)))

    def restart_in_turn():
        for instance in instances:
            wait_for_more_moves()
            instance.process.terminate()
            assert instance.process.wait(30) == 0
            wait_for_more_moves()
            instance.start()
        finish.set()

    try:
        async with asyncio.timeout(300):
            threads = map(asyncio.to_thread, (browse, restart_in_turn))
            await asyncio.gather(*threads, *(player.play() for player in players))
    finally:
        finish.set()
    assert statuses == {200}
    for player in players:
        assert set(player.close_codes) == {4503}
        record = player.guest.get(f"/api/matches/{player.match['id']}")
        assert record["moves"] == [STONES[ply % 2][ply // 2] for ply in range(player.ply)]
        assert [entry["reason"] for entry in player.guest.ledger()].count("match") == 1
    assert not any("Traceback" in instance.output for instance in instances)


def test_a_member_signs_up_over_https_and_uploads_the_largest_avatar(cluster, settings):
    nginx, _ = cluster
    picture = io.BytesIO()
    Image.new("RGB", (64, 64), "red").save(picture, "PNG")
    largest = picture.getvalue().ljust(settings.TEAHOUSE_AVATAR_BYTES, b"\0")
    with nginx.session() as browser:

        def submit(path, files=None, **form):
            page = browser.get(nginx.url + path)
            assert "max-age=2592000" in page.headers["Strict-Transport-Security"]
            form["csrfmiddlewaretoken"] = browser.cookies["csrftoken"]
            return browser.post(page.url, form, files=files, headers={"Origin": nginx.url})

        submit("/accounts/signup/", username="north", password1="jasmine-9", password2="jasmine-9")
        secure = {cookie.name for cookie in browser.cookies if cookie.secure}
        assert secure >= {"csrftoken", "sessionid"}
        form = {"username": "north", "avatar": "fox", "padding": "x" * (2**20 - 4096)}
        saved = submit("/accounts/profile/", {"photo": ("me.png", largest)}, **form)
        assert [step.status_code for step in (*saved.history, saved)] == [302, 200]
        assert "/avatars/photo-" in saved.text


async def test_a_tables_sockets_reach_one_instance(cluster):
    nginx, instances = cluster
    guest = nginx.create_guest()
    code = guest.open_table()
    wait_until(lambda: not any(scrape(each)["teahouse_sockets"]["0"] for each in instances))
    async with AsyncExitStack() as stack:
        for _ in range(8):
            await (await stack.enter_async_context(nginx.connect(code, guest))).recv()
        assert sorted(scrape(each)["teahouse_sockets"]["0"] for each in instances) == [0, 8]


def test_plain_http_is_redirected_except_for_monitors(cluster):
    nginx, (first, _) = cluster
    token = {"Authorization": "Bearer for-prometheus"}
    with nginx.session() as browser:
        for url in (first.url, f"http://127.0.0.1:{nginx.plain_port}"):
            response = browser.get(f"{url}/leaderboard/", allow_redirects=False)
            assert response.headers["Location"].startswith("https://127.0.0.1")
        assert browser.get(f"{nginx.url}/metrics", headers=token).status_code == 404
    assert first.request("/healthz") == (200, {"status": "ok"})
    assert first.request("/metrics", headers=token)[0] == 200


def test_nginx_logs_neither_password_links_nor_queries(cluster):
    nginx, _ = cluster
    with nginx.session() as browser:
        browser.get(f"{nginx.url}/accounts/password/reset/MQ/hunter2/")
        browser.get(f"{nginx.url}/accounts/email/confirm/hunter2/")
        browser.get(f"{nginx.url}/manifest.json?code=hunter2")
    wait_until(lambda: "/manifest.json" in nginx.logs)
    assert "/accounts/password/reset/[hidden]" in nginx.logs
    assert "hunter2" not in nginx.logs


def test_nginx_logs_no_secret_while_the_instances_are_down():
    down = SimpleNamespace(port=find_free_port())
    with Nginx(down, down) as nginx, nginx.session() as browser:
        referrer = {"Referer": f"{nginx.url}/accounts/password/reset/MQ/hunter2/"}
        browser.get(f"{nginx.url}/accounts/qq/login/callback/?code=hunter2", headers=referrer)
        wait_until(lambda: f"127.0.0.1:{down.port} 502" in nginx.logs)
        assert "hunter2" not in nginx.logs


def test_an_oversized_body_gets_teahouses_413_page_and_not_nginxs(cluster):
    nginx, _ = cluster
    for _turn in range(6):  # nginx sends each to either instance.
        with nginx.session() as browser:
            photo = {"photo": ("me.jpg", bytes(30 * 2**20))}
            response = browser.post(f"{nginx.url}/accounts/profile/", files=photo)
        assert (response.status_code, "at most 10 MiB" in response.text) == (413, True)


def test_a_download_that_breaks_off_does_not_arrive_as_whole():
    def break_off():
        with instance.accept()[0] as connection:
            assert b" HTTP/1.1\r\n" in connection.recv(4096), "HTTP/1.0 has no way to tell"
            connection.sendall(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n")

    with create_server(("127.0.0.1", 0)) as instance, ThreadPoolExecutor() as pool:
        instance.settimeout(30)
        address, served = SimpleNamespace(port=instance.getsockname()[1]), pool.submit(break_off)
        broken = requests.ConnectionError, requests.exceptions.ChunkedEncodingError
        with Nginx(address, address) as nginx, nginx.session() as browser, pytest.raises(broken):
            browser.get(f"{nginx.url}/records/mine")
        served.result()


def test_djangos_deployment_check_is_clean_only_with_https(tmp_path):
    check = [*MANAGE, "check", "--deploy", "--fail-level", "WARNING"]
    clean = run_command(check, tmp_path, TEAHOUSE_HTTPS="on")
    assert clean.stdout == "System check identified no issues (2 silenced).\n", clean.stderr
    off = run_command(check, tmp_path, TEAHOUSE_URL="https://tea.example.org", TEAHOUSE_HTTPS="off")
    assert "SECURE_SSL_REDIRECT" in off.stderr
