"""Piskvork's and Gomocup's .psq. A move is “column,row,milliseconds”, from 1,1 at the top left.

After the moves come two names, an error code, and at Gomocup “winner,tournament”. The format has no
field for a rule, so the tournament's name tells it. Ours also tells the date, swap2's choices and
the ending.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from game.records.format import ExportHeader
from game.records.gomoku import transcript
from game.records.gomoku.transcript import Result, Transcript
from game.records.parsed import FileError, ParsedGame, UnreadableFile
from game.records.text import TextWindow
from game.rules.gomoku.lines import GRID
from game.rules.gomoku.state import Choice
from game.rules.refusal import Refusal, gettext_noop

SIGN = re.compile(r"^[ \t]*piskvorky\b", re.IGNORECASE | re.MULTILINE)

_NEXT_GAME = re.compile(r"^[ \t]*piskvorky[ \t]|piskvorky \d+x\d+,", re.IGNORECASE | re.MULTILINE)
_HEADER = re.compile(r"piskvorky\s+(\d+)\s*x\s*(\d+)\b(?:.*,\s*(1)$)?", re.IGNORECASE)
_MOVE = re.compile(r"(-?\d{1,9})\s*,\s*(-?\d{1,9})(?:\s*,\s*-?\d*)?")
_ERROR_CODE = re.compile(r"-?\d+")
_TOURNAMENT = re.compile(r"[012],(\D.*)")
# Piskvork calls a person “homo-1”, and an engine by its file.
_NOT_THE_NAME = re.compile(r'^homo-\d$|^pbrain-|\.(?:zip|exe)$|^"|"$', re.IGNORECASE)
_PLAIN_NAME = re.compile(r"(?!piskvorky|pbrain-|homo-)[^\W\d][^.,]*", re.IGNORECASE)
_STONES_BEFORE_CHOICES = (3, 5)


def read(window: TextWindow) -> Iterator[ParsedGame | UnreadableFile]:
    while window.peek():
        line = window.line
        try:
            text = window.take_until(_NEXT_GAME)
            if SIGN.match(text) or any(_MOVE.fullmatch(row.strip()) for row in text.split("\n")):
                yield _transcript(line, text).entry()
        except UnreadableFile as fault:
            yield fault
        except FileError as fault:
            yield transcript.refused(line, fault)


def write(record: Mapping[str, Any], header: ExportHeader) -> str:
    game = transcript.transcribe(record, header)
    if game.setup:
        cause = gettext_noop("PSQ cannot hold a match that starts from a position; choose SGF")
        raise Refusal("format_too_narrow", cause)
    choices = [move for move in game.moves if move in list(Choice)]
    stones = [transcript.to_top_left(move) for move in game.moves if move not in choices]
    notes = ["Teahouse", *([str(header.day)] if header.day else []), game.rules[0]]
    if game.opening != "none":
        notes += [game.opening, *choices]
    if game.result:
        notes.append(str(game.result))
    winner = game.result.winner if game.result else None
    lines = [
        f"Piskvorky {GRID.size}x{GRID.size}, 0:0, 0",
        *(f"{column + 1},{row + 1},0" for column, row in stones),
        _name_line(game.names[0] or "Black"),
        _name_line(game.names[1] or "White"),
        "-1",
        f"{0 if winner is None else winner + 1},{'; '.join(notes)}",
    ]
    return "\r\n".join(lines) + "\r\n"


def _name_line(name: str) -> str:
    """Quote a name that could be read as a move, a code, a header or an engine to start."""
    name = " ".join(name.split())
    return name if _PLAIN_NAME.fullmatch(name) else f'"{name}"'


def _transcript(line: int, text: str) -> Transcript:
    header, *rows = (row.strip() for row in text.split("\n"))
    if not (size := _HEADER.match(header)):
        cause = gettext_noop("broken PSQ: a game starts with a line such as “Piskvorky 15x15”")
        raise UnreadableFile(line, cause)
    transcript.check_size(line, size[1], size[2])
    game, has_code = Transcript(line), False
    after_moves: tuple[int, str] | None = None
    names: list[str] = []
    for number, row in enumerate(rows, start=line + 1):
        if move := _MOVE.fullmatch(row):
            if after_moves:
                raise _not_a_move(*after_moves)
            _place(game, number, move)
        elif has_code and (tournament := _TOURNAMENT.fullmatch(row)):
            _note(game, number, tournament[1].lower())
        elif re.match(r"\d++[,;\s]++\d|\d*+\s*+,", row):
            raise _not_a_move(number, row)
        elif row:
            after_moves = after_moves or (number, row)
            has_code = has_code or bool(_ERROR_CODE.fullmatch(row))
            names += [] if has_code else [_NOT_THE_NAME.sub("", row)]
    if len(names) == 2:
        # The header's last number tells which of the two moved first.
        game.names = (names[1], names[0]) if size[3] else (names[0], names[1])
    return game


def _place(game: Transcript, line: int, move: re.Match[str]) -> None:
    if game.bad_move:
        return
    point = transcript.from_top_left(int(move[1]) - 1, int(move[2]) - 1)
    if point is None:
        game.bad_move = transcript.off_board(line, f"{move[1]},{move[2]}")
    else:
        game.moves.append(GRID.name(point))


def _note(game: Transcript, line: int, tournament: str) -> None:
    game.name_rule(line, tournament)
    name, *notes = (note.strip() for note in tournament.split(";"))
    if name != "teahouse" or not notes:
        return
    game.opening = "swap2" if "swap2" in notes else "none"
    game.result = Result.read(notes[-1])
    choices = [note for note in notes if note in list(Choice)]
    for earlier, (stones, choice) in enumerate(zip(_STONES_BEFORE_CHOICES, choices, strict=False)):
        if len(game.moves) >= stones + earlier:
            game.moves.insert(stones + earlier, choice)


def _not_a_move(line: int, text: str) -> UnreadableFile:
    cause = gettext_noop("broken PSQ: “%(text)s” is not a move such as “8,8,0”")
    return UnreadableFile(line, cause, text=text[:20])
