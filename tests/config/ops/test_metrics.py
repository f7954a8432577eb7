import os

import psutil
import pytest

from tests.support.client import play_match, seat_three_guests, start_match
from tests.support.metrics import TOKEN, scrape
from tests.support.services import find_program, is_listening, wait_until


def sum_over_workers(server, names):
    series = scrape(server)
    return {name: sum(series[f"teahouse_{name}"].values()) for name in names}


def test_without_a_token_there_are_no_metrics(shared_server):
    for headers in ({}, TOKEN, {"Authorization": "Bearer "}):
        assert shared_server.request("/metrics", headers=headers)[0] == 404


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="Windows has one worker")
def test_any_worker_answers_for_all_and_a_dead_one_is_replaced(start_server):
    find_program("redis-server")
    server = start_server("--workers", "2", TEAHOUSE_METRICS_TOKEN="for-prometheus")
    for headers in ({}, {"Authorization": "Bearer for-prometheu"}, {"Authorization": "Bearer é"}):
        assert server.request("/metrics", headers=headers)[0] == 404
    wait_until(lambda: scrape(server)["teahouse_redis_up"] == {"0": 1, "1": 1})

    code, guests, sockets = seat_three_guests(server)
    start_match(sockets)
    play_match(sockets, lambda view: "pass", plies=2)
    refusal = sockets[0].send_expecting_error("resign")
    # Suspend each worker in turn, so that the other gets the connection.
    workers = {
        name[-1]: process
        for process in psutil.Process(server.process.pid).children()
        if (name := process.environ().get("TEAHOUSE_WORKER_REPORT"))
    }
    for suspended in workers.values():
        suspended.suspend()
        try:
            sockets.append(guests[0].connect(code))
        finally:
            suspended.resume()
        sockets[-1].wait_for_frame("state")
    expected = {
        "sockets": len(sockets),
        "tables": 2,
        "moves_total": 2,
        "commands_total move": 2,
        "commands_total ready": 3,
        f"refusals_total {refusal}": 1,
        "commit_failures_total": 0,
    }
    wait_until(lambda: sum_over_workers(server, expected) == expected)
    assert all(sum_over_workers(server, expected) == expected for _ in range(10))
    counts = sum_over_workers(
        server, ["commit_changes_total", "commit_seconds_count", "commit_seconds_sum"]
    )
    assert counts["commit_changes_total"] >= counts["commit_seconds_count"] >= 8
    assert counts["commit_seconds_sum"] > 0
    wait_until(lambda: all(scrape(server)["teahouse_loop_lag_seconds_sum"].values()))

    started = scrape(server)["process_start_time_seconds"]
    workers["1"].kill()
    workers["1"].wait(30)
    wait_until(lambda: scrape(server)["process_start_time_seconds"]["1"] > started["1"])
    assert scrape(server)["process_start_time_seconds"]["0"] == started["0"]
    assert "A worker ended with status -9" in server.output

    socket = server.create_guest().join(code)
    server.process.terminate()
    assert socket.wait_for_close() == 4503
    wait_until(lambda: not is_listening(server.port))
    assert server.process.wait(30) == 0
