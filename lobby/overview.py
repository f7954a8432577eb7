"""The tables that the home page offers a user: their own, and their recent opponents'."""

from dataclasses import dataclass

from django.db.models import Q

from accounts.models import User
from accounts.moderation.blocking import get_blocked_or_blocking_ids
from game.models import IS_OPEN, Result, Table
from game.rules import GAMES
from lobby.listing import get_public_tables

RECENT_MATCHES = 30
OPPONENT_TABLES_SHOWN = 3


@dataclass(frozen=True, slots=True)
class OpponentTable:
    """A public table, and someone at it with whom the user has lately played."""

    table: Table
    title: str
    opponent: User

    @property
    def has_free_seat(self) -> bool:
        return None in self.table.seats


def get_own_tables(user: User | None) -> list[tuple[Table, str]]:
    """Return the user's tables with their games' titles. Matches in play come first."""
    tables = user.seated_at.order_by("-pk") if user else []
    in_order = sorted(tables, key=lambda table: table.phase != "playing")
    return [(table, GAMES[table.game].title) for table in in_order]


def is_own_code(user: User, code: str | None) -> bool:
    """Tell whether the user is the creator of the open table with this code, or sits at it."""
    return Table.objects.filter(IS_OPEN, Q(creator=user) | Q(players=user), code=code).exists()


def get_opponent_tables(user: User) -> list[OpponentTable]:
    """Return the public tables, open to the user, at which recent opponents sit."""
    matches = list(user.results.order_by("-pk").values_list("match", flat=True)[:RECENT_MATCHES])
    results = Result.objects.filter(match__in=matches, user__isnull=False).exclude(user=user)
    if not (opponents := set(results.values_list("user", flat=True))):
        return []
    blocked = get_blocked_or_blocking_ids(user)
    tables = get_public_tables().filter(players__in=opponents).distinct()
    tables = tables.exclude(players__in=[user.pk, *blocked]).exclude(creator__in=blocked)
    return [
        OpponentTable(table, GAMES[table.game].title, opponent)
        for table in tables[:OPPONENT_TABLES_SHOWN]
        if not table.is_closed_to_newcomers
        and (opponent := table.players.filter(pk__in=opponents).first())
    ]
