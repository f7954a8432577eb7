"""Describe each uploaded game, or what is wrong with it, in the reader's language."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from django.utils.translation import gettext, ngettext

from game.localization import describe_options, translate_refusal
from game.records.format import Record
from game.records.parsed_game import FileError, ParsedGame, UnreadableFile
from game.records.text_input import replace_unprintable
from game.records.verifier import Illegal
from game.rules import GAMES
from game.rules.interface import AnyRules
from game.rules.options import Options, resolve_options
from game.rules.refusal import Refusal


@dataclass(frozen=True, slots=True)
class UploadResult:
    title: str
    outcome: str
    details: tuple[str, ...] = ()
    record: str = ""
    """As JSON, if the game is legal."""
    names: tuple[str, ...] = ()
    is_finished: bool = False


def describe_game(game: ParsedGame | UnreadableFile) -> UploadResult:
    if isinstance(game, UnreadableFile):
        return UploadResult(gettext("Unreadable"), describe_file_error(game))
    rules = GAMES.get(game.record["game"])
    title = gettext(rules.title) if rules else gettext("Unreadable")
    if isinstance(game.verdict, Illegal):
        return UploadResult(title, _describe_illegal_game(game.line, game.verdict))
    assert rules
    options = resolve_options(rules.options, game.record.get("options") or {})
    moves, scores = len(game.record["moves"]), game.verdict.scores
    details = [ngettext("%(count)d move", "%(count)d moves", moves) % {"count": moves}]
    for option, (label, value) in zip(rules.options, describe_options(rules, options), strict=True):
        if options[option.name] != option.default:
            details.append(gettext("%(option)s: %(value)s") % {"option": label, "value": value})
    names = tuple(map(replace_unprintable, game.names))
    if names and all(names):
        details.insert(0, " \N{EN DASH} ".join(names))
    outcome, seats = gettext("Legal, unfinished"), get_seat_names(rules, options, names)
    if scores is not None:
        outcome = _describe_outcome(rules, scores, seats, game.record.get("ending") or {})
    elif game.named_winner is not None:
        outcome = gettext("%(name)s wins, but the file does not say how")
        outcome %= {"name": seats[game.named_winner]}
    record = {name: game.record[name] for name in Record.__struct_fields__ if name in game.record}
    record_json = json.dumps(record, separators=(",", ":"))
    return UploadResult(title, outcome, tuple(details), record_json, names, scores is not None)


def get_seat_names(rules: AnyRules, options: Options, known: Sequence[str]) -> list[str]:
    """Return a name for each seat: the one in the file, or else its colour or number."""
    seats = range(rules.seats(options))
    unnamed = [gettext("Player %(number)d") % {"number": seat + 1} for seat in seats]
    # After an opening with a swap, a seat does not tell the colour.
    if rules.is_board_game and options.get("opening", "none") == "none":
        unnamed = [gettext("Black"), gettext("White")]
    return [name or other for name, other in zip_longest(known[: len(seats)], unnamed)]


def _describe_outcome(
    rules: AnyRules, scores: Sequence[int], names: Sequence[str], ending: dict[str, Any]
) -> str:
    if not any(scores):
        is_draw = rules.is_board_game and ending.get("kind") != "abandoned"
        return gettext("A draw") if is_draw else gettext("The match is void")
    winning_score = 1 if rules.has_teams else max(scores)
    first, *others = (names[seat] for seat, score in enumerate(scores) if score >= winning_score)
    if others:
        return gettext("%(name)s and %(other)s win") % {"name": first, "other": others[0]}
    return gettext("%(name)s wins") % {"name": first}


def describe_file_error(error: FileError) -> str:
    return _describe_at_line(error.line, error) if error.line else _describe_cause(error)


def _describe_illegal_game(start: int, verdict: Illegal) -> str:
    cause = verdict.cause
    line = cause.line if isinstance(cause, FileError) else None
    if verdict.move is None:
        return _describe_at_line(line or start, cause)
    message = gettext("Line %(line)d, move %(move)d: %(cause)s")
    if line is None:
        message = gettext("Move %(move)d of the game on line %(line)d: %(cause)s")
    reason = _describe_cause(cause)
    return message % {"line": line or start, "move": verdict.move + 1, "cause": reason}


def _describe_at_line(line: int, cause: Refusal) -> str:
    return gettext("Line %(line)d: %(cause)s") % {"line": line, "cause": _describe_cause(cause)}


def _describe_cause(cause: Refusal) -> str:
    # A cause may quote half of a surrogate pair, which no page can encode.
    return replace_unprintable(translate_refusal(cause))
