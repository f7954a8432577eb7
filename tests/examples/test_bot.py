import json
import random
import subprocess
import sys
from contextlib import ExitStack

import pytest

from game.rules import GAMES
from game.tables.move_check import check_move
from tests.support.client import SocketClient, create_bot_clients
from tests.support.server import ROOT, build_environment
from tests.support.table_driver import TableDriver


@pytest.fixture
def start_bot():
    def start(account, table):
        server = account.server
        process = subprocess.Popen(
            [sys.executable, ROOT / "examples/bot.py", server.url, table],
            env=build_environment(server.data, TEAHOUSE_TOKEN=account.token, no_proxy="*"),
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        stack.enter_context(process)
        stack.callback(process.kill)
        return process

    with ExitStack() as stack:
        yield start


@pytest.fixture(scope="module")
def bots(shared_server):
    return create_bot_clients(shared_server, 4)


def wait_for_result(process):
    """Return the JSON that the bot printed, and its lines of stderr."""
    printed, stderr = process.communicate(timeout=180)
    assert process.returncode == 0, stderr
    return json.loads(printed), stderr.splitlines()


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_bots_play_a_rated_match_without_one_refusal(shared_server, bots, start_bot, game):
    code = bots[0].open_table(game=game, turn_seconds=0)
    watcher = SocketClient(
        shared_server, f"/ws/tables/{code}?watch=1", shared_server.create_guest().headers
    )
    players = bots[: len(watcher.wait_for_frame("state")["seats"])]
    processes = [start_bot(bot, code) for bot in players]
    match = watcher.wait_for_state(lambda state: state["phase"] == "finished")["match"]
    assert (match["rated"], match["ending"]) == (True, None)
    assert all(player["program"] and not player["bot"] for player in match["players"])
    for process in processes:
        result, (_where_to_watch, *refusals) = wait_for_result(process)
        assert (result["scores"], refusals) == (match["scores"], [])
    assert bots[0].get(f"/api/matches/{match['id']}/results")["unranked"] is None


@pytest.mark.parametrize("game", GAMES)
def test_the_bot_finds_a_legal_move_under_any_house_rules(game):
    example, rng = {}, random.Random(game)
    exec((ROOT / "examples/bot.py").read_text("utf-8").split("def send")[0], example)
    example["random"] = rng
    for _ in range(4):
        options = {option.name: rng.choice([*option.choices]) for option in GAMES[game].options}
        driver = TableDriver(game, options).start()
        while (table := driver.table).running_match:
            moves = example["candidates"](driver.state_frame(table.turn)["match"]["view"])
            connection = table.connections[str(driver.mover)]
            driver.move(
                next(move for move in moves if not check_move(table, connection, move).refusal)
            )
        assert driver.table.phase == "finished"


@pytest.mark.slow
def test_the_bot_finishes_its_match_after_the_server_restarts(start_server, start_bot):
    server = start_server(TEAHOUSE_COMPUTER_SECONDS="0.2")
    [bot] = create_bot_clients(server, 1)
    process = start_bot(bot, "gomoku")
    address = process.stderr.readline().split("/t/")[1].strip()
    watcher = SocketClient(server, f"/ws/tables/{address}", server.create_guest().headers)
    watcher.wait_for_frame("state")
    assert watcher.wait_for_state(lambda state: state["match"])["phase"] == "playing"
    server.kill()
    server.start()
    result, _stderr = wait_for_result(process)
    record = bot.get(f"/api/matches/{watcher.match['id']}")
    assert (sorted(result["scores"]), record.get("ending")) == ([-1, 1], None)


@pytest.mark.parametrize(("table", "reason"), [("0", "No open table"), ("chess", "no game called")])
def test_the_bot_exits_with_the_reason_when_it_is_refused(bots, start_bot, table, reason):
    process = start_bot(bots[0], table)
    assert reason in process.communicate(timeout=60)[1]
    assert process.returncode == 1
