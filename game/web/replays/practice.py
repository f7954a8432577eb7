"""Playing on against the computer from a position."""

import uuid
from functools import partial

from django.utils.translation import gettext as _

from accounts.exceptions import Denied
from accounts.models import User
from game import models
from game.rules.interface import Seat
from game.schemas import TableRequest
from game.storage import event_store, site_clock
from game.storage.opening import build_identity, open_table
from game.tables import events, seating
from game.tables.change import PendingChange
from game.tables.creator_actions import COMPUTER_NAMES
from game.tables.state import Identity, Level
from game.web.replays.replay import Replay


def open_practice(user: User, script: Replay, seat: Seat, level: Level) -> models.Table:
    """Raises Denied."""
    if seat not in range(script.seats):
        raise Denied("bad_seat", _("This game has no such seat."))
    # Without a clock they would wait for a day, and use up the user's limit of tables.
    earlier = user.tables_kept.filter(models.IS_OPEN, terms__practice=True)
    for table_id in earlier.values_list("pk", flat=True):
        event_store.apply_action(
            table_id, partial(_close_if_alone, user=user.pk), site_clock.heartbeat()
        )
    arrange = partial(resume, script=script, people={seat: build_identity(user)}, level=level)
    return open_table(user, wish_for(script), arrange, practice=True)


def wish_for(script: Replay) -> TableRequest:
    options = dict(script.options)
    return TableRequest(
        script.rules.name, options, turn_seconds=0, stake=0, public=False, rated=False
    )


def resume(
    change: PendingChange, script: Replay, people: dict[Seat, Identity], level: Level
) -> None:
    """Computers fill the other seats. The earlier moves are in the log, so the record is whole."""
    names = iter(COMPUTER_NAMES)
    for seat in range(script.seats):
        if seat in people:
            change.add(events.SeatTaken(seat, people[seat]))
        else:
            change.add(events.ComputerSeated(seat, next(names), level))
    change.add(events.MatchStarted(str(uuid.uuid4()), script.setup))
    for move in script.moves:
        change.add(events.Moved(move))


def _close_if_alone(change: PendingChange, user: int) -> None:
    if all(player.user in (None, user) for player in change.table.seated_players.values()):
        seating.close_table(change)
