"""A tournament's way from entry to places, on stored tables."""

from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.exceptions import Denied
from accounts.models import Notification, User
from accounts.moderation.blocking import set_blocked
from accounts.privacy.erasure import erase_users
from game import selectors as game_selectors
from game.models import Match, Table
from game.records.deal_proof import sha256
from game.services import change_table, void_matches, withdraw_user
from tests.support.stored_table import create_members, get_ledger_entries
from tests.tournaments.driver import DRAW, LOSS, WIN, TournamentDriver
from tournaments import selectors, services, sweeper
from tournaments.models import Tournament
from tournaments.services import rounds

pytestmark = pytest.mark.django_db
LANDLORD_WINS = (2, -1, -1)


def get_refusal(service, *arguments):
    with pytest.raises(Denied) as refusal:
        service(*arguments)
    return refusal.value.code


def test_a_round_starts_once_and_calls_each_player_to_their_table():
    event = TournamentDriver(5)
    pairings = event.start_round()
    event.manage(services.start_round, 1)

    assert (event.row.phase, event.row.round, event.row.rounds) == ("playing", 1, 3)
    assert Table.objects.count() == 2
    assert dict(Notification.objects.values_list("user", "url")) == {
        user.pk: f"/t/{pairing.table.code}"
        for pairing in pairings
        for user in event.get_users(pairing)
    }
    assert get_refusal(event.manage, services.start_round, 2) == "round_in_play"
    assert get_refusal(event.manage, services.start_round, 3) == "bad_round"
    assert get_refusal(services.start_round, event.row, event.users[0], 2) == "not_organiser"


def test_one_player_or_more_rounds_than_opponents_is_refused():
    event = TournamentDriver(1)
    assert get_refusal(event.start_round) == "too_few_players"

    for user in create_members(3):
        services.enter(event.row, user)
    assert get_refusal(event.manage, services.set_rounds, 4) == "bad_rounds"
    event.manage(services.set_rounds, 2)
    assert event.row.rounds == 2


def test_the_event_does_not_end_while_its_top_table_plays():
    """lila 12378, even when the organiser ends it."""
    event = TournamentDriver()
    top, other = event.start_round()
    event.start_match(top)
    event.play(other, WIN)
    event.manage(services.end_tournament, "The hall closes")
    sweeper.sweep()
    assert event.row.phase == "playing"

    services.remove_player(event.row, event.organiser, top.players[1], "Used an engine")
    sweeper.sweep()

    assert (event.row.phase, event.row.ending) == ("finished", "ended")
    assert event.points[event.get_users(top)[0]] == 1
    assert event.overview.participants[top.players[1]].place is None


def test_a_resignation_before_the_first_move_marks_nobody_absent():
    """lila 12286."""
    event = TournamentDriver(2)
    (pairing,) = event.start_round()
    event.start_match(pairing)
    change_table(pairing.table, withdraw_user(event.get_users(pairing)[0]))
    sweeper.sweep()

    outcomes = [each.card.rounds[0].outcome for each in event.overview.standings]
    assert outcomes == ["win", "loss"]


def test_leaving_and_entering_again_earns_nothing():
    """lila 12497: it earned a bye each round."""
    event = TournamentDriver(5, rounds=3)
    user = event.users[-1]
    for _ in range(3):
        services.withdraw(event.row, user, user)
        pairings = event.start_round()
        if event.row.round < 3:
            services.enter(event.row, user)
        for pairing in pairings:
            event.play(pairing, DRAW)
        if event.row.round == 1:
            services.withdraw(event.row, user, user)
            services.enter(event.row, user)

    assert (event.row.phase, event.points[user]) == ("finished", 0)


@pytest.mark.slow
def test_late_entry_closes_at_half_time_and_at_once_in_a_round_robin():
    event, robin = TournamentDriver(6, rounds=4), TournamentDriver(3, format="round_robin")
    late, later = create_members(2)
    event.play_round(WIN)
    services.enter(event.row, late)
    assert event.points[late] == 0

    event.play_round(WIN)
    robin.start_round()
    assert get_refusal(services.enter, event.row, later) == "entry_closed"
    assert get_refusal(services.enter, robin.row, later) == "entry_closed"


