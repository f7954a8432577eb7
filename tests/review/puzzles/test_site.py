import json
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from accounts.models import User
from accounts.privacy.erasure import erase_users
from accounts.site_time import site_date
from lobby.profiles.export import export_user_data
from review.puzzles import catalogue, selectors, services
from review.puzzles.catalogue import get_daily_puzzle, get_puzzles
from review.puzzles.models import Attempt, PuzzleRating, SolverRating, Streak
from review.puzzles.solving import Line
from tests.support.puzzles import find_wrong_move, list_right_moves
from tests.support.stored_table import create_members

pytestmark = pytest.mark.django_db

PUZZLE = next(iter(get_puzzles("wuhu").values()))


@pytest.fixture
def user(client):
    (user,) = create_members(1)
    client.force_login(user)
    return user


def post(client, route, puzzle=PUZZLE, **body):
    url = f"/api/puzzles/{puzzle.game}/{puzzle.id}/{route}"
    return client.post(url, json.dumps(body), content_type="application/json")


def solve(client, puzzle=PUZZLE):
    return post(client, "moves", puzzle, moves=list_right_moves(puzzle)).json()


def get_next(client, game="wuhu"):
    return get_puzzles(game)[client.get(f"/puzzles/{game}/").url.split("/")[-2]]


def test_a_solve_raises_the_player_and_lowers_the_puzzle_once(client, user):
    assert (
        post(client, "moves", moves=list_right_moves(PUZZLE)[:1]).json()["outcome"] == "unfinished"
    )
    assert not Attempt.objects.exists()
    first = solve(client)
    standing = first["standing"]
    assert first["outcome"] == "solved"
    assert (
        standing["rating"] == selectors.START_RATING + standing["change"] > selectors.START_RATING
    )
    assert standing["puzzle_rating"] < PUZZLE.difficulty
    assert solve(client) == first
    assert post(client, "moves", moves=[find_wrong_move(PUZZLE)]).json()["standing"] == standing


@pytest.mark.parametrize(
    ("route", "moves"), [("moves", [find_wrong_move(PUZZLE)]), ("hint", []), ("solution", [])]
)
def test_a_wrong_move_or_help_is_a_miss_that_a_later_solve_cannot_undo(client, user, route, moves):
    standing = post(client, route, moves=moves).json()["standing"]
    assert standing["solved"] is False
    assert standing["rating"] < selectors.START_RATING
    assert standing["puzzle_rating"] > PUZZLE.difficulty
    assert solve(client)["standing"]["rating"] == standing["rating"]


@pytest.mark.slow
def test_solves_sent_at_once_are_rated_once(start_server, postgres):
    server = start_server(DATABASE_URL=postgres.create_database())
    headers = {"Authorization": f"Bearer {server.create_guest().token}"}
    path, body = f"/api/puzzles/wuhu/{PUZZLE.id}/moves", {"moves": list_right_moves(PUZZLE)}
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda _: server.request(path, body, headers), range(8)))
    assert {(status, answer["standing"]["run"]) for status, answer in answers} == {(200, 1)}


def test_neither_the_page_nor_a_check_gives_the_answer_away(client, user):
    puzzle = next(p for p in get_puzzles("bigtwo").values() if not Line(p).states[0].lead)
    data = client.get(f"/puzzles/bigtwo/{puzzle.id}/").context["data"]
    assert (len(data["start"]["steps"]), data["start"]["moves"]) == (1, ())
    for move in (list_right_moves(puzzle)[0], find_wrong_move(puzzle)):
        assert post(client, "check", puzzle, move=move).json()["legal"]
    assert post(client, "check", puzzle, move="pass").json()["reason"] == "the leader may not pass"
    assert not Attempt.objects.exists()


@pytest.mark.parametrize(
    "body", [{"moves": ["z9"]}, {"moves": ["a1-e5"]}, {"moves": [1]}, {"moves": ["a1"] * 201}]
)
def test_an_illegal_move_is_refused_and_costs_nothing(client, user, body):
    response = post(client, "moves", **body)
    assert (response.status_code, Attempt.objects.count()) == (400, 0)
    assert response.json()["message"]


def test_an_unknown_puzzle_is_not_found(client):
    for path in ("/puzzles/chess/", "/puzzles/wuhu/0/", "/puzzles/..%2Fx/0/", "/puzzles/wuhu/%00/"):
        assert client.get(path).status_code == 404


