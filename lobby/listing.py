"""The public tables, as the API and the live list show them."""

from typing import Literal, TypedDict

from django.db.models import Case, Exists, OuterRef, Q, QuerySet, When

from game.models import IS_LISTED, IS_OPEN, Connection, ListedSeat, Table
from game.selectors import Terms


class Listing(TypedDict):
    code: str
    game: str
    phase: str
    seats: list[ListedSeat | None]
    closed_to_newcomers: bool
    table: Terms


class TablesPage(TypedDict):
    tables: list[Listing]
    next: str | None


class TablesFrame(TypedDict):
    type: Literal["tables"]
    tables: list[Listing]


def get_public_tables() -> QuerySet[Table]:
    """Return the public tables that have someone at them: waiting ones first, newest first."""
    connections = Connection.objects.filter(table=OuterRef("pk"))
    has_players = Exists(Table.players.through.objects.filter(table=OuterRef("pk")))
    is_attended = (
        Q(seq=1)  # Just opened, and its creator is on the way.
        | (has_players & (Q(phase="playing") | Exists(connections)))
        | Exists(connections.filter(user=OuterRef("creator")))
    )
    in_play = Case(When(phase="playing", then=1), default=0)
    listed = Table.objects.filter(IS_OPEN, IS_LISTED, is_attended)
    return listed.order_by(in_play, "-pk")


def serialize_table(table: Table) -> Listing:
    return {
        "code": table.code,
        "game": table.game,
        "phase": table.phase,
        "seats": table.seats,
        "closed_to_newcomers": table.is_closed_to_newcomers,
        "table": table.terms,
    }
