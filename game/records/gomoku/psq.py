"""Read and write the .psq format of Piskvork and Gomocup.

A move is “column,row,milliseconds”, with 1,1 at the top left. After the moves come two names, an
error code, and at Gomocup “winner,tournament”. There is no field for the rule, so it is read from
the tournament's name. Teahouse also writes the date, swap2's choices and the ending there.
"""

import re
from collections.abc import Mapping
from typing import Any

from game.records.format import ExportHeader
from game.records.gomoku import foreign_game
from game.records.gomoku.foreign_game import ForeignGame, Result
from game.records.parsed_game import ParsedGame, UnreadableFile
from game.records.text_input import TextWindow
from game.rules.gomoku.lines import GRID
from game.rules.gomoku.state import Choice
from game.rules.refusal import Refusal, gettext_noop

SIGNATURE = re.compile(r"^[ \t]*piskvorky\b", re.IGNORECASE | re.MULTILINE)

_NEXT_GAME = re.compile(r"^[ \t]*piskvorky[ \t]|piskvorky \d+x\d+,", re.IGNORECASE | re.MULTILINE)
_HEADER = re.compile(r"piskvorky\s+(\d+)\s*x\s*(\d+)\b(?:.*,\s*(1)$)?", re.IGNORECASE)
_MOVE = re.compile(r"(-?\d{1,9})\s*,\s*(-?\d{1,9})(?:\s*,\s*-?\d*)?")
_ERROR_CODE = re.compile(r"-?\d+")
_TOURNAMENT = re.compile(r"[012],(\D.*)")
# Piskvork calls a person “homo-1”, and an engine by its file.
_NAME_DECORATION = re.compile(r'^homo-\d$|^pbrain-|\.(?:zip|exe)$|^"|"$', re.IGNORECASE)
_PLAIN_NAME = re.compile(r"(?!piskvorky|pbrain-|homo-)[^\W\d][^.,]*", re.IGNORECASE)
_STONES_BEFORE_CHOICES = (3, 5)


def take_game(window: TextWindow) -> ParsedGame | None:
    line, text = window.line, window.take_until(_NEXT_GAME)
    if SIGNATURE.match(text) or any(_MOVE.fullmatch(row.strip()) for row in text.split("\n")):
        return _parse_game(line, text).verify()
    return None


def write(record: Mapping[str, Any], header: ExportHeader) -> str:
    game = foreign_game.convert_record(record, header)
    if game.setup:
        message = gettext_noop("PSQ cannot hold a match that starts from a position; choose SGF")
        raise Refusal("format_too_narrow", message)
    choices = [move for move in game.moves if move in list(Choice)]
    stones = [foreign_game.to_top_left(move) for move in game.moves if move not in choices]
    notes = ["Teahouse", *([str(header.day)] if header.day else []), game.rules[0]]
    if game.opening != "none":
        notes += [game.opening, *choices]
    if game.result:
        notes.append(str(game.result))
    winner = game.result.winner if game.result else None
    lines = [
        f"Piskvorky {GRID.size}x{GRID.size}, 0:0, 0",
        *(f"{column + 1},{row + 1},0" for column, row in stones),
        _format_name(game.names[0] or "Black"),
        _format_name(game.names[1] or "White"),
        "-1",
        f"{0 if winner is None else winner + 1},{'; '.join(notes)}",
    ]
    return "\r\n".join(lines) + "\r\n"


def _format_name(name: str) -> str:
    """Quote a name that could be read as a move, a code, a header or an engine to start."""
    name = " ".join(name.split())
    return name if _PLAIN_NAME.fullmatch(name) else f'"{name}"'


def _parse_game(line: int, text: str) -> ForeignGame:
    header, *rows = (row.strip() for row in text.split("\n"))
    if not (size := _HEADER.match(header)):
        message = gettext_noop("broken PSQ: a game starts with a line such as “Piskvorky 15x15”")
        raise UnreadableFile(line, message)
    foreign_game.validate_size(line, size[1], size[2])
    game, has_code = ForeignGame(line), False
    after_moves: tuple[int, str] | None = None
    names: list[str] = []
    for number, row in enumerate(rows, start=line + 1):
        if move := _MOVE.fullmatch(row):
            if after_moves:
                raise _not_a_move_error(*after_moves)
            _add_move(game, number, move)
        elif has_code and (tournament := _TOURNAMENT.fullmatch(row)):
            _apply_tournament_name(game, number, tournament[1].lower())
        elif re.match(r"\d++[,;\s]++\d|\d*+\s*+,", row):
            raise _not_a_move_error(number, row)
        elif row:
            after_moves = after_moves or (number, row)
            has_code = has_code or bool(_ERROR_CODE.fullmatch(row))
            names += [] if has_code else [_NAME_DECORATION.sub("", row)]
    if len(names) == 2:
        # The header's last number tells which of the two moved first.
        game.names = (names[1], names[0]) if size[3] else (names[0], names[1])
    return game


def _add_move(game: ForeignGame, line: int, move: re.Match[str]) -> None:
    if game.move_error:
        return
    point = foreign_game.from_top_left(int(move[1]) - 1, int(move[2]) - 1)
    if point is None:
        game.move_error = foreign_game.off_board_error(line, f"{move[1]},{move[2]}")
    else:
        game.moves.append(GRID.name(point))


def _apply_tournament_name(game: ForeignGame, line: int, tournament: str) -> None:
    game.set_rule_from_text(line, tournament)
    name, *notes = (note.strip() for note in tournament.split(";"))
    if name != "teahouse" or not notes:
        return
    game.opening = "swap2" if "swap2" in notes else "none"
    game.result = Result.read(notes[-1])
    choices = [note for note in notes if note in list(Choice)]
    for earlier, (stones, choice) in enumerate(zip(_STONES_BEFORE_CHOICES, choices, strict=False)):
        if len(game.moves) >= stones + earlier:
            game.moves.insert(stones + earlier, choice)


def _not_a_move_error(line: int, text: str) -> UnreadableFile:
    message = gettext_noop("broken PSQ: “%(text)s” is not a move such as “8,8,0”")
    return UnreadableFile(line, message, text=text[:20])
