"""Opening a club's tables, and dealing its members to them."""

import random
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import timedelta

from django.conf import settings
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from accounts.exceptions import Denied
from accounts.models import Block, Notification, User
from accounts.notifications.services import send_notifications
from accounts.site_time import site_date
from clubs import selectors
from clubs.models import Club, ClubTable
from clubs.seating import deal_people
from clubs.services.guards import change_club
from clubs.services.news import get_key_prefix, tell_members
from game import services
from game.models import Table
from game.rules import GAMES
from game.schemas import TableRequest, build_terms, clean_code
from game.selectors import Terms


def open_table(club: Club, user: User, wanted: TableRequest) -> Table:
    """Open one table, with the user as its creator. An organiser has only the club's limit."""
    if wanted.one_screen:
        raise Denied("bad_request", _("A club's table cannot be for one screen."))
    terms, changes = _build_terms(club, wanted), services.TableChanges()
    if selectors.require_member(user, club).is_organiser:
        services.require_can_name_table(user, terms.title)
    else:
        services.require_can_open_table(user, terms.title)
    changes.open(user, terms, code=clean_code(wanted.code))
    with change_club(club.pk) as locked:
        return _save_tables(locked, changes)[0]


def open_tables(
    club: Club, user: User, requests: Sequence[TableRequest], people: Collection[int] = ()
) -> list[Table]:
    """Open tables for an organiser, who takes no seat. `people` are dealt to them, and taken there.

    They are members' ids. Anyone who is in a match or at a tournament's table is left there.
    """
    selectors.require_organiser(user, club)
    services.require_can_name_table(user, "")
    if not requests:
        raise Denied("no_tables", _("Choose at least one table."))
    _require_within_limit(len(requests))
    all_terms = [_build_terms(club, wanted) for wanted in requests]
    users = {each.pk: each for each in list_free_members(club) if each.pk in people}
    groups = [[users[pk] for pk in ids] for ids in _deal(users, all_terms)]
    changes = services.TableChanges()
    _free_seats(changes, club, users.values())
    for terms, group in zip(all_terms, groups, strict=True):
        changes.open_unattended(terms, user, services.seat_users(group))
    with change_club(club.pk) as locked:
        tables = _save_tables(locked, changes)
        _call_to_tables(locked, user, tables, groups)
        _announce(locked, user, seated=users)
    return tables


def list_free_members(club: Club) -> list[User]:
    """Return the members who are neither in a match nor expected at a tournament's table."""
    members = selectors.list_members(club)
    seats = Table.players.through.objects.filter(user__in=members.values("user"))
    taken = seats.filter(table__phase="playing") | seats.filter(table__series__isnull=False)
    return [each.user for each in members.exclude(user__in=taken.values("user"))]


def _deal(people: Collection[int], all_terms: Sequence[Terms]) -> list[list[int]]:
    sizes = [GAMES[terms.game].seats(terms.options) for terms in all_terms]
    if len(people) > sum(sizes):
        message = _("%(people)d people need more than these %(seats)d seats. Add a table.")
        raise Denied("too_few_seats", message % {"people": len(people), "seats": sum(sizes)}, 409)
    blocks = Block.objects.filter(blocker__in=list(people), blocked__in=list(people))
    shuffled = random.SystemRandom().sample(list(people), len(people))
    return deal_people(shuffled, sizes, set(blocks.values_list("blocker", "blocked")))


def _build_terms(club: Club, wanted: TableRequest) -> Terms:
    return replace(build_terms(wanted), club=club.code).restrict_to_policy()


def _free_seats(changes: services.TableChanges, club: Club, users: Collection[User]) -> None:
    """Take the users from the club's tables, and close those that this leaves to nobody."""
    for table in selectors.list_open_tables(club).prefetch_related("players"):
        seated = list(table.players.all())
        if leaving := [each for each in seated if each in users]:
            closing = [services.close_table] if leaving == seated else []
            changes.change(table, services.combine(services.unseat_users(leaving), *closing))


def _save_tables(locked: Club, changes: services.TableChanges) -> list[Table]:
    tables = changes.save()
    ClubTable.objects.bulk_create(ClubTable(club=locked, table=table) for table in tables)
    _require_within_limit(selectors.list_open_tables(locked).count())
    return tables


def _require_within_limit(count: int) -> None:
    if count > (limit := settings.TEAHOUSE_CLUB_TABLES):
        message = _("A club may have at most %(limit)d open tables.") % {"limit": limit}
        raise Denied("too_many_tables", message, 429)


def _call_to_tables(
    club: Club, organiser: User, tables: Sequence[Table], groups: Sequence[Sequence[User]]
) -> None:
    # After this long, the seat of someone who has not come is freed.
    expires_at = timezone.now() + timedelta(seconds=settings.TEAHOUSE_AWAY_SECONDS)
    send_notifications(
        Notification(
            user_id=user.pk,
            sender=organiser,
            kind=Notification.Kind.ROUND,
            key=f"{get_key_prefix(club)}table:{table.pk}",
            template=gettext_noop("You have a seat at %(game)s, table %(code)s."),
            values={"game": GAMES[table.game].title, "code": table.code},
            url=reverse("table", args=[table.code]),
            expires_at=expires_at,
        )
        for table, group in zip(tables, groups, strict=True)
        for user in group
    )


def _announce(club: Club, organiser: User, seated: Collection[int]) -> None:
    """Tell the other members that play has begun, at most once a day."""
    others = club.memberships.exclude(user__in=list(seated)).values_list("user", flat=True)
    template = gettext_noop("%(name)s has opened the tables at %(club)s.")
    url = club.get_absolute_url()
    tell_members(club, f"tables:{site_date()}", template, url, organiser, only=others)
