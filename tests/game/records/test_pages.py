import html
import json
import re
from uuid import uuid4

import pytest
from asgiref.sync import async_to_sync
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from accounts.models import LedgerEntry, User
from game import models
from game.records.verifier import Legal, verify_record
from game.schemas import TableRequest
from game.services import open_table
from game.web import downloads
from tests.support.matches import random_record
from tests.support.records import judge_all_games

pytestmark = pytest.mark.django_db
CARDS, _ = random_record("doudizhu", 1)
GOMOKU = {"format": 1, "game": "gomoku", "moves": ["h8"], "ending": {"kind": "resign", "seat": 1}}


@pytest.fixture
def north():
    return User.objects.create_user("north")


@pytest.fixture
def store_match(north):
    table = open_table(north, TableRequest("doudizhu", public=False))

    def store(record, player=north, sealed=False):
        game = (record or CARDS)["game"]
        match = table.matches.create(pk=uuid4(), game=game, record=record, sealed=sealed)
        match.results.create(seat=0, user=player, score=1)
        return reverse("download_match", args=[match.pk])

    return store


@pytest.mark.parametrize("name", ["json", "sgf", "psq"])
def test_anyone_with_its_id_downloads_a_finished_match(client, store_match, name):
    response = client.get(store_match(GOMOKU), {"format": name})
    assert re.fullmatch(
        rf'attachment; filename="gomoku-.*\.{name}"', response["Content-Disposition"]
    )
    assert judge_all_games(response.content) == [(1, -1)]


def test_a_download_is_refused_with_its_cause(client, store_match):
    for path, status, cause in [
        (store_match(None, sealed=True), 403, "opens when the match is over"),
        (store_match(CARDS, sealed=True), 403, "opens when the match is over"),
        ("/matches/nonsense/download", 404, "no such match"),
        (store_match(CARDS) + "?format=sgf", 400, "choose from: json"),
        (store_match({**GOMOKU, "setup": {"black": "a1"}}) + "?format=psq", 400, "from a position"),
    ]:
        response = client.get(path)
        assert (response.status_code, cause in response.text) == (status, True)
        assert CARDS["setup"]["kitty"] not in response.text


def test_my_download_has_only_my_finished_matches(client, north, store_match, monkeypatch):
    monkeypatch.setattr(downloads, "MATCHES_PER_QUERY", 2)
    mine = [CARDS, GOMOKU, {**GOMOKU, "moves": ["a1"]}]
    for record in mine:
        store_match(record)
    store_match(CARDS, sealed=True)
    store_match(GOMOKU, player=User.objects.create_user("south"))
    assert client.get("/records/mine").url.startswith("/accounts/login/")
    client.force_login(north)
    assert 'href="/records/mine"' in client.get("/accounts/profile/").text

    async def chunks(response):
        return [chunk async for chunk in response]

    sent = async_to_sync(chunks)(client.get("/records/mine"))
    assert (len(sent), list(map(json.loads, b"".join(sent).splitlines()))) == (2, mine)


def test_an_upload_shows_each_verdict_and_keeps_nothing(client, north):
    client.force_login(north)
    entries = LedgerEntry.objects.count()
    text = "(;GM[4]RU[连珠]RE[W+R];B[hh])\n(;GM[4];B[hh];W[hh])\n(;GM[4];B[hh]"
    file = SimpleUploadedFile("games.txt", text.encode("gbk"))
    page = client.post("/records/", {"file": file, "text": "left over"}).text
    for words in ("1 of 3", "White wins", "Renju", "line 2: h8 is not", "Line 3: broken"):
        assert words in page
    [record] = re.findall(r'name="record" value="(.*?)"', page)
    assert verify_record(json.loads(html.unescape(record))) == Legal((-1, 1))
    assert (models.Match.objects.count(), LedgerEntry.objects.count()) == (0, entries)


@pytest.mark.parametrize("move", ["<img src=x>", "\ud800"])
def test_text_quoted_from_a_file_is_escaped(client, move):
    response = client.post("/records/", {"text": json.dumps({**GOMOKU, "moves": [move]})})
    assert ("is not a point" in response.text, "<img src=x" in response.text) == (True, False)


@pytest.mark.parametrize(("text", "cause"), [(" ", "Choose a file"), ("Dear all", "known format")])
def test_an_upload_that_is_no_record_comes_back_with_its_cause(client, text, cause):
    response = client.post("/records/", {"text": text})
    assert (response.status_code, cause in response.text) == (400, True)
    assert f"{text}</textarea>" in response.text


def test_uploads_are_bounded_in_games_in_work_and_in_rate(client, settings):
    settings.TEAHOUSE_UPLOAD_GAMES, settings.TEAHOUSE_UPLOADS_PER_MINUTE = 3, 3

    def upload(games):
        return client.post("/records/", {"text": "h8 i9 j10\n" * games}).text

    assert "The file goes on" not in upload(3)
    assert "The file goes on after game 3." in upload(4)
    settings.TEAHOUSE_UPLOAD_SECONDS = 0
    assert "It takes too long to read here" in upload(3)
    assert "At most 3 uploads a minute" in upload(1)
