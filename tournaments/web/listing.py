"""The list of tournaments, and the page that makes a new one."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts.api.helpers import json_response
from accounts.authentication import get_user_or_none
from accounts.exceptions import Denied
from accounts.guests import get_user_or_create_guest
from game.rules import GAMES
from game.selectors import get_rules_or_404
from tournaments import selectors, services
from tournaments.web.forms import TournamentForm, find_field

OWN_SHOWN, CURRENT_SHOWN, PAST_PER_PAGE = 10, 50, 10


@require_safe
@never_cache
def tournament_list(request: HttpRequest) -> HttpResponse:
    user = get_user_or_none(request)
    past = Paginator(selectors.list_finished_tournaments(), PAST_PER_PAGE)
    own = list(selectors.list_user_tournaments(user)[:OWN_SHOWN]) if user else []
    public = selectors.list_public_tournaments()[:CURRENT_SHOWN]
    context = {
        "own": own,
        "has_public": bool(public),
        "current": [each for each in public if each not in own],
        "page": past.get_page(request.GET.get("page")),
        "first_game": next(iter(GAMES)),
    }
    return render(request, "tournaments/list.html", context)


@never_cache
def new_tournament(request: HttpRequest, game: str) -> HttpResponse:
    is_visitor = get_user_or_none(request) is None
    form = TournamentForm(get_rules_or_404(game), request.POST or None, asks_name=is_visitor)
    return submit_or_show(request, form)


def submit_or_show(request: HttpRequest, form: TournamentForm) -> HttpResponse:
    """Go to the form's tournament if it is valid and can be opened. Otherwise show the form."""
    context: dict[str, object] = {"form": form, "games": GAMES.values()}
    status = 400 if form.errors else 200
    if not selectors.can_organise(get_user_or_none(request)):
        message = _("Only registered players may organise a tournament here. Please log in.")
        context["problem"], status = message, 403
    elif form.is_valid():
        try:
            organiser = get_user_or_create_guest(request)
            return redirect(services.create_tournament(organiser, form.build_request()))
        except Denied as error:
            if name := find_field(form, error):
                form.add_error(name, error.message)
            else:
                context["problem"] = error.message
            status = error.status
    return render(request, "tournaments/new.html", context, status=status)


@require_POST
def check_tournament(request: HttpRequest, game: str) -> HttpResponse:
    """Say what is wrong with the form so far, while it is being filled in."""
    errors = TournamentForm(get_rules_or_404(game), request.POST).errors
    return json_response({"errors": {name: list(found) for name, found in errors.items()}})