def test_the_full_the_blocked_and_the_removed_cannot_enter(settings):
    settings.TEAHOUSE_TOURNAMENT_PLAYERS = 2
    event, (third, blocked) = TournamentDriver(2), create_members(2)
    set_blocked(event.organiser, blocked, True)
    assert get_refusal(services.enter, event.row, third) == "tournament_full"
    assert get_refusal(services.enter, event.row, blocked) == "blocked"

    event.manage(services.remove_player, services.enter(event.row, event.users[0]).pk, "Not ours")
    services.enter(event.row, third)

    assert get_refusal(services.enter, event.row, event.users[0]) == "removed"
    assert set(event.points) == {event.users[1], third}


@pytest.mark.slow
def test_two_missed_rounds_in_a_row_withdraw_a_player():
    event = TournamentDriver(3, "doudizhu", deals=1, rounds=5)
    user = event.users[0]
    for is_absent, status in [(1, "active"), (0, "active"), (1, "active"), (1, "absent")]:
        (pairing,) = event.start_round()
        event.play(
            pairing, LANDLORD_WINS, absent=(event.get_users(pairing).index(user),) * is_absent
        )
        assert event.overview.find_participant(user).status == status

    (pairing,) = event.start_round()
    assert set(event.get_users(pairing)) == {*event.users[1:], None}


def test_a_table_that_nobody_comes_to_gives_no_point_and_no_place():
    event = TournamentDriver(2)
    event.time_out_start(*event.start_round())

    assert event.row.phase == "finished"
    assert set(event.points.values()) == {0}
    assert not event.row.participants.exclude(place=None)


@pytest.mark.slow
def test_in_a_round_robin_one_who_has_left_forfeits_without_a_table():
    event = TournamentDriver(4, format="round_robin")
    event.play_round(DRAW)
    services.withdraw(event.row, event.users[0], event.organiser)
    event.play_round(DRAW), event.play_round(DRAW)

    assert (event.row.phase, Table.objects.count()) == ("finished", 4)
    assert [event.points[user] for user in event.users] == [0.5, 2, 2, 1.5]


def test_the_event_ends_early_when_no_pairing_is_left():
    event = TournamentDriver(2, rounds=2)
    event.play_round(WIN)
    event.start_round()

    assert (event.row.phase, event.row.round, event.row.ending) == ("finished", 1, "no_pairing")
    assert [each.place for each in selectors.list_places_won(event.users[0])] == [1]


def test_the_organiser_hears_of_a_break_and_everyone_of_the_end():
    event = TournamentDriver(2, rounds=2)
    event.play_round(WIN)
    event.manage(services.end_tournament, "It is late")

    news = Notification.objects.filter(kind="tournament").order_by("pk")
    assert [(n.user, n.message) for n in news] == [
        (event.organiser, "Round 1 is over. Start the next one."),
        (event.users[0], "The tournament is over. Your place: 1."),
        (event.users[1], "The tournament is over. Your place: 2."),
        (event.organiser, "This tournament is over."),
    ]


def test_rounds_start_by_themselves_unless_paused():
    event = TournamentDriver(break_seconds=0)
    event.manage(services.set_paused, True)
    event.play_round(WIN)
    sweeper.sweep()
    assert (event.row.phase, event.row.next_round_at) == ("break", None)

    event.manage(services.set_paused, False)
    sweeper.sweep()
    assert (event.row.phase, event.row.round) == ("playing", 2)


