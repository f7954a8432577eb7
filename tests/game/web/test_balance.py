"""The balance and the way to the next title, which come with a match's results."""

import pytest

from accounts.models import Balance
from game.models import Match
from tests.support.stored_table import StoredTableDriver, create_members, record_win

pytestmark = pytest.mark.django_db


def get_results(client, user, match):
    client.force_login(user)
    return client.get(f"/api/matches/{match.pk}/results").json()


def test_only_the_match_that_earned_a_title_says_so(client):
    winner, loser = create_members(2)
    Balance.objects.filter(user=winner).update(points=1495)
    first, second = (record_win(winner, loser, stake=10) for _ in range(2))
    balance = get_results(client, winner, first)["balance"]
    assert balance == {
        "points": Balance.objects.get(user=winner).points,
        "title": {"name": "Farmhand", "points": 1500},
        "next_title": {"name": "Tenant farmer", "points": 2500},
        "promoted": True,
    }
    assert get_results(client, winner, second)["balance"] == {**balance, "promoted": False}


@pytest.mark.parametrize(
    ("points", "title", "following"),
    [(200_000, "Great landlord", None), (5, "Bonded labourer", "Day labourer")],
)
def test_the_highest_and_the_lowest_title(client, points, title, following):
    winner, loser = create_members(2)
    Balance.objects.filter(user=loser).update(points=points)
    balance = get_results(client, loser, record_win(winner, loser, stake=10))["balance"]
    assert (balance["title"]["name"], balance["promoted"]) == (title, False)
    assert (balance["next_title"] or {}).get("name") == following


def test_someone_whose_points_did_not_move_gets_no_balance(client):
    winner, loser, watcher = create_members(3)
    assert get_results(client, watcher, record_win(winner, loser, stake=10))["balance"] is None
    assert get_results(client, loser, record_win(winner, loser, stake=0))["balance"] is None


def test_a_deal_that_nobody_bid_on_is_not_counted(client):
    users = create_members(3)
    driver = StoredTableDriver(users, "doudizhu")
    for _ in range(3):
        driver.move("pass")
    driver.end([2, -1, -1])
    assert Match.objects.count() == 2
    assert get_results(client, users[0], Match.objects.latest("started_at"))["number"] == 1
