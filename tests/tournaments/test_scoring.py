"""Worked examples, and seeded events checked against the rules written out the long way."""

from dataclasses import replace
from functools import cache

import pytest

from tests.tournaments.simulation import build_history, simulate, table
from tournaments.scoring.card_games import compute_match_points
from tournaments.scoring.standings import compute_standings

WIN, DRAW, LOSS = (1, -1), (0, 0), (-1, 1)
SIZES = [2, 3, 5, 8, *(pytest.param(n, marks=pytest.mark.slow) for n in (11, 16, 64))]


def summarize(history):
    return [
        (each.place, each.card.player, each.card.points, *(t.value for t in each.card.tiebreaks))
        for each in compute_standings(history)
    ]


def build_card_history(format_name, players, *rounds):
    return build_history(format_name, players, *rounds, seats=3, is_board_game=False)


def test_swiss_ranks_by_points_buchholz_and_sonneborn_berger():
    first = [table((1, 3), WIN), table((4, 2), DRAW), table((5,))]
    second = [table((5, 1), WIN), table((2, 3), absent=[1]), table((4,))]

    assert summarize(build_history("swiss", 5, first, second)) == [
        (1, 5, 2, 3, 3),
        (2, 2, 1.5, 3, 2.25),
        (2, 4, 1.5, 3, 2.25),
        (4, 1, 1, 2, 0),
        (5, 3, 0, 1, 0),
    ]


def test_a_round_robin_tie_goes_to_the_winner_of_their_game_and_says_so():
    """lila 13694 and 7426: nobody could tell how a tie was broken."""
    rounds = [
        [table((1, 4), WIN), table((2, 3), LOSS)],
        [table((4, 3), WIN), table((1, 2), LOSS)],
        [table((2, 4), WIN), table((3, 1), LOSS)],
    ]

    first, second, *_ = compute_standings(build_history("round_robin", 4, *rounds))

    assert (first.card.player, second.card.player, second.decided_by) == (2, 1, "direct")
    direct, sonneborn_berger = first.card.tiebreaks
    assert [(t.round, t.opponent, t.value) for t in direct.terms] == [(2, 1, 1)]
    assert [(t.opponent, t.value) for t in sonneborn_berger.terms] == [(3, 0), (1, 2), (4, 1)]


def test_a_removed_player_is_ranked_last():
    history = build_history("swiss", 2, [table((1, 2), WIN)])
    players = (replace(history.players[0], removed=True), history.players[1])

    assert [row[:3] for row in summarize(replace(history, players=players))] == [
        (1, 2, 0),
        (2, 1, 1),
    ]


def test_card_swiss_gives_2_for_each_player_beaten_and_1_for_a_tie():
    tables = [table((1, 2, 3), (4, -2, -2)), table((4, None, 5), (-6, 2, 4), absent=[2])]

    assert summarize(build_card_history("swiss", 5, tables)) == [
        (1, 1, 4, 4),
        (2, 2, 1, -2),
        (2, 3, 1, -2),
        (4, 5, 0, 0),
        (5, 4, 0, -6),
    ]


def test_duplicate_compares_a_player_only_with_those_who_held_their_cards():
    tables = [
        table((1, 2, 3), (2, -1, -1), (0, 0, 0)),
        table((None,) * 3, (6, -3, -3), (0, 0, 0)),
        table((None,) * 3, (2, -1, -1), (-1, 2, -1)),
    ]
    history = build_card_history("duplicate", 3, tables)

    assert compute_match_points(history.rounds[0], 0) == {1: (1, 3, 3), 2: (4, 0, 0), 3: (1, 3, 3)}
    assert summarize(history) == [(1, 3, 75, -1), (2, 1, 50, 2), (3, 2, 50, -1)]


def test_a_duplicate_round_counts_for_nobody_until_every_table_is_done():
    tables = [table((1, 2, 3), (2, -1, -1)), table((4, 5, 6), (6, -3, -3), done=False)]

    assert {row[2:] for row in summarize(build_card_history("duplicate", 6, tables))} == {(0, 0)}


def list_seats(history, player):
    """Return the player's table and seat in each round, or None twice."""
    found = ([t for t in tables if player in t.players] for tables in history.rounds)
    return [(own[0], own[0].players.index(player)) if own else (None, None) for own in found]


def compare(own, others):
    return sum(2 if own > other else own == other for other in others)


def score_board_games(history, player):
    def list_games(player):
        for each, seat in list_seats(history, player):
            if each and each.scores:
                yield (each.scores[seat] + 1) / 2, each.players[1 - seat], True
            elif each and not each.is_bye:
                yield bool(each.absent) and seat not in each.absent, each.players[1 - seat], False
            else:
                yield each is not None, None, False

    @cache
    def total(player):
        return sum(won for won, *_ in list_games(player))

    games = [(won, total(other if played else player)) for won, other, played in list_games(player)]
    first = sum(strength for _, strength in games)
    if history.format == "round_robin":
        first = sum(
            w for w, other, _ in list_games(player) if other and total(other) == total(player)
        )
    return total(player), first, sum(won * strength for won, strength in games)


def score_card_games(history, player):
    points = most = total = 0
    for tables, (own, seat) in zip(history.rounds, list_seats(history, player), strict=True):
        has_played = own and seat not in own.absent
        if has_played and own.scores:
            total += own.scores[seat]
            if history.format == "swiss":
                points += compare(own.scores[seat], own.scores[:seat] + own.scores[seat + 1 :])
        for deal in range(3 if history.format == "duplicate" else 0):
            others = [t.deals[deal] for t in tables if t.deals[deal]]
            if not has_played:
                most += 2 * max(0, len(others) - 1)
            elif own.deals[deal]:
                others.remove(own.deals[deal])
                points += compare(own.deals[deal][seat], [scores[seat] for scores in others])
                most += 2 * len(others)
    return round(100 * points / most, 1) if most else points, total


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize(
    ("format_name", "seats"), [("swiss", 2), ("round_robin", 2), ("swiss", 3), ("duplicate", 4)]
)
def test_every_score_and_place_follows_the_rules(format_name, seats, size):
    size = min(size, 16) if format_name == "round_robin" else size
    start = build_history(format_name, size, seats=seats, is_board_game=seats == 2)
    score = score_board_games if seats == 2 else score_card_games
    for history, _ in simulate(start, min(size, 6) - (format_name == "round_robin"), seed=size):
        keys = {player.id: score(history, player.id) for player in history.players}
        places = {p: 1 + sum(other > keys[p] for other in keys.values()) for p in keys}
        assert sorted(summarize(history)) == sorted((places[p], p, *keys[p]) for p in keys)
        assert [row[0] for row in summarize(history)] == sorted(places.values())
