"""The quick match queue, polled as the waiting page polls it."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import partial

import pytest
from django.db.models import F
from django.test import Client

from accounts.models import SiteRules, User
from accounts.moderation.bans import set_banned
from accounts.moderation.blocking import set_blocked
from game.models import Table
from game.selectors import build_identity
from game.services import change_table
from game.storage import event_store
from game.tables import commands, gameplay, seating
from game.tables.dispatch import handle_command
from game.tables.state import ConnectionInfo
from lobby.models import Seeker
from tests.support.services import wait_until
from tests.support.stored_table import StoredTableDriver, create_members
from tests.support.table_driver import TableDriver


class Player:
    def __init__(self, user, game):
        self.user, self.game, self.client = user, game, Client()
        self.client.force_login(user)

    def post_quick(self, **fields):
        body = {"game": self.game, **fields}
        return self.client.post("/api/quick", body, "application/json").json()

    def poll(self, **fields):
        return self.post_quick(**fields)["code"]

    def act(self, code, action):
        change_table(Table.objects.get(code=code), action)

    def connect(self, code):
        connection = ConnectionInfo(
            f"{code}:{self.user.pk}", build_identity(self.user), "worker", False
        )
        self.act(code, partial(seating.connect, connection=connection))

    def disconnect(self, code):
        self.act(code, partial(seating.disconnect, connection_id=f"{code}:{self.user.pk}"))

    def send(self, code, command):
        self.act(
            code, partial(handle_command, connection_id=f"{code}:{self.user.pk}", command=command)
        )


@pytest.fixture
def players(db):
    return lambda count, game="doudizhu": [Player(user, game) for user in create_members(count)]


def table(code):
    return event_store.load_table(Table.objects.get(code=code).pk)


def seated(code):
    return {player.user for player in table(code).seated_players.values()}


def ids(*players):
    return {player.user.pk for player in players}


def start(group):
    code = [player.poll() for player in group][-1]
    for player in group:
        player.connect(code)
        player.send(code, commands.Ready())
    assert table(code).running_match
    return code


def play_a_hand(group, staying):
    """Afterwards the first few are ready to play again, and the others have left."""

    def play_out(change):
        while match := change.table.running_match:
            move = list(change.table.rules.legal_moves(match.state))[-1]
            gameplay.play_computer_move(change, match.position_key, str(move))

    code = start(group)
    for player in group:
        player.send(code, commands.Auto(True))
    group[0].act(code, play_out)
    for player in group[staying:]:
        player.send(code, commands.Leave())
        player.disconnect(code)
    for player in group[:staying]:
        player.send(code, commands.Ready())
    return code


def test_nobody_is_seated_until_a_table_can_start(players):
    north, south, east, west = players(4)
    assert north.client.post("/quick", {"game": "doudizhu"}).url == "/quick/doudizhu/"
    assert north.post_quick() == north.post_quick() == {"code": None, "found": 1, "needed": 3}
    assert south.post_quick() == {"code": None, "found": 2, "needed": 3}
    assert (west.poll(game="bigtwo"), Table.objects.count()) == (None, 0)
    code = east.poll()
    assert [north.poll(), south.poll(), west.poll()] == [code, code, None]
    assert seated(code) == ids(north, south, east)


def test_whoever_stops_polling_or_gives_up_is_not_seated(players):
    gone, quitter, north, south = players(4, "wuhu")
    gone.poll()
    Seeker.objects.update(seen_at=F("seen_at") - timedelta(seconds=6))
    assert quitter.poll() is None
    quitter.client.delete("/api/quick")
    assert north.poll() is None
    assert seated(south.poll()) == ids(north, south)


def test_a_seat_that_is_left_is_refilled_from_the_queue(players):
    *group, newcomer = players(4)
    code = play_a_hand(group, staying=2)
    assert [player.poll() for player in group[:2]] == [None, None]
    assert newcomer.poll() == code
    newcomer.connect(code)
    newcomer.send(code, commands.Ready())
    assert table(code).running_match


def test_unfilled_tables_merge_into_the_fuller_one(players):
    first, second = players(3), players(3)
    emptier, fuller = play_a_hand(first, staying=1), play_a_hand(second, staying=2)
    assert [player.poll() for player in (first[0], *second[:2])] == [None, None, fuller]
    assert (seated(fuller), seated(emptier)) == (ids(first[0], *second[:2]), set())
    assert first[0].poll() == fuller


def test_an_idler_at_an_unfilled_table_holds_nobody_up(players):
    group, seekers = players(3), players(2)
    code = play_a_hand(group, staying=2)
    group[0].send(code, commands.Ready(False))
    other = [player.poll() for player in (group[1], *seekers)][-1]
    assert (seated(other), seated(code)) == (ids(group[1], *seekers), ids(group[0]))


def test_a_new_search_gives_up_the_old_seat(players):
    group = players(3)
    code = play_a_hand(group, staying=2)
    group[0].disconnect(code)
    assert group[0].client.post("/quick", {"game": "wuhu"}).url == "/quick/wuhu/"
    assert seated(code) == ids(group[1])


def test_an_unfilled_table_of_another_game_is_never_filled_with_seekers(players):
    *group, newcomer = players(4)
    old = play_a_hand(group, staying=1)
    group[0].poll(game="bigtwo")
    others = players(2, "bigtwo")
    assert [player.poll() for player in others] == [None, None]
    code = newcomer.poll(game="bigtwo")
    assert (table(code).terms.game, seated(old)) == ("bigtwo", set())


def test_polling_replays_no_log_while_no_table_can_start(players, monkeypatch):
    *group, newcomer = players(4)
    code = play_a_hand(group, staying=1)
    group[0].send(code, commands.AddBot())
    group[0].send(code, commands.Configure(locked=True))
    monkeypatch.setattr(event_store, "load_table", lambda *_: pytest.fail("a log was replayed"))
    assert [player.poll() for player in (group[0], newcomer)] == [None, None]


def test_a_lock_does_not_keep_the_computer_away(players):
    group = players(3)
    code = play_a_hand(group, staying=2)
    group[0].send(code, commands.Configure(locked=True))
    assert group[0].poll(level="easy") == code


def test_someone_in_a_quick_match_is_led_back_to_it(players):
    group = players(3)
    code = start(group)
    assert group[0].client.post("/quick", {"game": "wuhu"}).url == f"/t/{code}"
    assert group[0].poll(game="wuhu") == code


def test_a_locked_table_is_not_refilled_but_its_players_find_another(players):
    *group, newcomer = players(4)
    code = play_a_hand(group, staying=2)
    group[0].send(code, commands.Configure(locked=True))
    other = [player.poll() for player in (*group[:2], newcomer)][-1]
    assert (seated(other), seated(code)) == (ids(*group[:2], newcomer), set())


def test_computers_take_the_seats_for_which_nobody_is_looking(players):
    north, south = players(2, "bigtwo")
    south.poll()
    code = north.poll(level="hard")
    assert (south.poll(), seated(code)) == (code, {*ids(north, south), None})
    assert [player.level for player in table(code).seats[2:]] == ["hard", "hard"]
    group = players(3)
    code = play_a_hand(group, staying=2)
    assert group[1].poll(level="easy") == code
    assert table(code).running_match


def test_people_who_block_each_other_are_kept_apart_and_hold_nobody_up(players):
    north, blocked, *others = players(4)
    for player in (north, others[0]):
        set_blocked(player.user, blocked.user, True)
    assert [player.post_quick()["found"] for player in (blocked, north, others[0])] == [1, 1, 2]
    assert seated(others[1].poll()) == ids(north, *others)
    assert blocked.poll(level="easy") != north.poll()


def test_the_link_to_a_quick_table_is_no_way_round_a_players_block(players):
    *group, blocked = players(4)
    code = play_a_hand(group, staying=2)
    set_blocked(group[1].user, blocked.user, True)
    assert blocked.client.get(f"/t/{code}").status_code == 403


def test_bans_penalties_and_bots_keep_out_of_the_queue(players):
    banned, leaver, north = players(3, "wuhu")
    banned.poll()
    set_banned(User.objects.filter(pk=banned.user.pk), True)
    StoredTableDriver([leaver.user, north.user], "doudizhu").send(leaver.user.pk, "leave")
    bot = Player(User.objects.create_user("robot", owner=north.user), "wuhu")
    guest = Player(create_members(1, is_guest=True)[0], "wuhu")
    SiteRules.objects.update_or_create(defaults={"guests_allowed": False})
    refusals = [player.post_quick()["error"] for player in (leaver, bot, guest)]
    assert refusals == ["must_wait", "people_only", "no_guests"]
    assert north.post_quick() == {"code": None, "found": 1, "needed": 2}


def test_bad_requests_are_named(players):
    (north,) = players(1)
    assert north.post_quick(game="mahjong")["error"] == "unknown_game"
    assert (
        north.post_quick(level="divine")["error"]
        == north.post_quick(stake=5)["error"]
        == "bad_request"
    )
    assert Client().get("/quick/wuhu/").url == "/#wuhu"
    assert north.client.get("/quick/mahjong/").status_code == 404


def test_a_quick_table_is_listed_only_while_there_is_a_match_to_watch(players):
    play_a_hand(players(3), staying=2)
    playing = start(players(3))
    assert [table["code"] for table in Client().get("/api/tables").json()["tables"]] == [playing]


@pytest.mark.slow
def test_a_crowd_on_two_servers_fills_whole_tables(start_server, postgres, redis):
    shared = {"DATABASE_URL": postgres.create_database(), "REDIS_URL": redis.url}
    servers = [start_server(**shared), start_server(**shared)]

    def arrive(number):
        server, codes = servers[number % 2], []
        guest = server.create_guest()

        def is_seated():
            codes.append(
                server.request("/api/quick", {"game": "doudizhu"}, guest.headers)[1]["code"]
            )
            return codes[-1]

        wait_until(is_seated)
        return codes[-1]

    with ThreadPoolExecutor(12) as crowd:
        assert list(Counter(crowd.map(arrive, range(12))).values()) == [3, 3, 3, 3]


def test_anyone_waiting_may_call_the_computer_and_nobody_waits_long_for_an_offline_player():
    driver = TableDriver(quick=True).connect(1, 2)
    driver.disconnect(1)
    driver.advance_clock(10)
    driver.connect(3).send(3, "add_bot")
    assert driver.seat_names == ["p3", "p2", "Longjing"]


def test_a_quick_match_does_not_start_without_someone_who_has_gone():
    driver = TableDriver("wuhu", quick=True).connect(1)
    driver.send(1, "ready")
    driver.disconnect(1)
    driver.connect(2).send(2, "ready")
    assert driver.table.phase == "waiting"
    assert driver.connect(1).table.phase == "playing"
