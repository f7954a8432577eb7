"""Open a table for friends, against the computer, or for two people at one screen."""

import msgspec
from django.urls import reverse

from accounts.models import User
from game import selectors, services
from game.bots.move_request import Level
from game.models import Table
from game.schemas import TableRequest, build_terms


def open_table_against(opponents: str, user: User, request: TableRequest, level: Level) -> str:
    """Open the table, and return its URL. `opponents` is "computer", "one_screen" or empty."""
    if opponents == "computer":
        request = msgspec.structs.replace(request, public=False)
        action = services.seat_users([user], level)
    elif opponents == "one_screen":
        request, action = msgspec.structs.replace(request, one_screen=True), None
    else:
        return reverse("table", args=[services.open_table(user, request).code])
    table = _find_same_table(user, request, level) or services.open_table(user, request, action)
    # With `#start`, the table's page sends `ready` at once.
    return reverse("table", args=[table.code], fragment="start")


def _find_same_table(user: User, request: TableRequest, level: Level) -> Table | None:
    """Return the user's table with these terms, so that Back and a second tap lead to it."""
    terms = build_terms(request)
    for table in user.seated_at.filter(creator=user):
        computers = [level] * (len(table.seats) - 1)
        if selectors.get_terms(table) == terms and (
            table.policy.shares_screen or selectors.get_computer_levels(table) == computers
        ):
            return table
    return None
