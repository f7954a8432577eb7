import pytest

from config.ops import overload
from config.ops.overload import OverloadMonitor


async def watch(monkeypatch, server, *periods):
    """Check after each period of 10 s, given its CPU time, its actions and its slow ones."""
    totals = [0, 0, 0, 0]
    monkeypatch.setattr(overload, "_read_counters", lambda: tuple(totals))
    monitor = OverloadMonitor(server)
    for period in periods:
        totals[:] = map(sum, zip(totals, (10, *period), strict=True))
        await monitor.check()


@pytest.mark.parametrize(
    ("server", "cpu", "advice"),
    [
        ("daphne", 9.5, "--server uvicorn"),
        ("uvicorn", 9.5, "--workers"),
        ("daphne", 2, "the database is slow"),
    ],
)
async def test_a_worker_that_is_behind_says_once_what_would_help(
    monkeypatch, caplog, server, cpu, advice
):
    await watch(monkeypatch, server, (1, 5000, 0), (cpu, 5000, 900), (cpu, 5000, 2000))
    [message] = caplog.messages
    assert "900 of its last 5000 commands took over 0.25 s" in message
    assert advice in message


async def test_a_hiccup_or_a_full_but_timely_core_is_not_reported(monkeypatch, caplog):
    await watch(monkeypatch, "daphne", (1, 6, 6), (10, 9000, 400))
    assert not caplog.messages
