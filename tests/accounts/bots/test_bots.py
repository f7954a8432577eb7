import json
import re
from functools import partial

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from accounts import authentication
from accounts.bots.services import create_bot, create_token
from accounts.exceptions import Denied
from accounts.models import Standing, Token, User
from accounts.passwords.reset import create_reset_link
from accounts.privacy.erasure import erase_users
from accounts.ranking.leaderboards import Leaderboard
from game.rules.refusal import Refusal
from game.selectors import build_identity
from game.storage import event_store
from game.tables import events, seating
from game.tables.pending_change import PendingChange
from game.tables.state import ConnectionInfo
from lobby.quick_match.services import find_match
from tests.accounts.passwords.test_reset import use_reset_link
from tests.support.admin import confirm_admin_action, post_admin_action
from tests.support.stored_table import StoredTableDriver, create_members, record_win
from tests.support.table_driver import TableDriver

pytestmark = pytest.mark.django_db
TOKENS = "/accounts/tokens/"


@pytest.fixture
def owner(client):
    [member] = create_members(1)
    client.force_login(member)
    return member


@pytest.fixture
def bot(owner):
    return create_bot(owner, "Kettle")


@pytest.fixture
def rival():
    return create_bot(*create_members(1), "Ladle")


def get_me(token):
    return Client().get("/api/me", headers={"Authorization": f"Bearer {token}"}).json()


def create_token_on_page(client, name, page=TOKENS):
    return re.search('"token">(.+)</code>', client.post(page, {"token_name": name}).text)[1]


def get_ranked_users(of_bots, measure="points", game=""):
    return [row.standing.user for row in Leaderboard(measure, game, "all", of_bots)[0:50]]


def test_a_token_is_shown_once_stored_hashed_and_revoked_alone(client, owner):
    first, second = (
        create_token_on_page(client, "<b>laptop</b>"),
        create_token_on_page(client, "phone"),
    )
    page = client.get(TOKENS)
    assert "&lt;b&gt;laptop" in page.text
    assert "no-store" in page["Cache-Control"]
    assert first not in page.text + str(list(Token.objects.values())) + str(dict(client.session))
    assert get_me(first)["name"] == owner.username
    client.post(TOKENS, {"revoke": re.search('"revoke" value="(.+?)"', page.text)[1]})
    assert (get_me(first)["error"], get_me(second)["name"]) == ("bad_token", owner.username)


@pytest.mark.parametrize(
    ("form", "complaint"),
    [
        ({"token_name": "laptop"}, "with that name already"),
        ({"token_name": "phone"}, "at most 1 tokens"),
        ({"token_name": " "}, "required"),
        ({"token_name": "x" * 41}, "at most 40"),
        ({"token_name": "a\0"}, "Null characters"),
        ({"bot_name": "Spoon"}, "at most 1 bots"),
        ({"bot_name": "Spoon (bot)"}, "Make the name of letters"),
    ],
)
def test_a_refused_form_says_why_and_makes_nothing(client, settings, owner, bot, form, complaint):
    settings.TEAHOUSE_TOKENS_PER_USER = settings.TEAHOUSE_BOTS_PER_USER = 1
    create_token(owner, "laptop")
    assert complaint in client.post(TOKENS, form).text
    assert (Token.objects.count(), User.objects.count()) == (1, 2)


def test_guests_and_tokens_make_no_tokens(client, owner):
    bearer = {"Authorization": f"Bearer {create_token(owner, 'laptop')}"}
    assert "login" in Client().post(TOKENS, {"token_name": "more"}, headers=bearer).url
    client.force_login(*create_members(1, is_guest=True))
    assert "signup" in client.post(TOKENS, {"token_name": "more"}).url
    assert Token.objects.count() == 1


def test_a_member_makes_and_deletes_a_bot(client, owner):
    assert "That name is taken" in client.post(TOKENS, {"bot_name": owner.username.upper()}).text
    page = client.post(TOKENS, {"bot_name": "Kettle"}).url
    token = create_token_on_page(client, "home", page)
    assert get_me(token) == {"name": "Kettle", "points": 1000, "guest": False, "program": True}
    client.post(f"{page}delete")
    assert (get_me(token)["error"], client.get(page).status_code) == ("bad_token", 404)
    assert client.post(TOKENS, {"bot_name": "Kettle"}).status_code == 302


def test_another_members_bot_and_tokens_are_out_of_reach(client, owner, rival):
    token, page = create_token(rival, "home"), f"/accounts/bots/{rival.pk}/"
    for path in (page, f"{page}delete"):
        assert client.post(path, {"token_name": "mine"}).status_code == 404
    client.post(TOKENS, {"revoke": rival.tokens.get().handle})
    assert get_me(token)["name"] == "Ladle"


def test_a_reset_link_revokes_the_tokens_of_the_member_and_their_bots(rf, owner, bot):
    own, bots = create_token(owner, "laptop"), create_token(bot, "home")
    assert use_reset_link(Client(), create_reset_link(rf.get("/"), owner)).status_code == 302
    assert (get_me(own)["error"], get_me(bots)["error"]) == ("bad_token", "bad_token")


def test_a_bot_has_no_password_and_cannot_be_given_one(rf, admin_client, bot):
    assert not bot.has_usable_password()
    with pytest.raises(Denied):
        create_reset_link(rf.get("/"), bot)
    assert post_admin_action(admin_client, "password_links", bot).status_code == 302
    fields = admin_client.get(f"/admin/accounts/user/{bot.pk}/change/").context["adminform"].form
    assert list(fields.fields) == []


