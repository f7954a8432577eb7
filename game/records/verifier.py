"""Verify a record by replaying it under the game's rules."""

from collections.abc import Container, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

import msgspec

from game.records.deal_proof import Proof, sha256
from game.records.format import Ending
from game.rules import get_rules
from game.rules.interface import AnyRules, Seat, Setup
from game.rules.options import Options, resolve_options
from game.rules.refusal import BadSetup, IllegalMove, Refusal, gettext_noop, no_foul

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Legal:
    scores: tuple[int, ...] | None


@dataclass(frozen=True, slots=True)
class Illegal:
    move: int | None
    """The index of the first illegal move, or None if the error is elsewhere in the record."""
    cause: Refusal

    @property
    def reason(self) -> str:
        return str(self.cause)


@dataclass(frozen=True, slots=True)
class ReplayedMatch:
    rules: AnyRules
    states: tuple[Any, ...]
    """The starting state, and the state after each move."""
    history: tuple[tuple[Seat, str], ...]
    """Each move in standard notation, with its seat."""
    scores: tuple[int, ...] | None

    @property
    def state(self) -> Any:
        return self.states[-1]


def verify_record(record: Mapping[str, Any]) -> Legal | Illegal:
    match = replay_record(record)
    return match if isinstance(match, Illegal) else Legal(match.scores)


def replay_record(record: Mapping[str, Any]) -> ReplayedMatch | Illegal:
    ply, history = None, []
    try:
        rules = get_rules(record["game"])
        requested = _read_field(record, "options", dict[str, Any]) or {}
        options = resolve_options(rules.options, requested)
        setup = _read_field(record, "setup", dict[str, Any]) or {}
        states = [rules.start(options, setup)]
        if proof := _read_field(record, "proof", Proof):
            _validate_proof(rules, options, setup, proof)
        ending = _read_field(record, "ending", Ending)
        foul_ply = len(record["moves"]) - 1 if ending and ending.kind == "foul" else None
        for index, text in enumerate(record["moves"]):
            ply = index
            if not isinstance(text, str):
                raise IllegalMove("unreadable_move", gettext_noop("a move must be a string"))
            seat, move = rules.turn(states[-1]), rules.read_move(text)
            states.append((rules.play_foul if ply == foul_ply else rules.play)(states[-1], move))
            assert seat is not None
            history.append((seat, str(move)))
        ply = None
        if ending:
            _validate_ending(rules, options, states, ending)
        scores = ending.scores(rules.seats(options)) if ending else rules.scores(states[-1])
        return ReplayedMatch(rules, tuple(states), tuple(history), scores)
    except Refusal as refusal:
        return Illegal(ply, refusal)


def _read_field(record: Mapping[str, Any], name: str, expected_type: type[T]) -> T | None:
    if record.get(name) is None:
        return None
    try:
        # Encode only to reject lone surrogates, which JSON escapes can produce. The result is
        # not used, because it turns NaN and the infinities into null.
        msgspec.json.encode(record[name])
        return msgspec.convert(record[name], expected_type)
    except (msgspec.ValidationError, UnicodeError, RecursionError) as error:
        message = gettext_noop("“%(field)s” cannot be read: %(detail)s")
        raise BadSetup("bad_record", message, field=name, detail=str(error)) from None


def _validate_proof(rules: AnyRules, options: Options, setup: Setup, proof: Proof) -> None:
    if sha256(proof.secret) != proof.commitment.lower():
        raise BadSetup("bad_proof", gettext_noop("the proof's secret does not fit its commitment"))
    if len(proof.nonces) != rules.seats(options):
        raise BadSetup("bad_proof", gettext_noop("the proof needs one nonce for each seat"))
    # Fields that are not random, such as the last match's winner, come from the record's set-up.
    if rules.start(options, {**setup, **rules.deal(options, proof)}) != rules.start(options, setup):
        raise BadSetup("bad_proof", gettext_noop("the set-up is not the deal that the proof gives"))


def _validate_ending(rules: AnyRules, options: Options, states: list[Any], ending: Ending) -> None:
    allowed_losers: Container[Seat | None] = [None]
    if ending.kind == "foul":
        if len(states) == 1:
            raise no_foul()
        allowed_losers = [rules.turn(states[-2])]
    elif rules.scores(states[-1]) is not None:
        raise BadSetup("bad_ending", gettext_noop("the match was over before its “ending”"))
    elif ending.kind != "abandoned" and not rules.is_board_game:
        raise BadSetup("bad_ending", gettext_noop("a card game is always played to its end"))
    elif ending.kind in ("resign", "timeout"):
        allowed_losers = range(rules.seats(options))
    if ending.seat not in allowed_losers:
        message = gettext_noop("an ending's “seat” must be the loser's, or null for a draw")
        raise BadSetup("bad_ending", message)
