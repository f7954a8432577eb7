from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache

from accounts.authentication import get_logged_in_user, get_user_or_none
from accounts.models import User
from accounts.points.titles import get_next_title
from lobby.profiles.export import export_user_data
from lobby.profiles.stats import attach_matches, get_game_stats, get_match_history

ROWS_PER_PAGE = 20


def player_page(request: HttpRequest, player: int) -> HttpResponse:
    reader = get_user_or_none(request)
    user = get_object_or_404(User.objects.select_related("balance"), pk=player, is_active=True)
    history = Paginator(get_match_history(user, reader), ROWS_PER_PAGE)
    context = {
        "player": user,
        "all_stats": get_game_stats(user),
        "page": history.get_page(request.GET.get("page")),
        "is_blocked": reader and reader.blocks.filter(blocked=user).exists(),
    }
    return render(request, "players/player.html", context)


@login_required
def points_page(request: HttpRequest) -> HttpResponse:
    user = get_logged_in_user(request)
    page = Paginator(user.ledger.all(), ROWS_PER_PAGE).get_page(request.GET.get("page"))
    next_title = get_next_title(user.points)
    context = {"page": page, "entries": attach_matches(page), "next_title": next_title}
    return render(request, "account/points.html", context)


@login_required
@never_cache
def export_my_data(request: HttpRequest) -> HttpResponse:
    return JsonResponse(
        export_user_data(get_logged_in_user(request)),
        json_dumps_params={"ensure_ascii": False, "indent": 1},
        headers={"Content-Disposition": 'attachment; filename="teahouse.json"'},
    )
