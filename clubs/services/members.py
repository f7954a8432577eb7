"""Making a club, joining and leaving it, and appointing its organisers."""

from contextlib import suppress
from functools import partial

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from accounts.exceptions import Denied
from accounts.guests import require_guests_allowed
from accounts.models import Block, Notification, User
from accounts.models.users import update_and_recheck_sockets
from clubs import selectors
from clubs.models import BELONGS, Club, Membership, generate_code
from clubs.services.guards import change_club, clean_name
from clubs.services.news import get_key_prefix, tell_members
from game import services
from game.models import IS_OPEN, Table
from tournaments import services as tournaments
from tournaments.models import IS_UNFINISHED, Tournament

Role = Membership.Role


def create_club(user: User, typed_name: str) -> Club:
    name = clean_name(user, typed_name)
    if user.is_guest:
        require_guests_allowed()
    with transaction.atomic():
        # Counted under a lock, so that two requests cannot both take the last place.
        User.objects.select_for_update(no_key=True).get(pk=user.pk)
        if user.clubs_founded.count() >= (limit := settings.TEAHOUSE_CLUBS_PER_USER):
            message = _("You may make at most %(limit)d clubs.") % {"limit": limit}
            raise Denied("too_many_clubs", message, 429)
        club = Club(name=name, founder=user)
        while Club.objects.filter(code=club.code).exists():
            club.code = generate_code()
        club.save()
        club.memberships.create(user=user, role=Role.ORGANISER)
    return club


def rename_club(club: Club, user: User, typed_name: str) -> None:
    with change_club(club.pk) as locked:
        selectors.require_organiser(user, locked)
        locked.name = clean_name(user, typed_name)
        locked.save(update_fields=["name"])


def join(club: Club, user: User) -> None:
    """Add the user. Joining again changes nothing."""
    if selectors.get_membership(user, club):
        return
    if user.is_guest:
        require_guests_allowed()
    with change_club(club.pk) as locked:
        if selectors.get_membership(user, locked):
            return
        if _is_barred(user, locked):
            raise Denied("not_open", _("This club is not open to you."), 403)
        if locked.memberships.filter(BELONGS).count() >= (limit := settings.TEAHOUSE_CLUB_MEMBERS):
            message = _("This club is full: it takes at most %(limit)d members.")
            raise Denied("club_full", message % {"limit": limit}, 409)
        locked.memberships.create(user=user)


def leave(club: Club, user: User) -> None:
    """Take the user out. The last one to go takes the club with them."""
    with change_club(club.pk) as locked:
        membership = selectors.require_member(user, locked)
        if user.seated_at.filter(phase="playing", terms__club=locked.code).exists():
            raise Denied("in_match", _("Finish your match at the club's table first."), 409)
        if not selectors.list_members(locked).exclude(user=user).exists():
            delete_club(locked)
            return
        _require_another_organiser(membership)
        membership.delete()
        _shut_out(locked, user)


def set_role(club: Club, user: User, member_id: int, role: str) -> None:
    """For an organiser: appoint or dismiss an organiser, remove a member, or let one back."""
    with change_club(club.pk) as locked:
        selectors.require_organiser(user, locked)
        # A lookup by primary key, unlike one by foreign key, copes with a number out of range.
        member = User.objects.filter(pk=member_id).first()
        if (membership := locked.memberships.filter(user=member).first()) is None:
            raise Denied("no_such_player", _("That player is not in this club."), 404)
        if role not in Role.values or (role == Role.REMOVED and member_id == user.pk):
            raise Denied("bad_request", _("The request cannot be read."))
        store_role(membership, role)


def store_role(membership: Membership, role: str) -> None:
    """Change a role under the club's lock. One who was removed is only allowed to join again."""
    club, user = membership.club, membership.user
    if role == membership.role:
        return
    if membership.role == Role.REMOVED:
        membership.delete()
        return
    _require_another_organiser(membership)
    membership.role = role
    membership.save(update_fields=["role"])
    if role == Role.REMOVED:
        _shut_out(club, user)
        # Their bots' tokens would still show them the club.
        for bot in club.memberships.filter(BELONGS, user__owner=user):
            store_role(bot, role)
        return
    update_and_recheck_sockets(User.objects.filter(pk=user.pk))
    if role == Role.ORGANISER:
        template = gettext_noop("You are now an organiser of %(club)s.")
        tell_members(club, "organiser", template, club.get_absolute_url(), only=[user.pk])


def delete_club(locked: Club) -> None:
    """Delete a club with its nights and chat, and close its tables. Its matches stay."""
    transaction.on_commit(partial(_stop_play, locked.code), robust=True)
    Notification.objects.filter(key__startswith=get_key_prefix(locked)).delete()
    locked.delete()


def _is_barred(user: User, club: Club) -> bool:
    """Tell whether the user, or a bot's owner, was removed or is blocked by an organiser."""
    accounts = [user.pk, user.owner_id]
    organisers = selectors.list_organisers(club).values("user")
    is_blocked = Block.objects.filter(blocker__in=organisers, blocked__in=accounts).exists()
    return is_blocked or club.memberships.filter(role=Role.REMOVED, user__in=accounts).exists()


def _require_another_organiser(membership: Membership) -> None:
    others = selectors.list_organisers(membership.club).exclude(pk=membership.pk)
    if membership.is_organiser and not others.exists():
        message = _("A club needs an organiser. Make another member one first.")
        raise Denied("last_organiser", message, 409)


def _shut_out(club: Club, user: User) -> None:
    """Take a former member out of the club's tournaments, seats and sockets."""
    for tournament in Tournament.objects.filter(IS_UNFINISHED, club=club.code):
        if tournament.organiser_id == user.pk and (heir := selectors.list_organisers(club).first()):
            tournaments.hand_over(tournament, heir.user)
        with suppress(Denied):  # It has just finished.
            tournaments.withdraw(tournament, user, user)
    transaction.on_commit(partial(_unseat, club.code, user), robust=True)
    user.notifications.filter(key__startswith=get_key_prefix(club)).delete()
    update_and_recheck_sockets(User.objects.filter(pk=user.pk))


# These two follow the commit, as they replay tables' logs, which is too slow under a lock.


def _unseat(code: str, user: User) -> None:
    for table in user.seated_at.filter(terms__club=code):
        services.change_table(table, services.withdraw_user(user))


def _stop_play(code: str) -> None:
    for tournament in Tournament.objects.filter(IS_UNFINISHED, club=code):
        tournaments.cancel_tournament(tournament, tournament.organiser, _("The club has closed."))
    for table in Table.objects.filter(IS_OPEN, terms__club=code):
        services.change_table(table, services.close_table)
