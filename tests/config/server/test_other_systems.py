"""What Windows, macOS, an old SQLite and a container do differently, simulated here."""

import re
import socket
import sqlite3
import sys
import unicodedata
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
import segno
from django.core.management import call_command
from django.core.management.base import SystemCheckError
from django.db import connection

from config.environment import SetupError
from config.server import banner
from config.server.database import prepare_database
from tests.support.server import ROOT, run_command
from tests.support.services import wait_until

WITH_WINDOWS_SELECT = f"""
import selectors, sys
class Selector(selectors.SelectSelector):
    def select(self, timeout=None):
        if len(self.get_map()) > 512:
            raise ValueError("too many file descriptors in select()")
        return super().select(timeout)
selectors.DefaultSelector = Selector
sys.path.insert(0, {str(ROOT)!r})
from config.cli import main
main()
"""


@pytest.mark.slow
def test_connections_beyond_the_windows_select_limit_get_503_and_play_goes_on(start_server):
    server = start_server(command=[sys.executable, "-c", WITH_WINDOWS_SELECT])
    guest = server.create_guest()
    player = guest.join(guest.open_table())
    with ExitStack() as stack:

        def open_connections(count):
            for _ in range(count):
                stack.enter_context(socket.create_connection(("127.0.0.1", server.port)))

        open_connections(470)
        status, page = server.request("/")
        assert (status, "full, with 460 connections" in page) == (503, True)
        open_connections(130)
        player.send("chat", text="still here")
        assert player.wait_for_frame("chat")["text"] == "still here"
        # The server closes the idle connections, and so has room again.
        wait_until(server._is_up)
        player.wait_until_idle()
    assert "Traceback" not in server.output


def test_the_qr_code_keeps_its_shape_in_a_chinese_windows_console(monkeypatch):
    """There, stdout says UTF-8, and characters of ambiguous width take two cells."""
    link, console = "http://192.168.1.23:8000/", []
    colorama = SimpleNamespace(just_fix_windows_console=lambda: console.append("colours"))
    monkeypatch.setitem(sys.modules, "colorama", colorama)
    monkeypatch.setattr(sys, "platform", "win32")
    screen = []
    for line in banner.render_qr_code(link).splitlines():
        screen.append([])
        for colour, text in re.findall(r"(?:\033\[(\d+)m)?([^\033]*)", line):
            width = sum(1 + (unicodedata.east_asian_width(letter) == "A") for letter in text)
            screen[-1] += [colour == "40"] * width
    modules = segno.make_qr(link).matrix_iter(border=1)
    assert screen == [[bool(dark) for dark in row for _ in range(2)] for row in modules]
    assert len(screen) + 3 <= 30
    assert console == ["colours"]


def test_time_zones_work_on_a_system_without_their_files(tmp_path):
    command = [sys.executable, "-c", "from config.settings import TIME_ZONE; print(TIME_ZONE)"]
    variables = {"PYTHONPATH": str(ROOT), "PYTHONTZPATH": "", "TEAHOUSE_TIME_ZONE": "Asia/Shanghai"}
    assert run_command(command, tmp_path, **variables).stdout == "Asia/Shanghai\n"


@pytest.mark.django_db
def test_sqlite_flushes_the_drives_cache_on_macos():
    with connection.cursor() as cursor:
        assert cursor.execute("PRAGMA fullfsync").fetchone() == (1,)


def test_an_old_sqlite_is_named_by_the_checks_and_at_the_start(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    message = "needs SQLite 3.33 or later, and this Python has 3.31.1"
    with pytest.raises(SystemCheckError, match=message):
        call_command("check")
    with pytest.raises(SetupError, match=message):
        prepare_database()
