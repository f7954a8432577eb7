"""Tournament tables as a feature sees them: through the services, selectors and signals."""

from itertools import chain, count

import pytest

from accounts.exceptions import Denied
from accounts.models import User
from accounts.privacy.erasure import erase_users
from game import selectors, services, signals
from game.models import IS_LISTED, Match, Result, Table
from game.records.verifier import Legal, verify_record
from game.schemas import TableRequest
from game.storage import event_store
from game.storage.stale_tables import find_stale_work
from game.tables import seating
from tests.support.erasure import find_db_tables_containing, finish_erasures
from tests.support.stored_table import create_members
from tests.support.tournament_table import StoredSeriesDriver, make_terms, open_round

pytestmark = pytest.mark.django_db


def get_progress(table):
    return selectors.get_table_progress([table.pk])[table.pk]


@pytest.fixture
def sent():
    """The signals that were sent, each with its arguments."""
    found = []

    def receive(signal, sender, **arguments):
        found.append((signal, arguments))

    for signal in signals.match_finished, signals.table_finished, signals.matches_voided:
        signal.connect(receive)
    yield found
    for signal in signals.match_finished, signals.table_finished, signals.matches_voided:
        signal.disconnect(receive)


@pytest.mark.parametrize(
    ("terms", "reason"),
    [
        ({"turn_seconds": 0}, "needs a clock"),
        ({"game": "gomoku", "duplicate": True}, "Only card games"),
        ({"game": "bigtwo", "duplicate": True, "options": {"winner_leads": True}}, "last winner"),
    ],
)
def test_terms_that_cannot_work_are_refused(terms, reason):
    with pytest.raises(Denied) as denied:
        make_terms(**terms)
    assert reason in denied.value.message


def test_256_tables_open_in_a_few_queries_and_count_against_nobody(django_assert_max_num_queries):
    users = create_members(2)
    with django_assert_max_num_queries(45):
        tables = open_round([users] * 256, game="gomoku", stake=50)
    assert len({table.code for table in tables}) == users[0].seated_at.count() == 256
    assert not Table.objects.filter(IS_LISTED).exists()
    assert selectors.get_terms(tables[0]).stake == 0
    services.open_table(users[0], TableRequest("gomoku"))
    with django_assert_max_num_queries(2):
        assert len(selectors.get_table_progress([table.pk for table in tables])) == 256


def test_a_code_in_use_is_drawn_again(monkeypatch):
    users = create_members(2)
    services.open_table(users[0], TableRequest("gomoku", code="111111"))
    codes = chain(["222222", "111111", "222222"], map(str, count(333333)))
    monkeypatch.setattr(event_store, "_generate_code", lambda: next(codes))
    tables = open_round([users] * 3, game="gomoku")
    assert [table.code for table in tables] == ["222222", "333333", "333334"]


def test_a_forfeit_has_a_winner_but_no_match(sent, django_capture_on_commit_callbacks):
    users = create_members(2)
    (table,) = open_round([users], game="gomoku")
    driver = StoredSeriesDriver(table, users[1:])
    with django_capture_on_commit_callbacks(execute=True):
        driver.advance_clock(121)
    assert get_progress(table) == selectors.TableProgress(True, False, (0,), (), (-1, 1))
    assert sent == [(signals.table_finished, {"table_id": table.pk})]
    assert not Match.objects.exists()
    assert not users[1].seated_at.exists()
    assert selectors.get_rating_status(Table.objects.get())["message"] == "Not rated"


@pytest.mark.parametrize("rated", [True, False])
def test_a_result_and_its_void_are_signalled(rated, sent, django_capture_on_commit_callbacks):
    users = create_members(2)
    (table,) = open_round([users], game="gomoku", rated=rated)
    driver = StoredSeriesDriver(table, users)
    driver.advance_clock(121)
    match_id = driver.table.match.id
    with django_capture_on_commit_callbacks(execute=True):
        driver.send(users[1].pk, "resign")
        assert sent == []
    assert get_progress(table).totals == (1, -1)
    assert Result.objects.exclude(rating=None).exists() is rated
    assert (selectors.get_rating_status(Table.objects.get())["weight"] == 100) is rated
    with django_capture_on_commit_callbacks(execute=True):
        services.void_matches([Match.objects.get()], "cheating", users[0])
    assert sent == [
        (signals.match_finished, {"table_id": table.pk, "match_id": match_id}),
        (signals.table_finished, {"table_id": table.pk}),
        (signals.matches_voided, {"table_ids": [table.pk], "match_ids": [match_id]}),
    ]
    progress = get_progress(table)
    assert (progress.totals, progress.matches[0].is_void) == ((0, 0), True)


def test_duplicate_records_open_only_when_the_whole_round_is_over():
    users = create_members(3)
    tables = open_round([users, [None] * 3], "secret", matches=2, duplicate=True)
    table_ids, driver = [table.pk for table in tables], StoredSeriesDriver(tables[0], users)
    driver.advance_clock(121)
    driver.move("pass", "pass", "pass")
    assert not Result.objects.exists()
    driver.play_deal()
    with pytest.raises(ValueError, match="still playing"):
        services.release_records(table_ids)
    with pytest.raises(Denied) as denied:
        selectors.get_finished_match(driver.id)
    assert (denied.value.code, denied.value.status) == ("round_running", 403)
    services.change_table(tables[1], services.stop_table)
    for _twice in range(2):
        services.release_records(table_ids)
    for match in get_progress(tables[0]).matches:
        record = selectors.get_finished_match(match.id).record
        assert verify_record(record) == Legal(match.scores)
        assert record["proof"]["commitment"] == selectors.get_commitment("secret")
    state, row = event_store.load_table(tables[0].pk), Table.objects.get(pk=tables[0].pk)
    assert (state.is_sealed, state.seq, row.seq) == (False, *[driver.table.seq + 1] * 2)


def test_the_sweeper_unseats_a_banned_player_only_once():
    users = create_members(2)
    (table,) = open_round([users], game="gomoku")
    users[0].is_active = False
    users[0].save()
    assert find_stale_work(0).banned_players == [(table.pk, users[0].pk)]
    services.change_table(table, services.withdraw_user(users[0]))
    assert find_stale_work(0).banned_players == []


def test_a_table_that_nobody_has_reached_is_not_deserted():
    (table,) = open_round([create_members(2)], game="gomoku")
    services.change_table(table, seating.close_if_deserted)
    assert Table.objects.get().phase == "waiting"


def test_a_deleted_organisers_name_leaves_the_title():
    organiser = User.objects.create_user("New Year")
    (table,) = open_round([create_members(2)], organiser_id=organiser.pk, game="gomoku")
    erase_users(User.objects.filter(pk=organiser.pk))
    finish_erasures()
    assert event_store.load_table(table.pk).terms.title == f"#{organiser.pk} Cup"
    assert find_db_tables_containing("New Year") == set()
