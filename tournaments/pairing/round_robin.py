"""Round robin pairing, by the Berger tables of the FIDE Handbook."""

from tournaments.history import History, Seating


def pair_round_robin(history: History) -> list[Seating]:
    """Return the next round. A player who has withdrawn keeps their games, and forfeits them."""
    players, active = [player.id for player in history.players], set(history.active_ids)
    numbers = get_berger_round(len(players) + len(players) % 2, len(history.rounds) + 1)
    # In an odd field the highest number is nobody, and meeting it is the bye.
    tables = [tuple(players[n - 1] for n in pair if n <= len(players)) for pair in numbers]
    return sorted((t for t in tables if active.intersection(t)), key=len, reverse=True)


def get_berger_round(size: int, number: int) -> list[tuple[int, int]]:
    """Return a round's pairs of numbers from 1 to an even `size`, the first mover first."""
    circle = size - 1
    top = (number - 1) * (size // 2) % circle
    pairs = [((top + step) % circle + 1, (top - step) % circle + 1) for step in range(1, size // 2)]
    return [(top + 1, size) if number % 2 else (size, top + 1), *pairs]
