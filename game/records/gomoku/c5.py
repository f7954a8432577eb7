"""The form of the Chinese computer games contest, in which “C5” is Gomoku.

    {[C5][Black][White][result][date and place][event];B(H,8);W(H,9)MARK[1]}

It has no field for a rule. The contest plays Renju, but programs use the form for any.
"""

import re
from collections.abc import Iterator

from game.records.gomoku import transcript
from game.records.gomoku.movetext import MOST_WORDS
from game.records.gomoku.transcript import Result, Transcript
from game.records.parsed import FileError, ParsedGame, UnreadableFile
from game.records.text import TextWindow
from game.rules.refusal import gettext_noop

SIGN = re.compile(r"\{\s*+[\[{]\s*+([a-z]\w{0,8})\s*+[\]}]", re.IGNORECASE)

_EDGE = re.compile(rf"{SIGN.pattern}|(?<=[)）;；\]\s]\}})", re.IGNORECASE)
_STRAY_MOVE = re.compile(r";\s*+[BW]\(")
_FIELD = re.compile(r"\s*+\[([^\]]*+)\]")
_MOVE = re.compile(
    r"[\s;；]*+([bw])\s*+[(（]\s*+([a-z])\s*+[,，]?\s*+(\d{1,2})\s*+[)）]"
    r"(?:\s*+[a-z]++\[[^\]]*+\])*+",
    re.IGNORECASE,
)
_END = re.compile(r"[\s;；]*+\}")
_RESULTS = {
    "先手[胜勝]|黑[方棋]?[胜勝]": Result(0, None),
    "[后後]手[胜勝]|白[方棋]?[胜勝]": Result(1, None),
    "[平和][局棋]?": Result(None, "agreement"),
}


def read(window: TextWindow) -> Iterator[ParsedGame | UnreadableFile]:
    while window.peek():
        line = window.line
        try:
            text = window.take_until(_EDGE)
            if sign := SIGN.match(text):
                yield _transcript(line, text, sign).entry()
            # Words around games are a title or a note, but a move there has lost its game.
            elif _STRAY_MOVE.search(text):
                cause = gettext_noop("broken C5: a game starts with “{[C5]”")
                yield UnreadableFile(line, cause)
        except UnreadableFile as fault:
            yield fault
        except FileError as fault:
            yield transcript.refused(line, fault)


def _transcript(line: int, text: str, sign: re.Match[str]) -> Transcript:
    if sign[1].upper() != "C5":
        raise FileError(line, gettext_noop("%(code)s is another game; Gomoku is C5"), code=sign[1])
    fields, at = [], sign.end()
    while field := _FIELD.match(text, at):
        fields.append(field[1].strip())
        at = field.end()
    black, white, result, *_rest = *fields, "", "", ""
    game = Transcript(line, transcript.RENJU_FIRST, names=(black, white))
    game.result = next((_RESULTS[key] for key in _RESULTS if re.fullmatch(key, result)), None)
    while move := _MOVE.match(text, at):
        if not game.bad_move and len(game.moves) < MOST_WORDS:
            _place(game, line + text.count("\n", 0, move.start(1)), move)
        at = move.end()
    if not _END.match(text, at):
        raise _broken(line, text, at)
    return game


def _place(game: Transcript, line: int, move: re.Match[str]) -> None:
    colour, column, row = move.groups()
    if colour.upper() == "BW"[len(game.moves) % 2]:
        game.moves.append(f"{column.lower()}{row}")
    else:
        game.bad_move = transcript.out_of_turn(line, f"{colour}({column},{row})")


def _broken(line: int, text: str, at: int) -> UnreadableFile:
    if not (rest := text[at:].lstrip("; \t\n")).strip():
        return UnreadableFile(line, gettext_noop("broken C5: the game lacks its closing “}”"))
    cause = gettext_noop("broken C5: “%(text)s” is not a move such as “B(H,8)”")
    line += text.count("\n", 0, len(text) - len(rest))
    return UnreadableFile(line, cause, text=rest.partition(";")[0].strip()[:20])
