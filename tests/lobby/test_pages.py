from uuid import uuid4

import pytest
from django.template.loader import render_to_string

from accounts import ledger
from accounts.models import User

pytestmark = pytest.mark.django_db
TABLE = {"game": "doudizhu", "turn_seconds": 30, "stake": 10}


def test_the_leaderboard_ranks_members_and_equal_points_share_a_place(client):
    north, south, east = map(User.objects.create_user, ("north", "south", "east"))
    guest = User.objects.create_user("passer-by", is_guest=True)
    ledger.adjust([south, east, guest], 5, "a prize", north, uuid4())
    client.force_login(north)
    page = client.get("/leaderboard/?page=nonsense").context
    rows = [(row.place, row.user, row.points) for row in page["page"]]
    assert (rows, page["place"]) == ([(1, south, 1005), (1, east, 1005), (3, north, 1000)], 3)


def test_a_code_is_found_as_people_type_it(client):
    table = client.post("/tables", TABLE).url
    wide = "".join(chr(ord(digit) + 0xFEE0) for digit in table[-6:])
    assert client.get("/join", {"code": f" {wide[:3]} {wide[3:]}"}).url == table
    assert "No open table" in client.get("/join", {"code": "\0"}).text


def test_a_bad_form_comes_back_filled_in_and_makes_no_guest(client):
    answer = client.post("/tables", {**TABLE, "stake": 500})
    assert (answer.status_code, 'value="500"' in answer.text) == (400, True)
    assert not User.objects.exists()


def test_the_hosts_own_browser_shares_the_networks_address(client, settings):
    settings.TEAHOUSE_URL = "http://teahouse.test:8000"
    table = client.post("/tables", TABLE).url
    assert (
        client.get(table, HTTP_HOST="127.0.0.1:8000").context["link"]
        == settings.TEAHOUSE_URL + table
    )
    assert client.get(table, HTTP_HOST="tea.test").context["link"] == f"http://tea.test{table}"


@pytest.mark.parametrize(
    ("header", "word"),
    [("zh-CN,zh", "排行榜"), ("zh-TW", "註冊"), ("zh-HK", "註冊"), ("fr", "Register")],
)
def test_the_language_follows_the_browser_until_one_is_picked(client, header, word):
    assert word in client.get("/", headers={"Accept-Language": header}).text
    client.post("/language", {"language": "zh-hans"})
    assert "注册" in client.get("/", headers={"Accept-Language": header}).text


def test_error_pages_belong_to_the_teahouse(client):
    for page in (client.get("/nothing").text, render_to_string("500.html")):
        assert "Back to the lobby" in page
