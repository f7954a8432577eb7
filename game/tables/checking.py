"""Naming a selection, and telling whether it could be played now."""

from dataclasses import dataclass

from game.rules.refusal import Refusal
from game.tables import guards
from game.tables.frames import Named
from game.tables.model import Table, Visit


@dataclass(frozen=True, slots=True)
class Verdict:
    named: Named
    refusal: Refusal | None
    readings: list[Named]


def check(table: Table, visit: Visit, text: str) -> Verdict:
    rules, named, readings = table.rules, Named(text, None, None), []
    try:
        move = rules.read_move(text)
        named = Named(str(move), None, None)
        # Only on turn, or the answer would tell what another seat holds.
        if table.running and table.seat_at(visit) == table.turn:
            readings = [_name(table, way) for way in rules.readings(table.running.state, move)]
        named = _name(table, move)
        rules.play(guards.on_turn(table, visit).state, move)
    except Refusal as refusal:
        return Verdict(named, refusal, readings)
    return Verdict(named, None, readings)


def _name(table: Table, move: object) -> Named:
    reading = table.rules.describe(table.terms.options, move)
    return Named(str(move), reading.kind, reading.rank)
