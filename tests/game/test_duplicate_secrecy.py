"""During a duplicate round, nothing shows a deal to someone who has yet to play it.

Each test ends the round and looks again, to prove that it would notice a deal.
"""

import re
from itertools import chain, product

import pytest
from asgiref.sync import async_to_sync
from django.test import Client
from django.urls import URLResolver, get_resolver
from django.utils.regex_helper import normalize

from accounts.models import User
from config import routing
from game.models import Result, Table
from game.records.deal_proof import Proof
from game.records.verifier import Legal, verify_record
from game.rules import GAMES
from game.services import change_table, stop_table
from game.storage.event_store import load_table
from tests.support.client import SocketClient, play_match, start_match
from tests.support.stored_table import create_members
from tests.support.tournament_table import StoredSeriesDriver
from tournaments import services, sweeper
from tournaments.schemas import TournamentRequest

pytestmark = pytest.mark.slow

_CARD = re.compile(r"\b(?:[3-9TJQKA2][dchs]|[BR]J)\b")
_CARDS_IN_A_ROW = 15


def list_hands(secret, deal):
    setup = GAMES["doudizhu"].deal({"wild": False}, Proof("", secret, ("",) * 3, deal))
    return [set(hand.split()) for hand in setup["hands"]]


def gives_away(text, secret, hands):
    """Tell whether a text holds the secret, or names nearly all the cards of one hand in a row."""
    cards = _CARD.findall(text)
    runs = (set(cards[start : start + _CARDS_IN_A_ROW]) for start in range(len(cards)))
    full = (run for run in runs if len(run) == _CARDS_IN_A_ROW)
    return secret in text or any(run <= hand for run in full for hand in hands)


def list_routes(patterns, prefix=""):
    """Yield every route of the site as a format string, with the names of its parameters."""
    for each in patterns:
        regex = prefix + each.pattern.regex.pattern.removeprefix("^")
        if isinstance(each, URLResolver):
            yield from list_routes(each.url_patterns, regex)
        else:
            yield from normalize(regex)


def list_paths(values):
    """Return each route with every mix of values, which are chosen by a parameter's name."""
    return {
        "/" + route % dict(zip(names, mix, strict=True))
        for route, names in list_routes(get_resolver().url_patterns)
        for mix in product(*(values.get(name, [1]) for name in names))
    }


def read_body(response):
    async def join():
        return b"".join([part async for part in response])

    return (async_to_sync(join)() if response.streaming else response.content).decode("latin-1")


def log_in(user):
    (client := Client()).force_login(user)
    return client


@pytest.mark.django_db
def test_no_page_route_download_or_admin_screen_shows_a_deal(settings):
    settings.TEAHOUSE_WRONG_CODES_PER_MINUTE = 10_000
    organiser, users = User.objects.create_superuser("organiser"), create_members(6)
    event = services.create_tournament(organiser, TournamentRequest("doudizhu", "duplicate"))
    for user in users:
        services.enter(event, user)
    services.start_round(event, organiser, 1)
    fast, slow = (pairing.table for pairing in event.pairings.order_by("number")[:2])
    driver = StoredSeriesDriver(fast, fast.players.all())
    driver.play_deal()
    sweeper.sweep()
    winner, secret = Result.objects.order_by("score").last().user, driver.table.secret
    hands = [hand for deal in range(6) for hand in list_hands(secret, deal)]
    values = {
        "code": [event.code, fast.code],
        "match_id": [driver.id],
        "review_id": [driver.id],
        "object_id": [1, driver.id],
        "name": [winner.username],
        "game": ["doudizhu"],
        "app_label": ["game", "tournaments"],
    }
    paths = list_paths(values)
    assert {f"/api/matches/{driver.id}", "/admin/game/match/", f"/t/{fast.code}"} <= paths

    def find_leaks(user, paths):
        client = log_in(user)
        bodies = {path: read_body(client.get(path)) for path in paths}
        bodies |= {f"POST {p}": read_body(client.post(p)) for p in paths if driver.id in p}
        return {
            path
            for path, body in bodies.items()
            if gives_away(body, secret, hands) or event.seed in body
        }

    public = {path for path in paths if not path.startswith("/admin/")}
    assert find_leaks(organiser, paths) == set()
    assert find_leaks(slow.players.first(), public) == set()
    # One deal's proof would tell its own players the later ones.
    assert find_leaks(winner, public) == set()
    records = {
        p.format(driver.id) for p in ("/api/matches/{}", "/matches/{}/", "/matches/{}/download")
    }
    assert {log_in(organiser).get(path).status_code for path in records} == {403}

    def admin_shows_scores():
        pages = (log_in(organiser).get(f"/admin/game/{model}/") for model in ("match", "result"))
        return [bool(re.search(rf">[^<]*\b{winner.username}\b", read_body(p))) for p in pages]

    assert admin_shows_scores() == [False, False]

    for table in Table.objects.all():
        change_table(table, stop_table)
    sweeper.sweep()
    assert not load_table(fast.pk).is_sealed
    revealing = records | {"/records/mine", f"/tournaments/{event.code}/rounds/1/deals/1"}
    assert revealing <= paths
    assert find_leaks(winner, revealing) == revealing
    assert admin_shows_scores() == [True, True]


