"""unit = bid × 2^(bombs + rockets + spring). The landlord wins or loses two, each peasant one."""

from game.rules.doudizhu.state import SEATS, State


def is_spring(state: State) -> bool:
    landlord = state.landlord
    if state.stage != "over" or landlord is None:
        return False
    if state.hands[landlord]:
        return state.plays_made[landlord] == 1
    return sum(state.plays_made) == state.plays_made[landlord]


def unit(state: State) -> int:
    return state.bid << (state.bombs + state.rockets + is_spring(state))


def scores(state: State) -> tuple[int, ...] | None:
    if state.stage != "over":
        return None
    landlord = state.landlord
    if landlord is None:
        return (0,) * SEATS
    from_each_peasant = -unit(state) if state.hands[landlord] else unit(state)
    return tuple(from_each_peasant * (2 if seat == landlord else -1) for seat in range(SEATS))
