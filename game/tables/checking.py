"""Naming a selection, and telling whether it could be played now."""

from dataclasses import dataclass

from game.rules.interface import Reading
from game.rules.refusal import Refusal
from game.tables import guards
from game.tables.model import Table, Visit


@dataclass(frozen=True, slots=True)
class Verdict:
    move: str
    reading: Reading | None
    refusal: Refusal | None


def check(table: Table, visit: Visit, text: str) -> Verdict:
    rules, reading = table.rules, None
    try:
        move = rules.read_move(text)
        text = str(move)
        reading = rules.describe(move)
        # The turn comes first, or the answer would tell what another seat holds.
        rules.play(guards.on_turn(table, visit).state, move)
    except Refusal as refusal:
        return Verdict(text, reading, refusal)
    return Verdict(text, reading, None)
