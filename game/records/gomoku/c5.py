"""Read the format of the Chinese computer games contest, whose code for Gomoku is “C5”.

    {[C5][Black][White][result][date and place][event];B(H,8);W(H,9)MARK[1]}

It has no field for a rule. The contest plays Renju, but programs use the format for any rule.
"""

import re

from game.records.gomoku import foreign_game
from game.records.gomoku.foreign_game import ForeignGame, Result
from game.records.gomoku.movetext import MAX_WORDS
from game.records.parsed_game import FileError, ParsedGame, UnreadableFile
from game.records.text_input import TextWindow
from game.rules.refusal import gettext_noop

SIGNATURE = re.compile(r"\{\s*+[\[{]\s*+([a-z]\w{0,8})\s*+[\]}]", re.IGNORECASE)

_GAME_BOUNDARY = re.compile(rf"{SIGNATURE.pattern}|(?<=[)）;；\]\s]\}})", re.IGNORECASE)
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


def take_game(window: TextWindow) -> ParsedGame | None:
    line, text = window.line, window.take_until(_GAME_BOUNDARY)
    if signature := SIGNATURE.match(text):
        return _parse_game(line, text, signature).verify()
    # Text between games is a title or a note, unless it holds a move.
    if _STRAY_MOVE.search(text):
        raise UnreadableFile(line, gettext_noop("broken C5: a game starts with “{[C5]”"))
    return None


def _parse_game(line: int, text: str, signature: re.Match[str]) -> ForeignGame:
    if signature[1].upper() != "C5":
        message = gettext_noop("%(code)s is another game; Gomoku is C5")
        raise FileError(line, message, code=signature[1])
    fields, pos = [], signature.end()
    while field := _FIELD.match(text, pos):
        fields.append(field[1].strip())
        pos = field.end()
    black, white, result, *_rest = *fields, "", "", ""
    game = ForeignGame(line, foreign_game.RENJU_FIRST, names=(black, white))
    game.result = next((_RESULTS[key] for key in _RESULTS if re.fullmatch(key, result)), None)
    while move := _MOVE.match(text, pos):
        if not game.move_error and len(game.moves) < MAX_WORDS:
            _add_move(game, line + text.count("\n", 0, move.start(1)), move)
        pos = move.end()
    if not _END.match(text, pos):
        raise _syntax_error(line, text, pos)
    return game


def _add_move(game: ForeignGame, line: int, move: re.Match[str]) -> None:
    colour, column, row = move.groups()
    if colour.upper() == "BW"[len(game.moves) % 2]:
        game.moves.append(f"{column.lower()}{row}")
    else:
        game.move_error = foreign_game.out_of_turn_error(line, f"{colour}({column},{row})")


def _syntax_error(line: int, text: str, pos: int) -> UnreadableFile:
    if not (rest := text[pos:].lstrip("; \t\n")).strip():
        return UnreadableFile(line, gettext_noop("broken C5: the game lacks its closing “}”"))
    message = gettext_noop("broken C5: “%(text)s” is not a move such as “B(H,8)”")
    line += text.count("\n", 0, len(text) - len(rest))
    return UnreadableFile(line, message, text=rest.partition(";")[0].strip()[:20])
