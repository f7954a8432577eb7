"""Answers the `check` command: what a move is, and whether it could be played now."""

from dataclasses import dataclass

from game.rules.refusal import Refusal
from game.tables import guards
from game.tables.frames import Named
from game.tables.state import ConnectionInfo, TableState


@dataclass(frozen=True, slots=True)
class MoveCheck:
    named: Named
    refusal: Refusal | None
    """Why the move cannot be played, if it cannot."""
    readings: list[Named]
    """The different plays that the same cards could be declared as."""


def check_move(table: TableState, connection: ConnectionInfo, text: str) -> MoveCheck:
    rules, named, readings = table.rules, Named(text, None, None), []
    try:
        move = rules.read_move(text)
        named = Named(str(move), None, None)
        # Only for the seat on turn. To anyone else, the readings would reveal that seat's cards.
        if (match := table.running_match) and table.get_connection_seat(connection) == table.turn:
            readings = [_describe_move(table, each) for each in rules.readings(match.state, move)]
        named = _describe_move(table, move)
        rules.play(guards.require_turn(table, connection).state, move)
    except Refusal as refusal:
        return MoveCheck(named, refusal, readings)
    return MoveCheck(named, None, readings)


def _describe_move(table: TableState, move: object) -> Named:
    reading = table.rules.describe(table.terms.options, move)
    return Named(str(move), reading.kind, reading.rank)
