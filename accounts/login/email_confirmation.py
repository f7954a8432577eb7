"""Confirming a member's email address, with allauth's addresses and keys."""

from datetime import timedelta

from allauth.account.models import EmailAddress, EmailConfirmationHMAC
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.authentication import get_logged_in_user, get_user_or_none
from accounts.login.mail import mail_is_set_up, send_in_background, site_link
from accounts.models import User
from accounts.throttle import Throttle, get_client_address


def needs_confirmation(user: User) -> bool:
    if not (mail_is_set_up() and user.email):
        return False
    return not EmailAddress.objects.filter(
        user=user, email=user.email.lower(), verified=True
    ).exists()


def members_who_confirmed(email: str) -> list[User]:
    """Return the members who confirmed this address, and still have it."""
    confirmed = EmailAddress.objects.filter(email=email.lower(), verified=True)
    rows = confirmed.select_related("user").order_by("user")
    return [row.user for row in rows if row.user.email.lower() == row.email]


def ask_to_confirm(request: HttpRequest, user: User) -> None:
    """Mail a link if the user's present address needs one, and say so on their next page."""
    email = user.email.lower()
    EmailAddress.objects.filter(user=user).exclude(email=email).delete()
    if not needs_confirmation(user):
        return
    # Not counted by mailbox, or a stranger's claim to it could use up its owner's links.
    for key, most in [
        (f"confirmations:user {user.pk}", settings.TEAHOUSE_MAILS_PER_HOUR),
        (f"confirmations:{get_client_address(request)}", settings.TEAHOUSE_RESETS_PER_HOUR),
    ]:
        if not Throttle(key, most, timedelta(hours=1)).try_consume():
            refusal = _("At most %(limit)d links an hour can be asked for. Try again later.")
            messages.error(request, refusal % {"limit": most})
            return
    row, _created = EmailAddress.objects.get_or_create(user=user, email=email)
    link = site_link(reverse("account_confirm_email", args=[EmailConfirmationHMAC(row).key]))
    paragraphs = [
        _("To confirm this address, open the link within three days and log in as %(name)s.")
        % {"name": user.username},
        link,
        _("If that is not you, do nothing."),
    ]
    send_in_background(email, _("Confirm your address for Teahouse"), paragraphs)
    messages.success(request, _("A link is on its way to %(email)s.") % {"email": email})


@login_required
@require_POST
def send_link(request: HttpRequest) -> HttpResponse:
    ask_to_confirm(request, get_logged_in_user(request))
    return redirect("profile")


@never_cache
def confirm(request: HttpRequest, key: str) -> HttpResponse:
    """Confirm an address for its member alone.

    allauth's own page takes the link from anyone, so whoever owns a mistyped address could confirm
    it and then ask for a password link.
    """
    confirmation, user = EmailConfirmationHMAC.from_key(key), get_user_or_none(request)
    row = confirmation and confirmation.email_address
    if not row or row.email != row.user.email.lower():
        if user and user.email and not needs_confirmation(user):
            messages.success(request, _("Your email address is confirmed."))
            return redirect("profile")
        return render(request, "account/email_dead_link.html", status=410)
    if user != row.user:
        message = _("Log in as %(name)s to confirm the address.")
        messages.info(request, message % {"name": row.user.username})
        return redirect_to_login(request.path)
    if request.method != "POST":
        return render(request, "account/email_confirm.html")
    row.set_verified()
    messages.success(request, _("Your email address is confirmed."))
    return redirect("profile")
