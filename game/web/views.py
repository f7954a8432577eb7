"""The pages of a table and of a game's rules."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.templatetags.static import static
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from accounts.authentication import get_user_or_none
from accounts.exceptions import Denied
from accounts.guests import get_user_or_create_guest
from accounts.sharing import build_public_url, draw_qr_code
from game import selectors
from game.lessons import LESSONS
from game.localization import describe_clock, describe_options, name_house_rules
from game.models import Table
from game.rules import GAMES

_NAME_ERRORS = ("bad_name", "name_taken")


@never_cache
def table_page(request: HttpRequest, code: str) -> HttpResponse:
    user = get_user_or_none(request)
    table = selectors.find_table(request, user, code)
    rules, terms = GAMES[table.game], selectors.get_terms(table)
    link = build_share_link(request)
    picture = f"img/previews/{'stones' if rules.is_board_game else 'cards'}"
    context: dict[str, object] = {
        "table": table,
        "rules": rules,
        "link": link,
        "rules_name": name_house_rules(rules, terms.options),
        "clock": describe_clock(terms.turn_seconds, terms.total_seconds, terms.increment_seconds),
        "picture": static(f"{picture}.svg"),
        "banner": (banner := static(f"{picture}.png")),
        "preview_picture": build_public_url(request, banner),
    }
    is_television = request.GET.get("watch") == "1"
    if user is None and not is_television:
        context["note"] = _describe_effect_of_registering(table)
    if request.method == "POST" and not table.is_closed_to_newcomers:
        try:
            get_user_or_create_guest(request)
        except Denied as error:
            context["name_problem" if error.code in _NAME_ERRORS else "problem"] = error.message
            context["is_name_taken"] = error.code == "name_taken"
            return render(request, "game/join.html", context, status=error.status)
        return redirect(request.get_full_path())
    if user is None:
        return render(request, "game/join.html", context)
    selectors.require_can_join(user, table)
    context |= {
        "television": is_television,
        "qr": draw_qr_code(link),
        "limits": selectors.load_table_limits(),
        "options": describe_options(rules, terms.options),
    }
    return render(request, "game/table.html", context)


def rules_page(request: HttpRequest, game: str) -> HttpResponse:
    context = {"rules": selectors.get_rules_or_404(game), "lessons": LESSONS}
    return render(request, "game/rules.html", context)


def build_share_link(request: HttpRequest) -> str:
    """Return this page's URL for others to open."""
    return build_public_url(request, request.path)


def _describe_effect_of_registering(table: Table) -> str:
    """Say whether registering would make the visitor's matches at this table rated."""
    taken = [seat for seat in table.seats if seat]
    if table.policy.holds_seats:
        return _("This is a tournament's table. If you are playing here, log in to take your seat.")
    if len(taken) == len(table.seats):
        return _("Every seat is taken, so you will watch. That needs no account.")
    if not table.terms.get("rated"):
        return _("This table is casual: it is not rated, whether you register or not.")
    if any(seat["bot"] or seat.get("program") for seat in taken):
        return _("A computer or bot is seated, so it is not rated, whether you register or not.")
    if table.players.filter(is_guest=True).exists():
        return _("Matches here are rated only if everyone is registered. A guest is seated now.")
    return _(
        "If you join as a guest, matches here are not rated for anyone. "
        "Register or log in, and they can count for everyone's rating and the leaderboards."
    )
