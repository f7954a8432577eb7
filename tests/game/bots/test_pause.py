"""The computer's pause before its move."""

from dataclasses import replace
from statistics import mean

import pytest

from game.bots.pause import MAX_FACTOR, compute_pause_factor
from game.rules import GAMES
from game.rules.options import resolve_options
from game.tables import deadlines
from game.tables.reducer import replay_events
from tests.support.doudizhu import RULES, make_setup, state_after
from tests.support.table_driver import TableDriver

SEEDS = [str(number) for number in range(50)]


def list_factors(state, rules=RULES):
    return [compute_pause_factor(rules, state, seed) for seed in SEEDS]


def board_after(game, moves):
    rules = GAMES[game]
    state = rules.start(resolve_options(rules.options, {}), {})
    for move in moves.split():
        state = rules.play(state, rules.read_move(move))
    return state, rules


def start_against_computers(game):
    driver = TableDriver(game, turn_seconds=0).connect(1)
    for _ in driver.table.seats[1:]:
        driver.send(1, "add_bot")
    driver.send(1, "ready", ready=True)
    return driver


def test_a_forced_pass_takes_as_long_as_a_chosen_one():
    forced = state_after(make_setup("A", "3456789TJQK3456QK", "BR2222"), "bid 3", "A")
    chosen = state_after(make_setup("A", "BR2222"), "bid 3", "A")
    assert [RULES.view(state, 1).can_play for state in (forced, chosen)] == [False, True]
    assert list_factors(forced) == list_factors(chosen)
    assert len(set(list_factors(forced))) == len(SEEDS)


def test_a_lead_takes_longer_than_a_reply_and_a_pass_after_a_rocket_is_quick():
    setup = make_setup("ABR")
    lead, reply, hopeless = (
        mean(list_factors(state_after(setup, "bid 3", *moves))) for moves in ([], ["A"], ["BR"])
    )
    assert lead > reply > hopeless == 1


def test_on_a_board_the_opening_and_a_forced_block_are_quick():
    quiet = "h8 a1 h9 c1 h10 e1 m3 h7 m5 g1"
    opening, open_game, block = (
        mean(list_factors(*board_after("gomoku", moves)))
        for moves in ("h8", f"{quiet} m7", f"{quiet} h11")
    )
    assert open_game > opening > block == 1


@pytest.mark.parametrize("game", GAMES)
def test_every_worker_finds_the_same_time_within_the_hosts_bounds(game):
    driver = start_against_computers(game)
    limits, pauses = replace(driver.limits, computer_seconds=10), set()
    while (match := driver.table.running_match) and len(driver.log) < 40:
        if driver.table.turn == 0:
            driver.move(str(list(driver.table.rules.legal_moves(match.state))[-1]))
            continue
        move_at = deadlines.get_computer_move_time(driver.table, limits)
        assert move_at == deadlines.get_computer_move_time(replay_events(driver.log), limits)
        assert move_at >= deadlines.get_next_deadline(driver.table, limits).at
        pauses.add(move_at - match.turn_since)
        driver.advance_clock(driver.limits.computer_seconds)
    assert len(pauses) > 1
    assert all(10 - 1e-6 <= pause <= 10 * MAX_FACTOR for pause in pauses)
