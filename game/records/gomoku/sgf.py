"""Read and write SGF (FF[4], GM[4]). A point is a column and a row, from “aa” at the top left.

Renju's programs also write GM[5], or Go's GM[1], and some leave out SZ.
SGF has no swap2, so two private properties hold it: XO for the opening, and XC for each choice.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import product
from typing import Any

from game.records.format import ExportHeader
from game.records.gomoku import foreign_game, sgf_syntax
from game.records.gomoku.foreign_game import ForeignGame, Result
from game.records.gomoku.sgf_syntax import Property
from game.records.parsed_game import FileError, ParsedGame, UnreadableFile
from game.records.text_input import TextWindow
from game.records.verifier import Legal
from game.rules.boards import BLACK, COLOURS, WHITE, Colour, Point
from game.rules.gomoku.lines import GRID
from game.rules.gomoku.state import Choice
from game.rules.refusal import gettext_noop

SIGNATURE = sgf_syntax.TREE

_GO, _GAME_NUMBERS = "1", ("1", "4", "5")
_MOVE_NAMES = ("B", "W")
_SETUP_COLOURS = {"AB": BLACK, "AW": WHITE, "AE": None}
_MAX_SETUP_VALUES = len(_SETUP_COLOURS) * len(GRID.points)
# RU values that name no Gomoku rule. Go editors write “Japanese” or “Chinese” by default.
_UNSPECIFIC_RULE = re.compile(r"(?:gomoku|五子棋|swap2|japanese|chinese|\W)*", re.IGNORECASE)
# The ORC server puts the rule at the end of the game's name (GN), after the players.
_RULE_IN_NAME = re.compile(r":([^:]{1,40}) rules?\Z", re.IGNORECASE)
_GO_MARKERS = {"RE": r"[BW]\+\d+\.0*+[1-9]\d*", "HA": "[2-9]", "TB": ".+", "TW": ".+"}
# Without SZ, Go's board is 19×19.
_GO_MARKERS_WITHOUT_SIZE = {
    **dict.fromkeys((*_MOVE_NAMES, *_SETUP_COLOURS), "[p-s].|.[p-s]"),
    "KM": r"[1-9][\d.]*|0\.5",
    "RU": "(?i)japanese|chinese",
}


def take_game(window: TextWindow) -> ParsedGame | None:
    line = window.line
    if SIGNATURE.match(window.text, window.pos):
        try:
            return _verify_unless_go(line, sgf_syntax.take_tree(window))
        except UnreadableFile:
            window.skip_to(sgf_syntax.ROOT)
            raise
    # Text between games is allowed, unless it holds a property.
    if "[" in (between := window.take_until(SIGNATURE)):
        if not sgf_syntax.ROOT.match(window.text, window.pos):
            window.skip_to(sgf_syntax.ROOT)
        raise sgf_syntax.unexpected_text_error(line, between)
    return None


def write(record: Mapping[str, Any], header: ExportHeader) -> str:
    game = foreign_game.convert_record(record, header)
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
            text += name + "".join(map(_format_point, stones.split())) if stones else ""
        text += f"PL[{_MOVE_NAMES[colour]}]"
    for move in game.moves:
        if move in list(Choice):
            text += f"XC[{move}]"
        else:
            text += f"\n;{_MOVE_NAMES[colour]}{_format_point(move)}"
            colour = 1 - colour
    return text + ")\n"


def _format_point(name: str) -> str:
    column, row = foreign_game.to_top_left(name)
    return f"[{chr(ord('a') + column)}{chr(ord('a') + row)}]"


def _verify_unless_go(line: int, properties: list[Property]) -> ParsedGame:
    marker = _find_go_marker(properties)
    if marker is None:
        return _parse_game(line, properties).verify()
    # A Go editor may write these markers by default, so a game won by five in a row still counts.
    with suppress(FileError):
        parsed = _parse_game(line, properties).verify()
        is_over = isinstance(parsed.verdict, Legal) and parsed.verdict.scores
        if is_over and "ending" not in parsed.record:
            return parsed
    message = gettext_noop("%(sign)s marks a game of Go, and Teahouse reads Gomoku on 15×15")
    raise FileError(marker.line, message, sign=f"{marker.name}[{marker.value[:12]}]")


def _find_go_marker(properties: list[Property]) -> Property | None:
    values = {prop.name: prop.value for prop in properties}
    if values.get("GM", _GO) != _GO:
        return None
    markers = _GO_MARKERS | ({"SZ": "9|13|19"} if "SZ" in values else _GO_MARKERS_WITHOUT_SIZE)
    candidates = (prop for prop in properties if prop.name in markers)
    return next((p for p in candidates if re.fullmatch(markers[p.name], p.value)), None)


def _parse_game(line: int, properties: list[Property]) -> ForeignGame:
    game = ForeignGame(line)
    # Apply RU last, so that it overrides a rule named in GN.
    for prop in sorted(properties, key=lambda prop: prop.name == "RU"):
        _apply_property(game, prop)
    start = next((i for i, p in enumerate(properties) if p.name in _MOVE_NAMES), len(properties))
    colour = _apply_setup(game, properties, start)
    try:
        for prop in properties[start:]:
            if prop.name in _SETUP_COLOURS:
                raise FileError(prop.line, gettext_noop("stones are added or removed in mid-game"))
            if prop.name == "XC":
                game.moves.append(prop.value)
            elif prop.name in _MOVE_NAMES:
                game.moves.append(_parse_move(prop, colour))
                colour = 1 - colour
    except FileError as error:
        game.move_error = error
    return game


def _apply_property(game: ForeignGame, prop: Property) -> None:
    line, value = prop.line, prop.value
    match prop.name:
        case "GM" if value not in _GAME_NUMBERS:
            message = gettext_noop("GM[%(number)s] is another game; Gomoku is GM[4]")
            raise FileError(line, message, number=value[:9])
        case "SZ":
            foreign_game.validate_size(line, *value.split(":"))
        case "RU":
            if not (game.set_rule_from_text(line, value) or _UNSPECIFIC_RULE.fullmatch(value)):
                raise foreign_game.unsupported_rule_error(line, value)
        case "GN" if named := _RULE_IN_NAME.search(value):
            game.set_rule_from_text(line, named[1])
        case "PB":
            game.names = value, game.names[1]
        case "PW":
            game.names = game.names[0], value
        case "XO":
            game.opening = value.lower()
        case "RE":
            game.result = Result.read(value)


def _apply_setup(game: ForeignGame, properties: list[Property], start: int) -> Colour:
    """Store the position set up before the first move, at `start`. Return the colour to move."""
    board: dict[Point, Colour | None] = {}
    turn = None
    if sum(prop.name in _SETUP_COLOURS for prop in properties[:start]) > _MAX_SETUP_VALUES:
        message = gettext_noop("the set-up has more stones than the board has points")
        raise FileError(game.line, message)
    for prop in properties[:start]:
        if prop.name in _SETUP_COLOURS:
            board |= dict.fromkeys(_parse_rectangle(prop), _SETUP_COLOURS[prop.name])
        elif prop.name == "PL":
            turn = WHITE if prop.value.upper() in ("W", "2") else BLACK
    black, white = ([p for p in board if board[p] == colour] for colour in (BLACK, WHITE))
    if not (black or white) and (turn is None or (turn == BLACK and game.opening == "none")):
        return BLACK
    if turn is None and start < len(properties):
        turn = _MOVE_NAMES.index(properties[start].name)
    elif turn is None:
        turn = WHITE if len(black) > len(white) else BLACK
    game.set_position(black, white, turn=turn)
    return turn


def _parse_move(move: Property, colour: Colour) -> str:
    if move.name != _MOVE_NAMES[colour]:
        raise foreign_game.out_of_turn_error(move.line, f"{move.name}[{move.value[:9]}]")
    is_pass = move.value.lower() in ("", "tt")
    return "pass" if is_pass else GRID.name(_parse_point(move.line, move.value))


def _parse_rectangle(prop: Property) -> list[Point]:
    """Return the points of a set-up value: one point, or two corners such as “aa:cc”."""
    if not prop.value:
        return []
    corners = [divmod(_parse_point(prop.line, xy), GRID.size) for xy in prop.value.split(":", 1)]
    rows, columns = (range(min(ends), max(ends) + 1) for ends in zip(*corners, strict=True))
    return [row * GRID.size + column for row, column in product(rows, columns)]


def _parse_point(line: int, text: str) -> Point:
    # In SGF, capitals mean lines 27 to 52. This board has none, so read them as lower case.
    offsets = [ord(letter) - ord("a") for letter in text[:3].lower()]
    point = foreign_game.from_top_left(*offsets) if len(offsets) == 2 else None
    if point is None:
        raise foreign_game.off_board_error(line, text)
    return point
