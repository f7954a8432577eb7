import json
import re
from functools import partial
from uuid import uuid4

import pytest

from accounts.models import Balance, LedgerEntry, User
from accounts.privacy.erasure import erase_users
from game import models, services
from game.records.verifier import verify_record
from game.rules import GAMES
from game.schemas import TableRequest
from game.selectors import build_identity
from game.services import open_table, seat_users
from game.storage import event_store
from game.tables import events, gameplay, seating
from game.tables.state import ConnectionInfo
from tests.support.matches import random_record

pytestmark = pytest.mark.django_db
CARDS, _ = random_record("doudizhu", 1)
NEARLY_WON = {"game": "gomoku", "moves": ["a1", "a2", "b1", "b2", "c1", "c2", "d1", "d2"]}


@pytest.fixture
def north():
    return User.objects.create_user("north")


def move(table, *texts):
    def play(change):
        for text in texts:
            gameplay._add_move(change, text)

    services.change_table(table, play)


def finish(table):
    def play(change):
        while match := change.table.running_match:
            gameplay._add_move(change, list(change.table.rules.legal_moves(match.state))[-1])

    services.change_table(table, play)


def started(user, game="doudizhu"):
    def arrange(change):
        seat_users([user], "normal")(change)
        change.add(
            events.Connected(
                ConnectionInfo("socket", build_identity(user), "worker", watching=False)
            )
        )
        change.add(events.ReadySet(0, True))
        gameplay.start_if_ready(change)

    return open_table(user, TableRequest(game, public=False), arrange)


def page_of(table):
    return f"/matches/{event_store.load_table(table.pk).match.id}/"


def replay_in(response):
    assert response.status_code == 200
    return json.loads(re.search('id="replay"[^>]*>(.*?)</script>', response.text)[1])


def play_on(client, record, seat=0, **fields):
    response = client.post("/replay/play", {"record": json.dumps(record), "seat": seat, **fields})
    assert response.status_code == 302, response.context["cause"]
    return models.Table.objects.get(models.IS_OPEN, code=response.url[3:])


def test_a_running_match_and_its_void_deal_open_only_when_it_ends(client, north):
    table = started(north)
    void = page_of(table)
    move(table, "pass", "pass", "pass")
    client.force_login(north)
    for path in (void, page_of(table)):
        assert client.get(path).status_code == 403
    assert client.get(f"/matches/{uuid4()}/").status_code == 404
    finish(table)
    assert replay_in(client.get(void))["record"]["moves"] == ["pass"] * 3
    assert replay_in(client.get(page_of(table)))["scores"] == list(
        event_store.load_table(table.pk).match.scores
    )


def test_a_private_match_is_listed_only_for_its_player_and_open_to_its_link(client, north):
    table = started(north)
    finish(table)
    path = page_of(table)
    for listing in ("/", "/api/tables", "/leaderboard/", north.get_absolute_url()):
        assert path.split("/")[2] not in client.get(listing).text
    response = client.get(path)
    assert response["X-Robots-Tag"] == "noindex"
    assert f"/t/{table.code}" not in response.text
    client.force_login(north)
    assert f'href="{path}"' in client.get(north.get_absolute_url()).text


@pytest.mark.parametrize(
    "end", [finish, partial(services.change_table, action=services.close_table)]
)
def test_players_have_their_present_names_with_or_without_results(client, north, end):
    table = started(north)
    end(table)
    User.objects.update(username="</script>south")
    names = [player["name"] for player in replay_in(client.get(page_of(table)))["players"]]
    assert names == ["</script>south", "Longjing", "Oolong"]
    erase_users(User.objects.all())
    response = client.get(page_of(table))
    assert replay_in(response)["players"][0]["name"] == "(deleted player)"
    assert "north" not in response.text


def test_only_gomoku_offers_its_own_formats(client, north):
    for game, formats in (("gomoku", ["json", "sgf", "psq"]), ("wuhu", ["json"])):
        services.change_table(table := started(north, game), seating.close_table)
        text = client.get(page_of(table)).text
        assert re.findall(rf"{page_of(table)}download\?format=(\w+)", text) == formats


@pytest.mark.parametrize("game", GAMES)
def test_any_legal_record_is_replayed_and_nothing_is_stored(
    client, django_assert_num_queries, game
):
    record, scores = random_record(game, 2)
    for moves, expected in ((record["moves"], scores), (record["moves"][:4], None), ([], None)):
        with django_assert_num_queries(0):
            response = client.post("/replay/", {"record": json.dumps({**record, "moves": moves})})
        replay = replay_in(response)
        assert (len(replay["steps"]), replay["scores"]) == (len(moves) + 1, expected)


