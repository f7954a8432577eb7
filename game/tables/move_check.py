"""Naming a selection, and telling whether it could be played now."""

from dataclasses import dataclass

from game.rules.refusal import Refusal
from game.tables import guards
from game.tables.frames import Named
from game.tables.state import ConnectionInfo, TableState


@dataclass(frozen=True, slots=True)
class MoveCheck:
    named: Named
    refusal: Refusal | None
    readings: list[Named]


def check_move(table: TableState, connection: ConnectionInfo, text: str) -> MoveCheck:
    rules, named, readings = table.rules, Named(text, None, None), []
    try:
        move = rules.read_move(text)
        named = Named(str(move), None, None)
        # Only on turn, or the answer would tell what another seat holds.
        if table.running_match and table.get_connection_seat(connection) == table.turn:
            readings = [
                _name(table, way) for way in rules.readings(table.running_match.state, move)
            ]
        named = _name(table, move)
        rules.play(guards.require_turn(table, connection).state, move)
    except Refusal as refusal:
        return MoveCheck(named, refusal, readings)
    return MoveCheck(named, None, readings)


def _name(table: TableState, move: object) -> Named:
    reading = table.rules.describe(table.terms.options, move)
    return Named(str(move), reading.kind, reading.rank)
