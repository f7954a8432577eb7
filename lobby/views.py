import unicodedata
from functools import partial

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.denial import Denied
from accounts.guests import user_or_new_guest
from accounts.models import User
from game.rules import GAMES
from game.storage.finding import find_table
from game.storage.opening import Wish, open_table, person
from game.tables.seating import seat_with_bots
from lobby.forms import TableForm
from lobby.standings import place_of, standings

PLAYERS_A_PAGE = 50


def home(
    request: HttpRequest, form: TableForm | None = None, problem: Denied | None = None
) -> HttpResponse:
    user = _user(request)
    context = {
        "form": form or TableForm(initial={"game": next(iter(GAMES))}),
        "problem": problem and problem.message,
        "seated_at": user.seated_at.order_by("-pk") if user else [],
    }
    status = problem.status if problem else 400 if form else 200
    return render(request, "lobby/home.html", context, status=status)


@require_POST
def play_computer(request: HttpRequest) -> HttpResponse:
    try:
        user = user_or_new_guest(request)
        wish = Wish(request.POST.get("game", ""), public=False)
        table = open_table(user, wish, partial(seat_with_bots, person=person(user)))
    except Denied as denial:
        return home(request, problem=denial)
    return redirect(reverse("table", args=[table.code], fragment="start"))


@require_POST
def new_table(request: HttpRequest) -> HttpResponse:
    form = TableForm(request.POST)
    if not form.is_valid():
        return home(request, form)
    try:
        table = open_table(user_or_new_guest(request), form.wish())
    except Denied as denial:
        return home(request, form, denial)
    return redirect("table", table.code)


def join(request: HttpRequest) -> HttpResponse:
    code = "".join(unicodedata.normalize("NFKC", request.GET.get("code", "")).split())
    try:
        return redirect("table", find_table(request, _user(request), code).code)
    except Denied as denial:
        return home(request, problem=denial)


def leaderboard(request: HttpRequest) -> HttpResponse:
    user = _user(request)
    page = Paginator(standings(), PLAYERS_A_PAGE).get_page(request.GET.get("page"))
    context = {"page": page, "place": user and place_of(user)}
    return render(request, "lobby/leaderboard.html", context)


def _user(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) else None
