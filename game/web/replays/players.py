"""Who played a match, under the names that they have now."""

from django.utils.translation import gettext as _

from accounts.models import User
from accounts.templatetags.people import shown_name
from game import models
from game.storage import event_store
from game.tables import events
from game.tables.frames import Player
from game.tables.reducer import replay_events
from game.tables.state import SeatedPlayer


def get_players(match: models.Match, reader: User | None) -> tuple[list[Player], int]:
    """Return the players, and the reader's seat, or else the first."""
    results = match.results.order_by("seat")
    seated_players = [SeatedPlayer(row.name, row.user_id) for row in results] or _from_the_log(
        match
    )
    seated = [player.user for player in seated_players]
    users = User.objects.in_bulk([user for user in seated if user])
    players = [_player(player, users.get(player.user)) for player in seated_players]
    return players, seated.index(reader.pk) if reader and reader.pk in seated else 0


def strangers(names: list[str]) -> list[Player]:
    return [Player(name, None, bot=False, companion=False, program=False) for name in names]


def get_player_names(match: models.Match) -> tuple[str, ...]:
    """Return what the replay calls each seat."""
    players, _seat = get_players(match, None)
    return tuple(_("Second player") if each.companion else each.name for each in players)


def _player(player: SeatedPlayer, user: User | None) -> Player:
    if user is None:
        return Player(player.name, None, bot=True, companion=False, program=False)
    # A bot account's mark is part of this name.
    return Player(shown_name(user), user.avatar, False, player.companion, program=False)


def _from_the_log(match: models.Match) -> list[SeatedPlayer]:
    """A match that was void, practice or at one screen has no results."""
    logged_events = event_store.read_events(match.table_id)
    start = next(
        logged.seq
        for logged in logged_events
        if isinstance(logged.event, events.MatchStarted) and logged.event.match == str(match.pk)
    )
    return list(replay_events(logged_events[:start]).seated_players.values())
