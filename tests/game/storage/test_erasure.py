"""A deleted player's names go from the whole database, and nothing else changes."""

import re
from functools import partial
from importlib import import_module

import msgspec
import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from accounts.bots.services import create_bot
from accounts.exceptions import Denied
from accounts.guests import expire_guests
from accounts.models import AuditEntry, User
from accounts.moderation import sanctions
from accounts.privacy.erasure import erase_users
from game import models
from game.schemas import TableRequest
from game.selectors import build_identity
from game.services import open_table, report_chat_line
from game.storage import erasure, event_store, redaction, sql
from game.tables import frames, reducer, seating
from game.tables.state import ConnectionInfo
from tests.support.admin import confirm_admin_action, post_admin_action
from tests.support.browser import PASSWORD
from tests.support.erasure import find_db_tables_containing, finish_erasures
from tests.support.stored_table import StoredTableDriver, create_members, record_win

pytestmark = pytest.mark.django_db

NAMES = ("张三丰", "Wudang Master", "Taiji", "Zhang's Kettle")


def delete_accounts(*users):
    erase_users(User.objects.filter(pk__in=[user.pk for user in users]))
    return finish_erasures()


def rename(driver, user, name):
    sanctions.rename_user(user, name)
    user.refresh_from_db()
    driver.apply(partial(seating.update_identity, identity=build_identity(user)))


def watch(driver, user):
    connection = ConnectionInfo(driver.connection(user.pk), build_identity(user), "worker", True)
    driver.apply(partial(seating.connect, connection=connection))


def read_chat(driver):
    return [
        f"{line.identity.name}: {line.text}" for line in event_store.load_table(driver.row.pk).chat
    ]


def encode_states_without_names(driver):
    """Return each seat's state, without what a deletion may change."""
    table = event_store.load_table(driver.row.pk)
    states = [
        frames.build_state_frame(table, seat, False, driver.now) for seat in range(len(table.seats))
    ]
    return re.sub(r'"(name|avatar|title)":"[^"]*"', "", msgspec.json.encode(states).decode())


@pytest.fixture
def history(admin_client):
    """A player who had three names and a bot, at tables of every kind and in admins' notes."""
    user, others = User.objects.create_user(NAMES[0], password=PASSWORD), create_members(2)
    Client().post("/accounts/login/", {"login": NAMES[0], "password": PASSWORD})
    confirm_admin_action(admin_client, "void", record_win(user, others[0]), note=f"{NAMES[0]}作弊")
    record_win(create_bot(user, NAMES[3]), others[0])
    open_table(user, TableRequest("wuhu", title=f"{NAMES[0]}的桌子"))
    watch(StoredTableDriver(others), user)
    driver = StoredTableDriver([user, *others], "doudizhu")
    driver.move("bid 3")
    driver.send(others[0].pk, "chat", text=f"你好{NAMES[0]}！")
    rename(driver, user, NAMES[1])
    driver.send(user.pk, "chat", text="you are all fools")
    report_chat_line(others[0], driver.row, driver.table.seq)
    driver.send(others[1].pk, "chat", text="be quiet, wudang master")
    report_chat_line(user, driver.row, driver.table.seq)
    post_admin_action(admin_client, "dismiss", models.ChatReport.objects.get(reporter=user))
    confirm_admin_action(admin_client, "rename", user, name=NAMES[2])
    confirm_admin_action(
        admin_client, "adjust_points", user, amount=-5, note=f"{NAMES[2]} was rude"
    )
    sanctions.rename_user(user, "Last name")
    confirm_admin_action(admin_client, "ban", user, note="Last name was rude")
    return user, driver


def test_every_name_is_removed_and_the_report_and_the_match_stay(admin_client, history):
    user, driver = history
    before, trail = encode_states_without_names(driver), AuditEntry.objects.count()
    assert find_db_tables_containing(*NAMES) >= {
        *("sessions", "django_admin_log", "accounts_ledgerentry"),
        *("game_event", "game_table", "game_chatreport"),
    }
    confirm_admin_action(admin_client, "erase", user, note="Last name asked for it")
    finish_erasures()
    assert find_db_tables_containing(*NAMES, "Last name") == set()
    gone, (_, north, south) = f"#{user.pk}", driver.seat_names
    lines = [f"{north}: 你好{gone}！", f"{gone}: you are all fools", f"{south}: be quiet, {gone}"]
    assert read_chat(driver) == lines
    report = models.ChatReport.objects.get(handled=False)
    assert (str(report), report.context.split("\n")) == (lines[1], lines[:2])
    assert "you are all fools" in admin_client.get("/admin/game/chatreport/").text
    assert (encode_states_without_names(driver), AuditEntry.objects.count()) == (before, trail + 1)
    driver.table = event_store.load_table(driver.row.pk)
    driver.play_to_end()
    assert find_db_tables_containing(*NAMES) == set()
    call_command("audit")


