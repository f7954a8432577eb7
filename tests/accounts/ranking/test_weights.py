"""Whether and how much a match counts is fixed before it starts, whoever wins."""

from datetime import timedelta
from itertools import pairwise

import pytest
from django.core.management import call_command
from django.db.models import F

from accounts.bots.services import create_bot
from accounts.models import SiteRules, Skill, Standing, Victory
from accounts.ranking import match_weights
from benchmarks.rating_steps import simulate_club
from game.arena.openings import SeededRandom
from game.rules import GAMES
from game.storage.results import ratings
from game.storage.voiding.services import void_matches
from tests.support.stored_table import StoredTableDriver, create_members, record_win

pytestmark = pytest.mark.django_db


def get_rating_changes(match):
    return list(match.results.order_by("seat").values_list("rating_change", flat=True))


def advance_days(days):
    Victory.objects.update(at=F("at") - timedelta(days=days))


def test_the_winner_of_a_long_evening_has_every_deal_counted():
    leader, *_ = users = create_members(3)
    deals = [(2, -1, -1), (1, 1, -2), (-2, 1, 1), (1, -2, 1)] * 6
    matches = [StoredTableDriver(users, "doudizhu").end(scores) for scores in deals]
    assert {(match.unranked, match.weight) for match in matches} == {("", 100)}
    assert all(
        change * score > 0
        for match, scores in zip(matches, deals, strict=True)
        for change, score in zip(get_rating_changes(match), scores, strict=True)
    )
    assert max(Skill.objects.all(), key=lambda skill: skill.rating).user == leader


def test_the_weight_falls_for_all_seats_and_games_and_recovers_in_a_week():
    SiteRules.objects.create(full_weight_matches=2)
    farmer, friend, stranger = create_members(3)
    assert [record_win(farmer, friend).weight for _ in range(3)] == [100, 100, 66]
    assert record_win(friend, farmer, "wuhu", stake=15).weight == 50
    assert StoredTableDriver([stranger, farmer, friend], "doudizhu").match.weight == 40
    points = Standing.objects.filter(board="points::all").order_by("user")
    assert list(points.values_list("value", flat=True)) == [26 - 7, -26 + 7]
    assert record_win(farmer, stranger).weight == 100
    advance_days(6.1)
    assert record_win(farmer, friend).weight == 100
    call_command("audit")


def test_a_reduced_weight_scales_both_rating_changes():
    SiteRules.objects.create(full_weight_matches=1)
    pair = create_members(2)
    assert get_rating_changes(record_win(*pair, "wuhu")) == [54, -54]
    assert get_rating_changes(record_win(*pair, "gomoku")) == [53, -53]


def test_draws_lower_the_weight_too_and_voided_matches_do_not():
    SiteRules.objects.create(full_weight_matches=1)
    pair = create_members(2)
    draws = [StoredTableDriver(pair).end((0, 0)) for _ in range(3)]
    assert [match.weight for match in draws] == [100, 50, 33]
    void_matches(draws, "farming", pair[0])
    assert record_win(*pair).weight == 100


def test_the_weight_is_that_of_the_start_whatever_happens_meanwhile():
    pair = create_members(2)
    driver = StoredTableDriver(pair)
    SiteRules.objects.create(full_weight_matches=1)
    record_win(*pair, "wuhu")
    assert get_rating_changes(driver.end((1, -1))) == [105, -105]


def test_one_owners_bots_are_one_opponent():
    SiteRules.objects.create(full_weight_matches=1)
    north, south, east = create_members(3)
    bot = create_bot(north, "Knife")
    others = [create_bot(south, "Cup"), create_bot(south, "Spoon"), create_bot(east, "Fork")]
    assert [record_win(bot, other).weight for other in others] == [100, 50, 100]
    assert record_win(north, south).weight == 100
    first, *_ = match_weights.find_frequent_pairs(min_matches=1, limit=5)
    assert first == match_weights.OpponentPair(
        (north, south), True, 2, second_wins=0, draws=0, is_one_sided=False
    )


def test_a_deal_moves_a_new_rating_far_less_than_a_match_at_a_board():
    users = create_members(4)
    deals = [("doudizhu", (2, -1, -1)), ("bigtwo", (12, -1, -3, -8))]
    for game, scores in deals:
        steps = get_rating_changes(StoredTableDriver(users[: len(scores)], game).end(scores))
        assert 5 < max(map(abs, steps)) < 40
    assert get_rating_changes(record_win(*users[:2])) == [105, -105]


@pytest.mark.parametrize("game", ["gomoku", "doudizhu"])
def test_a_game_that_was_never_measured_takes_the_step_of_its_kind(game, monkeypatch):
    measured = ratings.get_max_sigma(GAMES[game])
    monkeypatch.setattr(ratings, "MAX_SIGMAS", {})
    assert ratings.get_max_sigma(GAMES[game]) == pytest.approx(measured, rel=0.35)


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_in_a_club_that_always_meets_the_same_people_the_stronger_rise(game):
    """Real matches, on four weekly evenings, among players who make some moves at random."""
    rules, random_shares = GAMES[game], (0, 0.3, 0.6, 1)
    users, matches_per_evening = (
        create_members(len(random_shares)),
        12 if rules.is_board_game else 30,
    )
    rng = SeededRandom(1)
    for _week in range(4):
        for outcome in simulate_club(rules, random_shares, matches_per_evening, rng):
            match = StoredTableDriver([users[p] for p in outcome.players], game).end(outcome.scores)
            assert (match.unranked, match.weight) == ("", 100)
        advance_days(7)
    ratings = [Skill.objects.get(user=user).rating for user in users]
    assert ratings[0] > 1500 > ratings[-1]
    assert all(stronger > weaker for stronger, weaker in pairwise(ratings)), ratings
