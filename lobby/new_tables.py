"""Open a table for friends, against the computer, or for two people at one screen."""

from collections.abc import Iterator

from django.http import HttpRequest

from accounts.exceptions import Denied
from accounts.models import User
from clubs.selectors import find_membership
from clubs.services import tables as club_tables
from game import selectors, services
from game.bots.move_request import Level
from game.models import Table
from game.rules.interface import Seat
from game.schemas import TableRequest, build_terms, clean_code


def open_table(request: HttpRequest, user: User, wanted: TableRequest) -> Table:
    """Open a table, under the code that its creator asked for, if any. Raises Denied."""
    code = clean_code(wanted.code)
    earlier = _look_up_code(request, user, code) if code else None
    # A family that changes games need not wait for its empty table to close.
    if earlier and earlier.visitors.filter(user=user).exists():
        services.change_table(earlier, services.close_if_deserted)
    if wanted.club is not None:
        return club_tables.open_table(
            find_membership(request, user, wanted.club).club, user, wanted
        )
    return services.open_table(user, wanted)


def open_computer_table(user: User, wanted: TableRequest, level: Level, seat: Seat) -> Table:
    """Seat the user among computers, or return the table where they already sit so."""
    for table in _get_tables_with_terms(user, wanted):
        levels = selectors.get_computer_levels(table)
        has_colour = not (wanted.keep_colours and seat in levels)
        if has_colour and list(levels.values()) == [level] * (len(table.seats) - 1):
            return table
    return services.open_table(user, wanted, services.seat_against_computers(user, seat, level))


def open_one_screen_table(user: User, wanted: TableRequest) -> Table:
    """Open a table for two people at one screen, or return the one that they already have."""
    return next(_get_tables_with_terms(user, wanted), None) or services.open_table(user, wanted)


def _look_up_code(request: HttpRequest, user: User, code: str) -> Table | None:
    """Return the open table with this code. Asking counts towards the limit on wrong codes."""
    try:
        return selectors.find_table(request, user, code)
    except Denied as error:
        # If a club's table has the code, opening the new one fails with `code_taken`.
        if error.code not in ("no_such_table", "not_in_club"):
            raise
    return None


def _get_tables_with_terms(user: User, wanted: TableRequest) -> Iterator[Table]:
    """Yield the user's tables with these terms, so that Back and a second tap lead to one."""
    terms = build_terms(wanted)
    return (t for t in user.seated_at.filter(creator=user) if selectors.get_terms(t) == terms)