@pytest.mark.parametrize("race", ["start", "withdraw", "enter"])
@pytest.mark.slow
def test_a_change_during_the_pairing_is_never_overwritten(monkeypatch, race):
    event, (late,) = TournamentDriver(), create_members(1)
    leaver, pair = event.users[0], rounds.pair_without_blocking
    races = {
        "start": event.start_round,
        "withdraw": lambda: services.withdraw(event.row, leaver, leaver),
        "enter": lambda: services.enter(event.row, late),
    }

    def pair_slowly(history):
        monkeypatch.setattr(rounds, "pair_without_blocking", pair)
        races[race]()
        return pair(history)

    monkeypatch.setattr(rounds, "pair_without_blocking", pair_slowly)
    event.start_round()

    paired = [user for pairing in event.row.pairings.all() for user in event.get_users(pairing)]
    assert sorted(paired, key=lambda user: user.pk) == event.users[race == "withdraw" :]
    assert (late in event.points) == (race == "enter")


def test_rewards_follow_the_places_through_a_correction_and_a_void(
    admin_user, django_capture_on_commit_callbacks
):
    event = TournamentDriver(2)
    services.set_rewards(event.row, 100, 40, 10)
    (pairing,) = event.play_round(WIN)
    sweeper.sweep(), sweeper.clean_up()

    def list_paid():
        entries = (get_ledger_entries(user, "tournament") for user in event.get_users(pairing))
        return [[amount for _, amount in each] for each in entries]

    assert list_paid() == [[100], [40]]

    with django_capture_on_commit_callbacks(execute=True):
        void_matches(Match.objects.all(), "collusion", admin_user)
    assert set(event.points.values()) == {0}
    assert list_paid() == [[100], [40, 60]]

    for _ in range(2):
        event.manage(services.correct_result, pairing.pk, LOSS, "Played again on a real board")
    assert list_paid() == [[100, -60], [40, 60]]
    assert [notice.reason for notice in event.overview.notices] == ["Played again on a real board"]


@pytest.mark.parametrize("paid_before", [0, 30])
def test_a_deleted_account_keeps_its_place_but_is_paid_nothing_more(paid_before):
    event = TournamentDriver(2)
    services.set_rewards(event.row, paid_before, 0, 0)
    (pairing,) = event.play_round(WIN)
    winner, loser = event.get_users(pairing)
    erase_users(User.objects.filter(pk=winner.pk))
    services.set_rewards(event.row, 100, 40, 10)

    paid = [sum(n for _, n in get_ledger_entries(user, "tournament")) for user in (winner, loser)]
    assert paid == [paid_before, 40]
    assert list(winner.participations.values_list("place", "reward")) == [(1, paid_before)]


@pytest.mark.slow
def test_a_void_whose_signal_was_lost_is_found(admin_user):
    event = TournamentDriver()
    event.play_round(WIN)
    void_matches(Match.objects.all()[:1], "collusion", admin_user)
    assert sum(event.points.values()) == 2

    sweeper.clean_up()
    assert sum(event.points.values()) == 1


@pytest.mark.parametrize("is_duplicate", [False, True])
def test_a_void_outweighs_an_earlier_correction(admin_user, is_duplicate):
    if is_duplicate:
        event = TournamentDriver(3, "doudizhu", "duplicate", deals=1)
        scores, corrected = LANDLORD_WINS, (6, -3, -3)
    else:
        event, scores, corrected = TournamentDriver(2), WIN, LOSS
    pairing, *_ = event.play_round(scores)
    event.manage(services.correct_result, pairing.pk, corrected, "A typo", deal=0)
    assert max(event.points.values()) == (100 if is_duplicate else 1)

    void_matches(pairing.table.matches.all(), "collusion", admin_user)
    sweeper.clean_up()

    assert set(event.points.values()) == {0}


def test_a_removed_player_is_no_longer_called_to_their_table():
    event = TournamentDriver(2)
    (pairing,) = event.start_round()
    event.manage(services.remove_player, pairing.players[0], "Used an engine")

    calls = [user.notifications.get(kind="round") for user in event.get_users(pairing)]
    assert [call.is_expired for call in calls] == [True, False]