def choose_move(view):
    return view["hand"][0] if view["can_play"] and not view["lead"] else view["calls"][-1]


def test_no_socket_shows_a_deal(start_server):
    server = start_server(TEAHOUSE_TOURNAMENT_PAUSE_SECONDS="600", TEAHOUSE_RATE_LIMITS="off")
    organiser, guests = server.create_guest(), [server.create_guest() for _ in range(9)]
    by_name = {guest.name: guest for guest in guests}

    def post(client, path, **body):
        status, answer = server.request(f"/api/tournaments{path}", body, client.headers)
        assert status < 300, answer
        return answer

    def play_deal(sockets):
        start_match(sockets)
        return play_match(sockets, choose_move)

    def read_frames(sockets):
        return " ".join(frame for socket in sockets for frame in socket.raw_frames)

    club = server.request("/api/clubs", {"name": "Friday night"}, organiser.headers)[1]["code"]
    terms = {"game": "doudizhu", "format": "duplicate", "rounds": 1, "deals": 2, "club": club}
    code = post(organiser, "", **terms)["code"]
    for guest in guests:
        server.request(f"/api/clubs/{club}/members", {}, guest.headers)
        post(guest, f"/{code}/players")
    post(organiser, f"/{code}/rounds", round=1)
    tables = organiser.get(f"/api/tournaments/{code}")["tables"]
    fast, *slow = ([by_name[n].join(table["code"]) for n in table["players"]] for table in tables)
    snoopers = organiser, by_name[tables[1]["players"][0]]
    routes = [
        route for route, _ in list_routes(routing.router.application_mapping["websocket"].routes)
    ]
    paths = [
        "/" + route % {"code": club if route.startswith("ws/clubs/") else code}
        for route in routes
        if route and not route.startswith("ws/tables/")
    ]
    assert {"/ws/lobby", "/ws/me", f"/ws/tournaments/{code}"} <= set(paths)
    others = [SocketClient(server, path, each.headers) for path, each in product(paths, snoopers)]

    match = play_deal(fast)
    for socket in *others, *chain(*slow):
        socket.wait_until_idle()
    for client, query in product(snoopers, ["", "?watch=1"]):
        others.append(socket := client.connect(tables[0]["code"] + query))
        assert socket.wait_for_disconnect() == ("no_watchers", 4403)
    seen_by_fast, seen_by_others = read_frames(fast), read_frames([*others, *chain(*slow)])

    for sockets in fast, *slow, *slow:
        play_deal(sockets)
    fast[0].wait_for_state(lambda state: not state["series"]["sealed"])
    record = organiser.get(f"/api/matches/{match['id']}")
    assert verify_record(record) == Legal(tuple(match["scores"]))
    secret = record["proof"]["secret"]
    first, second = list_hands(secret, 0), list_hands(secret, 1)
    assert not gives_away(seen_by_others, secret, first + second)
    assert not gives_away(seen_by_fast, secret, second)
    assert gives_away(seen_by_fast, secret, first)
    assert gives_away(read_frames(slow[0]), secret, second)