def test_accounts_that_the_first_release_deleted_lose_their_names_too(admin_client, history):
    user, driver = history
    post_admin_action(
        admin_client, "dismiss", reported := models.ChatReport.objects.get(speaker=user)
    )
    erase_users(User.objects.filter(pk=user.pk))
    # That release kept neither list, and deleted the report.
    for rows in (models.TableVisitor.objects.all(), models.PendingErasure.objects.all(), reported):
        rows.delete()
    migration = import_module("game.migrations.0006_earlier_visitors_and_erasures").Migration
    for operation in migration.operations:
        operation.code(apps, None)
    finish_erasures()
    assert find_db_tables_containing(*NAMES, "Last name") == set()
    report_chat_line(User.objects.get(username=driver.seat_names[1]), driver.row, driver.table.seq)


def test_words_and_other_peoples_names_that_contain_the_name_stay():
    users = [User.objects.create_user(name) for name in ("Li", "Li Na", "好")]
    driver = StoredTableDriver(users, "doudizhu")
    driver.send(users[2].pk, "chat", text="Li, I like Li Na. 好牌")
    report_chat_line(users[1], driver.row, driver.table.seq)
    delete_accounts(users[0], users[2])
    line = f"#{users[2].pk}: #{users[0].pk}, I like Li Na. 好牌"
    assert read_chat(driver) == [line] == [models.ChatReport.objects.get().context]
    assert models.Table.objects.get().seats[1]["name"] == "Li Na"


def test_taking_a_word_as_a_name_blanks_no_evidence(admin_client):
    driver = StoredTableDriver(users := create_members(2))
    driver.send(users[0].pk, "chat", text="idiot")
    report_chat_line(users[1], driver.row, driver.table.seq)
    confirm_admin_action(admin_client, "mute", users[1], hours=1, note="said idiot")
    rename(driver, users[0], "idiot")
    delete_accounts(users[0])
    assert str(models.ChatReport.objects.get()) == f"#{users[0].pk}: idiot"
    assert AuditEntry.objects.get().change_message == "Mute 1 h: said idiot"


@pytest.mark.parametrize("name", ["idiot", "地主", "p0"])
def test_a_visitor_who_comes_later_cannot_change_what_others_wrote(name):
    driver = StoredTableDriver(users := create_members(2), title="地主 idiot p0")
    driver.send(users[0].pk, "chat", text="p0 says that the 地主 is an idiot")
    report_chat_line(users[1], driver.row, driver.table.seq)
    models.ChatReport.objects.update(handled=True)
    sanctions.rename_user(users[0], "north")

    def read_stored_text():
        titles = [
            event_store.load_table(driver.row.pk).terms.title,
            models.Table.objects.get().terms["title"],
        ]
        return read_chat(driver), titles, list(models.ChatReport.objects.values("text", "context"))

    before = read_stored_text()
    watch(driver, guest := User.objects.create_user(name, is_guest=True))
    User.objects.filter(pk=guest.pk).update(last_seen_on="2000-01-01")
    expire_guests()
    assert finish_erasures()
    assert read_stored_text() == before


def test_a_name_that_another_has_taken_since_is_theirs():
    driver = StoredTableDriver(users := [User.objects.create_user("Taiji"), *create_members(1)])
    rename(driver, users[0], "Wudang")
    watch(driver, User.objects.create_user("taiji"))
    driver.send(users[1].pk, "chat", text="Taiji, meet Wudang")
    delete_accounts(users[0])
    assert read_chat(driver) == [f"{users[1]}: Taiji, meet #{users[0].pk}"]


