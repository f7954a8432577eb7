"""Judge another move in the position of a mistake, by what the review has stored."""

from typing import Any, Literal

import msgspec

from game.localization import translate_refusal
from game.rules.refusal import Refusal
from game.web.replays.replay import Replay
from review.analysis.marks import MoveReview
from review.analysis.match import ANALYSTS


class NamedMove(msgspec.Struct):
    move: str
    kind: str | None = None
    rank: str | None = None


class Retry(NamedMove):
    """The fields of a table's `check` frame and, for a legal move, what it leads to."""

    legal: bool = False
    reason: str | None = None
    readings: list[NamedMove] = []
    verdict: Literal["good", "same", "other"] | None = None
    turn: int | None = None
    view: Any = None


def judge_retry(replay: Replay, ply: int, mistake: MoveReview, text: str) -> Retry:
    rules, state, retry = replay.rules, replay.states[ply], Retry(text)
    try:
        move = rules.read_move(text)
        retry.readings = [_name_move(replay, each) for each in rules.readings(state, move)]
        retry.move, retry.kind, retry.rank = msgspec.structs.astuple(_name_move(replay, move))
        after = rules.play(state, move)
    except Refusal as refusal:
        retry.reason = translate_refusal(refusal)
        return retry
    get_key = ANALYSTS[rules.name].get_move_key
    if get_key(retry.move) in map(get_key, mistake.good_moves):
        retry.verdict = "good"
    else:
        retry.verdict = "same" if get_key(retry.move) == get_key(mistake.move) else "other"
    retry.legal, retry.turn, retry.view = True, rules.turn(after), rules.view(after, mistake.seat)
    return retry


def _name_move(replay: Replay, move: object) -> NamedMove:
    reading = replay.rules.describe(replay.options, move)
    return NamedMove(str(move), reading.kind, reading.rank)
