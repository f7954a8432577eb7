"""Matches alone against computers move a practice rating, and help or leaving cannot bend it."""

from functools import partial

import pytest

from accounts.models import User
from accounts.privacy.erasure import erase_users
from game import services
from game.models import PracticeResult, Result
from game.selectors import get_practice_result
from game.storage import event_store
from game.tables import events, gameplay, practice, seating
from lobby.profiles.export import export_user_data
from tests.support.stored_table import StoredTableDriver, create_members, record_win

pytestmark = pytest.mark.django_db

START = 1277
DAY = 24 * 3600


@pytest.fixture
def user():
    return User.objects.create_user("guest", is_guest=True)


def start(user, game="gomoku", **terms):
    return StoredTableDriver([user], game, turn_seconds=0, **terms)


def reply(driver, move, plain=False):
    key = driver.table.match.position_key
    driver.apply(partial(gameplay.play_computer_move, position_key=key, text=move, plain=plain))


def play_rounds(driver, count, plain=False):
    """Add stones to the person's row, each answered far away. The fifth wins."""
    for _ in range(count):
        row = len(driver.table.match.moves) // 2 + 1
        driver.move(f"a{row}")
        if driver.table.running_match:
            reply(driver, f"o{2 * row}", plain)
    return driver


def take_hint(driver):
    driver.apply(partial(practice.record_hint, match_id=driver.id))


def take_back(driver):
    driver.send(driver.mover, "offer", what="takeback")


def finish(user, wins):
    driver = play_rounds(start(user), 5 if wins else 0)
    if not wins:
        driver.send(user.pk, "resign")
    driver.apply(seating.close_table)
    return driver


def get_row(driver):
    return PracticeResult.objects.get(match=driver.id)


def test_a_guests_win_and_loss_move_the_rating_of_that_game_alone(user):
    won, lost = get_row(finish(user, wins=True)), get_row(finish(user, wins=False))
    assert (won.rating, won.change, lost.rating, lost.change) == (1465, 1465 - START, 1375, -90)
    assert get_practice_result(user.pk, "gomoku") == lost
    assert get_practice_result(user.pk, "wuhu") is None
    assert not user.skills.exists()
    assert not Result.objects.exclude(rating=None).exists()


@pytest.mark.parametrize("ask", [take_hint, take_back])
@pytest.mark.parametrize(
    ("moves_before", "wins", "exemption"),
    [(2, True, "assisted"), (2, False, "assisted"), (3, True, "assisted"), (3, False, "")],
)
def test_help_never_gains_and_late_help_cancels_no_loss(user, ask, moves_before, wins, exemption):
    driver = play_rounds(start(user), moves_before)
    ask(driver)
    driver.table = event_store.load_table(driver.row.pk)  # As after a crash.
    while wins and driver.table.running_match:
        play_rounds(driver, 1)
    if not wins:
        driver.send(user.pk, "resign")
    assert get_row(driver).exemption == exemption
    assert (get_row(driver).change is None) if exemption else get_row(driver).change < 0


def test_a_hint_is_stored_once_and_does_not_reach_the_next_match(user):
    driver = start(user, keep_colours=True)
    take_hint(driver)
    take_hint(driver)
    assert len(driver.get_events(events.HintGiven)) == 1
    driver.send(user.pk, "resign")
    driver.send(user.pk, "ready")
    play_rounds(driver, 5)
    assert get_practice_result(user.pk, "gomoku").change > 0


def test_one_move_of_basic_play_exempts_the_match(user):
    driver = play_rounds(play_rounds(start(user), 1, plain=True), 4)
    assert get_row(driver).exemption == "stand_in"


def test_a_hand_won_by_auto_play_gains_nothing(user):
    driver = start(user, "bigtwo")
    driver.send(user.pk, "auto", on=True)
    driver.send(user.pk, "auto", on=False)
    driver.end([3, -1, -1, -1])
    assert get_row(driver).exemption == "assisted"


def test_auto_play_that_outlasts_a_void_deal_gains_nothing(user):
    driver = start(user, "doudizhu")
    driver.send(user.pk, "auto", on=True)
    for _ in range(3):
        reply(driver, "pass")
    assert driver.table.match.id != driver.id
    driver.end([2, -1, -1])
    assert user.practice_results.get().exemption == "assisted"


def test_a_hand_that_was_left_is_a_loss_even_if_the_computer_wins_it(user):
    driver = start(user, "bigtwo")
    driver.send(user.pk, "leave")
    driver.end([3, -1, -1, -1])
    assert get_row(driver).change < 0


