"""What the admin's actions ask beforehand, and say afterwards."""

import csv
import io
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import pytest
from django.contrib.auth.models import Group
from django.contrib.messages import get_messages
from django.utils import timezone

from accounts.models import Announcement, AuditEntry, LedgerEntry, User
from game.models import ChatReport, Match, Table
from game.services import report_chat_line
from tests.support.admin import (
    confirm_admin_action,
    get_changelists,
    open_form,
    post_admin_action,
    read_download,
)
from tests.support.admin_rows import fill_every_list
from tests.support.stored_table import StoredTableDriver, create_members, record_win

pytestmark = pytest.mark.django_db


def report(*lines):
    driver = StoredTableDriver(users := create_members(2))
    for text in lines:
        driver.send(users[0].pk, "chat", text=text)
        report_chat_line(users[1], driver.row, driver.table.seq)
    return users[0], list(ChatReport.objects.filter(table=driver.row).order_by("pk"))


def get_admin_messages(client, response):
    client.cookies.pop("messages", None)
    return [str(message) for message in get_messages(response.wsgi_request)]


def export_csv_rows(client, *rows):
    text = read_download(post_admin_action(client, "export_csv", *rows)).decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


@pytest.mark.slow
def test_every_action_says_what_it_did(admin_client):
    def row_for(model):
        (
            report("rude"),
            record_win(*create_members(2)),
            Announcement.objects.create(text="Tea at six"),
        )
        Group.objects.create(name=uuid4().hex)
        if model._meta.app_label not in ("accounts", "auth", "game") or not model.objects.exists():
            fill_every_list(admin_client)
            admin_client.cookies.pop("messages")
        rows = Table.objects.exclude(phase="closed") if model is Table else model.objects
        return rows.order_by("pk").last()

    request, tried = admin_client.get("/admin/").wsgi_request, set()
    for model_admin in get_changelists().values():
        for name in model_admin.get_actions(request).keys() - {"export_csv"}:
            fields = {"hours": 1, "amount": 1, "post": "yes"}
            response = confirm_admin_action(
                admin_client, name, row_for(model_admin.model), **fields
            )
            (message,) = get_admin_messages(admin_client, response)
            assert "done for" in message or "deleted 1" in message, name
            tried.add(name)
    assert tried >= {"dismiss", "void", "close", "password_links", "erase", "delete_selected"}


def test_an_action_names_what_it_left_as_it_was(admin_client, admin_user):
    speaker, (first, second) = report("rude", "ruder")
    assert get_admin_messages(admin_client, post_admin_action(admin_client, "dismiss", first)) == [
        "Mark as dealt with: done for 1 of 1."
    ]
    assert get_admin_messages(
        admin_client, post_admin_action(admin_client, "dismiss", first, second)
    ) == [f"Mark as dealt with: done for 1 of 2. Not changed: {speaker}: rude"]
    assert get_admin_messages(
        admin_client, confirm_admin_action(admin_client, "mute", first, second, hours=2)
    ) == ["Mute 2 h: done for 1 of 1."]
    assert get_admin_messages(
        admin_client, confirm_admin_action(admin_client, "ban", speaker, admin_user)
    ) == ["Ban: done for 1 of 2. Not changed: admin"]


@pytest.mark.parametrize("from_a_report", [False, True])
def test_a_ban_has_a_reason_that_the_player_reads_and_may_end(admin_client, client, from_a_report):
    speaker, (row,) = report("rude")
    row = row if from_a_report else speaker
    client.force_login(speaker)
    assert "The player sees this." in post_admin_action(admin_client, "ban", row).text
    assert "days" in confirm_admin_action(admin_client, "ban", row, days=0).context["form"].errors
    confirm_admin_action(admin_client, "ban", row, note="Rude in chat", days=3)
    assert "Rude in chat" in client.get("/api/me").json()["message"]
    left = User.objects.get(pk=speaker.pk).banned_until - timezone.now()
    assert timedelta(days=2, hours=23) < left <= timedelta(days=3)
    assert "Banned until" in admin_client.get("/admin/accounts/user/").text
    confirm_admin_action(admin_client, "ban", row)
    assert User.objects.get(pk=speaker.pk).banned_until is None


def test_voids_confirmation_names_the_players_and_what_will_be_reversed(admin_client):
    north, south = create_members(2)
    match, in_play = record_win(north, south, stake=25), StoredTableDriver([north, south]).match
    gain, loss = (abs(row.rating_change) for row in match.results.order_by("seat"))
    page = post_admin_action(admin_client, "void", match, in_play)
    assert dict(page.context["previews"]) == {
        f"{match} · p1, p2": [
            f"p1: Match +25, First win of the day +30, Rating +{gain}",
            f"p2: Match −25, Rating −{loss}",
        ],
        str(in_play): ["Not over yet, so it will be left as it is."],
    }
    assert "First win of the day +30" in page.text
    assert not Match.objects.filter(unranked="voided").exists()


def test_the_audit_trails_csv_is_in_words(admin_client):
    notices = "/admin/accounts/announcement/"
    open_form(admin_client, f"{notices}add/")(text="Tea at six")
    notice = f"{notices}{Announcement.objects.get().pk}/"
    open_form(admin_client, f"{notice}change/")(text="Tea at five")
    admin_client.post(f"{notice}delete/", {"post": "yes"})
    rows = export_csv_rows(admin_client, *AuditEntry.objects.all())
    assert [row["what"] for row in rows] == ["Added.", "Changed Text.", "Deletion"]


def test_a_csvs_times_are_the_readers_and_name_their_offset(admin_client):
    LedgerEntry.objects.update(created_at=datetime(2030, 1, 1, 20, tzinfo=UTC))
    admin_client.cookies["time_zone"] = "Asia/Shanghai"
    (row,) = export_csv_rows(admin_client, LedgerEntry.objects.get())
    assert row["time"] == "2030-01-02 04:00:00+08:00"
