import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from http.cookiejar import CookieJar
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest
from django.test import Client

from tests.support.room import Room


@pytest.mark.django_db
def test_people_fill_one_table_of_their_game_and_then_the_next():
    north, south, east, west = (Client() for _ in range(4))
    first = north.post("/quick", {"game": "wuhu"}).url
    assert north.post("/quick", {"game": "wuhu"}).url == first
    assert east.post("/quick", {"game": "gomoku"}).url != first
    assert south.post("/quick", {"game": "wuhu"}).url == first
    assert west.post("/quick", {"game": "wuhu"}).url != first


def test_a_crowd_on_two_servers_fills_whole_tables(serve, postgres, redis):
    shared = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
    servers = [serve(**shared), serve(**shared)]

    def arrive(number):
        url = servers[number % 2].url
        browser = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))
        token = re.search('csrfmiddlewaretoken" value="(\\w+)', browser.open(url).read().decode())
        form = urlencode({"game": "doudizhu", "csrfmiddlewaretoken": token[1]})
        with browser.open(f"{url}/quick", form.encode()) as page:
            return re.search("/t/([0-9]+)", page.url)[1]

    with ThreadPoolExecutor(12) as crowd:
        assert list(Counter(crowd.map(arrive, range(12))).values()) == [3, 3, 3, 3]


def test_anyone_waiting_may_call_the_computer_and_nobody_waits_long_for_a_ghost():
    room = Room(quick=True).connect(1, 2)
    room.disconnect(1)
    room.wait(10)
    room.connect(3).send(3, "add_bot")
    assert room.names == ["p3", "p2", "Longjing"]


def test_a_quick_match_does_not_start_without_someone_who_has_gone():
    room = Room("wuhu", quick=True).connect(1)
    room.send(1, "ready")
    room.disconnect(1)
    room.connect(2).send(2, "ready")
    assert room.table.phase == "waiting"
    assert room.connect(1).table.phase == "playing"
