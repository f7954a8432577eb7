"""Opening a table for friends, against the computer, or for two at one screen."""

from functools import partial

import msgspec
from django.urls import reverse

from accounts.models import User
from game.models import Table
from game.schemas import TableRequest, build_terms
from game.storage import event_store
from game.storage.opening import build_identity, open_table
from game.tables.creator_actions import seat_with_computers
from game.tables.state import Level


def table_for(user: User, wish: TableRequest, company: str, level: Level = "normal") -> str:
    """Return the table's address."""
    if company == "computer":
        wish = msgspec.structs.replace(wish, public=False)
        arrange = partial(seat_with_computers, identity=build_identity(user), level=level)
        table = _own_table(user, wish, level) or open_table(user, wish, arrange)
    elif company == "one_screen":
        wish = msgspec.structs.replace(wish, one_screen=True)
        table = _own_table(user, wish) or open_table(user, wish)
    else:
        return reverse("table", args=[open_table(user, wish).code])
    # With `#start`, a table's page says ready at once.
    return reverse("table", args=[table.code], fragment="start")


def _own_table(user: User, wish: TableRequest, level: Level | None = None) -> Table | None:
    """Someone who went back to the home page and taps again means the same table."""
    terms = msgspec.to_builtins(build_terms(wish))
    for table in user.seated_at.filter(creator=user):
        if table.terms == terms and (wish.one_screen or _has_only_bots_at(table, level)):
            return table
    return None


def _has_only_bots_at(table: Table, level: Level | None) -> bool:
    bots = [
        player
        for player in event_store.load_table(table.pk).seated_players.values()
        if player.is_computer
    ]
    return len(bots) == len(table.seats) - 1 and all(bot.level == level for bot in bots)
