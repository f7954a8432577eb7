"""A site saved by an earlier release opens under this code, loses nothing, and plays on.

`make.py` saves one. Never remake a saved site to make these tests pass: write a migration.
"""

import pytest

from tests.support.client import start_match
from tests.support.server import MANAGE, Server, run_command
from tests.upgrades.saved_sites import EMAIL, MOTTO, RELEASES, RUDE_LINE, SEASON, load_facts, unpack
from tests.upgrades.site_user import PASSWORD, SiteUser, play_for_users

VARIABLES = {"TEAHOUSE_RATE_LIMITS": "off", "TEAHOUSE_COMPUTER_SECONDS": "0"}


@pytest.fixture(params=sorted(RELEASES.iterdir()), ids=lambda folder: folder.name)
def release(request):
    return request.param


def test_a_database_opens_and_plays_on(release, tmp_path):
    unpack(release, tmp_path)
    check_site(release, tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("store", ["sqlite", "postgres"])
def test_a_backup_restores_and_plays_on(release, request, tmp_path, store):
    url = ""
    if store == "postgres":
        url = request.getfixturevalue("postgres").create_database(template="template1")
    restored = run_command(
        [*MANAGE, "restore", release / "backup.jsonl.gz"], tmp_path, DATABASE_URL=url
    )
    assert restored.returncode == 0, restored.stderr
    check_site(release, tmp_path, DATABASE_URL=url)


def check_site(release, data, **variables):
    facts = load_facts(release)
    with Server(data, **VARIABLES, **variables) as server:
        people = {
            name: SiteUser(server, name, known["token"], known["cookie"])
            for name, known in facts["people"].items()
        }
        if facts["quick_table"]:
            check_quick_table(server, people["seeker"], facts["quick_table"])
        check_accounts(server, people, facts)
        check_history(people, facts)
        for table in facts["playing"]:
            check_match_in_play([people[name] for name in table["people"]], table)
        server.run("audit")
    assert "Traceback" not in server.output


def includes(now, before):
    """Return whether `now` equals `before`, apart from fields that were added."""
    if isinstance(before, dict) and isinstance(now, dict):
        return all(key in now and includes(now[key], value) for key, value in before.items())
    return now == before


def check_quick_table(server, seeker, code):
    waiting = seeker.join(code)
    assert waiting.state["seats"][waiting.state["seat"]]["name"] == seeker.name
    start_match([waiting, server.create_guest().join(code)])


def check_accounts(server, people, facts):
    for name, known in facts["people"].items():
        assert includes(people[name].get("/api/me"), known["me"])
        paid = [
            [(entry["amount"], entry["reason"], entry["match"], entry["time"]) for entry in ledger]
            for ledger in (people[name].ledger(), known["ledger"])
        ]
        assert paid[0] == paid[1]
    north = people["north"]
    settings = north.page("/accounts/profile/").text
    assert all(text in settings for text in (EMAIL, MOTTO, facts["photo"]["path"]))
    assert len(north.page(facts["photo"]["path"]).content) == facts["photo"]["bytes"]
    assert "owl" in north.page("/accounts/tokens/").text
    again = SiteUser(server, "南风")
    again.submit("/accounts/login/", login="南风", password=PASSWORD)
    assert again.get("/api/me")["name"] == "南风"
    blocked = people["bo"].connect(people["南风"].open_table())
    assert blocked.wait_for_disconnect()[0] == "blocked"
    deleted = SiteUser(server, "west", **facts["deleted"])
    assert server.request("/api/me", headers=deleted.headers)[0] == 401


def check_history(people, facts):
    north, admin = people["north"], people["admin"]
    reasons = []
    for match, record in facts["records"].items():
        assert includes(north.get(f"/api/matches/{match}"), record)
        north.page(f"/matches/{match}/")
        results = north.get(f"/api/matches/{match}/results")
        reasons.append(results["unranked"] or None)
        assert all(bool(seat["rating"]) != bool(reasons[-1]) for seat in results["results"])
    assert reasons == ["voided", None, None, None, "company"]
    leaderboard = north.page("/leaderboard/").text
    assert all(text in leaderboard for text in (SEASON, "north", "南风"))
    assert RUDE_LINE in admin.page("/admin/game/chatreport/").text
    assert "agreed beforehand" in admin.page("/admin/accounts/auditentry/").text
    assert MOTTO in north.page("/players/2/").text


def check_match_in_play(players, table):
    sockets = dict(enumerate(player.join(table["code"]) for player in players))
    for socket, seen in zip(sockets.values(), table["seen"], strict=True):
        assert includes(socket.match, {key: seen[key] for key in ("id", "ply", "turn", "view")})
    match = play_for_users(sockets)
    assert match["scores"] is not None
    for player, score in zip(players, match["scores"], strict=False):
        entries = [entry for entry in player.ledger() if entry["match"] == match["id"]]
        assert sum(e["amount"] for e in entries if e["reason"] == "match") == 10 * score
    results = players[0].get(f"/api/matches/{match['id']}/results")["results"]
    assert {bool(seat["rating_change"]) for seat in results} == {table["seen"][0]["rated"]}
