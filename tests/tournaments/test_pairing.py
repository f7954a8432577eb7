"""The pairing rules, held over seeded events of 2 to 64 players."""

from collections import Counter, defaultdict
from dataclasses import replace
from itertools import combinations, pairwise

import pytest

from tests.tournaments.simulation import build_history, simulate, table
from tournaments.pairing import process, swiss
from tournaments.pairing.next_round import pair_next_round
from tournaments.pairing.round_robin import get_berger_round
from tournaments.pairing.rounds import plan_rounds
from tournaments.scoring.standings import compute_standings

SIZES = [*range(2, 9), *(pytest.param(n, marks=pytest.mark.slow) for n in (9, 10, 13, 25, 64))]


@pytest.fixture(params=["py4swiss", "networkx"])
def engine(request, monkeypatch):
    if request.param == "py4swiss" and not swiss.HAS_DUTCH_ENGINE:
        pytest.skip("py4swiss has no wheel for this system")
    monkeypatch.setattr(swiss, "HAS_DUTCH_ENGINE", request.param == "py4swiss")


def list_tables(history):
    return [each for tables in history.rounds for each in tables]


def count_meetings(history):
    people = (sorted(filter(None, each.players)) for each in list_tables(history))
    return Counter(pair for group in people for pair in combinations(group, 2))


def assert_everyone_sits_once(history, seatings):
    assert sorted(p for players in seatings for p in players if p) == sorted(history.active_ids)


class SwissRules:
    """The absolute rules, worked out from the tables alone."""

    def __init__(self, history):
        self.met, self.sides, self.had_bye = count_meetings(history), defaultdict(str), set()
        for each in list_tables(history):
            for seat, player in enumerate(each.players):
                if each.is_bye or (each.absent and seat not in each.absent):
                    self.had_bye.add(player)
                elif not each.absent:
                    self.sides[player] += "12"[seat]

    def allows(self, players):
        if len(players) == 1:
            return players[0] not in self.had_bye
        sides = [self.sides[player] + side for player, side in zip(players, "12", strict=True)]
        is_even = all(abs(s.count("1") - s.count("2")) <= 2 and s[-3:] != 3 * s[-1] for s in sides)
        return is_even and not self.met[tuple(sorted(players))]

    def can_pair(self, players):
        """Search every pairing."""
        if not players:
            return True
        first, *rest = players
        if len(players) % 2 and self.allows((first,)) and self.can_pair(rest):
            return True
        legal = (p for p in rest if self.allows((first, p)) or self.allows((p, first)))
        return any(self.can_pair([p for p in rest if p != other]) for other in legal)


