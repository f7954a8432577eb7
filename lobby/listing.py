"""The public tables, as the API and the live list show them."""

from typing import Literal, TypedDict

from django.db.models import Case, Exists, OuterRef, Q, QuerySet, When

from game.models import IS_OPEN, Connection, ListedSeat, Table
from game.tables.state import Terms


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


def public_tables() -> QuerySet[Table]:
    """Return the tables worth going to: those between matches first, and the newest first."""
    visits = Connection.objects.filter(table=OuterRef("pk"))
    has_players = Exists(Table.players.through.objects.filter(table=OuterRef("pk")))
    is_attended = (
        Q(seq=1)  # Just opened, and its creator is on the way.
        | (has_players & (Q(phase="playing") | Exists(visits)))
        | Exists(visits.filter(user=OuterRef("creator")))
    )
    # A quick table's free seats are for those in the queue.
    is_offered = Q(phase="playing") | Q(terms__quick=False)
    in_play = Case(When(phase="playing", then=1), default=0)
    listed = Table.objects.filter(IS_OPEN, is_attended, is_offered, public=True)
    return listed.order_by(in_play, "-pk")


def describe(table: Table) -> Listing:
    return {
        "code": table.code,
        "game": table.game,
        "phase": table.phase,
        "seats": table.seats,
        "closed_to_newcomers": table.is_closed_to_newcomers,
        "table": table.terms,
    }
