"""How pages read clubs. Whatever is refused raises `Denied`."""

import re
from typing import Any

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _

from accounts.exceptions import Denied
from accounts.models import User
from clubs.models import BELONGS, CODE_DIGITS, Club, Membership
from game.models import IS_OPEN, Table
from game.selectors import build_outsider_error, throttle_code_guess


def is_club_code(code: str) -> bool:
    return bool(re.fullmatch(f"[0-9]{{{CODE_DIGITS}}}", code))


def find_club(request: HttpRequest, user: User | None, code: str) -> Club:
    """Return the club with this code. Wrong codes count towards the limit for tables'."""
    club = Club.objects.filter(code=code).first() if is_club_code(code) else None
    if club and get_membership(user, club):
        return club
    throttle_code_guess(request, user, is_right=club is not None)
    if club:
        return club
    raise Denied("no_such_club", _("No club has that code."), 404)


def find_membership(request: HttpRequest, user: User | None, code: str) -> Membership:
    """Return the user's membership of the club with this code. Anyone else is refused."""
    return require_member(user, find_club(request, user, code))


def get_membership(user: User | None, club: Club) -> Membership | None:
    return club.memberships.filter(BELONGS, user=user).first() if user else None


def require_member(user: User | None, club: Club) -> Membership:
    if membership := get_membership(user, club):
        return membership
    raise build_outsider_error()


def require_organiser(user: User, club: Club) -> None:
    if not require_member(user, club).is_organiser:
        raise Denied("not_organiser", _("Only the organiser may do that."), 403)


def answer_membership(user: User, club: str, **_signal: Any) -> bool:
    """Receives `club_membership_asked`."""
    return is_club_code(club) and user.memberships.filter(BELONGS, club__code=club).exists()


def has_club() -> Exists:
    """Return the condition, for a query on users, that one belongs to a club."""
    return Exists(Membership.objects.filter(BELONGS, user=OuterRef("pk")))


def list_members(club: Club) -> QuerySet[Membership]:
    """Return the members who are not banned, in the order in which they joined."""
    members = club.memberships.filter(BELONGS, user__is_active=True)
    return members.select_related("user").order_by("pk")


def list_organisers(club: Club) -> QuerySet[Membership]:
    return list_members(club).filter(role=Membership.Role.ORGANISER)


def list_open_tables(club: Club) -> QuerySet[Table]:
    return Table.objects.filter(IS_OPEN, club_table__club=club).order_by("pk")


def list_user_clubs(user: User) -> QuerySet[Club]:
    """Return the user's clubs, each with `table_count`. Those with most open tables come first."""
    own = Club.objects.filter(pk__in=user.memberships.filter(BELONGS).values("club"))
    table_count = Count("tables", filter=~Q(tables__table__phase="closed"))
    return own.annotate(table_count=table_count).order_by("-table_count", "name")
