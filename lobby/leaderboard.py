"""The leaderboard page: `/leaderboard/?by=…&game=…&period=…&who=…`."""

import re
from dataclasses import dataclass, replace
from datetime import date, timedelta

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from accounts.authentication import get_user_or_none
from accounts.models import Season, Standing, User
from accounts.ranking import leaderboards
from accounts.ranking.leaderboards import ALL_GAMES, ALL_TIME, Leaderboard, Measure
from accounts.site_time import site_date
from game.rules import GAMES

PLAYERS_PER_PAGE = 50


@dataclass(frozen=True, slots=True)
class Choice:
    value: str
    label: str
    season: Season | None = None


def leaderboard_page(request: HttpRequest) -> HttpResponse:
    measure: Measure = "rating" if request.GET.get("by") == "rating" else "points"
    games = [Choice(name, _(rules.title)) for name, rules in GAMES.items()]
    if measure == "points":
        games.insert(0, Choice(ALL_GAMES, _("All games")))
    game, period = request.GET.get("game") or ALL_GAMES, request.GET.get("period") or ALL_TIME
    periods = {choice.value: choice for choice in _build_period_choices(period)}
    if game not in (ALL_GAMES, *GAMES) or period not in periods:
        raise Http404
    user = get_user_or_none(request)
    leaderboard = Leaderboard(measure, game, period, of_bots=request.GET.get("who") == "bots")
    if measure == "rating" and game == ALL_GAMES:
        by_game = [replace(leaderboard, game=name) for name in GAMES]
        leaderboard = _choose_default_leaderboard(by_game, user)
    context = {
        "leaderboard": leaderboard,
        "measures": [Choice("points", _("Points")), Choice("rating", _("Rating"))],
        "games": games,
        "periods": periods.values(),
        "season": periods[period].season,
        "page": Paginator(leaderboard, PLAYERS_PER_PAGE).get_page(request.GET.get("page")),
        "own": user and leaderboard.get_row(user),
    }
    return render(request, "lobby/leaderboard.html", context)


def _choose_default_leaderboard(by_game: list[Leaderboard], user: User | None) -> Leaderboard:
    """Return the leaderboard where the user has most matches, or else the one with most players."""
    keys = [leaderboard.key for leaderboard in by_game]
    own = Standing.objects.filter(user=user, board__in=keys)
    matches = dict(own.values_list("board", "matches")) if user else {}
    latest = user and user.results.values_list("game", flat=True).order_by("pk").last()
    return max(by_game, key=lambda b: (matches.get(b.key, 0), len(b), b.game == latest))


def _build_period_choices(wanted: str) -> list[Choice]:
    today = site_date()
    weeks = {
        leaderboards.get_week_period(today): _("This week"),
        leaderboards.get_week_period(today - timedelta(weeks=1)): _("Last week"),
    }
    if wanted not in weeks and (monday := _parse_week(wanted)):
        weeks[wanted] = _("Week of %(day)s") % {"day": date_format(monday)}
    seasons = Season.objects.filter(starts_at__lte=timezone.now())
    return [
        Choice(ALL_TIME, _("All time")),
        *(Choice(week, label) for week, label in weeks.items()),
        *(
            Choice(leaderboards.get_season_period(season), season.name, season)
            for season in seasons
        ),
    ]


def _parse_week(week: str) -> date | None:
    try:
        return date.fromisoformat(week) if re.fullmatch("[0-9]{4}-W[0-9]{2}", week) else None
    except ValueError:
        return None
