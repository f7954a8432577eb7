"""What a table's link shows to someone who is not logged in, and to a chat that previews it."""

import html
import re
from urllib.parse import quote, urlsplit

import pytest
from PIL import Image

from accounts.models import User
from tests.support.stored_table import StoredTableDriver

pytestmark = pytest.mark.django_db


def open_table(game="gomoku", **terms):
    """Return the address of a table with two people at it, and their names."""
    users = [User.objects.create_user(name) for name in ("Old Wang", "Little Chen")]
    return f"/t/{StoredTableDriver(users, game, **terms).row.code}", [u.username for u in users]


def read_preview(page):
    found = re.findall(r'<meta property="og:([\w:]+)"[^>]* content="([^"]*)">', page.text)
    return {name: html.unescape(content) for name, content in found}


@pytest.mark.parametrize(("game", "title"), [("gomoku", "Gomoku"), ("doudizhu", "Dou Dizhu")])
def test_a_preview_says_what_is_played_and_makes_no_guest(client, settings, game, title):
    settings.TEAHOUSE_URL = "http://teahouse.test:8000"
    address, names = open_table(game, stake=25, turn_seconds=60, title='"Tea" <time>')
    page = client.get(address, HTTP_HOST="127.0.0.1:8000")
    preview = read_preview(page)
    assert preview["title"] == f'Come and play {title} · "Tea" <time>'
    assert preview["description"].endswith("Stake 25 · 60 s a move")
    assert preview["url"] == settings.TEAHOUSE_URL + address
    assert preview["image"].startswith(settings.TEAHOUSE_URL)
    assert all(name in page.text for name in names)
    assert User.objects.count() == len(names)
    file = "/".join(urlsplit(preview["image"]).path.split("/")[-3:])
    with Image.open(settings.STATICFILES_DIRS[0] / file) as picture:
        assert (picture.format, picture.size) == ("PNG", (1200, 630))


def test_a_private_tables_link_gives_away_no_names(client):
    address, names = open_table(public=False, title="Granny's birthday")
    page = client.get(address)
    assert read_preview(page)["title"] == "Come and play Gomoku"
    assert page.text.count("Seated") == 2
    assert not any(name in page.text for name in names)


@pytest.mark.parametrize("typed", ["阿婆 Li", " 阿婆  ＬＩ"])
def test_a_taken_name_is_refused_and_kept_with_a_way_to_log_in(client, typed):
    address, _ = open_table()
    User.objects.create_user("阿婆 Li")
    page = client.post(address, {"name": typed})
    assert page.status_code == 409
    assert "That name is taken. Pick another, or log in" in page.text
    assert f'value="{typed}"' in page.text
    assert f'?next={quote(address)}">It is my name: log in' in page.text
    assert not User.objects.filter(is_guest=True).exists()
    assert client.post(address, {"name": "阿婆 Wu"}).url == address
    assert User.objects.get(is_guest=True).username == "阿婆 Wu"


def test_a_guest_without_a_name_and_a_program_with_a_taken_one_get_a_number(client):
    User.objects.create_user("阿婆")
    made = client.post("/api/guests", {"name": "阿婆"}, "application/json")
    assert re.fullmatch(r"阿婆\d{4}", made.json()["name"])
    client.post(open_table()[0], {"name": " "})
    assert re.fullmatch(r"Guest\d{4}", client.get("/api/me").json()["name"])