@pytest.mark.parametrize("how", ["dismiss", "mute", "form"])
def test_a_report_keeps_a_line_that_names_a_deleted_player_until_it_is_dealt_with(
    admin_client, how
):
    driver = StoredTableDriver(users := create_members(2))
    watch(driver, accomplice := User.objects.create_user("idiot"))
    driver.send(users[0].pk, "chat", text="you idiot")
    report_chat_line(users[1], driver.row, driver.table.seq)
    delete_accounts(accomplice)
    report = models.ChatReport.objects.get()
    assert report.text == "you idiot"
    if how == "dismiss":
        post_admin_action(admin_client, "dismiss", report)
    elif how == "mute":
        confirm_admin_action(admin_client, "mute", report, hours=1, note="rude")
    else:
        admin_client.post(f"/admin/game/chatreport/{report.pk}/change/", {"handled": "on"})
    assert models.ChatReport.objects.get(handled=True).text == f"you #{accomplice.pk}"
    assert find_db_tables_containing("idiot") == set()


def test_a_line_stored_meanwhile_and_a_late_socket_are_covered(monkeypatch):
    user, other = User.objects.create_user("Taiji"), *create_members(1)
    driver, elsewhere = StoredTableDriver([user, other]), StoredTableDriver([other])
    erase_users(User.objects.filter(pk=user.pk))
    lock = sql.lock_tables

    def speak_first(*args):
        monkeypatch.undo()
        driver.send(user.pk, "chat", text="still here")
        return lock(*args)

    monkeypatch.setattr(sql, "lock_tables", speak_first)
    erasure.run_erasure_batch()
    assert event_store.commit_changes(
        [driver.change(partial(seating.disconnect, connection_id=driver.connection(user.pk)))]
    ) == [False]
    watch(elsewhere, user)
    finish_erasures()
    assert (find_db_tables_containing("Taiji"), read_chat(driver)) == (
        set(),
        [f"#{user.pk}: still here"],
    )


def test_two_workers_do_not_undo_each_others_edits(monkeypatch):
    users = [User.objects.create_user(name) for name in ("Taiji", "Wudang")]
    driver = StoredTableDriver(users)
    driver.send(users[0].pk, "chat", text="hello, Wudang")
    erase_users(User.objects.all())
    lock = sql.lock_tables

    def let_another_worker_go_first(*args):
        monkeypatch.undo()
        redaction.redact_table(driver.row.pk, [users[1].pk])
        return lock(*args)

    monkeypatch.setattr(sql, "lock_tables", let_another_worker_go_first)
    redaction.redact_table(driver.row.pk, [users[0].pk])
    finish_erasures()
    assert find_db_tables_containing("Taiji", "Wudang") == set()


def test_the_work_under_a_lock_is_bounded_and_replays_nothing(monkeypatch):
    driver = StoredTableDriver(users := [User.objects.create_user("Taiji"), *create_members(1)])
    for _ in range(5):
        driver.send(users[1].pk, "chat", text="hello, Taiji")
    crowds = [create_members(count, is_guest=True) for count in (2, 30)]
    monkeypatch.setattr(reducer, "_reduce", None)
    statements = []
    for crowd in crowds:
        with CaptureQueriesContext(connection) as queries:
            erase_users(User.objects.filter(pk__in=[user.pk for user in crowd]))
        statements.append(len(queries))
    assert statements[1] <= statements[0]
    monkeypatch.setattr(redaction, "EVENTS_PER_BATCH", 2)
    assert delete_accounts(users[0]) == 4
    assert find_db_tables_containing("Taiji") == set()


def test_a_report_checks_the_reporter_before_it_reads_and_replays_nothing(monkeypatch):
    driver, (stranger,) = StoredTableDriver(users := create_members(2)), create_members(1)
    for number in range(12):
        driver.now += 10
        driver.send(users[0].pk, "chat", text=str(number))
    monkeypatch.setattr(reducer, "_reduce", None)
    with CaptureQueriesContext(connection) as queries, pytest.raises(Denied):
        report_chat_line(stranger, driver.row, driver.table.seq)
    assert not [query for query in queries if "game_event" in query["sql"]]
    for seq in (1, -1, driver.table.seq + 1, 10**20):
        with pytest.raises(Denied):
            report_chat_line(users[1], driver.row, seq)
    report_chat_line(users[1], driver.row, driver.table.seq - 1)
    lines = models.ChatReport.objects.get().context.split("\n")
    assert lines == [f"{users[0]}: {number}" for number in range(1, 11)]
