"""A tournament's table: its start, absence, its series of deals, and duplicate."""

import json
from functools import partial

import msgspec
import pytest

from game.records.deal_proof import sha256
from game.records.verifier import Legal, verify_record
from game.rules.refusal import Refusal
from game.tables import events, guards, outages, seating, series
from tests.support.tournament_table import SeriesDriver

START, PAUSE = 120, 8


def gomoku(**terms):
    return SeriesDriver([1, 2], game="gomoku", **terms)


def get_deals(driver):
    return [started.setup for started in driver.get_events(events.MatchStarted)]


def test_seats_are_as_given_and_nobody_is_the_creator():
    driver = SeriesDriver([3, None, 1]).connect(1, 2, 3)
    assert driver.seat_names == ["p3", "Longjing", "p1"]
    assert (driver.table.creator, driver.table.watchers) == (None, {2})
    assert driver.send_expecting_error(1, "stand") == "seat_held"
    assert driver.send_expecting_error(1, "remove", seat=1) == "not_creator"
    assert driver.send_expecting_error(2, "sit") == "no_free_seat"


def test_there_are_no_hints_take_backs_or_rematches_even_unrated():
    driver = gomoku(rated=False).start()
    driver.move("h8")
    with pytest.raises(Refusal, match="no hints"):
        guards.require_hints_allowed(driver.table)
    assert driver.send_expecting_error(1, "offer", what="takeback") == "no_hints"
    driver.send(2, "resign")
    assert driver.send_expecting_error(1, "ready") == "series_over"


def test_players_who_came_but_are_not_ready_start_after_two_minutes():
    driver = gomoku().connect(1, 2)
    driver.advance_clock(START - 1)
    assert (driver.table.phase, driver.state_frame()["series"]["starts_in"]) == ("waiting", 1)
    driver.advance_clock(1)
    assert (driver.table.phase, driver.table.series.absent) == ("playing", ())


@pytest.mark.parametrize(("present", "absent"), [([1], (1,)), ([2], (0,)), ([], (0, 1))])
def test_absence_forfeits_a_board_game_without_a_match(present, absent):
    driver = gomoku().connect(*present)
    driver.advance_clock(START)
    assert (driver.table.series.absent, driver.table.is_series_over) == (absent, True)
    driver.connect(1, 2, tab="late")
    assert driver.send_expecting_error("1late", "ready") == "series_over"
    assert driver.table.match is None


def test_a_player_is_not_absent_because_the_opponent_resigned_before_their_first_move():
    """lila #12286."""
    driver = gomoku().start()
    driver.send(1, "resign")
    driver.advance_clock(START)
    assert (driver.table.series.absent, driver.table.series.matches[0].scores) == ((), (-1, 1))


@pytest.mark.parametrize(
    ("is_ready", "gone_for", "absent"), [(False, 2, ()), (False, 60, (1,)), (True, 60, ())]
)
def test_a_reload_or_a_locked_screen_after_ready_is_no_absence(is_ready, gone_for, absent):
    driver = gomoku().connect(1, 2)
    driver.send(2, "ready", ready=is_ready)
    driver.advance_clock(START - gone_for)
    driver.disconnect(2)
    driver.advance_clock(gone_for)
    assert driver.table.series.absent == absent


@pytest.mark.parametrize(("returns", "absent"), [(True, ()), (False, (1,))])
def test_a_player_who_leaves_before_the_start_may_come_back(returns, absent):
    driver = gomoku().connect(1, 2)
    driver.send(2, "ready")
    driver.send(2, "leave")
    driver.send(1, "ready")
    assert driver.table.phase == "waiting"
    if returns:
        driver.connect(2, tab="again")
    driver.advance_clock(START)
    assert driver.table.series.absent == absent
    assert driver.table.get_player(1).auto is not returns


def test_a_deserted_board_game_is_lost_on_time_and_not_abandoned():
    driver = gomoku(total_seconds=3600).start()
    driver.disconnect(1, 2)
    driver.advance_clock(3600)
    assert driver.table.match.ending.kind == "timeout"


def test_deals_follow_one_another_after_a_pause_and_then_stop():
    driver = SeriesDriver([1, 2, 3], matches=2).start()
    driver.play_to_end()
    assert driver.state_frame()["series"]["starts_in"] == PAUSE
    driver.advance_clock(PAUSE)
    driver.send(1, "ready")  # Sent just too late, which is no error.
    driver.play_to_end()
    driver.advance_clock(10_000)
    assert (len(get_deals(driver)), driver.table.is_series_over) == (2, True)
    assert driver.seat_names == ["p1", "p2", "p3"]
    driver.disconnect(1, 2, 3)
    driver.advance_clock(driver.limits.empty_seconds)
    assert driver.table.closed


def test_a_nonce_counts_without_ready():
    driver = SeriesDriver([1, 2, 3]).connect(1, 2, 3)
    driver.send(2, "ready", ready=False, nonce="mine")
    driver.advance_clock(START)
    assert driver.table.match.proof.nonces == ("", "mine", "")


