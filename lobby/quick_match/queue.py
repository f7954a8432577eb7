"""The quick match queue. It is in the database, so that all workers share it."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property

from django.db.models.functions import Now
from django.utils.translation import gettext as _

from accounts.exceptions import Denied
from accounts.models import User
from accounts.moderation.blocking import get_blocked_or_blocking_ids
from accounts.points.penalties import require_no_quick_match_wait
from game.models import Table
from game.services import require_can_open_table
from lobby.models import Seeker

PRESENCE_TIMEOUT = timedelta(seconds=5)
"""Pages poll every second. Someone who has not polled for this long has left the queue."""
_MAX_CANDIDATES = 50


@dataclass(frozen=True)
class Candidate:
    """A seeker who may be seated now."""

    seeker_id: int
    user: User
    game: str
    tables: list[Table]
    """The unfilled quick tables at which they have a seat."""

    @property
    def tables_to_fill(self) -> list[Table]:
        return [table for table in self.tables if table.game == self.game]

    @cached_property
    def blocked_ids(self) -> Collection[int]:
        return get_blocked_or_blocking_ids(self.user)


def require_can_queue(user: User) -> None:
    if user.is_bot_account:
        raise Denied("people_only", _("quick match seats only people"), 403)
    require_no_quick_match_wait(user)
    require_can_open_table(user)


def join(user: User, game: str) -> None:
    """Put the user in the queue, or keep them there. Raises Denied."""
    present = Seeker.objects.filter(user=user, game=game, seen_at__gte=Now() - PRESENCE_TIMEOUT)
    if present.update(seen_at=Now()):
        return
    require_can_queue(user)
    leave(user)
    Seeker.objects.filter(seen_at__lt=Now() - PRESENCE_TIMEOUT).delete()
    Seeker.objects.bulk_create([Seeker(user=user, game=game, seen_at=Now())], ignore_conflicts=True)


def leave(user: User) -> None:
    Seeker.objects.filter(user=user).delete()


def get_candidates(game: str) -> list[Candidate]:
    """Return the people in the queue who have no full table yet, the longest waiting first."""
    cutoff = Now() - PRESENCE_TIMEOUT
    present = Seeker.objects.filter(game=game, seen_at__gte=cutoff, user__is_active=True)
    seekers = list(present.select_related("user").order_by("pk")[:_MAX_CANDIDATES])
    # Read after the queue, so that someone who rejoined while being seated counts as seated.
    tables = get_quick_tables([seeker.user_id for seeker in seekers])
    return [
        Candidate(seeker.pk, seeker.user, game, tables[seeker.user_id])
        for seeker in seekers
        if all(None in table.seats for table in tables[seeker.user_id])
    ]


def claim_group(group: Sequence[Candidate], game: str) -> bool:
    """Take the group out of the queue, unless another transaction has one of them. Never waits."""
    wanted = Seeker.objects.filter(pk__in=[member.seeker_id for member in group], game=game)
    if len(wanted.select_for_update(skip_locked=True)) < len(group):
        return False
    wanted.delete()
    return True


def get_full_table(user: User) -> Table | None:
    """Return the quick table, in play or about to be, that has the user's seat."""
    tables = get_quick_tables([user.pk])[user.pk]
    return next((table for table in tables if None not in table.seats), None)


def get_quick_tables(users: Collection[int]) -> defaultdict[int, list[Table]]:
    """Return the quick tables at which each of the users has a seat."""
    seats = Table.players.through.objects.filter(user__in=users, table__terms__quick=True)
    found = defaultdict(list)
    for seat in seats.select_related("table"):
        found[seat.user_id].append(seat.table)
    return found
