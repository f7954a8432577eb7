import random
from uuid import uuid4

import pytest
from django.core.management import call_command
from django.utils import timezone

from accounts import rating_formula
from accounts.models import Skill, Standing, User
from accounts.moderation.bans import set_banned
from accounts.ranking import rated_matches, tally
from accounts.ranking.leaderboards import Leaderboard, get_week_period
from accounts.rating_formula import Estimate
from game.tables import seating
from tests.support.stored_table import StoredTableDriver, create_members, record_win

pytestmark = pytest.mark.django_db


def get_leaderboard(client, **query):
    page = client.get("/leaderboard/", query).context["page"]
    return [(row.place, row.standing.user, row.standing.value) for row in page]


def get_mu_changes(scores, in_teams):
    return [
        now.mu - 25
        for now in rating_formula.rate_match(
            [rating_formula.Estimate() for _ in scores], scores, in_teams
        )
    ]


def test_one_against_two_is_an_even_match_and_the_one_stakes_double():
    won, lost = get_mu_changes([2, -1, -1], True), get_mu_changes([-4, 1, 3], True)
    assert won == pytest.approx([-change for change in lost])
    assert won[0] == pytest.approx(-2 * won[1], rel=0.01) == pytest.approx(-2 * won[2], rel=0.01)
    assert won[0] > 0


def test_without_teams_each_place_counts_and_a_draw_among_equals_changes_nothing():
    first, second, third, last = get_mu_changes([12, -1, -3, -8], False)
    assert first > second > third > last
    assert get_mu_changes([0, 0], False) == pytest.approx([0, 0])


def test_leaderboards_by_points_and_rating_for_each_game_and_period(client):
    north, south, east = create_members(3)
    record_win(north, south, "gomoku", stake=20)
    record_win(east, south, "wuhu", stake=20)
    client.force_login(south)
    assert get_leaderboard(client) == [(1, north, 20), (1, east, 20), (3, south, -40)]
    assert "Your place: 3 of 3" in client.get("/leaderboard/?page=nonsense").text
    assert get_leaderboard(client, game="wuhu") == [(1, east, 20), (2, south, -20)]
    assert get_leaderboard(client, by="rating", game="gomoku") == [
        (1, north, 1605),
        (2, south, 1395),
    ]
    assert get_leaderboard(client, period=get_week_period(timezone.localdate())) == get_leaderboard(
        client
    )
    assert "No match has counted" in client.get("/leaderboard/?period=2020-W53").text
    for nonsense in ({"period": "2021-W53"}, {"period": "season-9"}, {"game": "\0"}):
        assert client.get("/leaderboard/", nonsense).status_code == 404


def test_only_rated_matches_among_members_count_but_the_profile_shows_them_all(client):
    north, south = create_members(2)
    (guest,) = create_members(1, is_guest=True)
    against_computers = StoredTableDriver([north, south], "doudizhu", turn_seconds=1)
    against_computers.send(north.pk, "auto", on=True)
    against_computers.advance_clock(1000)
    matches = [
        record_win(north, guest),
        record_win(north, south, rated=False),
        against_computers.match,
    ]
    assert [match.unranked for match in matches[:2]] == ["company", "casual"]
    assert (get_leaderboard(client), Skill.objects.count()) == ([], 0)
    page = client.get(north.get_absolute_url())
    assert [(c.game, c.totals.matches) for c in page.context["all_stats"]] == [
        ("gomoku", 2),
        ("doudizhu", 1),
    ]
    assert page.text.count("a guest or a computer played") == 2


def test_a_rated_match_has_no_take_backs_and_a_guest_who_registers_meanwhile_changes_nothing():
    north, south = create_members(2)
    rated = StoredTableDriver([north, south])
    rated.move("h8")
    assert rated.state_frame()["match"]["rated"]
    assert rated.send_expecting_error(north.pk, "offer", what="takeback") == "rated_match"
    (guest,) = create_members(1, is_guest=True)
    driver = StoredTableDriver([north, guest])
    User.objects.update(is_guest=False)
    driver.send(guest.pk, "resign")
    assert driver.match.unranked == "company"


def test_landlord_and_peasants_are_rated_as_two_sides(client):
    driver = StoredTableDriver(users := create_members(3), "doudizhu")
    driver.play_to_end()
    driver.apply(seating.close_table)
    client.force_login(users[0])
    results = client.get(f"/api/matches/{driver.id}/results").json()["results"]
    assert all(row["score"] * row["rating_change"] > 0 for row in results)
    assert len({row["rating"] for row in results}) == 2
    call_command("audit")


def test_every_page_and_place_agrees_with_sorting_the_whole_leaderboard():
    rng, users, counted = random.Random(6), create_members(14), []
    for _ in range(60):
        pair = [user.pk for user in rng.sample(users, 2)]
        receipt = rated_matches.RatingReceipt(["all"])
        counted.append(rated_matches.RatedMatch(uuid4(), "wuhu", pair, [1, -1], 10, False, receipt))
        ratings = {(user, "rating:wuhu:all"): Estimate(rng.randrange(23, 28)) for user in pair}
        tally.update_leaderboards(ratings, added=counted[-1:])
    tally.update_leaderboards({}, removed=rng.sample(counted, 15))
    set_banned(User.objects.filter(pk__in=[user.pk for user in users[:3]]), True)
    set_banned(User.objects.filter(pk=users[0].pk), False)
    for shown in (Leaderboard("points", "", "all"), Leaderboard("rating", "wuhu", "all")):
        lines = Standing.objects.filter(board=shown.key, user__is_active=True)
        order = sorted((-row.value, row.user_id) for row in lines)
        expected = [(1 + sum(v < value for v, _ in order), user) for value, user in order]
        assert len(shown) == len(expected) == 12
        for start in range(13):
            page = [(row.place, row.standing.user_id) for row in shown[start : start + 4]]
            assert page == expected[start : start + 4]
        own = [(row.place, user.pk) for user in users if (row := shown.get_row(user))]
        assert sorted(own) == expected
