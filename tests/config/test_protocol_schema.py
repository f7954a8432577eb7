"""The schema and docs/protocol.md agree with what the server does."""

import copy
import json
import re
from typing import get_args

import pytest
from django.urls import get_resolver
from jsonschema import Draft202012Validator

from accounts.points.ledger import Reason
from config.protocol_schema import build_protocol_schema
from game.models import Match
from game.rules import GAMES
from game.rules.refusal import Refusal
from game.sockets.frames import Error
from game.tables import commands, frames
from tests.support.client import SocketClient, start_match
from tests.support.server import ROOT
from tests.support.stored_table import create_members, record_win
from tests.support.table_driver import TableDriver

PAGE = (ROOT / "docs/protocol.md").read_text("utf-8")
PRESETS = [(game, preset.options) for game, rules in GAMES.items() for preset in rules.presets]


def validator(name):
    return Draft202012Validator(build_protocol_schema() | {"$ref": f"#/$defs/{name}"})


def tags(structs):
    return {struct.__struct_config__.tag for struct in structs}


@pytest.mark.parametrize("game", GAMES)
def test_a_live_servers_frames_fit_the_schema_that_it_serves(shared_server, game):
    status, schema = shared_server.request("/api/schema")
    assert (status, schema) == (200, build_protocol_schema())
    guest = shared_server.create_guest()
    socket = guest.join(guest.open_table(game=game, turn_seconds=0))
    for _ in socket.state["seats"][1:]:
        socket.send("add_bot")
    start_match([socket])
    socket.wait_for_state(lambda state: state["match"]["turn"] == 0)
    socket.send("hint")
    move = socket.wait_for_frame("hint")["moves"][0]
    socket.send("check", move=move)
    socket.send("chat", text="hello")
    socket.send("moves")
    if GAMES[game].is_board_game:
        socket.send("positions")
    socket.move(move)
    socket.wait_until_idle()
    socket.send_expecting_error("no_such_command")
    received = [json.loads(text) for text in socket.raw_frames]
    kinds = tags([Error, *frames.Frame.__subclasses__()]) - {"announcement"}
    if not GAMES[game].is_board_game:
        kinds.remove("positions")
    assert {frame["type"] for frame in received} >= kinds
    for frame in received:
        Draft202012Validator(schema).validate(frame)
    lobby = SocketClient(shared_server, "/ws/lobby")
    for frame in (lobby.wait_for_frame("tables"), lobby.wait_until_idle()):
        validator("LobbyFrame").validate(frame)


@pytest.mark.parametrize(("game", "options"), PRESETS)
def test_states_fit_from_the_first_move_to_the_last(game, options):
    driver, states = TableDriver(game, options).start(), validator("State")
    while match := driver.table.running_match:
        if match.ply < 3 or match.ply % 25 == 0:
            states.validate(driver.state_frame(driver.table.turn))
        driver.move(str(list(driver.table.rules.legal_moves(match.state))[-1]))
    states.validate(driver.state_frame())


def test_the_schema_is_sound_and_refuses_another_games_view_or_a_wrong_option():
    Draft202012Validator.check_schema(build_protocol_schema())
    states = {game: TableDriver(game).start().state_frame(0) for game in GAMES}
    for game, state in states.items():
        for other in states:
            mixed = copy.deepcopy(state)
            mixed["match"]["view"] = states[other]["match"]["view"]
            assert validator("Frame").is_valid(mixed) == (other == game)
    assert not validator("Wish").is_valid({"game": "gomoku", "options": {"rule": "chess"}})


@pytest.mark.parametrize(
    "command",
    [
        {"type": "ready", "nonce": "abc123"},
        {"type": "ready", "nonce": "a b"},
        {"type": "move", "match": "m", "ply": 0, "move": "h8"},
        {"type": "move", "match": "m", "ply": -1, "move": "h8"},
        {"type": "move", "move": "h8"},
        {"type": "configure", "max_watchers": None},
        {"type": "add_bot", "level": "divine"},
        {"ready": True},
    ],
)
def test_the_schema_takes_the_commands_that_the_server_takes(command):
    try:
        is_taken = bool(commands.decode_command(json.dumps(command)))
    except Refusal:
        is_taken = False
    assert validator("Command").is_valid(command) == is_taken


