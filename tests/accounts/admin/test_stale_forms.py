"""A change form that was left open while someone else changed the row."""

from datetime import timedelta

import pytest
from django.contrib.auth.models import Group, Permission
from django.utils import timezone

from accounts.models import Announcement, AuditEntry, Season, SiteRules
from game.models import ChatReport
from tests.support.admin import ParsedPage, open_form
from tests.support.stored_table import StoredTableDriver, create_members

pytestmark = pytest.mark.django_db

RULES = "/admin/accounts/siterules/1/change/"


def change_url(row):
    return f"/admin/{row._meta.app_label}/{row._meta.model_name}/{row.pk}/change/"


def test_two_admins_change_different_site_rules(admin_client):
    first, second = open_form(admin_client, RULES), open_form(admin_client, RULES)
    first(daily_reward=7, registration_open=None, filtered_words="笨蛋\r\nidiot")
    second(guest_days=9)
    rules = SiteRules.current()
    assert (rules.daily_reward, rules.registration_open, rules.guest_days) == (7, False, 9)
    assert rules.filtered_words.split() == ["笨蛋", "idiot"]
    assert AuditEntry.objects.first().change_message == "Days until an unused guest expires: 30 → 9"


def test_a_form_that_comes_back_with_an_error_still_knows_what_was_changed(admin_client):
    save = open_form(admin_client, RULES)
    SiteRules.objects.create(daily_reward=7)
    again = ParsedPage(save(guest_days=0, signup_reward=5).text).form
    assert admin_client.post(RULES, again | {"guest_days": 9}).status_code == 302
    rules = SiteRules.current()
    assert (rules.daily_reward, rules.guest_days, rules.signup_reward) == (7, 9, 5)


def test_rights_that_were_taken_away_do_not_come_back_with_a_new_email(admin_client):
    (moderator,) = create_members(1, is_staff=True)
    moderator.groups.add(Group.objects.create(name="moderators"))
    save = open_form(admin_client, change_url(moderator))
    open_form(admin_client, change_url(moderator))(is_staff=None, groups=None)
    assert save(email="new@example.org").status_code == 302
    moderator.refresh_from_db()
    assert (moderator.email, moderator.is_staff) == ("new@example.org", False)
    assert not moderator.groups.exists()


def test_renaming_a_group_leaves_its_permissions(admin_client):
    group, permission = Group.objects.create(name="old"), Permission.objects.first()
    save = open_form(admin_client, change_url(group))
    open_form(admin_client, change_url(group))(permissions=[permission.pk])
    save(name="new")
    assert list(Group.objects.get(name="new").permissions.all()) == [permission]


@pytest.mark.parametrize(("model", "field"), [(Announcement, "text"), (Season, "name")])
def test_editing_the_text_keeps_the_stored_times(admin_client, model, field):
    start = timezone.now() + timedelta(days=1)
    row = model.objects.create(starts_at=start, **{field: "old"})
    save = open_form(admin_client, change_url(row))
    model.objects.update(ends_at=(end := start + timedelta(days=1)))
    assert save(**{field: "new"}).status_code == 302
    assert model.objects.values_list(field, "starts_at", "ends_at").get() == ("new", start, end)


def test_a_change_is_checked_against_the_row_as_it_is_now(admin_client):
    row = Announcement.objects.create(text="Tea at six")
    save = open_form(admin_client, change_url(row))
    Announcement.objects.update(starts_at="2200-01-01T00:00Z")
    assert "must come after" in save(ends_at_0="2150-01-01", ends_at_1="00:00").text


def test_saving_a_report_does_not_reopen_it(admin_client):
    driver = StoredTableDriver(users := create_members(2))
    report = ChatReport.objects.create(table=driver.row, seq=1, reporter=users[0], speaker=users[1])
    save = open_form(admin_client, change_url(report))
    ChatReport.objects.update(handled=True)
    assert save().status_code == 302
    assert ChatReport.objects.get().handled
