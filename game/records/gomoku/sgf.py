"""SGF, FF[4] with GM[4]. A point is two letters, column then row, from “aa” at the top left.

Renju's programs also write GM[5], or Go's GM[1], and some leave out SZ.
SGF knows no swap2, so two private properties hold it: XO the opening, and XC each choice.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import product
from typing import Any

from game.records.format import ExportHeader
from game.records.gomoku import sgf_syntax, transcript
from game.records.gomoku.sgf_syntax import Property
from game.records.gomoku.transcript import Result, Transcript
from game.records.parsed import FileError, ParsedGame, UnreadableFile
from game.records.text import TextWindow
from game.records.verifier import Legal
from game.rules.boards import BLACK, COLOURS, WHITE, Colour, Point
from game.rules.gomoku.lines import GRID
from game.rules.gomoku.state import Choice
from game.rules.refusal import gettext_noop

SIGN = sgf_syntax.TREE

_GO, _GAME_NUMBERS = "1", ("1", "4", "5")
_MOVES = ("B", "W")
_SETUP = {"AB": BLACK, "AW": WHITE, "AE": None}
_MOST_SETUP_VALUES = len(_SETUP) * len(GRID.points)
# Editors that were made for Go fill in the last two by themselves.
_NO_RULE_IN_PARTICULAR = re.compile(r"(?:gomoku|五子棋|swap2|japanese|chinese|\W)*", re.IGNORECASE)
# ORC has the rule at the end of the game's name, after the players'.
_RULE_IN_NAME = re.compile(r":([^:]{1,40}) rules?\Z", re.IGNORECASE)
_SIGNS_OF_GO = {"RE": r"[BW]\+\d+\.0*+[1-9]\d*", "HA": "[2-9]", "TB": ".+", "TW": ".+"}
# Without SZ, Go's board is 19×19.
_SIGNS_OF_GO_WITHOUT_SIZE = {
    **dict.fromkeys((*_MOVES, *_SETUP), "[p-s].|.[p-s]"),
    "KM": r"[1-9][\d.]*|0\.5",
    "RU": "(?i)japanese|chinese",
}


def read(window: TextWindow) -> Iterator[ParsedGame | UnreadableFile]:
    while window.peek():
        line = window.line
        try:
            if SIGN.match(window.text, window.at):
                yield _take_game(window)
            # Words around games are customary, but a property there has lost its game.
            elif "[" in (between := window.take_until(SIGN)):
                yield sgf_syntax.unexpected(line, between)
                if not sgf_syntax.ROOT.match(window.text, window.at):
                    window.skip_to(sgf_syntax.ROOT)
        except UnreadableFile as fault:
            yield fault


def write(record: Mapping[str, Any], header: ExportHeader) -> str:
    game = transcript.transcribe(record, header)
    text = f"(;FF[4]GM[4]CA[UTF-8]SZ[{GRID.size}]RU[{game.rules[0].title()}]"
    for name, value in (("PB", game.names[0]), ("PW", game.names[1]), ("DT", header.day)):
        text += f"{name}[{sgf_syntax.escape(str(value))}]" if value else ""
    if game.opening != "none":
        text += f"XO[{game.opening}]"
    if game.result:
        text += f"RE[{game.result}]"
    colour = COLOURS.index(game.setup.get("turn", "black"))
    if game.setup:
        for name, stones in (("AB", game.setup["black"]), ("AW", game.setup["white"])):
            text += name + "".join(map(_value, stones.split())) if stones else ""
        text += f"PL[{_MOVES[colour]}]"
    for move in game.moves:
        if move in list(Choice):
            text += f"XC[{move}]"
        else:
            text += f"\n;{_MOVES[colour]}{_value(move)}"
            colour = 1 - colour
    return text + ")\n"


def _value(name: str) -> str:
    column, row = transcript.to_top_left(name)
    return f"[{chr(ord('a') + column)}{chr(ord('a') + row)}]"


def _take_game(window: TextWindow) -> ParsedGame:
    line = window.line
    try:
        return _judge(line, sgf_syntax.take_tree(window))
    except UnreadableFile:
        window.skip_to(sgf_syntax.ROOT)
        raise
    except FileError as fault:
        return transcript.refused(line, fault)


def _judge(line: int, properties: list[Property]) -> ParsedGame:
    sign = _sign_of_go(properties)
    if sign is None:
        return _transcript(line, properties).entry()
    # An editor that was made for Go may fill in such things, so a five on the board outweighs them.
    with suppress(FileError):
        entry = _transcript(line, properties).entry()
        is_over = isinstance(entry.verdict, Legal) and entry.verdict.scores
        if is_over and "ending" not in entry.record:
            return entry
    cause = gettext_noop("%(sign)s marks a game of Go, and Teahouse reads Gomoku on 15×15")
    raise FileError(sign.line, cause, sign=f"{sign.name}[{sign.value[:12]}]")


def _sign_of_go(properties: list[Property]) -> Property | None:
    values = {each.name: each.value for each in properties}
    if values.get("GM", _GO) != _GO:
        return None
    signs = _SIGNS_OF_GO | ({"SZ": "9|13|19"} if "SZ" in values else _SIGNS_OF_GO_WITHOUT_SIZE)
    found = (p for p in properties if p.name in signs and re.fullmatch(signs[p.name], p.value))
    return next(found, None)


def _transcript(line: int, properties: list[Property]) -> Transcript:
    game = Transcript(line)
    # RU has the last word on the rule.
    for each in sorted(properties, key=lambda each: each.name == "RU"):
        _note(game, each)
    start = next((i for i, each in enumerate(properties) if each.name in _MOVES), len(properties))
    colour = _set_up(game, properties[:start], properties[start : start + 1])
    try:
        for each in properties[start:]:
            if each.name in _SETUP:
                raise FileError(each.line, gettext_noop("stones are added or removed in mid-game"))
            if each.name == "XC":
                game.moves.append(each.value)
            elif each.name in _MOVES:
                game.moves.append(_move(each, colour))
                colour = 1 - colour
    except FileError as fault:
        game.bad_move = fault
    return game


def _note(game: Transcript, found: Property) -> None:
    line, value = found.line, found.value
    match found.name:
        case "GM" if value not in _GAME_NUMBERS:
            cause = gettext_noop("GM[%(number)s] is another game; Gomoku is GM[4]")
            raise FileError(line, cause, number=value[:9])
        case "SZ":
            transcript.check_size(line, *value.split(":"))
        case "RU":
            if not (game.name_rule(line, value) or _NO_RULE_IN_PARTICULAR.fullmatch(value)):
                raise transcript.other_rule(line, value)
        case "GN" if named := _RULE_IN_NAME.search(value):
            game.name_rule(line, named[1])
        case "PB":
            game.names = value, game.names[1]
        case "PW":
            game.names = game.names[0], value
        case "XO":
            game.opening = value.lower()
        case "RE":
            game.result = Result.read(value)


def _set_up(game: Transcript, properties: list[Property], first_move: list[Property]) -> Colour:
    """Return the colour that moves first."""
    board: dict[Point, Colour | None] = {}
    turn = None
    stones = [each for each in properties if each.name in _SETUP]
    if len(stones) > _MOST_SETUP_VALUES:
        raise FileError(
            game.line, gettext_noop("the set-up has more stones than the board has points")
        )
    for each in properties:
        if each.name in _SETUP:
            board |= dict.fromkeys(_rectangle(each), _SETUP[each.name])
        elif each.name == "PL":
            turn = WHITE if each.value.upper() in ("W", "2") else BLACK
    black, white = (sorted(p for p in board if board[p] == colour) for colour in (BLACK, WHITE))
    if not (black or white) and (turn is None or (turn == BLACK and game.opening == "none")):
        return BLACK
    if turn is None:
        turn = _MOVES.index(first_move[0].name) if first_move else int(len(black) > len(white))
    game.setup = {
        "black": " ".join(GRID.names(black)),
        "white": " ".join(GRID.names(white)),
        "turn": COLOURS[turn],
    }
    return turn


def _move(move: Property, colour: Colour) -> str:
    if move.name != _MOVES[colour]:
        raise transcript.out_of_turn(move.line, f"{move.name}[{move.value[:9]}]")
    return "pass" if move.value.lower() in ("", "tt") else GRID.name(_point(move.line, move.value))


def _rectangle(found: Property) -> list[Point]:
    """Read one point, or two corners such as “aa:cc”."""
    if not found.value:
        return []
    corners = [divmod(_point(found.line, text), GRID.size) for text in found.value.split(":", 1)]
    rows, columns = (range(min(ends), max(ends) + 1) for ends in zip(*corners, strict=True))
    return [row * GRID.size + column for row, column in product(rows, columns)]


def _point(line: int, text: str) -> Point:
    # Capitals stand for lines 27 to 52, so on this board they can only be a change of case.
    offsets = [ord(letter) - ord("a") for letter in text[:3].lower()]
    point = transcript.from_top_left(*offsets) if len(offsets) == 2 else None
    if point is None:
        raise transcript.off_board(line, text)
    return point