def test_patterns_use_no_anchor_that_only_python_knows():
    assert re.findall('"pattern": "(.*?)"', json.dumps(build_protocol_schema()))
    assert not re.search(r"\\[AZ]", json.dumps(build_protocol_schema()))


def test_http_answers_fit_their_types(client, db):
    winner, loser = create_members(2)
    match = f"/api/matches/{record_win(winner, loser).pk}"
    client.force_login(winner)
    answers = {
        "NewGuest": client.post("/api/guests", {}, "application/json"),
        "NewTable": client.post("/api/tables", {"game": "wuhu"}, "application/json"),
        "TablesPage": client.get("/api/tables"),
        "Me": client.get("/api/me"),
        "Entries": client.post("/api/me/daily"),
        "LedgerPage": client.get("/api/me/ledger"),
        "Record": client.get(match),
        "Results": client.get(f"{match}/results"),
        "Problem": client.get("/api/nothing"),
    }
    for name, answer in answers.items():
        validator(name).validate(answer.json())


def rows_under(heading):
    section = PAGE.split(f"### {heading}\n")[1].split("\n#")[0]
    return set(re.findall("`(.+?)`", " ".join(re.findall(r"^\|(.+?)\|", section, re.MULTILINE))))


def test_the_manual_has_a_row_for_every_message():
    assert tags(get_args(commands.Command)) - rows_under("You send") == set()
    assert tags([Error, *frames.Frame.__subclasses__()]) - rows_under("You receive") == set()


def test_the_manual_names_every_field_reason_and_socket_error():
    named = set(re.findall(r"\w+", " ".join(re.findall("`([^`\n]+)`", PAGE))))
    wanted = {*Reason.values, *Match.Unranked.values}
    for name, definition in build_protocol_schema()["$defs"].items():
        # These have pages of their own.
        if not name.endswith(("Options", "HouseRules", "Record", "Proof")):
            wanted |= set(definition.get("properties", ()))
    packages = ("tables", "live", "sockets")
    for source in (path for name in packages for path in ROOT.glob(f"game/{name}/*.py")):
        wanted |= set(re.findall(r'(?:Refusal|Denied)\(\s*"(\w+)"', source.read_text("utf-8")))
    assert wanted - named == set()


def test_the_manual_has_a_row_for_every_api_route(client):
    def routes(resolver, prefix=""):
        for entry in resolver.url_patterns:
            path = prefix + str(entry.pattern)
            yield from routes(entry, path) if hasattr(entry, "url_patterns") else [path]

    served = set()
    for route in routes(get_resolver()):
        if route.startswith("api/"):
            path = re.sub("<.+?>", "1", f"/{route}")
            served |= {(method, path) for method in client.options(path)["Allow"].split(", ")}
    rows = re.findall(r"^\| `([A-Z]+) (/api/[^`?]+)", PAGE, re.MULTILINE)
    assert served == {(method, re.sub("<.+?>", "1", path)) for method, path in rows}


RELEASED_TYPES = """
AddBot Announcement Answer Auto BlockWish Command Configure Confirm Ending Entries Entry Error
Frame GuestWish HouseRules Leave LedgerPage ListedSeat Listing LobbyFrame Me Move Named NewGuest
NewTable Ping Player Pong Position Problem Proof QuickAnswer QuickRequest RatingStatus Ready Record
Remove Report Resign Results SeatResult Seated ShownLead ShownMatch ShownMove ShownPattern Sit
Stand State Suggestions TablesFrame TablesPage Terms Wish bigtwo.Options bigtwo.View
doudizhu.Options doudizhu.View game.rules.bigtwo.view.View game.rules.doudizhu.view.View
game.rules.gomoku.view.View game.rules.wuhu.view.View game.tables.commands.Chat
game.tables.commands.Check game.tables.commands.Hint game.tables.commands.Offer
game.tables.frames.Chat game.tables.frames.Check game.tables.frames.Hint game.tables.model.Offer
gomoku.Options gomoku.View wuhu.Options wuhu.View
"""


def test_every_released_type_keeps_its_name():
    assert set(RELEASED_TYPES.split()) <= build_protocol_schema()["$defs"].keys()
