"""A tournament's chat, its pages in the admin, and exporting and deleting an account."""

from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.exceptions import Denied
from accounts.models import SiteRules, User
from accounts.moderation.blocking import set_blocked
from accounts.privacy.erasure import erase_users
from game.live_pages.chat import ChatRenderer, list_latest_lines
from game.live_pages.reader import Reader
from tests.support.admin import confirm_admin_action, open_form
from tests.support.stored_table import create_members, get_ledger_entries
from tests.tournaments.driver import WIN, TournamentDriver
from tournaments import services, sweeper
from tournaments.privacy import export_tournaments

pytestmark = pytest.mark.django_db


def read_chat(event):
    return [line.text for line in list_latest_lines(event.row.chat.all())]


def test_chat_masks_filtered_words_and_hides_blocked_speakers():
    event = TournamentDriver(2)
    north, south = event.users
    SiteRules(filtered_words="pest").save()
    set_blocked(south, north, True)
    services.post_chat_line(event.row, north, "you PEST")
    services.post_chat_line(event.row, event.organiser, "Be kind")

    assert read_chat(event) == ["you ****", "Be kind"]
    chat = ChatRenderer(event.row, list_latest_lines(event.row.chat.all()))
    shown = chat.render(Reader.load(south, can_manage=False))["chat"]
    assert ("you ****" in shown, "Be kind" in shown) == (False, True)
    assert event.row.chat_version == 2


def test_chat_refuses_strangers_the_muted_and_floods():
    event, (stranger,) = TournamentDriver(2), create_members(1)
    talker, muted = event.users
    muted.muted_until = timezone.now() + timedelta(hours=1)
    for _ in range(5):
        services.post_chat_line(event.row, talker, "hello")

    for user, text, code in [
        (talker, "hello", "chat_too_fast"),
        (event.organiser, "x" * 201, "chat_too_long"),
        (event.organiser, "\x00", "chat_empty"),
        (muted, "hello", "muted"),
        (stranger, "hello", "not_entered"),
    ]:
        with pytest.raises(Denied) as refusal:
            services.post_chat_line(event.row, user, text)
        assert refusal.value.code == code


@pytest.mark.slow
def test_an_admin_finds_a_reported_line_and_deletes_it(admin_client):
    event = TournamentDriver(2)
    rude, _ = (services.post_chat_line(event.row, event.users[0], t) for t in ("booo", "hello"))
    services.report_chat_line(event.row, event.users[1], rude.pk)

    page = admin_client.get("/admin/tournaments/chatline/?reported=yes").text
    assert ("booo" in page, "hello" in page) == (True, False)

    assert "1 line of tournament chat is reported" in admin_client.get("/admin/").text

    confirm_admin_action(admin_client, "dismiss", rude)
    assert "tournament chat is reported" not in admin_client.get("/admin/").text
    confirm_admin_action(admin_client, "delete_line", rude)
    assert read_chat(event) == ["hello"]


@pytest.mark.slow
def test_an_admin_attaches_a_reward_removes_a_player_and_ends_the_event(admin_client):
    event = TournamentDriver()
    top, _ = event.play_round(WIN)
    winner = event.get_users(top)[0]

    open_form(admin_client, f"/admin/tournaments/tournament/{event.row.pk}/change/")(
        first_reward=70
    )
    confirm_admin_action(admin_client, "remove", event.overview.participants[top.players[1]])
    confirm_admin_action(admin_client, "end", event.row)

    assert [notice.kind for notice in event.overview.notices] == ["removed", "ended"]
    assert get_ledger_entries(winner, "tournament") == [("tournament", 70)]
    players = admin_client.get(f"/admin/tournaments/participant/?tournament={event.row.pk}").text
    assert winner.username in players


def test_the_admin_neither_shows_nor_filters_on_the_seed(admin_client):
    row = TournamentDriver(3, "doudizhu", "duplicate").row
    path = "/admin/tournaments/tournament/"

    for page in path, f"{path}{row.pk}/change/":
        text = admin_client.get(page).text
        assert (row.code in text, row.seed in text) == (True, False)
    for address in f"{path}?seed__gte=8", "/admin/tournaments/participant/?tournament__seed__gte=8":
        assert admin_client.get(address).status_code == 400


def test_an_account_is_exported_and_leaves_no_name_behind():
    event = TournamentDriver(title="Cup")
    top, _ = event.play_round(WIN)
    user, other = event.get_users(top)
    services.post_chat_line(event.row, user, "Good luck")
    services.post_chat_line(event.row, other, f"Thanks, {user.username}")
    event.manage(services.correct_result, top.pk, (0, 0), f"{user.username} offered a draw")

    exported = export_tournaments(user)
    assert [row["code"] for row in exported["entered"]] == [event.row.code]
    assert [row["text"] for row in exported["chat"]] == ["Good luck"]

    erase_users(User.objects.filter(pk=user.pk))

    assert read_chat(event) == [f"Thanks, #{user.pk}"]
    assert event.overview.notices[0].reason == f"#{user.pk} offered a draw"
    assert event.overview.find_participant(user).status == "withdrawn"
    assert event.points[other] == 0.5


def test_a_tournament_closes_when_its_organiser_is_deleted():
    event = TournamentDriver(2)
    erase_users(User.objects.filter(pk=event.organiser.pk))
    sweeper.clean_up()

    assert event.row.is_finished