def test_the_computer_plays_unrated_for_an_absent_player_until_they_come():
    driver = SeriesDriver([1, 2, 3], members=True, matches=3).connect(1, 2)
    driver.advance_clock(START)
    for _deal in range(2):
        assert (driver.table.get_player(2).auto, driver.table.match.rated) == (True, False)
        while driver.table.running_match:
            driver.advance_clock(1)
        driver.send(1, "ready")
        driver.send(2, "ready")
        assert driver.table.phase == "playing"
    driver.connect(3)
    assert (driver.table.get_player(2).auto, driver.table.series.absent) == (False, (2,))


def test_computers_alone_play_every_deal():
    driver = SeriesDriver([None] * 4, game="bigtwo", matches=3)
    driver.advance_clock(400)
    assert (len(driver.table.series.matches), driver.table.is_series_over) == (3, True)


def test_swiss_deals_again_when_all_pass():
    driver = SeriesDriver([1, 2, 3]).start()
    driver.move("pass", "pass", "pass")
    assert (driver.table.phase, driver.table.series.matches) == ("playing", ())


def test_duplicate_scores_nothing_when_all_pass():
    driver = SeriesDriver([1, 2, 3], duplicate=True).start()
    driver.move("pass", "pass", "pass")
    (deal,) = driver.table.series.matches
    assert (deal.scores, deal.is_void, driver.table.is_series_over) == ((0, 0, 0), False, True)


def test_duplicate_tables_get_the_same_deals_whatever_they_send_or_bid():
    terms = {"matches": 3, "duplicate": True, "options": {"wild": True}}
    people, computers = SeriesDriver([1, 2, 3], **terms), SeriesDriver([None] * 3, **terms)
    people.connect(1, 2, 3)
    for deal in range(3):
        for user in (1, 2, 3):
            people.send(user, "ready", nonce=f"n{user}")
        people.move("pass", "pass", "pass") if deal == 0 else people.play_to_end()
        record = msgspec.to_builtins(people.table.match.build_record(people.table.terms))
        assert verify_record(json.loads(json.dumps(record))) == Legal(people.table.match.scores)
        assert (
            record["proof"]["commitment"] == people.state_frame()["commitment"] == sha256("first")
        )
    computers.advance_clock(400)
    assert get_deals(people) == get_deals(computers)
    assert len({deal["kitty"] for deal in get_deals(people)}) == 3


def test_nobody_watches_duplicate_until_its_records_are_released():
    driver = SeriesDriver([1, 2, 3], duplicate=True).start()
    driver.play_to_end()
    for user, watching in (4, False), (4, True), (1, True):
        with pytest.raises(Refusal, match="nobody may watch"):
            driver.connect(user, watching=watching, tab="other")
    driver.apply(lambda change: change.add(events.RecordsReleased()))
    assert driver.connect(4).table.watchers == {4}


@pytest.mark.parametrize("action", [series.stop_series, seating.close_table])
@pytest.mark.parametrize(("seconds", "voids"), [(0, [False]), (PAUSE, [False, True])])
def test_ending_a_table_early_keeps_its_finished_deals(action, seconds, voids):
    driver = SeriesDriver([1, 2, 3], matches=3).start()
    driver.play_to_end()
    driver.advance_clock(seconds)
    driver.apply(action)
    assert [match.is_void for match in driver.table.series.matches] == voids
    assert (driver.table.is_series_over, driver.table.series.is_stopped) == (True, True)
    assert driver.apply(action) == []


def test_withdrawing_twice_between_deals_changes_nothing_more():
    driver = SeriesDriver([1, 2, 3], matches=2).start()
    driver.play_to_end()
    withdraw = partial(seating.give_up_seat, user=3)
    assert driver.apply(withdraw)
    assert driver.apply(withdraw) == []
    assert (driver.seat_names[2], driver.table.get_player(2).auto) == ("p3", True)


@pytest.mark.parametrize("game", ["gomoku", "doudizhu"])
def test_a_player_whom_the_organiser_removes_cannot_come_back(game):
    users = [1, 2] if game == "gomoku" else [1, 2, 3]
    driver = SeriesDriver(users, game=game).connect(*users)
    driver.apply(partial(series.withdraw_player, user=2))
    assert driver.send_expecting_error(2, "ready") == "connection_lost"
    driver.advance_clock(START)
    with pytest.raises(Refusal, match="have been removed"):
        driver.connect(2, tab="again")
    assert (driver.table.series.absent, driver.table.get_player(1).auto) == ((1,), True)


@pytest.mark.parametrize(("back", "scores"), [([2], (-1, 1)), ([], (0, 0))])
def test_staying_away_after_an_outage_does_not_cost_the_opponent_their_win(back, scores):
    driver = gomoku().start()
    driver.apply(partial(outages.refund_time, since=0))
    driver.disconnect(1, 2)
    driver.connect(*back, tab="again")
    driver.advance_clock(START)
    (match,) = driver.table.series.matches
    assert (match.scores, match.is_void) == (scores, not back)
