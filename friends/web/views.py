"""The friends page, a personal link's page, and the forms that open a table for others."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.api.helpers import find_player
from accounts.authentication import get_logged_in_user, get_user_or_none
from accounts.exceptions import Denied
from accounts.guests import get_user_or_create_guest
from accounts.models import User
from accounts.names import MAX_NAME_LENGTH
from accounts.sharing import build_public_url, draw_qr_code
from friends import invitations, presence, selectors, services
from game.selectors import get_finished_match, get_rules_or_404


class SearchForm(forms.Form):
    q = forms.CharField(max_length=MAX_NAME_LENGTH, required=False)


@never_cache
def friends_page(request: HttpRequest) -> HttpResponse:
    if not (user := get_user_or_none(request)):
        return render(request, "friends/signed_out.html")
    if request.method == "POST":
        return _change_friendship(request, user)
    search, relations = SearchForm(request.GET), selectors.get_relations(user)
    sought = search.cleaned_data["q"] if search.is_valid() else ""
    others = (
        selectors.search_players(user, sought) if sought else selectors.get_recent_opponents(user)
    )
    link = build_public_url(request, reverse("friend_link", args=[user.pk]))
    context = {
        "statuses": presence.get_statuses(selectors.get_friends(user)),
        "incoming": selectors.get_incoming(user),
        "outgoing": selectors.get_outgoing(user),
        "others": [(o, relations.get(o.pk)) for o in others if sought or o.pk not in relations],
        "search": search,
        "sought": sought,
        "link": link,
        "qr": draw_qr_code(link),
    }
    return render(request, "friends/friends.html", context)


@never_cache
def friend_link_page(request: HttpRequest, player: int) -> HttpResponse:
    """Ask the link's owner to be a friend. A visitor with no account becomes a guest."""
    owner = get_object_or_404(User, pk=player, is_active=True)
    if get_user_or_none(request) == owner:
        return redirect("friends")
    if request.method != "POST":
        return render(request, "friends/link.html", {"owner": owner})
    try:
        _add_and_report(request, get_user_or_create_guest(request), owner)
    except Denied as error:
        context = {"owner": owner, "problem": error.message}
        return render(request, "friends/link.html", context, status=error.status)
    return redirect("friends")


@login_required
@require_POST
def set_appears_offline(request: HttpRequest) -> HttpResponse:
    presence.set_appears_offline(get_logged_in_user(request), "offline" in request.POST)
    return HttpResponse(status=204)


@login_required
@require_POST
def challenge(request: HttpRequest, player: int) -> HttpResponse:
    other = get_object_or_404(User, pk=player, is_active=True)
    game = get_rules_or_404(request.POST.get("game", "")).name
    return redirect("table", invitations.challenge(get_logged_in_user(request), other, game).code)


@login_required
@require_POST
def play_again(request: HttpRequest, match_id: str) -> HttpResponse:
    table = invitations.play_again(get_logged_in_user(request), get_finished_match(match_id))
    return redirect("table", table.code)


def _change_friendship(request: HttpRequest, user: User) -> HttpResponse:
    """Add or remove the player that a form names, and go back to the form's page."""
    try:
        if "remove" in request.POST:
            services.remove_friend(user, find_player(request.POST["remove"]))
        else:
            _add_and_report(request, user, find_player(request.POST.get("add", "")))
    except Denied as error:
        messages.error(request, error.message)
    back = request.POST.get("next", "")
    is_local = back.startswith("/") and url_has_allowed_host_and_scheme(back, None)
    return redirect(back if is_local else "friends")


def _add_and_report(request: HttpRequest, user: User, other: User) -> None:
    if services.add_friend(user, other) == "friend":
        message = _("%(name)s is now your friend.")
    else:
        message = _("You have asked %(name)s to be your friend.")
    messages.success(request, message % {"name": other.username})