def test_bots_are_ranked_apart_and_a_voided_match_comes_off_their_leaderboards(
    client, admin_client, bot, rival
):
    people = create_members(2)
    record_win(*people)
    match = record_win(bot, rival)
    for query in ((), ("rating", "gomoku")):
        assert (get_ranked_users(False, *query), get_ranked_users(True, *query)) == (
            people,
            [bot, rival],
        )
    assert people[0].standings.filter(board="points::all").exists()
    assert "Kettle" not in client.get("/leaderboard/").text
    assert "Kettle" in client.get("/leaderboard/?who=bots&by=rating&game=gomoku").text
    call_command("audit")
    confirm_admin_action(admin_client, "void", match)
    assert (get_ranked_users(False), get_ranked_users(True)) == (people, [])
    call_command("audit")


def test_the_audit_reads_the_bots_leaderboard(bot, rival, capsys):
    record_win(bot, rival)
    Standing.objects.filter(user=bot).update(value=99)
    with pytest.raises(CommandError):
        call_command("audit")
    assert "is listed with 99, and won 10" in capsys.readouterr().out


def test_a_bot_is_not_rated_with_a_person_or_a_bot_of_the_same_owner(owner, bot, rival):
    sibling = create_bot(owner, "Spoon")
    assert [record_win(bot, other).unranked for other in (sibling, *create_members(1))] == [
        "company"
    ] * 2
    assert not StoredTableDriver([bot, rival, sibling], "doudizhu").table.match.rated
    assert not Standing.objects.exists()


def test_quick_match_and_its_tables_seat_no_bot(owner, bot):
    with pytest.raises(Denied):
        find_match(bot, "gomoku")
    change = PendingChange(
        event_store.load_table(find_match(owner, "gomoku", "easy").table.pk), 0, TableDriver.limits
    )
    change.add(events.SeatFreed(1))
    connection = ConnectionInfo("v", build_identity(bot), "worker", False)
    seating.connect(change, connection)
    assert (change.table.watchers, change.table.free_seat) == ({bot.pk}, 1)
    with pytest.raises(Refusal, match="only people"):
        seating.take_seat(change, connection)


def test_a_bot_is_marked_apart_from_people_and_computers(admin_client, owner, bot):
    driver = StoredTableDriver([bot, owner], "doudizhu")
    [listing] = Client().get("/api/tables").json()["tables"]
    for seats in (
        driver.state_frame()["seats"],
        driver.state_frame()["match"]["players"],
        listing["seats"],
    ):
        marks = [(seat["program"], seat["bot"]) for seat in seats]
        assert marks == [(True, False), (False, False), (False, True)]
    record_win(bot, owner)
    for page in (f"/t/{driver.row.code}", bot.get_absolute_url(), owner.get_absolute_url()):
        assert set(re.findall(r"(\w+) \(bot\)", Client().get(page).text)) == {"Kettle"}
    for page in ("/admin/game/table/", "/admin/game/match/"):
        assert "Kettle (bot)" in admin_client.get(page).text
    for query in ("kind=bots", f"owner={owner.pk}"):
        found = admin_client.get(f"/admin/accounts/user/?{query}")
        assert list(found.context["cl"].result_list) == [bot]
        assert f"Bot of {owner.username}" in found.text


def test_bots_share_their_owners_ban_unless_they_have_their_own(admin_client, owner, bot, rival):
    banned_bot, admin = create_bot(owner, "Spoon"), partial(confirm_admin_action, admin_client)
    tokens = [create_token(each, "home") for each in (bot, banned_bot)]

    def errors():
        return [get_me(token).get("error") for token in tokens]

    record_win(bot, rival)
    admin("ban", banned_bot)
    admin("ban", owner)
    admin("unban", bot)
    assert (errors(), get_ranked_users(True)) == (["banned", "banned"], [rival])
    admin("unban", owner)
    assert (errors(), get_ranked_users(True)) == ([None, "banned"], [bot, rival])
    admin("unban", banned_bot)
    assert errors() == [None, None]
    call_command("audit")


def test_a_muted_owner_cannot_speak_through_a_bot(client, admin_client, owner, bot):
    confirm_admin_action(admin_client, "mute", owner, hours=1)
    assert User.objects.get(pk=bot.pk).is_muted
    assert "while you are muted" in client.post(TOKENS, {"bot_name": "Spoon"}).text


def test_bots_are_deleted_with_their_owner(owner, bot, rival):
    token = create_token(bot, "home")
    record_win(bot, rival)
    erase_users(User.objects.filter(pk=owner.pk))
    assert (get_me(token)["error"], get_ranked_users(True)) == ("bad_token", [rival])
    assert not User.objects.named("Kettle").exists()
    assert bot.pk in authentication.get_users_to_recheck(bot.date_joined)
    call_command("audit")


def test_the_export_lists_bots_and_tokens_without_their_digests(client, owner, bot):
    create_token(owner, "laptop"), create_token(bot, "home")
    text = client.get("/accounts/export/").text
    data = json.loads(text)
    [of_bot] = data["bots"]
    names = data["tokens"][0]["name"], of_bot["name"], of_bot["tokens"][0]["name"]
    assert names == ("laptop", "Kettle", "home")
    assert not any(token.handle in text for token in Token.objects.all())
