from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.templatetags.static import static
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts.authentication import get_user_or_none
from accounts.guests import get_user_or_create_guest
from accounts.models import User
from accounts.sharing import build_public_url
from accounts.site_time import site_date
from game.rules import GAMES
from game.rules.options import resolve_options
from game.web.views import build_share_link
from review.puzzles import selectors
from review.puzzles.api import serialize_line
from review.puzzles.catalogue import get_daily_puzzle, get_puzzles, list_games
from review.puzzles.progress import get_progress, is_daily
from review.puzzles.solving import Line

_RECENT_ATTEMPTS = 10
_COMPUTERS = ("Pu'er", "Longjing", "Oolong")


@require_safe
@never_cache
def index_page(request: HttpRequest) -> HttpResponse:
    user = get_user_or_none(request)
    games = [
        {
            "rules": GAMES[game],
            "count": len(get_puzzles(game)),
            "solver": user and selectors.get_solver_rating(user, game),
        }
        for game in list_games()
    ]
    attempts = user.puzzle_attempts.order_by("-pk")[:_RECENT_ATTEMPTS] if user else []
    recent = [(GAMES[a.game], a) for a in attempts if a.puzzle in get_puzzles(a.game)]
    return render(request, "puzzles/index.html", {"games": games, "recent": recent})


@require_safe
@never_cache
def daily_puzzle(request: HttpRequest) -> HttpResponse:
    puzzle = get_daily_puzzle(site_date())
    return redirect("puzzle", puzzle.game, puzzle.id)


@require_safe
@never_cache
def next_puzzle(request: HttpRequest, game: str) -> HttpResponse:
    if game not in list_games():
        raise Http404
    puzzle = get_progress(request, get_user_or_none(request)).choose_next(game)
    return redirect("puzzle", game, puzzle.id)


@require_POST
def start_rating(request: HttpRequest) -> HttpResponse:
    """Make a visitor a guest, who has a rating and a streak."""
    get_user_or_create_guest(request)
    game = request.POST.get("game")
    return redirect("next_puzzle", game) if game in list_games() else redirect("puzzles")


@require_safe
@never_cache
def puzzle_page(request: HttpRequest, game: str, puzzle_id: str) -> HttpResponse:
    line, user = Line(selectors.get_puzzle(game, puzzle_id)), get_user_or_none(request)
    picture = "stones" if line.rules.is_board_game else "cards"
    context = {
        "rules": line.rules,
        "puzzle": line.puzzle,
        "is_daily": is_daily(line.puzzle),
        "seat": line.seat,
        "view": line.rules.view(line.states[0], line.seat),
        "link": build_share_link(request),
        "preview_picture": build_public_url(request, static(f"img/previews/{picture}.png")),
        "data": {
            "players": _list_players(line, user),
            "seat": line.seat,
            "start": serialize_line(line, get_progress(request, user)),
        },
    }
    return render(request, "puzzles/puzzle.html", context)


def _list_players(line: Line, user: User | None) -> list[dict[str, Any]]:
    seats = line.rules.seats(resolve_options(line.rules.options, {}))
    players = [{"name": name, "avatar": None, "bot": True} for name in _COMPUTERS[: seats - 1]]
    name, avatar = (user.username, user.avatar) if user else (_("You"), None)
    players.insert(line.seat, {"name": name, "avatar": avatar, "bot": False})
    return players
