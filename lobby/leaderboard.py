"""The leaderboard page: `/leaderboard/?by=…&game=…&period=…&who=…&q=…`."""

import re
from dataclasses import dataclass, replace
from datetime import date, timedelta

from django import forms
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from accounts.authentication import get_user_or_none
from accounts.models import Season, Standing, User
from accounts.names import MAX_NAME_LENGTH
from accounts.ranking.leaderboards import (
    ALL_GAMES,
    ALL_TIME,
    GroupLeaderboard,
    Leaderboard,
    Measure,
    get_day_period,
    get_season_period,
    get_week_period,
)
from accounts.site_time import site_date
from friends.selectors import get_friends
from game.rules import GAMES

PLAYERS_PER_PAGE = 50
PLAYERS_FOUND = 10
PODIUM_PLACES = 3
TABS = ("today", "week", ALL_TIME)
"""The periods that are one tap away. The others are among the filters."""


@dataclass(frozen=True, slots=True)
class Period:
    key: str
    label: str
    season: Season | None = None


class SearchForm(forms.Form):
    q = forms.CharField(max_length=MAX_NAME_LENGTH, required=False)


def leaderboard_page(request: HttpRequest) -> HttpResponse:
    measure: Measure = "rating" if request.GET.get("by") == "rating" else "points"
    game, wanted = request.GET.get("game") or ALL_GAMES, request.GET.get("period") or ALL_TIME
    periods = _build_periods(wanted)
    # An address may name a period by its key, such as 2026-W09, or by a word, such as "week".
    chosen = next((name for name, period in periods.items() if wanted in (name, period.key)), None)
    if game not in (ALL_GAMES, *GAMES) or chosen is None:
        raise Http404
    user, of_bots = get_user_or_none(request), request.GET.get("who") == "bots"
    leaderboard = Leaderboard(measure, game, periods[chosen].key, of_bots)
    if measure == "rating" and game == ALL_GAMES:
        by_game = [replace(leaderboard, game=name) for name in GAMES]
        leaderboard = _choose_default_leaderboard(by_game, user)
    among_friends = user is not None and request.GET.get("who") == "friends"
    if user and among_friends:
        ids = frozenset([user.pk, *get_friends(user).values_list("pk", flat=True)])
        leaderboard = GroupLeaderboard(measure, leaderboard.game, leaderboard.period, user_ids=ids)
    games = {name: _(rules.title) for name, rules in GAMES.items()}
    if measure == "points":
        games = {ALL_GAMES: _("All games"), **games}
    measures = {"points": _("Winnings"), "rating": _("Rating")}
    page = Paginator(leaderboard, PLAYERS_PER_PAGE).get_page(request.GET.get("page"))
    on_podium = PODIUM_PLACES if page.number == 1 else 0
    context = {
        "leaderboard": leaderboard,
        "among_friends": among_friends,
        "measures": measures,
        "measure_label": measures[measure],
        "games": games,
        "game_label": games[leaderboard.game],
        "periods": periods,
        "period": periods[chosen],
        "tabs": {name: periods[name] for name in TABS},
        "has_tab": chosen in TABS,
        "page": page,
        "podium": page[:on_podium],
        "rows": page[on_podium:],
        "own": user and leaderboard.get_row(user),
    }
    return render(request, "lobby/leaderboard.html", context | _search(request, leaderboard))


def _search(request: HttpRequest, leaderboard: Leaderboard) -> dict[str, object]:
    """Return the context that shows the players searched for, in place of the podium and page."""
    form = SearchForm(request.GET)
    if not form.is_valid() or not (name := form.cleaned_data["q"]):
        return {"search": form}
    found = leaderboard.search(name, PLAYERS_FOUND + 1)
    return {
        "search": form,
        "sought": name,
        "rows": found[:PLAYERS_FOUND],
        "has_more": len(found) > PLAYERS_FOUND,
    }


def _choose_default_leaderboard(by_game: list[Leaderboard], user: User | None) -> Leaderboard:
    """Return the leaderboard where the user has most matches, or else the one with most players."""
    keys = [leaderboard.key for leaderboard in by_game]
    own = Standing.objects.filter(user=user, board__in=keys)
    matches = dict(own.values_list("board", "matches")) if user else {}
    latest = user and user.results.values_list("game", flat=True).order_by("pk").last()
    return max(by_game, key=lambda b: (matches.get(b.key, 0), len(b), b.game == latest))


def _build_periods(wanted: str) -> dict[str, Period]:
    """Return the periods on offer by their names in the address, with the wanted week if older."""
    today = site_date()
    last_week = get_week_period(today - timedelta(weeks=1))
    periods = {
        "today": Period(get_day_period(today), _("Today")),
        "yesterday": Period(get_day_period(today - timedelta(days=1)), _("Yesterday")),
        "week": Period(get_week_period(today), _("This week")),
        last_week: Period(last_week, _("Last week")),
    }
    if wanted not in (last_week, periods["week"].key) and (monday := _parse_week(wanted)):
        periods[wanted] = Period(wanted, _("Week of %(day)s") % {"day": date_format(monday)})
    for season in Season.objects.filter(starts_at__lte=timezone.now()):
        key = get_season_period(season)
        periods[key] = Period(key, season.name, season)
    return periods | {ALL_TIME: Period(ALL_TIME, _("All time"))}


def _parse_week(week: str) -> date | None:
    try:
        return date.fromisoformat(week) if re.fullmatch("[0-9]{4}-W[0-9]{2}", week) else None
    except ValueError:
        return None
