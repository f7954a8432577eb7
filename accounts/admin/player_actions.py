"""The actions on players."""

from collections.abc import Iterable
from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts import authentication
from accounts.admin.actions import (
    ReasonForm,
    action_with_reason,
    add_to_audit_trail,
    get_selected_rows,
    report_outcome,
)
from accounts.admin.forms import AdjustmentForm, BanForm, MuteForm, RenameForm
from accounts.authentication import get_logged_in_user
from accounts.models import Token, User
from accounts.moderation import sanctions
from accounts.moderation.bans import set_banned
from accounts.passwords.reset import can_reset, one_time_link
from accounts.points import ledger
from accounts.privacy import erasure


def within_reach(request: HttpRequest, users: Iterable[User]) -> QuerySet[User]:
    """Only a superuser may act on another admin."""
    rows = User.objects.filter(pk__in=[user.pk for user in users], is_deleted=False)
    if get_logged_in_user(request).is_superuser:
        return rows
    return rows.filter(is_staff=False, is_superuser=False)


def get_other_manageable_users(request: HttpRequest, users: Iterable[User]) -> QuerySet[User]:
    return within_reach(request, users).exclude(pk=get_logged_in_user(request).pk)


@action_with_reason(_("Adjust points"), AdjustmentForm)
def adjust_points(_admin: Any, request: HttpRequest, form: AdjustmentForm) -> Iterable[User]:
    users = list(within_reach(request, form.rows))
    return (
        users
        if ledger.adjust(users, admin=get_logged_in_user(request), **form.cleaned_data)
        else []
    )


@action_with_reason(_("Ban"), BanForm)
def ban(_admin: Any, request: HttpRequest, form: BanForm) -> Iterable[User]:
    form.ban(users := get_other_manageable_users(request, form.rows))
    return users


@action_with_reason(_("Lift the ban"))
def unban(_admin: Any, request: HttpRequest, form: ReasonForm) -> Iterable[User]:
    banned = list(users := within_reach(request, form.rows).filter(is_active=False))
    set_banned(users, False)
    # A bot stays banned for as long as its owner is.
    return within_reach(request, banned).filter(is_active=True)


@action_with_reason(_("Mute"), MuteForm)
def mute(_admin: Any, request: HttpRequest, form: MuteForm) -> Iterable[User]:
    sanctions.mute_users(users := within_reach(request, form.rows), form.until)
    return users


@action_with_reason(_("Unmute"))
def unmute(_admin: Any, request: HttpRequest, form: ReasonForm) -> Iterable[User]:
    sanctions.mute_users(users := within_reach(request, form.rows), None)
    return users


@action_with_reason(_("Rename"), RenameForm)
def rename(_admin: Any, request: HttpRequest, form: RenameForm) -> Iterable[User]:
    """The audit trail gets the old names."""
    users = list(within_reach(request, form.rows))
    # A new name locks its user against a settlement's references, so wait for those first.
    ledger.lock_balances(user.pk for user in users)
    for user in users:
        sanctions.rename_user(user, form.cleaned_data["name"])
    return users


@action_with_reason(_("Remove photo and motto"))
def clear_profile(_admin: Any, request: HttpRequest, form: ReasonForm) -> Iterable[User]:
    for user in (users := within_reach(request, form.rows)):
        sanctions.clear_profile(user)
    return users


@action_with_reason(_("Revoke API tokens"))
def revoke_tokens(_admin: Any, request: HttpRequest, form: ReasonForm) -> Iterable[User]:
    users = within_reach(request, form.rows)
    authentication.revoke(Token.objects.filter(user__in=users))
    return users


@action_with_reason(_("Delete the account for good"), permission="erase")
def erase(_admin: Any, request: HttpRequest, form: ReasonForm) -> Iterable[User]:
    gone = erasure.erase_users(get_other_manageable_users(request, form.rows))
    return User.objects.filter(pk__in={user.pk for user in form.rows} & set(gone))


@admin.action(description=_("Make a one-time password link"), permissions=["act"])
def password_links(
    model_admin: Any, request: HttpRequest, chosen: QuerySet[User]
) -> HttpResponse | None:
    if (rows := get_selected_rows(request, chosen)) is None:
        return None
    users = list(filter(can_reset, within_reach(request, rows)))
    if not users:
        message = gettext("Only a registered player who is not banned can have such a link.")
        model_admin.message_user(request, message, messages.ERROR)
        return None
    title = gettext("Make a one-time password link")
    add_to_audit_trail(request, users, title)
    report_outcome(request, title, rows, users)
    context = model_admin.admin_site.each_context(request) | {
        "title": title,
        "opts": model_admin.opts,
        "links": [(user, one_time_link(request, user)) for user in users],
    }
    return render(request, "admin/password_links.html", context)
