"""The actions of the admin's list of players."""

from collections.abc import Iterable
from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts import authentication
from accounts.admin import actions
from accounts.admin.actions import ReasonForm, action_with_reason
from accounts.admin.base import render_admin_page
from accounts.admin.forms import AdjustmentForm, BanForm, MuteForm, RenameForm
from accounts.authentication import get_logged_in_user
from accounts.models import Token, User
from accounts.moderation import sanctions
from accounts.moderation.bans import set_banned
from accounts.passwords.reset import can_reset_password, create_reset_link
from accounts.points import ledger
from accounts.privacy import erasure


def get_manageable_users(request: HttpRequest, users: Iterable[User]) -> QuerySet[User]:
    """Return the users whom this admin may act on. Only a superuser may act on an admin."""
    rows = User.objects.filter(pk__in=[user.pk for user in users], is_deleted=False)
    if get_logged_in_user(request).is_superuser:
        return rows
    return rows.filter(is_staff=False, is_superuser=False)


def get_other_manageable_users(request: HttpRequest, users: Iterable[User]) -> QuerySet[User]:
    return get_manageable_users(request, users).exclude(pk=get_logged_in_user(request).pk)


@action_with_reason(_("Adjust points"), AdjustmentForm)
def adjust_points(_admin: Any, request: HttpRequest, form: AdjustmentForm) -> Iterable[User]:
    users = list(get_manageable_users(request, form.rows))
    is_new = ledger.adjust_points(users, admin=get_logged_in_user(request), **form.cleaned_data)
    return users if is_new else []


@action_with_reason(_("Ban"), BanForm)
def ban(_admin: Any, request: HttpRequest, form: BanForm) -> Iterable[User]:
    form.ban(users := get_other_manageable_users(request, form.rows))
    return users


@action_with_reason(_("Lift the ban"))
def unban(_admin: Any, request: HttpRequest, form: ReasonForm) -> Iterable[User]:
    banned = list(users := get_manageable_users(request, form.rows).filter(is_active=False))
    set_banned(users, False)
    # A bot stays banned for as long as its owner is.
    return get_manageable_users(request, banned).filter(is_active=True)


@action_with_reason(_("Mute"), MuteForm)
def mute(_admin: Any, request: HttpRequest, form: MuteForm) -> Iterable[User]:
    sanctions.mute_users(users := get_manageable_users(request, form.rows), form.until)
    return users


@action_with_reason(_("Unmute"))
def unmute(_admin: Any, request: HttpRequest, form: ReasonForm) -> Iterable[User]:
    sanctions.mute_users(users := get_manageable_users(request, form.rows), None)
    return users


@action_with_reason(_("Rename"), RenameForm)
def rename(_admin: Any, request: HttpRequest, form: RenameForm) -> Iterable[User]:
    """Rename the players. They are returned with their old names, for the audit trail."""
    users = list(get_manageable_users(request, form.rows))
    # Renaming locks the user's row, which a settlement needs. Balances first avoids a deadlock.
    ledger.lock_balances(user.pk for user in users)
    for user in users:
        sanctions.rename_user(user, form.cleaned_data["name"])
    return users


@action_with_reason(_("Remove photo and motto"))
def clear_profile(_admin: Any, request: HttpRequest, form: ReasonForm) -> Iterable[User]:
    for user in (users := get_manageable_users(request, form.rows)):
        sanctions.clear_profile(user)
    return users


@action_with_reason(_("Revoke API tokens"))
def revoke_tokens(_admin: Any, request: HttpRequest, form: ReasonForm) -> Iterable[User]:
    users = get_manageable_users(request, form.rows)
    authentication.revoke_tokens(Token.objects.filter(user__in=users))
    return users


@action_with_reason(_("Delete the account for good"), permission="erase")
def erase(_admin: Any, request: HttpRequest, form: ReasonForm) -> Iterable[User]:
    erased = erasure.erase_users(get_other_manageable_users(request, form.rows))
    return User.objects.filter(pk__in={user.pk for user in form.rows} & set(erased))


@admin.action(description=_("Make a one-time password link"), permissions=["act"])
def password_links(
    model_admin: Any, request: HttpRequest, selected: QuerySet[User]
) -> HttpResponse | None:
    if (rows := actions.get_selected_rows(request, selected)) is None:
        return None
    users = list(filter(can_reset_password, get_manageable_users(request, rows)))
    if not users:
        message = gettext("Only a registered player who is not banned can have such a link.")
        model_admin.message_user(request, message, messages.ERROR)
        return None
    title = gettext("Make a one-time password link")
    actions.add_to_audit_trail(request, users, title)
    actions.report_outcome(request, title, rows, users)
    links = [(user, create_reset_link(request, user)) for user in users]
    return render_admin_page(model_admin, request, "password_links.html", title=title, links=links)
