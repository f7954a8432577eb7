import re

import pytest
from django.contrib import admin
from django.core.management import CommandError, call_command
from django.db.models import F
from django.urls import reverse

from accounts.models import Balance, LedgerEntry, Skill, Standing, Tally, User
from game import models
from game.services import report_chat_line
from game.storage import event_store, site_clock
from tests.support.admin import confirm_admin_action, post_admin_action, read_download
from tests.support.stored_table import (
    StoredTableDriver,
    create_members,
    get_ledger_entries,
    record_win,
)

pytestmark = pytest.mark.django_db


def test_voiding_reverses_every_entry_once_and_edits_none(admin_client, client):
    north, south = create_members(2)
    record_win(south, north)
    standing = list(Standing.objects.order_by("pk").values_list("value", "matches", "wins"))
    match = record_win(north, south, stake=100)
    before = list(LedgerEntry.objects.order_by("pk").values())
    for _ in range(2):
        confirm_admin_action(admin_client, "void", match, note="collusion")
    assert list(LedgerEntry.objects.order_by("pk").values())[: len(before)] == before
    assert get_ledger_entries(north, "reversal") == [("reversal", -100), ("reversal", -30)]
    assert [user.points for user in User.objects.filter(is_staff=False).order_by("pk")] == [
        990,
        1040,
    ]
    assert list(Standing.objects.order_by("pk").values_list("value", "matches", "wins")) == standing
    assert sorted(skill.rating for skill in Skill.objects.all()) == [1395, 1605]
    client.force_login(north)
    assert "voided by an admin</b>: <bdi>collusion" in client.get("/accounts/points/").text
    assert client.get(north.get_absolute_url()).context["all_stats"][0].totals.matches == 1
    call_command("audit")


def test_closing_a_table_voids_its_match_which_cannot_be_voided_before(admin_client):
    driver = StoredTableDriver(users := create_members(3), "doudizhu")
    confirm_admin_action(admin_client, "void", driver.match)
    assert driver.match.unranked == ""
    assert "p1, p2, p3" in admin_client.get("/admin/game/table/", {"q": driver.row.code}).text
    confirm_admin_action(admin_client, "close", driver.row)
    assert (event_store.load_table(driver.row.pk).phase, driver.match.record["ending"]["kind"]) == (
        "closed",
        "abandoned",
    )
    assert [user.ledger.count() for user in users] == [1, 1, 1]
    assert not admin_client.get("/admin/game/table/").context["cl"].result_list


def test_voiding_a_match_that_had_no_result_gives_back_its_penalties(admin_client):
    driver = StoredTableDriver(users := create_members(3), "doudizhu")
    driver.send(users[0].pk, "leave")
    confirm_admin_action(admin_client, "close", driver.row)
    confirm_admin_action(admin_client, "void", driver.match)
    assert get_ledger_entries(users[0], "leave", "reversal") == [("leave", -20), ("reversal", 20)]


def test_the_front_page_counts_players_tables_and_matches(admin_client):
    north, south = create_members(2)
    record_win(north, south)
    StoredTableDriver([north, south]), StoredTableDriver([north])
    assert admin_client.get("/admin/").context["now"]["players"] == 0
    site_clock.heartbeat("worker")
    now = admin_client.get("/admin/").context["now"]
    assert (now["players"], now["tables"], now["playing"]) == (2, 2, 2)
    assert [matches for _, matches in now["days"]] == [1, 0, 0, 0, 0, 0, 0]


def test_a_report_shows_its_context_and_is_dealt_with_from_the_queue(admin_client):
    driver = StoredTableDriver(users := create_members(2))
    for user, text in zip(users, ["good game", "<b>rude"], strict=True):
        driver.send(user.pk, "chat", text=text)
    report_chat_line(users[0], driver.row, driver.table.seq)
    assert "p1: good game<br>p2: &lt;b&gt;rude" in admin_client.get("/admin/game/chatreport/").text
    confirm_admin_action(admin_client, "mute", models.ChatReport.objects.get(), hours=1)
    report = models.ChatReport.objects.get()
    assert (report.handled, report.speaker.is_muted, report.reporter.is_muted) == (
        True,
        True,
        False,
    )


def test_no_admin_page_or_export_shows_a_card_or_the_secret_of_a_match_in_play(admin_client):
    users = create_members(3)
    record_win(*users[:2])
    driver = StoredTableDriver(users, "doudizhu")
    driver.move("pass", "pass", "pass", "bid 3")
    driver.send(users[0].pk, "chat", text="hello")
    report_chat_line(users[1], driver.row, driver.table.seq)
    assert driver.match.record["proof"]["secret"] == driver.table.secret
    pages = [admin_client.get(path).text for path in ("/admin/", "/accounts/export/")]
    for model, model_admin in admin.site._registry.items():
        listing = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        pages.append(admin_client.get(listing, follow=True).text)
        for row in (rows := list(model.objects.all())):
            for page in ("change", "history", "delete"):
                pages.append(admin_client.get(f"{listing}{row.pk}/{page}/", follow=True).text)
        if rows and hasattr(model_admin, "csv_columns"):
            pages.append(
                read_download(post_admin_action(admin_client, "export_csv", *rows)).decode()
            )
    two_cards = re.compile(r"\b[2-9TJQKA][dchs]\W{1,12}[2-9TJQKA][dchs]\b")
    assert two_cards.search(str(driver.match.record))
    assert len(pages) > 70
    assert not [page for page in pages if driver.table.secret in page or two_cards.search(page)]
    for guess in (
        "match/?record__icontains=a",
        "table/?events__data__contains=a",
        "result/?match__record__icontains=a",
    ):
        assert admin_client.get(f"/admin/game/{guess}").status_code == 400


@pytest.mark.parametrize(
    ("damage", "failures"),
    [
        (lambda: Balance.objects.update(points=F("points") + 1), ["each balance"]),
        (
            lambda: LedgerEntry.objects.filter(amount=-10).update(amount=-9),
            ["each balance", "each match's", "each result"],
        ),
        (
            lambda: Standing.objects.update(value=0),
            ["the all-time", "today's and", "each board's", "each rating"],
        ),
        (lambda: Tally.objects.filter(value=10).delete(), ["each board's"]),
    ],
)
def test_the_audit_names_what_does_not_add_up(capsys, damage, failures):
    record_win(*create_members(2))
    call_command("audit")
    assert "FAILED" not in capsys.readouterr().out
    damage()
    with pytest.raises(CommandError):
        call_command("audit")
    assert re.findall(r"FAILED \(\d+\): (\S+ \S+)", capsys.readouterr().out) == failures
