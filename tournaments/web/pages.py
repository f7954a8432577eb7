"""A tournament's live page, and its television view."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.templatetags.static import static
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.authentication import get_user_or_none
from accounts.exceptions import Denied
from accounts.guests import get_user_or_create_guest
from accounts.sharing import build_public_url, draw_qr_code
from game.live_pages.chat import ChatRenderer, list_latest_lines
from game.live_pages.reader import Reader
from tournaments import selectors, services
from tournaments.models import Tournament
from tournaments.web.sections import SectionRenderer


@never_cache
def tournament_page(request: HttpRequest, code: str) -> HttpResponse:
    """Show the tournament. Posting to it enters the visitor, as a new guest if need be."""
    tournament = selectors.find_tournament(request, get_user_or_none(request), code)
    if request.method != "POST":
        return _render_page(request, tournament)
    try:
        services.enter(tournament, get_user_or_create_guest(request))
    except Denied as error:
        return _render_page(request, tournament, error)
    return redirect(tournament)


@require_safe
@never_cache
def television_page(request: HttpRequest, code: str) -> HttpResponse:
    tournament = selectors.find_tournament(request, get_user_or_none(request), code)
    renderer = SectionRenderer(selectors.load_overview(tournament))
    context = _build_context(request, renderer) | {
        "sections": renderer.render(Reader(is_television=True)),
        "address": build_public_url(request, "/").partition("//")[2].rstrip("/"),
    }
    return render(request, "tournaments/television.html", context)


def _render_page(
    request: HttpRequest, tournament: Tournament, error: Denied | None = None
) -> HttpResponse:
    user = get_user_or_none(request)
    reader = Reader.load(user, selectors.can_manage(user, tournament))
    renderer = SectionRenderer(selectors.load_overview(tournament))
    chat = ChatRenderer(tournament, list_latest_lines(tournament.chat.all()))
    picture = static(f"img/previews/{'stones' if tournament.rules.is_board_game else 'cards'}.png")
    context = _build_context(request, renderer) | {
        "sections": renderer.render(reader, request.POST.get("name", "")) | chat.render(reader),
        "reader": reader,
        "chat_length": settings.TEAHOUSE_CHAT_CHARACTERS,
        "preview_picture": build_public_url(request, picture),
        "problem": error and _describe_refusal(error),
    }
    status = error.status if error else 200
    return render(request, "tournaments/tournament.html", context, status=status)


def _build_context(request: HttpRequest, renderer: SectionRenderer) -> dict[str, object]:
    link = build_public_url(request, renderer.tournament.get_absolute_url())
    return {
        "tournament": renderer.tournament,
        "display": renderer.display,
        "link": link,
        "qr": draw_qr_code(link),
    }


def _describe_refusal(error: Denied) -> str:
    if error.code == "name_taken":
        return f"{error.message} {_('Pick another, or log in if it is yours.')}"
    return error.message
