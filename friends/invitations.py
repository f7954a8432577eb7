"""Invite people to a table, and open one for them. Whatever is refused raises `Denied`."""

from collections.abc import Sequence
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from accounts.exceptions import Denied
from accounts.models import Notification, User
from accounts.moderation.blocking import get_blocked_ids
from friends.guards import require_can_contact
from friends.table_notifications import notify_about_table
from game import selectors, services
from game.bots.move_request import LEVELS, Level
from game.models import Match, Table
from game.rules.interface import Seat
from game.schemas import TableRequest, build_terms

_TEMPLATE = gettext_noop("%(name)s invites you to play %(game)s.")
_REPEATED_TERMS = (
    *("game", "options", "stake", "public", "rated"),
    *("turn_seconds", "total_seconds", "increment_seconds"),
)


def invite(inviter: User, table: Table, invitees: Sequence[User], seat: Seat | None = None) -> None:
    """Hold a seat for each invitee, and tell them. One who has blocked the inviter is not told."""
    if not table.players.filter(pk=inviter.pk).exists():
        raise Denied("not_seated", _("Only a player at the table may invite someone."), 403)
    if not all(selectors.is_in_club(each, table.terms.get("club")) for each in invitees):
        raise Denied("not_in_club", _("Only the club's members can be invited to its tables."), 403)
    changes = services.TableChanges()
    changes.change(table, services.hold_seats(invitees, settings.TEAHOUSE_SEAT_HOLD_SECONDS, seat))
    with transaction.atomic():
        for invitee in invitees:
            require_can_contact(inviter, invitee)
        changes.save()
        _notify(inviter, table, invitees)


def challenge(user: User, other: User, game: str) -> Table:
    """Open a private table with the game's usual rules, and invite the other player."""
    return _open_for(user, TableRequest(game, public=False), [other])


def play_again(user: User, match: Match) -> Table:
    """Open a table like that of one of the user's matches, and invite the same people."""
    results = list(match.results.select_related("user").order_by("seat"))
    if user not in [result.user for result in results]:
        raise Denied("not_your_match", _("You did not play in that match."), 403)
    excluded = {user.pk, *get_blocked_ids(user.pk)}
    people = [r.user for r in results if r.user and r.user.is_active and r.user_id not in excluded]
    if not people:
        raise Denied("nobody_to_invite", _("Nobody from that match can be invited."), 409)
    terms = selectors.get_terms(match.table)
    wanted = TableRequest(**{name: getattr(terms, name) for name in _REPEATED_TERMS})
    played = [result.level for result in results if result.user is None]
    level: Level = next((each for each in LEVELS if each in played), "normal")
    return _open_for(user, wanted, people, level if played else None)


def _open_for(
    user: User, wanted: TableRequest, people: Sequence[User], computer_level: Level | None = None
) -> Table:
    """Seat the user at a new table, and invite the people. A second tap leads to the same table."""
    if table := _find_waiting_table(user, wanted, people):
        return table
    services.require_can_open_table(user)
    with transaction.atomic():
        for invitee in people:
            require_can_contact(user, invitee)
    action = services.combine(
        services.seat_users([user]),
        services.hold_seats(people, settings.TEAHOUSE_SEAT_HOLD_SECONDS),
        services.seat_users([], computer_level),
    )
    table = services.open_table(user, wanted, action)
    _notify(user, table, people)
    return table


def _notify(inviter: User, table: Table, invitees: Sequence[User]) -> None:
    kind, hold = Notification.Kind.INVITATION, settings.TEAHOUSE_SEAT_HOLD_SECONDS
    for invitee in invitees:
        notification = Notification(user=invitee, sender=inviter, kind=kind, template=_TEMPLATE)
        notify_about_table(notification, table, repeat_after=timedelta(seconds=hold))


def _find_waiting_table(user: User, wanted: TableRequest, people: Sequence[User]) -> Table | None:
    terms, ids = build_terms(wanted), {each.pk for each in people}
    for table in user.seated_at.filter(creator=user, phase="waiting"):
        if selectors.get_terms(table) == terms and ids <= selectors.get_expected_users(table):
            return table
    return None
