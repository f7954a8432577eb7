"""Confirm a member's email address, using allauth's `EmailAddress` and signed keys."""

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
from accounts.branding import get_branding
from accounts.login.mail import build_site_url, is_mail_configured, send_in_background
from accounts.models import User
from accounts.throttle import Throttle, get_client_address


def needs_confirmation(user: User) -> bool:
    if not (is_mail_configured() and user.email):
        return False
    confirmed = EmailAddress.objects.filter(user=user, email=user.email.lower(), verified=True)
    return not confirmed.exists()


def find_users_by_confirmed_email(email: str) -> list[User]:
    """Return the members who confirmed this address, and still have it."""
    confirmed = EmailAddress.objects.filter(email=email.lower(), verified=True)
    rows = confirmed.select_related("user").order_by("user")
    return [row.user for row in rows if row.user.email.lower() == row.email]


def send_confirmation_link(request: HttpRequest, user: User) -> None:
    """Mail a link if the user's current address is unconfirmed, and show a message about it."""
    email = user.email.lower()
    EmailAddress.objects.filter(user=user).exclude(email=email).delete()
    if not needs_confirmation(user):
        return
    # There is no limit by mailbox: a stranger who claims it could use up its real owner's links.
    for key, limit in [
        (f"confirmations:user {user.pk}", settings.TEAHOUSE_MAILS_PER_HOUR),
        (f"confirmations:{get_client_address(request)}", settings.TEAHOUSE_RESETS_PER_HOUR),
    ]:
        if not Throttle(key, limit, timedelta(hours=1)).try_consume():
            message = _("At most %(limit)d links an hour can be asked for. Try again later.")
            messages.error(request, message % {"limit": limit})
            return
    row, _created = EmailAddress.objects.get_or_create(user=user, email=email)
    link = build_site_url(reverse("account_confirm_email", args=[EmailConfirmationHMAC(row).key]))
    paragraphs = [
        _("To confirm this address, open the link within three days and log in as %(name)s.")
        % {"name": user.username},
        link,
        _("If that is not you, do nothing."),
    ]
    subject = _("Confirm your address for %(site)s") % {"site": get_branding().name}
    send_in_background(email, subject, paragraphs)
    messages.success(request, _("A link is on its way to %(email)s.") % {"email": email})


@login_required
@require_POST
def resend_confirmation_link(request: HttpRequest) -> HttpResponse:
    send_confirmation_link(request, get_logged_in_user(request))
    return redirect("profile")


@never_cache
def confirm_email(request: HttpRequest, key: str) -> HttpResponse:
    """Confirm an address, but only for the logged-in member whom the link was made for.

    allauth's own page accepts the link from anyone, so the owner of a mistyped address could
    confirm it and then reset the password.
    """
    confirmation, user = EmailConfirmationHMAC.from_key(key), get_user_or_none(request)
    row = confirmation and confirmation.email_address
    if not row or row.email != row.user.email.lower():
        if not (user and user.email) or needs_confirmation(user):
            return render(request, "account/email_dead_link.html", status=410)
    elif user != row.user:
        message = _("Log in as %(name)s to confirm the address.")
        messages.info(request, message % {"name": row.user.username})
        return redirect_to_login(request.path)
    elif request.method != "POST":
        return render(request, "account/email_confirm.html")
    else:
        row.set_verified()
    messages.success(request, _("Your email address is confirmed."))
    return redirect("profile")
