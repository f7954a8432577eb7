"""Who played and who won: in uploads, their replays and downloads."""

import html
import json
import re

import pytest
from django.utils import timezone

from accounts.models import User
from accounts.privacy.erasure import erase_users
from game import models
from game.records.export import get_export_formats
from game.records.format import ExportHeader
from game.storage import event_store
from tests.game.web.test_replays import (
    NEARLY_WON,
    finish,
    move,
    page_of,
    play_on,
    replay_in,
    started,
)
from tests.support.matches import random_record
from tests.support.records import read_all_games

pytestmark = pytest.mark.django_db
FIVE = "a1 a2 b1 b2 c1 c2 d1 d2 e1"


@pytest.fixture
def north():
    return User.objects.create_user("north")


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        (FIVE, "Black wins"),
        ("o15 " + FIVE, "White wins"),
        ("(;PB[<b>East]PW[West]RE[B+R];B[hh])", "&lt;b&gt;East wins"),
        (
            '[Black "East"]\n[White "West"]\n1. a1 a2 2. b1 black 3. b2 c1 c2 d1 d2 e1 0-1',
            "West wins",
        ),
        ("(;PB[East]PW[West]RE[W+];B[hh])", "West wins, but the file does not say how"),
        ("a1 a2 b1 black 1-0", "Player 1 wins, but the file does not say how"),
        ("\ufeff1. a1 a2\r\n2. b1 b2 c1 c2 d1 d2\r5. e1", "Black wins"),
        ("h8 i9 1/2-1/2", "A draw"),
        ("H8 i9 j10.", "Legal, unfinished"),
    ],
)
def test_an_upload_names_the_winner(client, text, outcome):
    assert f">{outcome}</div>" in client.post("/records/", {"text": text}).text


def test_both_peasants_are_named_though_only_one_doubled(client):
    record, scores = random_record("doudizhu", 1)
    record["options"] = {"doubling": True}
    calls = next(ply for ply, move in enumerate(record["moves"]) if move[:3] not in ("bid", "pas"))
    record["moves"][calls:calls] = ["pass", "double", "pass"]
    one, other = (seat + 1 for seat, score in enumerate(scores) if score > 0)
    page = client.post("/records/", {"text": json.dumps(record)}).text
    assert f"Player {one} and Player {other} win" in page


@pytest.mark.parametrize("game", ["doudizhu", "bigtwo", "gomoku", "wuhu"])
def test_an_uploads_link_gives_the_same_replay(client, game):
    record = json.dumps(random_record(game, 2)[0])
    posted = client.post("/replay/", {"record": record, "name": ["</script>", ""]})
    query = html.unescape(re.search('data-query="(.*?)"', posted.text)[1])
    replay = replay_in(client.get(f"/replay/{query}"))
    assert (replay, replay["players"][0]["name"]) == (replay_in(posted), "</script>")
    assert len(query) < 2000
    cut = client.get(f"/replay/{query[:-9]}")
    assert (cut.status_code, "This link is incomplete" in cut.text) == (400, True)


@pytest.mark.parametrize("extension", ["sgf", "psq"])
def test_a_download_has_the_present_names_and_the_date(client, north, extension):
    finish(table := started(north, "gomoku"))

    def download():
        return client.get(f"{page_of(table)}download", {"format": extension}).text

    assert read_all_games(download())[0].names == ("north", "Longjing")
    assert str(timezone.localdate(table.matches.get().started_at)) in download()
    erase_users(User.objects.all())
    assert read_all_games(download())[0].names == ("(deleted player)", "Longjing")


@pytest.mark.parametrize("extension", ["sgf", "psq"])
@pytest.mark.parametrize(
    "name", ["王小明", "-1", "8 8", "1,1,0", "Piskvorky 15x15", "calc.exe", "a]RE[W+R", "b\\"]
)
def test_a_name_stays_text_and_with_its_colour(extension, name):
    moves = ["a1", "b15", "h8", "take black"]
    record = {"game": "gomoku", "options": {"opening": "swap2"}, "moves": moves}
    text = get_export_formats("gomoku")[extension].write(record, ExportHeader((name, "second")))
    [game] = read_all_games(text)
    assert (game.record["moves"], game.verdict.scores, game.names) == (
        moves,
        None,
        (name, "second"),
    )
    assert re.search(r"PB\[second\]|8,8,0\s+second\s", text)


def test_a_replay_has_a_stake_only_where_points_moved(client, north):
    client.force_login(north)
    finish(table := started(north, "gomoku"))
    assert (
        replay_in(client.get(page_of(table)))["stake"]
        == event_store.load_table(table.pk).terms.stake
        > 0
    )
    models.Result.objects.update(voided=True)
    assert replay_in(client.get(page_of(table)))["stake"] == 0
    move(practice := play_on(client, NEARLY_WON), "e1")
    practice.matches.update(stake=10)
    assert replay_in(client.get(page_of(practice)))["stake"] == 0
