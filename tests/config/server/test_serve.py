import os
import re
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.support.client import seat_three_guests
from tests.support.server import MANAGE, ROOT, run_command
from tests.support.services import find_free_port, find_program, wait_until


def get_descendants(server):
    return psutil.Process(server.process.pid).children(recursive=True)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def get_startup_error(tmp_path, *options, **variables):
    result = run_command(
        [*MANAGE, "serve", "--port", str(find_free_port()), *options], tmp_path, **variables
    )
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1), (
        result.stderr
    )
    return result.stderr


def test_a_taken_port_gets_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert f"Port {port} is already in use" in get_startup_error(tmp_path, "--port", port)


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("REDIS_URL", "redis://:hunter2@127.0.0.1:{port}", "Cannot reach Redis"),
        ("REDIS_URL", "hunter2", "Cannot reach Redis"),
        (
            "DATABASE_URL",
            "postgres://a:hunter2@127.0.0.1:{port}/tea",
            "Cannot use the database tea",
        ),
        ("DATABASE_URL", "mysql://a:hunter2@127.0.0.1:{port}/tea", "DATABASE_URL must look like"),
        ("DATABASE_URL", "hunter2", "DATABASE_URL must look like"),
        ("TEAHOUSE_CHAT_LINES", "many", "TEAHOUSE_CHAT_LINES must be a whole number"),
    ],
)
def test_a_bad_variable_gets_one_line_without_its_password(tmp_path, name, value, expected):
    # Bound but not listening, so that the port is ours and nothing answers there.
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        line = get_startup_error(tmp_path, **{name: value.format(port=silent.getsockname()[1])})
    assert expected in line
    assert "hunter2" not in line


def test_a_damaged_database_gets_one_line_and_is_left_alone(tmp_path):
    (tmp_path / "teahouse.sqlite3").write_text("not a database" * 100)
    assert "file is not a database" in get_startup_error(tmp_path)
    assert (tmp_path / "teahouse.sqlite3").read_text() == "not a database" * 100


def test_an_old_python_gets_one_line():
    pretend = "import runpy, sys; sys.version_info = (3, 9, 1); runpy.run_path(sys.argv[1])"
    result = subprocess.run([sys.executable, "-c", pretend, ROOT / "run.py"], capture_output=True)
    assert result.stderr.strip() == b"Teahouse needs Python 3.11 or later, and this is 3.9."


def test_without_redis_one_line_says_so_and_tables_work(start_server, tmp_path):
    server = start_server("--workers", "3", PATH=str(tmp_path))
    assert server.output.count("in-process layer") == 1
    _, _, sockets = seat_three_guests(server)
    sockets[0].send("chat", text="hello")
    assert sockets[2].wait_for_frame("chat")["text"] == "hello"


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="Windows has one worker")
@pytest.mark.parametrize("stop_method", ["terminate", "kill", "ctrl-c"])
def test_workers_and_the_private_redis_end_with_the_server(start_server, stop_method):
    find_program("redis-server")
    server = (
        start_server("--server", "uvicorn")
        if stop_method == "ctrl-c"
        else start_server("--workers", "2")
    )
    guest = server.create_guest()
    player = guest.join(guest.open_table())
    for kind in ("add_bot", "add_bot", "ready"):
        player.send(kind)
    player.send("auto", on=True)
    player.wait_for_state(lambda state: state["match"] and state["match"]["ply"])
    descendants = get_descendants(server)
    assert "redis-server" in [process.name() for process in descendants]
    if stop_method == "ctrl-c":
        # A terminal sends it to every process of its group.
        group = [p for p in descendants if os.getpgid(p.pid) == os.getpgid(server.process.pid)]
        for process in (*group, server.process):
            process.send_signal(signal.SIGINT)
    else:
        getattr(server.process, stop_method)()
    wait_until(lambda: not any(map(is_alive, descendants)))
    assert "Traceback" not in server.output


def test_the_secret_key_is_made_once_and_static_files_are_served(start_server):
    server = start_server()
    key = (server.data / "secret_key").read_text()
    assert "export function find" in server.request("/static/js/dom.js")[1]
    assert server.request("/static/admin/css/base.css")[0] == 200
    assert "DEBUG" not in server.request("/nothing")[1]
    assert server.shell("from django.conf import settings as s; print(s.SECRET_KEY)").strip() == key


@pytest.mark.slow
@pytest.mark.parametrize("vendor", ["sqlite", "postgres"])
def test_concurrent_first_runs_get_the_same_secret_key(tmp_path, request, vendor):
    url = (
        request.getfixturevalue(vendor).create_database(template="template1")
        if vendor == "postgres"
        else ""
    )
    code = "from django.conf import settings; print(settings.SECRET_KEY)"
    command = [*MANAGE, "shell", "--no-imports", "-c", code]
    with ThreadPoolExecutor() as pool:
        results = list(
            pool.map(lambda _: run_command(command, tmp_path, DATABASE_URL=url), range(3))
        )
    assert [re.sub("Waiting for another .*\n", "", result.stderr) for result in results] == [""] * 3
    assert len({result.stdout for result in results}) == 1


def test_lan_prints_an_address_and_a_qr_code_and_listens_on_every_interface(start_server):
    server = start_server("--lan", TEAHOUSE_URL="http://teahouse.test:8000")
    assert "open http://teahouse.test:8000/" in server.output
    assert sum("█" in line for line in server.output.splitlines()) > 10
    connections = psutil.Process(server.process.pid).net_connections()
    assert ("0.0.0.0", server.port) in [connection.laddr for connection in connections]


@pytest.mark.slow
def test_many_concurrent_visitors_get_no_errors_from_postgresql(start_server, postgres):
    server = start_server(DATABASE_URL=postgres.create_database())

    def join_new_table(_):
        guest = server.create_guest()
        return guest.join(guest.open_table()).state["seat"]

    with ThreadPoolExecutor(60) as pool:
        assert set(pool.map(join_new_table, range(60))) == {0}
    assert server.request("/", headers={"Cookie": 'sessionid="aaaaaaaaaa\\000"'})[0] == 200
