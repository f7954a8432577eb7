"""How events change the match at a table."""

from functools import reduce
from typing import assert_never

from msgspec.structs import replace

from game.rules.interface import replace_at
from game.tables import events
from game.tables.state import MatchState, Offer, TableState


def started(table: TableState, event: events.MatchStarted, at: float) -> MatchState:
    terms, players = table.terms, tuple(table.seated_players.values())
    state = table.rules.start(terms.options, event.setup)
    clocks = (float(terms.total_seconds or terms.turn_seconds),) * len(players)
    return MatchState(
        event.match, players, event.setup, event.proof, state, at, clocks, at, event.rated
    )


def advanced(
    table: TableState,
    event: events.Moved | events.TookBack | events.Offered | events.Declined | events.DealVoided,
    at: float,
) -> MatchState:
    match, seat, rules = table.match, table.turn, table.rules
    assert match
    match event:
        case events.Moved(move):
            assert seat is not None
            return replace(
                _new_turn(table, match, at, table.terms.increment_seconds),
                state=rules.play(match.state, rules.read_move(move)),
                moves=(*match.moves, move),
                movers=(*match.movers, seat),
                # A draw is offered with one's own move, and stands until the other side's.
                offers=tuple(offer for offer in match.offers if offer == Offer("draw", seat)),
            )
        case events.TookBack(ply):
            moves, start = match.moves[:ply], rules.start(table.terms.options, match.setup)
            match, added = _new_turn(table, match, at, increment=0), table.terms.increment_seconds
            # What the undone moves added goes back too, but never the last of a side's time.
            clocks = tuple(
                max(left - added * match.movers[ply:].count(side), min(left, added))
                for side, left in enumerate(match.clocks)
            )
            return replace(
                match,
                clocks=clocks,
                state=reduce(rules.play, map(rules.read_move, moves), start),
                moves=moves,
                movers=match.movers[:ply],
                epoch=match.epoch + 1,
                offers=(),
            )
        case events.Offered(offer):
            return replace(match, offers=(*match.offers, offer), offered=match.offered | {offer})
        case events.Declined(what):
            standing = (offer for offer in match.offers if what not in (None, offer.what))
            return replace(match, offers=tuple(standing))
        case events.DealVoided(scores):
            return replace(match, scores=scores)
        case _:
            assert_never(event)


def resumed(match: MatchState, since: float, at: float) -> MatchState:
    """Give back the time that a fault took from this turn, once however many report it."""
    lost = max(0.0, at - max(since, match.turn_since, match.interrupted_at))
    return replace(
        match, turn_since=match.turn_since + lost, interrupted_at=max(at, match.interrupted_at)
    )


def clocks_at(table: TableState, match: MatchState, now: float) -> tuple[float, ...]:
    if (turn := table.turn) is None:
        return match.clocks
    left = match.clocks[turn] - max(0.0, now - match.turn_since)
    return replace_at(match.clocks, turn, max(0.0, left))


def _new_turn(table: TableState, match: MatchState, at: float, increment: int) -> MatchState:
    clocks = match.clocks
    if table.terms.total_seconds and table.turn is not None:
        clocks = clocks_at(table, match, at)
        clocks = replace_at(clocks, table.turn, clocks[table.turn] + increment)
    return replace(match, clocks=clocks, turn_since=at, offered=frozenset())
