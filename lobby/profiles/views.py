from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache

from accounts.authentication import get_logged_in_user, get_user_or_none
from accounts.models import User
from accounts.points.titles import TITLES
from game.rules import GAMES
from lobby.profiles import history, stats
from lobby.profiles.export import export_user_data

ROWS_PER_PAGE = 20


def player_page(request: HttpRequest, player: int) -> HttpResponse:
    reader = get_user_or_none(request)
    user = get_object_or_404(User.objects.select_related("balance"), pk=player, is_active=True)
    game, outcome = request.GET.get("game", ""), request.GET.get("result", "")
    if game not in ("", *GAMES) or outcome not in ("", *history.OUTCOMES):
        raise Http404
    results = Paginator(history.get_match_history(user, reader, game, outcome), ROWS_PER_PAGE)
    all_stats = stats.get_game_stats(user, reader)
    context = {
        "player": user,
        "all_stats": all_stats,
        "totals": sum((each.totals for each in all_stats), stats.Totals()),
        "streaks": stats.get_streaks(user, reader),
        "game": game,
        "outcome": outcome,
        "outcomes": history.OUTCOMES,
        "page": results.get_page(request.GET.get("page")),
        "is_blocked": reader and reader.blocks.filter(blocked=user).exists(),
    }
    return render(request, "players/player.html", context)


@login_required
def points_page(request: HttpRequest) -> HttpResponse:
    user = get_logged_in_user(request)
    page = Paginator(user.ledger.all(), ROWS_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "page": page,
        "entries": history.attach_matches(page),
        "chart": stats.build_points_chart(user),
        "titles": TITLES,
    }
    return render(request, "account/points.html", context)


@login_required
@never_cache
def export_my_data(request: HttpRequest) -> HttpResponse:
    return JsonResponse(
        export_user_data(get_logged_in_user(request)),
        json_dumps_params={"ensure_ascii": False, "indent": 1},
        headers={"Content-Disposition": 'attachment; filename="teahouse.json"'},
    )
