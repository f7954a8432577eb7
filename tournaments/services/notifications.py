"""What a tournament tells its people. Each is stored in the transaction of the change itself."""

from collections.abc import Mapping, Sequence
from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext_noop

from accounts.models import Notification, User
from accounts.notifications.services import expire_notifications, send_notifications
from tournaments.history import PlayerId
from tournaments.models import Pairing, Participant, Tournament

CALL_TIMEOUT = timedelta(minutes=10)
"""For this long, any page that a player opens takes them to their table."""


def call_to_tables(
    tournament: Tournament, pairings: Sequence[Pairing], users: Mapping[PlayerId, User]
) -> None:
    expires_at = timezone.now() + CALL_TIMEOUT
    send_notifications(
        Notification(
            user_id=users[player].pk,
            kind=Notification.Kind.ROUND,
            key=_get_round_key(tournament),
            template=gettext_noop("Round %(round)s has begun. You are at table %(table)s."),
            values={"round": pairing.round, "table": pairing.number},
            url=f"/t/{pairing.table.code}",
            expires_at=expires_at,
        )
        for pairing in pairings
        if pairing.table
        for player in filter(None, pairing.players)
    )


def end_call_to_tables(tournament: Tournament) -> None:
    expire_notifications(_get_round_key(tournament))


def end_call_to_table(tournament: Tournament, user: User) -> None:
    user.notifications.filter(key=_get_round_key(tournament)).update(expires_at=timezone.now())


def remind_organiser(tournament: Tournament) -> None:
    """Say that everyone waits. An organiser who plays is at a table, and would not see it."""
    template = gettext_noop("Round %(round)s is over. Start the next one.")
    number, organiser = tournament.round, tournament.organiser_id
    send_notifications([_build(tournament, f"break{number}", organiser, template, round=number)])


def announce_end(tournament: Tournament) -> None:
    """Tell the organiser and those who are still in, with the place of each who has one."""
    remaining = tournament.participants.filter(status=Participant.Status.ACTIVE).order_by("pk")
    places = dict(remaining.values_list("user", "place"))
    if not tournament.organiser.is_deleted:
        places.setdefault(tournament.organiser_id, None)
    placed = gettext_noop("The tournament is over. Your place: %(place)s.")
    unplaced = gettext_noop("This tournament is over.")
    if tournament.is_cancelled:
        unplaced = gettext_noop("The tournament was cancelled.")
    send_notifications(
        _build(tournament, "end", user, placed if place else unplaced, place=place)
        for user, place in places.items()
    )


def _build(
    tournament: Tournament, subject: str, user_id: int, template: str, **values: object
) -> Notification:
    return Notification(
        user_id=user_id,
        kind=Notification.Kind.TOURNAMENT,
        key=f"tournament:{tournament.pk}:{subject}",
        template=template,
        values=values,
        url=tournament.get_absolute_url(),
    )


def _get_round_key(tournament: Tournament) -> str:
    return f"round:{tournament.pk}:{tournament.round}"
