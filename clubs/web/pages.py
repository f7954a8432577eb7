"""A club's pages. Someone who is not a member sees only the invitation to join."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from accounts.api.helpers import View
from accounts.authentication import get_logged_in_user, get_user_or_none
from accounts.exceptions import Denied
from accounts.guests import get_user_or_create_guest
from accounts.sharing import build_public_url, draw_qr_code
from clubs import selectors
from clubs.boards import get_board, get_boards, get_ladder, get_winners
from clubs.models import MAX_NAME_LENGTH, Club, Membership
from clubs.services import members, tables
from clubs.web.forms import ClubTournamentForm, TablesForm
from clubs.web.live import ClubPage
from friends.presence import get_statuses
from game.live_pages.reader import Reader
from game.selectors import get_rules_or_404
from tournaments.selectors import list_club_tournaments
from tournaments.web.listing import submit_or_show

NIGHTS_PER_PAGE, TOURNAMENTS_SHOWN, MEMBERS_PER_PAGE = 20, 50, 100


@never_cache
def club_list(request: HttpRequest) -> HttpResponse:
    """Show the visitor's clubs. Posting makes one, for a new guest if need be."""
    error = None
    if request.method == "POST":
        try:
            user, name = get_user_or_create_guest(request), request.POST.get("club", "")
            return redirect(members.create_club(user, name))
        except Denied as denied:
            error = denied
    return _render_form(request, "clubs/list.html", {"name_length": MAX_NAME_LENGTH}, error)


@never_cache
def club_page(request: HttpRequest, code: str) -> HttpResponse:
    """Show the club, or the invitation to it. Posting joins it, as a new guest if need be."""
    user, error = get_user_or_none(request), None
    club = selectors.find_club(request, user, code)
    if request.method == "POST":
        try:
            members.join(club, get_user_or_create_guest(request))
            return redirect(club)
        except Denied as denied:
            error = denied
    if membership := selectors.get_membership(user, club):
        reader = Reader.load(user, membership.is_organiser)
        return _render_live(request, "clubs/club.html", club, reader)
    return _render_form(request, "clubs/join.html", {"club": club}, error)


def _member_page(view: Callable[..., HttpResponse]) -> View:
    """Give a view the visitor's membership. Anyone else is sent to the invitation."""

    @never_cache
    @wraps(view)
    def checked(request: HttpRequest, code: str, **arguments: Any) -> HttpResponse:
        user = get_user_or_none(request)
        club = selectors.find_club(request, user, code)
        membership = selectors.get_membership(user, club)
        return view(request, membership, **arguments) if membership else redirect(club)

    return checked


@_member_page
def television_page(request: HttpRequest, membership: Membership) -> HttpResponse:
    reader = Reader(is_television=True)
    return _render_live(request, "clubs/television.html", membership.club, reader)


@_member_page
def tables_page(request: HttpRequest, membership: Membership) -> HttpResponse:
    """An organiser's form, which opens several tables and may deal people to them."""
    club, user, error = membership.club, get_logged_in_user(request), None
    selectors.require_organiser(user, club)
    form = TablesForm(user, get_statuses(tables.list_free_members(club)), request.POST or None)
    if form.is_valid():
        try:
            people = form.ticked_ids if "deal" in request.POST else set()
            if "deal" in request.POST and not people:
                raise Denied("nobody_to_deal", _("Tick the people who are here."))
            tables.open_tables(club, user, form.build_requests(), people)
            return redirect(club)
        except Denied as denied:
            error = denied
    return _render_form(request, "clubs/tables.html", {"club": club, "form": form}, error)


@_member_page
def members_page(request: HttpRequest, membership: Membership) -> HttpResponse:
    club = membership.club
    roster = selectors.list_members(club).order_by("-role", "pk")
    removed = club.memberships.filter(role=Membership.Role.REMOVED).select_related("user")
    context = {
        "club": club,
        "is_organiser": membership.is_organiser,
        "page": Paginator(roster, MEMBERS_PER_PAGE).get_page(request.GET.get("page")),
        "removed": removed.order_by("-pk") if membership.is_organiser else [],
        "name_length": MAX_NAME_LENGTH,
    }
    return render(request, "clubs/members.html", context)


@_member_page
def history_page(request: HttpRequest, membership: Membership) -> HttpResponse:
    club = membership.club
    nights = club.nights.exclude(ended_at=None).order_by("-pk")
    page = Paginator(nights, NIGHTS_PER_PAGE).get_page(request.GET.get("page"))
    boards = get_boards(list(page))
    finished = list_club_tournaments(club.code).filter(finished_at__isnull=False, round__gt=0)
    context = {
        "club": club,
        "ladder": get_ladder(club),
        "page": page,
        "nights": [(night, boards[night.pk], get_winners(boards[night.pk])) for night in page],
        "tournaments": finished[:TOURNAMENTS_SHOWN],
    }
    return render(request, "clubs/history.html", context)


@_member_page
def night_page(request: HttpRequest, membership: Membership, night_id: int) -> HttpResponse:
    night = get_object_or_404(membership.club.nights, pk=night_id)
    board = get_board(night)
    winners = get_winners(board) if night.ended_at else []
    context = {"club": membership.club, "night": night, "board": board, "winners": winners}
    return render(request, "clubs/night.html", context)


@_member_page
def new_tournament(request: HttpRequest, membership: Membership, game: str) -> HttpResponse:
    form = ClubTournamentForm(membership.club, get_rules_or_404(game), request.POST or None)
    return submit_or_show(request, form)


def _render_live(request: HttpRequest, template: str, club: Club, reader: Reader) -> HttpResponse:
    page, link = ClubPage(club.pk), build_public_url(request, club.get_absolute_url())
    page.load()
    context = {
        "club": club,
        "reader": reader,
        "sections": page.render(reader),
        "link": link,
        "qr": draw_qr_code(link),
        "address": build_public_url(request, "/").partition("//")[2].rstrip("/"),
        "chat_length": settings.TEAHOUSE_CHAT_CHARACTERS,
    }
    return render(request, template, context)


def _render_form(
    request: HttpRequest, template: str, context: dict[str, Any], error: Denied | None
) -> HttpResponse:
    context["problem"] = error and error.message
    return render(request, template, context, status=error.status if error else 200)
