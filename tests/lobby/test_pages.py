import json
import struct
from pathlib import Path

import pytest
from django.contrib.staticfiles import finders
from django.template.loader import render_to_string

from accounts.models import User
from game.rules import GAMES

pytestmark = pytest.mark.django_db
NEW = "/new/wuhu/"
TABLE = {"clock": "30 0 0", "stake": 10, "option_preset": '"folk"'}


def test_a_code_is_found_as_people_type_it(client):
    table = client.post(NEW, TABLE).url
    wide = "".join(chr(ord(digit) + 0xFEE0) for digit in table[-6:])
    assert client.get("/join", {"code": f" {wide[:3]} {wide[3:]}"}).url == table
    assert "No open table" in client.get("/join", {"code": "\0"}).text


def test_a_bad_form_comes_back_filled_in_and_makes_no_guest(client):
    answer = client.post(NEW, {**TABLE, "stake": 500})
    assert (answer.status_code, 'value="500"' in answer.text) == (400, True)
    assert not User.objects.exists()


def test_the_hosts_own_browser_shares_the_networks_address(client, settings):
    settings.TEAHOUSE_URL = "http://teahouse.test:8000"
    table = client.post(NEW, TABLE).url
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


@pytest.mark.parametrize("game", GAMES)
def test_each_preset_of_the_form_opens_a_table_with_its_options(client, game):
    form = client.get(f"/new/{game}/").context["form"]
    for preset, (_, values) in zip(GAMES[game].presets, form.presets, strict=True):
        page = client.post(f"/new/{game}/", {**TABLE, **json.loads(values)}, follow=True)
        assert page.context["table"].terms["options"].items() >= preset.options.items()
    assert GAMES[game].title in client.get(f"/rules/{game}/").text


def test_playing_the_computer_again_leads_back_to_the_same_table(client):
    tables = {client.post("/play", {"game": game}).url for game in ["wuhu", "gomoku"] * 4}
    assert len(tables) == 2


def test_the_manifest_has_its_icons(client, settings):
    content = client.get("/manifest.json", headers={"Accept-Language": "zh-TW"}).json()
    assert (content["name"], content["display"]) == ("茶館", "standalone")
    for icon in content["icons"]:
        picture = Path(finders.find(icon["src"].removeprefix(settings.STATIC_URL))).read_bytes()
        assert "{}x{}".format(*struct.unpack(">II", picture[16:24])) == icon["sizes"]


def test_pages_allow_no_inline_script_and_nothing_from_elsewhere(client):
    policy = client.get("/")["Content-Security-Policy"]
    assert policy.startswith("default-src 'self';")
    assert not any(loophole in policy for loophole in ("unsafe", "*", "http"))


def test_the_home_page_leads_back_to_a_seat(client):
    table = client.post("/play", {"game": "bigtwo"}).url.removesuffix("#start")
    assert f'class="own-table" href="{table}"' in client.get("/").text


@pytest.mark.parametrize(("clock", "seconds"), [("0 0 0", 0), ("30 0 0", 30)])
def test_one_screen_has_no_clock_unless_one_is_chosen(client, clock, seconds):
    assert client.get(f"{NEW}?with=one_screen").context["form"]["clock"].value() == "0 0 0"
    page = client.post(f"{NEW}?with=one_screen", {**TABLE, "clock": clock}, follow=True)
    assert page.context["table"].terms["turn_seconds"] == seconds
