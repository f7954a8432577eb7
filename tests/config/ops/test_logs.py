import asyncio
import io
import json
import logging
import sqlite3
from concurrent.futures.process import _ExceptionWithTraceback, _rebuild_exc
from contextlib import closing

import pytest

from config.ops import redaction
from config.ops.logs import JsonFormatter, TextFormatter

logger = logging.getLogger("game.live")
HIDDEN_CARD = "Qs"


@pytest.fixture(params=[TextFormatter, JsonFormatter])
def log(request, monkeypatch):
    handler = logging.StreamHandler(io.StringIO())
    handler.setFormatter(request.param())
    monkeypatch.setattr(logging.root, "handlers", [handler])
    return handler.stream.getvalue


@pytest.mark.parametrize(
    ("secret", "line"),
    [
        ("hunter2", "cannot reach postgres://tea:hunter2@db/tea"),
        ("hunter2", "cannot reach redis://:a@hunter2@127.0.0.1:6379"),
        ("hunter2", "host=db password=hunter2 user=tea"),
        ("hunter2", "[(b'authorization', b'Bearer hunter2')]"),
        ("hunter2", "Cookie: csrftoken=hunter2; sessionid=hunter2"),
        ("hunter2", "<WebRequest uri=/accounts/password/reset/MQ/hunter2/>"),
        ("hunter2", "Internal Server Error: /accounts/email/confirm/MQ:hunter2/"),
        ("hunter2", "/accounts/qq/login/callback/?code=hunter2&state=hunter2"),
        ("9f86d081", "a deal's 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08"),
        ("Qs", "dealt 3d Qs RJ"),
        ("Qs", "dealt ('3d', 'Qs')"),
        ("Qs", "no 'Qs' in the hand"),
    ],
)
def test_a_librarys_line_is_masked(log, secret, line):
    logger.error("It says: %s", line)
    assert secret not in log()
    assert "[hidden]" in log()


def test_an_ordinary_line_is_left_as_it_is(log):
    line = (
        "As of 3s ago, table 7 at /t/123456 cannot reach redis://127.0.0.1:6379 (Connection lost)"
    )
    logger.warning(line)
    assert line in log()


def test_configured_secrets_are_masked_anywhere_in_a_line(log, monkeypatch):
    monkeypatch.setenv("TEAHOUSE_QQ_SECRET", "jasmine")
    monkeypatch.setenv("DATABASE_URL", "postgres://tea:oo%2Flong@db/tea")
    redaction._get_configured_secrets.cache_clear()
    logger.error("jasmine and oo/long")
    redaction._get_configured_secrets.cache_clear()
    assert "[hidden] and [hidden]" in log()


def raise_chained_error():
    try:
        raise ValueError(f"the hand holds {HIDDEN_CARD}")
    except ValueError as error:
        raise ConnectionRefusedError(111, "Connection refused") from error


def test_an_exception_shows_its_type_and_traceback_but_only_safe_text(log):
    with pytest.raises(ConnectionRefusedError) as raised:
        raise_chained_error()
    logger.error("It failed with %r", raised.value.__cause__, exc_info=raised.value)
    assert HIDDEN_CARD not in log()
    for useful in ("ValueError: [hidden]", ", in raise_chained_error", "Connection refused"):
        assert useful in log()


def test_a_child_process_exception_keeps_its_traceback(log):
    with pytest.raises(ConnectionRefusedError) as raised:
        raise_chained_error()
    sent = _ExceptionWithTraceback(raised.value, raised.tb)
    logger.error("The search failed", exc_info=_rebuild_exc(sent.exc, sent.tb))
    assert HIDDEN_CARD not in log()
    assert ", in raise_chained_error" in log()


def test_sqlite_quoting_a_damaged_row_is_masked(log):
    with closing(sqlite3.connect(":memory:")) as database:
        with pytest.raises(sqlite3.OperationalError, match=HIDDEN_CARD) as raised:
            database.execute("SELECT 'holds Qs' || CAST(x'ff' AS TEXT) AS data").fetchall()
        logger.error("Table 7: %s", raised.value)
    assert HIDDEN_CARD not in log()
    assert "Could not decode" in log()


async def test_the_event_loop_does_not_quote_a_callbacks_arguments(log):
    asyncio.get_running_loop().call_soon(int, f"holds {HIDDEN_CARD} too")
    await asyncio.sleep(0)
    assert HIDDEN_CARD not in log()
    assert "Exception in callback int" in log()


def test_a_bad_format_string_does_not_print_its_arguments(log, capsys):
    # Bypass pytest's own handler, which would raise.
    logging.root.handlers[0].handle(logging.makeLogRecord({"msg": "Table %d", "args": ("Qs",)}))
    assert "Table %d" in log()
    assert HIDDEN_CARD not in log() + capsys.readouterr().err


def test_a_visitors_text_cannot_forge_a_line(log):
    logger.error("Not Found: %s", "/\n\x1b[2JERROR 茶")
    [line] = log().splitlines()
    assert "\x1b" not in line
    assert "茶" in (json.loads(line)["message"] if line.startswith("{") else line)
