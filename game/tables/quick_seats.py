"""How long a seat at a quick table is kept for someone who holds up the next match."""

from game.tables.state import SeatedPlayer, TableState

AWAY_SECONDS = 10
"""Strangers do not wait two minutes for someone who has closed the page."""
IDLE_SECONDS = 15
"""Counted only while another person is ready, so nobody is hurried for nothing."""


def freed_at(table: TableState, player: SeatedPlayer) -> float | None:
    """Return when the seat is freed, unless its player is online and ready by then."""
    if not table.is_gathering:
        return None
    moments = [] if player.away_since is None else [player.away_since + AWAY_SECONDS]
    others_ready = [s.since for s in table.seated_players.values() if s.ready and not s.is_computer]
    if others_ready and not player.ready:
        moments.append(max(player.since, min(others_ready)) + IDLE_SECONDS)
    if table.all_ready_since is not None and table.is_unconfirmed(player):
        moments.append(table.all_ready_since + IDLE_SECONDS)
    return min(moments, default=None)