def test_a_correction_needs_a_finished_table_a_reason_and_scores_that_can_be():
    event = TournamentDriver()
    done, playing = event.start_round()
    event.play(done, absent=(0,))
    for pairing, scores, reason, code in [
        (playing, WIN, "typo", "round_in_play"),
        (done, WIN, " ", "bad_reason"),
        (done, (1, 1), "typo", "bad_scores"),
        (done, (2, -2), "typo", "bad_scores"),
    ]:
        assert (
            get_refusal(event.manage, services.correct_result, pairing.pk, scores, reason) == code
        )

    event.manage(services.correct_result, done.pk, DRAW, "They were at the wrong table")
    assert [event.points[user] for user in event.get_users(done)] == [0.5, 0.5]


@pytest.mark.slow
def test_ending_a_stuck_table_keeps_its_deals_or_gives_it_a_result():
    cards, board = TournamentDriver(3, "doudizhu"), TournamentDriver(2)
    (pairing,) = cards.start_round()
    cards.play(pairing, LANDLORD_WINS)
    cards.start_match(pairing)
    cards.manage(services.end_table, pairing.pk, "A phone died")
    assert [cards.points[user] for user in cards.get_users(pairing)] == [4, 1, 1]
    assert cards.row.phase == "break"

    (pairing,) = board.start_round()
    board.manage(services.end_table, pairing.pk, "A phone died", LOSS)
    assert [board.points[user] for user in board.get_users(pairing)] == [0, 1]


def test_cancelling_stops_the_tables_and_awards_nothing():
    event = TournamentDriver()
    services.set_rewards(event.row, 100, 0, 0)
    done, playing = event.start_round()
    event.play(done, WIN)
    event.start_match(playing)
    event.manage(services.cancel_tournament, "A power cut")

    assert (event.row.phase, event.row.ending) == ("finished", "cancelled")
    assert not Table.objects.filter(phase="playing")
    assert set(event.row.participants.values_list("place", "reward")) == {(None, 0)}


def test_a_duplicate_round_is_sealed_until_its_last_table_is_done():
    event = TournamentDriver(3, "doudizhu", "duplicate", deals=1, rounds=2)
    (committed,) = selectors.list_round_proofs(event.row)
    people, *computers = event.start_round()
    event.play(people, LANDLORD_WINS)
    event.manage(services.end_table, computers[0].pk, "Stuck")

    assert selectors.list_round_proofs(event.row) == [committed]
    assert committed.secret is None
    assert event.overview.rounds[0][0].result.deals == ()
    assert get_refusal(game_selectors.get_finished_match, people.matches[0]) == "round_running"
    assert get_refusal(services.post_chat_line, event.row, event.users[0], "bid 3") == "chat_closed"

    event.manage(services.end_table, computers[1].pk, "Stuck")

    revealed, following = selectors.list_round_proofs(event.row)
    proof = game_selectors.get_finished_match(people.matches[0]).record["proof"]
    assert proof["secret"] == revealed.secret
    assert sha256(revealed.secret) == committed.commitment != following.commitment
    assert following.secret is None

    event.manage(services.correct_result, computers[1].pk, (6, -3, -3), "It had won", deal=0)
    assert [event.points[user] for user in event.get_users(people)] == [0, 100, 100]


def test_running_again_copies_the_settings_once():
    event = TournamentDriver(
        2, "bigtwo", title="Cup", deals=2, options={"players": 3}, public=False
    )
    services.set_rewards(event.row, 100, 0, 0)
    assert get_refusal(event.manage, services.run_again) == "not_over"
    event.manage(services.cancel_tournament, "Next week")

    again = event.manage(services.run_again)

    assert event.manage(services.run_again) == again == event.overview.tournament.next
    assert (again.title, again.deals, again.seats, again.public) == ("Cup", 2, 3, False)
    assert (again.phase, again.first_reward, again.participants.count()) == ("open", 0, 0)
    assert again.seed != event.row.seed


def test_an_idle_tournament_is_closed():
    idle, fresh = TournamentDriver(0), TournamentDriver(0)
    Tournament.objects.filter(pk=idle.row.pk).update(changed_at=timezone.now() - timedelta(days=15))
    sweeper.clean_up()

    assert idle.row.ending == "idle"
    assert list(selectors.list_public_tournaments()) == [fresh.row]
