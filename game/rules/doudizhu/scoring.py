"""Each peasant settles with the landlord: the unit, times the factors of both."""

from game.rules.doudizhu.state import SEATS, State


def is_spring(state: State) -> bool:
    landlord = state.landlord
    if state.stage != "over" or landlord is None:
        return False
    if state.hands[landlord]:
        return state.plays_made[landlord] == 1
    return sum(state.plays_made) == state.plays_made[landlord]


def unit(state: State) -> int:
    uncapped = state.bid << (state.bombs + state.rockets + is_spring(state) + state.shown)
    return min(uncapped, state.house.cap or uncapped)


def scores(state: State) -> tuple[int, ...] | None:
    if state.stage != "over":
        return None
    landlord = state.landlord
    if landlord is None:
        return (0,) * SEATS
    won = (-1 if state.hands[landlord] else 1) * unit(state) * state.factors[landlord]
    paid = [0 if seat == landlord else won * state.factors[seat] for seat in range(SEATS)]
    return tuple(sum(paid) if seat == landlord else -paid[seat] for seat in range(SEATS))
