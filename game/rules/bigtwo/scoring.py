"""A point for each card left, multiplied for a big hand."""

from game.rules.bigtwo.state import State


def multipliers(state: State) -> tuple[int, ...]:
    return tuple(
        4 if seat not in state.has_played else 3 if len(hand) >= 10 else 2 if len(hand) >= 8 else 1
        for seat, hand in enumerate(state.hands)
    )


def scores(state: State) -> tuple[int, ...] | None:
    if not state.is_over:
        return None
    owed = [len(hand) * times for hand, times in zip(state.hands, multipliers(state), strict=True)]
    if state.house.settlement == "pairwise":
        return tuple(sum(other - own for other in owed) for own in owed)
    return tuple(-own or sum(owed) for own in owed)
