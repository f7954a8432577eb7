"""The tournaments' routes, and whole events played through them on a real server."""

import json
import random
from urllib.parse import quote

import jsonschema
import pytest

from accounts.models import SiteRules
from tests.support.client import choose_random_move, play_match, start_match
from tests.support.services import wait_until
from tests.support.stored_table import create_members
from tests.tournaments.client import TournamentClient

SWISS = {"game": "gomoku", "format": "swiss"}
DUPLICATE = {"game": "bigtwo", "format": "duplicate"}


def create(client, **body):
    return client.post("/api/tournaments", body, "application/json")


@pytest.mark.django_db
def test_a_request_that_makes_no_sense_is_refused_with_the_reason(client):
    client.force_login(*create_members(1))
    for body, code, words in [
        (SWISS | {"game": "chess"}, "unknown_game", "game"),
        (SWISS | {"format": "knockout"}, "bad_format", "round_robin"),
        (SWISS | {"format": "duplicate"}, "bad_format", "card games"),
        (DUPLICATE | {"format": "round_robin"}, "bad_format", "board games"),
        (DUPLICATE | {"options": {"winner_leads": True}}, "bad_request", "last winner"),
        (DUPLICATE | {"deals": 25}, "bad_deals", "24"),
        (DUPLICATE | {"total_seconds": 60}, "bad_request", "board games"),
        (SWISS | {"deals": 6}, "bad_deals", "one game"),
        (SWISS | {"rounds": 0}, "bad_rounds", "15"),
        (SWISS | {"rounds": 16}, "bad_rounds", "15"),
        (SWISS | {"turn_seconds": 0}, "bad_clock", "clock"),
        (SWISS | {"increment_seconds": 5}, "bad_request", "total_seconds"),
        (SWISS | {"break_seconds": -1}, "bad_break", "86400"),
        (SWISS | {"title": "x" * 41}, "bad_title", "40"),
        (SWISS | {"stake": 10}, "bad_request", "stake"),
    ]:
        response = create(client, **body)
        assert (response.status_code, response.json()["error"]) == (400, code), body
        assert words in response.json()["message"]


@pytest.mark.django_db
def test_a_user_may_have_three_open_and_guests_may_be_barred(client):
    client.force_login(*create_members(1, is_guest=True))
    assert [create(client, **SWISS).status_code for _ in range(4)] == [201, 201, 201, 429]

    SiteRules(guests_organise=False).save()
    assert create(client, **SWISS).json()["error"] == "members_only"
    client.force_login(*create_members(1))
    assert create(client, **SWISS).status_code == 201


@pytest.mark.django_db
def test_a_private_tournament_is_unlisted_and_its_code_cannot_be_guessed(client, settings):
    settings.TEAHOUSE_WRONG_CODES_PER_MINUTE = 2
    client.force_login(*create_members(1))
    public, private = (create(client, **SWISS, public=p).json()["code"] for p in (True, False))
    client.logout()

    assert [row["code"] for row in client.get("/api/tournaments").json()["tournaments"]] == [public]
    tried = [private, "1", "%00", private, public]
    statuses = [client.get(f"/api/tournaments/{code}").status_code for code in tried]
    assert statuses == [200, 404, 404, 429, 200]


def test_a_swiss_round_through_the_routes_and_sockets(shared_server):
    event = TournamentClient(shared_server, 4, **SWISS, rounds=1)
    north, leaver = event.guests[0], event.guests[3]
    path = f"/players/{quote(leaver.name)}"
    assert event.call(north, "/players", {})[0] == 200
    assert event.call(north, path, method="DELETE")[0] == 403
    assert event.call(leaver, path, method="DELETE")[0] == 200
    assert event.call(north, "/rounds", {"round": 1})[0] == 403
    assert [event.start_round(1)[0] for _ in range(2)] == [200, 200]

    (table,) = event.read()["tables"]
    assert (table["matches"], table["scores"]) == ([], None)
    sockets = event.join(table)
    start_match(sockets)
    sockets[1].send("resign")
    state = event.wait_for_phase("finished")

    assert state["tables"] == [table | {"matches": [sockets[0].match["id"]], "scores": [1, -1]}]
    assert state["byes"] == [{"round": 1, "name": event.guests[2].name}]
    standings = [(r["place"], r["name"], r["points"], r["tiebreaks"]) for r in state["standings"]]
    assert standings == [
        (1, event.guests[2].name, 1, [1, 1]),
        (2, north.name, 1, [0, 0]),
        (3, event.guests[1].name, 0, [1, 0]),
    ]
    schema = shared_server.request("/api/schema")[1]
    jsonschema.validate(state, schema | {"$ref": "#/$defs/TournamentDetail"})


@pytest.mark.slow
def test_three_friends_play_duplicate_against_tables_of_computers(start_server, tmp_path):
    server = start_server(TEAHOUSE_COMPUTER_SECONDS="0", TEAHOUSE_TOURNAMENT_PAUSE_SECONDS="0")
    event = TournamentClient(server, 3, game="doudizhu", format="duplicate", rounds=1, deals=1)
    (committed,) = event.read()["commitments"]
    event.start_round(1)

    def read_tables_once_computers_are_done():
        tables = event.read()["tables"]
        return all(table["scores"] for table in tables[1:]) and tables

    people, *computers = wait_until(read_tables_once_computers_are_done)
    assert [table["players"] for table in computers] == [[None] * 3] * 2
    assert server.request(f"/api/matches/{computers[0]['matches'][0]}")[0] == 403
    assert event.read()["commitments"] == [committed]

    start_match(sockets := event.join(people))
    rng = random.Random(0)
    play_match(sockets, lambda view: choose_random_move(view, rng))
    state = event.wait_for_phase("finished")

    records = [server.request(f"/api/matches/{t['matches'][0]}")[1] for t in state["tables"]]
    assert records[0]["setup"] == records[1]["setup"] == records[2]["setup"]
    assert records[0]["proof"]["commitment"] == committed["commitment"]
    assert records[0]["proof"]["secret"] == state["commitments"][0]["secret"]
    (file := tmp_path / "records.json").write_text(json.dumps(records))
    verdicts = map(json.loads, server.run("verify", "--json", str(file)).splitlines())
    assert [verdict["scores"] for verdict in verdicts] == [t["scores"] for t in state["tables"]]
    own, *others = (table["scores"] for table in state["tables"])
    assert {row["name"]: row["points"] for row in state["standings"]} == {
        name: 25 * sum((own[seat] > other[seat]) + (own[seat] >= other[seat]) for other in others)
        for seat, name in enumerate(people["players"])
    }