def test_an_unknown_games_name_reaches_neither_the_cache_nor_the_database(client, user):
    cached = catalogue._read_puzzles.cache_info().currsize
    with CaptureQueriesContext(connection) as queries:
        for path in ("/puzzles/%00/", "/puzzles/chess/0/"):
            assert client.get(path).status_code == 404
    # PostgreSQL refuses a NUL in a query.
    assert not [query for query in queries if "puzzles_" in query["sql"]]
    assert catalogue._read_puzzles.cache_info().currsize == cached


def test_another_site_cannot_spend_a_players_attempt(user):
    client = Client(enforce_csrf_checks=True)
    client.force_login(user)
    assert post(client, "hint").status_code == 403


def test_moves_are_limited(client, settings):
    settings.TEAHOUSE_PUZZLE_MOVES_PER_MINUTE = 2
    *_, allowed, refused = (post(client, "hint") for _ in range(3))
    assert (allowed.status_code, refused.status_code) == (200, 429)
    assert "2 puzzle moves a minute" in refused.json()["message"]


def test_the_next_puzzle_waits_for_an_attempt_and_follows_the_rating(client, user):
    first = get_next(client)
    assert get_next(client) == first
    assert abs(first.difficulty - selectors.START_RATING) < 100
    tried = [first]
    for _ in range(5):
        rating = solve(client, tried[-1])["standing"]["rating"]
        tried.append(get_next(client))
    assert len({puzzle.id for puzzle in tried}) == 6
    assert abs(tried[-1].difficulty - rating) < 100 < rating - first.difficulty


def test_someone_who_has_tried_every_puzzle_still_gets_one():
    assert selectors.choose_puzzle("wuhu", 1200, get_puzzles("wuhu"), "").game == "wuhu"


def test_a_streak_counts_each_day_once_and_ends_with_a_missed_day(user):
    start, lengths = date(2027, 1, 1), []
    for days in (0, 0, 1, 2, 1, 4):
        services.extend_streak(user, start + timedelta(days))
        lengths.append(Streak.objects.get().days)
    streak = Streak.objects.get()
    assert (lengths, streak.longest) == ([1, 1, 2, 3, 3, 1], 3)
    assert [streak.get_days(start + timedelta(days)) for days in (5, 6)] == [1, 0]


def test_the_home_page_offers_the_daily_puzzle_until_it_is_solved(client, user):
    daily = get_daily_puzzle(site_date())
    assert client.get("/puzzles/daily/").url == f"/puzzles/{daily.game}/{daily.id}/"
    assert "/puzzles/daily/" in client.get("/").text
    post(client, "solution", daily)
    assert "Solved today" not in client.get("/").text
    solve(client, daily)
    assert "Solved today · 1 day in a row" in client.get("/").text


def test_a_visitor_plays_unrated_and_cannot_turn_that_into_a_first_attempt(client):
    daily, users = get_daily_puzzle(site_date()), User.objects.count()
    assert solve(client, daily)["standing"]["rating"] is None
    missed = get_next(client)
    post(client, "solution", missed)
    assert get_next(client) != missed
    assert (User.objects.count(), PuzzleRating.objects.count()) == (users, 0)
    assert client.post("/puzzles/start/", {"game": "wuhu"}).url == "/puzzles/wuhu/"
    standing = solve(client, missed)["standing"]
    assert (standing["rating"], standing["solved"]) == (selectors.START_RATING, False)
    assert standing["streak"] == 1


def test_a_players_puzzles_are_exported_and_go_with_the_account(client, user):
    daily = get_daily_puzzle(site_date())
    standing = solve(client, daily)["standing"]
    exported = export_user_data(user)["puzzles"]
    assert exported["ratings"] == {daily.game: {"rating": standing["rating"], "in_a_row": 1}}
    assert [attempt["puzzle"] for attempt in exported["attempts"]] == [daily.id]
    assert exported["streak"]["days"] == 1
    erase_users(User.objects.filter(pk=user.pk))
    services.record_attempt(user, PUZZLE, solved=True)
    assert [model.objects.count() for model in (Attempt, SolverRating, Streak)] == [0, 0, 0]


def test_an_admin_sees_ratings_and_attempts(client, user, admin_client):
    solve(client)
    for model in ("attempt", "puzzlerating"):
        assert f"/puzzles/wuhu/{PUZZLE.id}/" in admin_client.get(f"/admin/puzzles/{model}/").text
    assert user.username in admin_client.get("/admin/puzzles/solverrating/").text
