"""How many rounds a field can play, and how many it needs."""

MIN_DEFAULT_ROUNDS = 3


def count_possible_rounds(players: int) -> int:
    """Return the most rounds of a board game with no second meeting and no second bye."""
    return max(1, players - 1 + players % 2)


def plan_rounds(
    format_name: str, is_board_game: bool, seats: int, players: int, requested: int | None
) -> int:
    """Return the number of rounds to play. By default it is enough to leave one clear winner."""
    possible = count_possible_rounds(players)
    if format_name == "round_robin":
        return min(possible, requested or possible)
    if requested:
        return requested
    rounds = MIN_DEFAULT_ROUNDS
    while seats**rounds < players:
        rounds += 1
    return min(rounds, possible) if is_board_game else rounds