@pytest.mark.parametrize(
    ("game", "scores", "outcome", "influence"),
    [
        ("doudizhu", [2, -1, -1], 1, 1),
        ("doudizhu", [1, 1, -2], 1, 0.5),
        ("doudizhu", [-1, -1, 2], 0, 0.5),
        ("bigtwo", [2, 10, -4, -8], 0, 1),
        ("wuhu", [0, 0], 0.5, 1),
    ],
)
def test_scores_decide_the_outcome_and_the_sides(user, game, scores, outcome, influence):
    driver = start(user, game)
    driver.end(scores)
    assert (get_row(driver).outcome, get_row(driver).influence) == (outcome, influence)


@pytest.mark.parametrize(
    ("moves", "is_interrupted", "exemption"),
    [(1, False, ""), (0, False, "unfinished"), (1, True, "unfinished")],
)
def test_walking_away_from_a_begun_match_is_a_loss(user, moves, is_interrupted, exemption):
    driver = play_rounds(start(user), moves)
    if is_interrupted:
        driver.apply(lambda change: change.add(events.Interrupted(driver.now)))
    driver.disconnect(driver.connection(user.pk))
    driver.advance_clock(2 * DAY)
    assert (get_row(driver).exemption, get_row(driver).outcome) == (exemption, 0)


def test_a_match_that_an_admin_closes_does_not_count(user):
    driver = play_rounds(start(user), 4)
    driver.apply(seating.close_table)
    assert get_row(driver).exemption == "unfinished"


def test_a_table_with_another_person_or_from_a_replay_has_no_practice_result(user):
    record_win(*create_members(2))
    StoredTableDriver(create_members(2), "doudizhu").end([2, -1, -1])
    driver = play_rounds(start(user), 4)
    record = driver.table.match.build_record(driver.table.terms)
    table = services.open_practice_table(user, record, 0, "hard")
    services.change_table(table, services.withdraw_user(user))
    assert table.matches.get().ended_at
    assert not PracticeResult.objects.exists()


def test_an_end_that_two_workers_store_counts_once(user):
    driver = start(user)
    change = driver.change(partial(seating.give_up_seat, user=user.pk))
    assert event_store.commit_changes([change]) + event_store.commit_changes([change]) == [
        True,
        False,
    ]
    assert get_practice_result(user.pk, "gomoku").matches == 1


def test_a_void_leaves_the_rating_as_if_the_match_was_never_played(user, admin_user):
    (twin,) = create_members(1)
    drivers = [finish(user, wins) for wins in (False, True, True, False)]
    for wins in (False, True, False):
        finish(twin, wins)
    services.void_matches([drivers[1].match], "note", admin_user)
    own, expected = (get_practice_result(each.pk, "gomoku") for each in (user, twin))
    assert (own.value, own.change, own.matches) == (expected.value, expected.change, 3)
    assert get_row(drivers[1]).exemption == "voided"


def test_results_are_exported_and_go_with_the_account(user):
    finish(user, wins=True)
    assert [row["outcome"] for row in export_user_data(user)["practice"]] == [1]
    driver = start(user)
    erase_users(User.objects.filter(pk=user.pk))
    driver.apply(partial(seating.give_up_seat, user=user.pk))
    assert not PracticeResult.objects.exists()


@pytest.mark.slow
def test_the_pages_show_the_rating_and_suggest_a_level(user, client, admin_client):
    client.force_login(user)
    finish(user, wins=False)
    assert "suits you" not in client.get("/").text
    finish(user, wins=False)
    row = get_row(finish(user, wins=False))
    for path in ("/", "/new/gomoku/?with=computer", user.get_absolute_url()):
        assert "Easy suits you" in client.get(path).text
    assert "with=computer&amp;level=easy" in client.get("/").text
    assert 'value="easy" checked' in client.get("/new/gomoku/?with=computer&level=easy").text
    assert f"<dd>{row.rating}<abbr" in client.get(user.get_absolute_url()).text
    assert f"{row.rating} (−" in admin_client.get("/admin/game/practiceresult/?q=guest").text
    url = f"/api/matches/{row.match_id}/results"
    shown = client.get(url).json()["practice"]
    assert (shown["rating"], shown["rating_change"]) == (row.rating, row.change)
    assert admin_client.get(url).json()["practice"] is None