@pytest.mark.parametrize("size", SIZES)
def test_swiss_keeps_the_absolute_rules_and_ends_only_when_no_pairing_does(engine, size):
    for seed in range(max(1, 24 // size)):
        for history, seatings in simulate(build_history("swiss", size), 9, seed):
            rules = SwissRules(history)
            if seatings is None:
                assert len(history.active_ids) < 2 or not rules.can_pair(history.active_ids)
            else:
                assert_everyone_sits_once(history, seatings)
                assert all(map(rules.allows, seatings)), (seed, history, seatings)
                assert sum(len(players) == 1 for players in seatings) <= 1


def test_the_first_round_pairs_the_top_half_with_the_bottom_half(engine):
    assert pair_next_round(build_history("swiss", 7)) == [(1, 4), (5, 2), (3, 6), (7,)]


def test_later_rounds_pair_equal_points_with_the_sides_that_are_due(engine):
    wins = [table(players, (1, -1)) for players in [(1, 5), (6, 2), (3, 7), (8, 4)]]

    seatings = pair_next_round(build_history("swiss", 8, wins))

    assert {frozenset(players) for players in seatings} == {
        frozenset(players) for players in [(1, 6), (3, 8), (2, 5), (4, 7)]
    }


def test_nobody_gets_a_second_bye_however_low_they_stand(engine):
    """lila 6619: one player got three byes."""
    for seed in range(5):
        rounds = [s for _, s in simulate(build_history("swiss", 5), 5, seed, churn=0) if s]
        byes = [players for seatings in rounds for players in seatings if len(players) == 1]
        assert len(byes) == len(set(byes)) == len(rounds) >= 3


def test_a_win_by_forfeit_counts_as_the_bye(engine):
    history = build_history("swiss", 3, [table((1, 2), absent=[1]), table((3,))])

    assert pair_next_round(history)[-1] == (2,)


@pytest.mark.slow
def test_sections_keep_the_rules_and_pair_nearly_everyone_within_their_score(engine):
    for history, seatings in simulate(build_history("swiss", 171), 3, seed=1, churn=0.01):
        points = {each.card.player: each.card.points for each in compute_standings(history)}
        assert_everyone_sits_once(history, seatings)
        assert all(map(SwissRules(history).allows, seatings))
        uneven = sum(points[players[0]] != points[players[-1]] for players in seatings)
        assert uneven <= len(set(points.values()))


def test_a_section_that_cannot_be_paired_joins_its_neighbour(engine, monkeypatch):
    load_engine = swiss._load_engine
    monkeypatch.setattr(swiss, "_load_engine", lambda cards: (load_engine(cards)[0], 0))
    monkeypatch.setattr(swiss, "SECTION_SIZE", 2)
    for history, seatings in simulate(build_history("swiss", 7), 9, seed=0):
        rules = SwissRules(history)
        assert all(map(rules.allows, seatings or []))
        assert (seatings is not None) == rules.can_pair(history.active_ids)
        if seatings:
            assert_everyone_sits_once(history, seatings)


@pytest.mark.slow
def test_a_large_field_is_paired_in_another_process_with_the_same_result(monkeypatch):
    *_, (history, seatings) = simulate(build_history("swiss", 23), 3, seed=0)
    monkeypatch.setattr(process, "pair_next_round", None)

    assert process.pair_without_blocking(history) == seatings


def test_berger_tables_are_those_of_the_fide_handbook():
    rounds = [" ".join(f"{a}-{b}" for a, b in get_berger_round(6, n)) for n in range(1, 6)]

    assert rounds == ["1-6 2-5 3-4", "6-4 5-3 1-2", "2-6 3-1 4-5", "6-5 1-4 2-3", "3-6 4-2 5-1"]


@pytest.mark.parametrize("size", range(2, 17))
def test_in_a_round_robin_all_meet_once_with_even_sides(size):
    rounds = plan_rounds("round_robin", True, 2, size, None)
    games = []
    for history, seatings in simulate(build_history("round_robin", size), rounds, 0, churn=0):
        assert_everyone_sits_once(history, seatings)
        games += seatings
    pairs = sorted(tuple(sorted(players)) for players in games if len(players) == 2)
    assert pairs == list(combinations(range(1, size + 1), 2))
    assert len({players for players in games if len(players) == 1}) == size % 2 * size
    first_moves = Counter(players[0] for players in games if len(players) == 2)
    assert all(abs(2 * first_moves[player] - (size - 1)) <= 1 for player in range(1, size + 1))


def test_a_withdrawal_leaves_the_round_robin_schedule_as_it_was():
    history = build_history("round_robin", 5)
    players = tuple(replace(player, active=player.id > 2) for player in history.players)

    assert pair_next_round(history) == [(2, 5), (3, 4), (1,)]
    assert pair_next_round(replace(history, players=players)) == [(2, 5), (3, 4)]


def count_fewest_repeats(players, seats, met):
    """Search every way to fill whole tables."""
    if not players:
        return 0
    first, *rest = players
    return min(
        sum(met[pair] for pair in combinations((first, *others), 2))
        + count_fewest_repeats([p for p in rest if p not in others], seats, met)
        for others in combinations(rest, seats - 1)
    )


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize(("format_name", "seats"), [("swiss", 3), ("swiss", 2), ("duplicate", 4)])
def test_card_tables_share_out_the_computers_and_avoid_repeats(format_name, seats, size):
    start = build_history(format_name, size, seats=seats, is_board_game=False)
    for history, seatings in simulate(start, 4, seed=size):
        if seatings is None:
            assert len(history.active_ids) < 2
            continue
        assert_everyone_sits_once(history, seatings)
        active, met = sorted(history.active_ids), count_meetings(history)
        needed = -(-len(active) // seats)
        assert len(seatings) == (max(3, needed) if format_name == "duplicate" else needed)
        assert all(len(players) == seats for players in seatings)
        assert all(None not in players for players in seatings[: needed - 1])
        turns = Counter(
            p for each in list_tables(history) if None in each.players for p in each.players
        )
        short = [p for players in seatings if None in players for p in players if p]
        others = [player for player in active if player not in short]
        assert all(turns[a] <= turns[b] for a in short for b in others)
        groups = [sorted(filter(None, players)) for players in seatings if None not in players]
        repeats = sum(met[pair] for group in groups for pair in combinations(group, 2))
        if len(others) <= 10:
            assert repeats == count_fewest_repeats(others, seats, met)
        elif len(others) > 24:
            assert repeats == 0


def test_nine_at_dou_dizhu_meet_everyone_once_in_four_rounds_and_change_seats():
    start = build_history("swiss", 9, seats=3, is_board_game=False)
    *_, (history, _) = simulate(start, 5, seed=0, churn=0)

    assert set(count_meetings(history).values()) == {1}
    for before, tables in pairwise(history.rounds):
        had = {player: seat for each in before for seat, player in each.list_people()}
        for each in tables:
            is_forced = len({had[player] for player in each.players}) == 1
            assert sum(had[player] == seat for seat, player in each.list_people()) == is_forced


def test_card_swiss_puts_the_winners_together():
    first = [table(range(n, n + 3), (2, 0, -2)) for n in (1, 4, 7)]
    # Seats differ, so that the winners can all change theirs.
    first[1], first[2] = table((5, 4, 6), (0, 2, -2)), table((9, 8, 7), (-2, 0, 2))
    history = build_history("swiss", 9, first, seats=3, is_board_game=False)

    assert [sorted(players) for players in pair_next_round(history)] == [
        [1, 4, 7],
        [2, 5, 8],
        [3, 6, 9],
    ]


@pytest.mark.parametrize(
    ("format_name", "is_board_game", "players", "rounds"),
    [
        ("swiss", True, 2, 1),
        ("swiss", True, 8, 3),
        ("swiss", True, 9, 4),
        ("swiss", True, 512, 9),
        ("round_robin", True, 15, 15),
        ("round_robin", True, 16, 15),
        ("duplicate", False, 2, 3),
    ],
)
def test_the_default_rounds_suit_the_field(format_name, is_board_game, players, rounds):
    assert plan_rounds(format_name, is_board_game, 2, players, None) == rounds