@pytest.mark.parametrize("path", ["/replay/", "/replay/play"])
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no records"),
        ("{", "broken JSON"),
        (json.dumps([NEARLY_WON] * 2), "one record at a time"),
        ('{"game": "chess", "moves": []}', "no game called"),
        ('{"game": "gomoku", "moves": ["h8", "h8"]}', "Move 2 of the record is not legal"),
        ('{"game": "gomoku", "moves": ["\\ud800"]}', "Move 1 of the record is not legal"),
        ('{"game": "\\ud800", "moves": []}', "no game called"),
    ],
)
def test_a_bad_record_gets_its_cause(client, path, text, cause):
    response = client.post(path, {"record": text, "seat": 0})
    assert (response.status_code, cause in response.text) == (400, True)
    assert not User.objects.exists()


def test_playing_on_needs_a_seat_a_level_and_a_move_to_make(client):
    padded = {"game": "gomoku", "setup": {"black": "h8" + " " * 5000}, "moves": []}
    for record, fields in (
        (NEARLY_WON, {"seat": 2}),
        (NEARLY_WON, {"seat": "x"}),
        (NEARLY_WON, {"seat": 0, "level": "godlike"}),
        (CARDS, {"seat": 0}),
        (padded, {"seat": 0}),
    ):
        response = client.post("/replay/play", {"record": json.dumps(record), **fields})
        assert response.status_code == 400
    assert not models.Table.objects.exists()


def test_practice_wins_and_loses_nothing_and_its_records_are_legal(client, north):
    client.force_login(north)
    books = (LedgerEntry.objects.values, Balance.objects.values, models.Result.objects.values)
    before = [list(rows()) for rows in books]
    board = play_on(client, NEARLY_WON, level="easy")
    assert (board.public, event_store.load_table(board.pk).seated_players[1].level) == (
        False,
        "easy",
    )
    move(board, "e1")

    setup = {**CARDS["setup"], "note": ["\0", float("nan")]}
    cards = play_on(client, {**CARDS, "setup": setup, "moves": CARDS["moves"][:-1]}, seat=1)
    services.change_table(cards, partial(seating.give_up_seat, user=north.pk, penalty=20))
    move(cards, CARDS["moves"][-1])

    assert [list(rows()) for rows in books] == before
    assert verify_record(board.matches.get().record).scores == (1, -1)
    assert cards.matches.get().record["setup"] == CARDS["setup"]
    assert verify_record(cards.matches.get().record) == verify_record(CARDS)


def test_new_practice_closes_only_the_earlier_practice(client, north, settings):
    client.force_login(north)
    real = started(north)
    for _ in range(settings.TEAHOUSE_TABLES_PER_USER + 1):
        latest = play_on(client, NEARLY_WON)
    assert set(models.Table.objects.filter(models.IS_OPEN)) == {real, latest}


def test_suggestions_are_limited(client, settings, monkeypatch):
    async def rank_moves(table):
        return [f"{table.match.ply} {table.seated_players[table.turn].level}"], False

    def ask(**body):
        return client.post("/api/suggestions", body, "application/json").json()

    monkeypatch.setattr(services, "_rank_moves", rank_moves)
    settings.TEAHOUSE_SUGGESTIONS_PER_MINUTE = 4
    assert ask(record=NEARLY_WON) == {"moves": ["8 hard"], "plain": False}
    assert ask(record=CARDS)["error"] == "match_over"
    assert ask(record=7)["error"] == "bad_record"
    with services._suggestion_slots, services._suggestion_slots:
        assert ask(record=NEARLY_WON)["error"] == "computer_busy"
    assert ask(record=NEARLY_WON)["error"] == "too_many_suggestions"


@pytest.mark.parametrize(
    "end", [finish, partial(services.change_table, action=seating.close_table)]
)
def test_a_player_sees_a_finished_or_void_match_from_their_own_seat(client, north, end):
    client.force_login(north)
    practice = play_on(client, {**CARDS, "moves": CARDS["moves"][:-1]}, seat=2)
    end(practice)
    assert replay_in(client.get(page_of(practice)))["seat"] == 2
    client.logout()
    assert replay_in(client.get(page_of(practice)))["seat"] == 0


def test_a_rematch_at_one_screen_is_seen_from_the_side_of_its_owner(client, north):
    def start(change):
        change.add(events.ReadySet(0, True))
        change.add(events.ReadySet(1, True))
        gameplay.start_if_ready(change)

    table = open_table(north, TableRequest("gomoku", one_screen=True))
    connection = ConnectionInfo("socket", build_identity(north), "worker", watching=False)
    services.change_table(table, partial(seating.connect, connection=connection))
    client.force_login(north)
    for seat in (0, 1):
        services.change_table(table, start)
        move(table, *NEARLY_WON["moves"], "e1")
        assert replay_in(client.get(page_of(table)))["seat"] == seat
