"""One-time links, with which a guest carries on in another browser."""

import secrets
from datetime import timedelta

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from accounts.authentication import get_logged_in_user, hash_token, reject_banned_session
from accounts.exceptions import Denied
from accounts.guests import require_guests_allowed
from accounts.models import GuestLink
from accounts.sharing import build_public_url, draw_qr_code


@login_required
@never_cache
def make_guest_link(request: HttpRequest) -> HttpResponse:
    """Offer a link, and on POST make one. It replaces the guest's earlier one."""
    user, minutes = get_logged_in_user(request), settings.TEAHOUSE_GUEST_LINK_MINUTES
    if not user.is_guest:
        return redirect("profile")
    context: dict[str, object] = {"minutes": minutes}
    if request.method == "POST":
        token, expires_at = secrets.token_urlsafe(24), timezone.now() + timedelta(minutes=minutes)
        values = {"digest": hash_token(token), "expires_at": expires_at}
        GuestLink.objects.update_or_create(user=user, defaults=values)
        link = build_public_url(request, reverse("use_guest_link", args=[token]))
        context |= {"link": link, "qr": draw_qr_code(link)}
    return render(request, "account/guest_link.html", context)


@never_cache
def use_guest_link(request: HttpRequest, token: str) -> HttpResponse:
    """Log in as the link's guest. Only a POST uses it up, as chat apps fetch links to preview."""
    reject_banned_session(request)
    require_guests_allowed()
    links = GuestLink.objects.filter(digest=hash_token(token), expires_at__gt=timezone.now())
    link = links.filter(user__is_guest=True, user__is_active=True).select_related("user").first()
    if link and request.method != "POST":
        return render(request, "account/use_guest_link.html", {"guest": link.user})
    # Of two browsers that send it at once, only one deletes the row.
    if not (link and links.delete()[0]):
        message = _("This link has been used, or is too old. Make a new one in the other browser.")
        raise Denied("dead_link", message, 410)
    if request.user != link.user:
        # `login` alone would not send `user_logged_out`, which ends this browser's push.
        auth.logout(request)
    auth.login(request, link.user)
    messages.success(request, _("Welcome back, %(name)s.") % {"name": link.user.username})
    return redirect("home")
