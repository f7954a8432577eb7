"""Replaying a record under the rules."""

from collections.abc import Container, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

import msgspec

from game.records.format import Ending
from game.records.proof import Proof, sha256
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
    """The index of the first bad move, or None for a fault elsewhere in the record."""
    cause: Refusal

    @property
    def reason(self) -> str:
        return str(self.cause)


@dataclass(frozen=True, slots=True)
class ReplayedMatch:
    rules: AnyRules
    states: tuple[Any, ...]
    """The first, and one after each move."""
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
        options = resolve_options(rules.options, _field(record, "options", dict[str, Any]) or {})
        setup = _field(record, "setup", dict[str, Any]) or {}
        states = [rules.start(options, setup)]
        if proof := _field(record, "proof", Proof):
            _check_proof(rules, options, setup, proof)
        ending = _field(record, "ending", Ending)
        foul = len(record["moves"]) - 1 if ending and ending.kind == "foul" else None
        for index, text in enumerate(record["moves"]):
            ply = index
            if not isinstance(text, str):
                raise IllegalMove("unreadable_move", gettext_noop("a move must be a string"))
            seat, move = rules.turn(states[-1]), rules.read_move(text)
            states.append((rules.play_foul if ply == foul else rules.play)(states[-1], move))
            assert seat is not None
            history.append((seat, str(move)))
        ply = None
        if ending:
            _check_ending(rules, options, states, ending)
        scores = ending.scores(rules.seats(options)) if ending else rules.scores(states[-1])
        return ReplayedMatch(rules, tuple(states), tuple(history), scores)
    except Refusal as refusal:
        return Illegal(ply, refusal)


def _field(record: Mapping[str, Any], name: str, shape: type[T]) -> T | None:
    if record.get(name) is None:
        return None
    try:
        # Encoding refuses the halves of surrogate pairs, which JSON can spell. Its result is of no
        # use, as it has null for NaN and the infinities.
        msgspec.json.encode(record[name])
        return msgspec.convert(record[name], shape)
    except (msgspec.ValidationError, UnicodeError, RecursionError) as error:
        raise BadSetup(
            "bad_record",
            gettext_noop("“%(field)s” cannot be read: %(detail)s"),
            field=name,
            detail=str(error),
        ) from None


def _check_proof(rules: AnyRules, options: Options, setup: Setup, proof: Proof) -> None:
    if sha256(proof.secret) != proof.commitment.lower():
        raise BadSetup("bad_proof", gettext_noop("the proof's secret does not fit its commitment"))
    if len(proof.nonces) != rules.seats(options):
        raise BadSetup("bad_proof", gettext_noop("the proof needs one nonce for each seat"))
    # What chance did not decide, such as who won the last match, is taken from the set-up.
    if rules.start(options, {**setup, **rules.deal(options, proof)}) != rules.start(options, setup):
        raise BadSetup("bad_proof", gettext_noop("the set-up is not the deal that the proof gives"))


def _check_ending(rules: AnyRules, options: Options, states: list[Any], ending: Ending) -> None:
    losers: Container[Seat | None] = [None]
    if ending.kind == "foul":
        if len(states) == 1:
            raise no_foul()
        losers = [rules.turn(states[-2])]
    elif rules.scores(states[-1]) is not None:
        raise BadSetup("bad_ending", gettext_noop("the match was over before its “ending”"))
    elif ending.kind != "abandoned" and not rules.is_board_game:
        raise BadSetup("bad_ending", gettext_noop("a card game is always played to its end"))
    elif ending.kind in ("resign", "timeout"):
        losers = range(rules.seats(options))
    if ending.seat not in losers:
        raise BadSetup(
            "bad_ending",
            gettext_noop("an ending's “seat” must be the loser's, or null for a draw"),
        )
