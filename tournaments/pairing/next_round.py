"""Chooses the way of pairing by a tournament's format and game."""

from tournaments.history import History, Seating
from tournaments.pairing.card_tables import seat_card_tables
from tournaments.pairing.round_robin import pair_round_robin
from tournaments.pairing.swiss import pair_swiss


def pair_next_round(history: History) -> list[Seating] | None:
    """Return the next round's tables in order, with a bye last, or None if none are legal."""
    if not history.is_board_game:
        return seat_card_tables(history)
    return pair_round_robin(history) if history.format == "round_robin" else pair_swiss(history)
