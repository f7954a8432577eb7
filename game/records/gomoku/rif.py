"""Read RenjuNet's .rif: XML that lists rules and players, and then games that refer to them.

Each element is cut out and parsed alone. That streams a file of any length, and keeps a broken game
from affecting the others. It also hides the DOCTYPE from the parser, so no entity is ever declared.
"""

import re
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.parsers.expat import ErrorString

from game.records.gomoku import foreign_game, movetext
from game.records.gomoku.foreign_game import ForeignGame, Result
from game.records.parsed_game import MAX_NAME_LENGTH, ParsedGame, UnreadableFile
from game.records.text_input import TextWindow
from game.rules.refusal import gettext_noop

SIGNATURE = re.compile(r"^[ \t]*+<(?:\?xml|database|games?)[\s>]", re.MULTILINE)
MAX_LISTED = 200_000
"""The most players and rules, together, in a file. They are all kept in memory."""

_START = re.compile(r"<(?:(game|player|rule|move)(?=[\s/>])|!--)")
_ELEMENT_START = re.compile(r"<(?:game|player|rule)[\s/>]")
_COMMENT_END = re.compile("-->")
_EMPTY_ELEMENT = re.compile(r"""<(?:[^<>"'/]++|"[^"<]*+"|'[^'<]*+')*+/>""")
_KEPT_ATTRIBUTES = {"player": ("name", "surname"), "rule": ("category",)}
# A <rule>'s name is that of its opening. Its category says what wins.
_RULES_BY_CATEGORY = {"1": ("renju",), "2": ("standard", "freestyle")}
_RESULTS = {"1": Result(0, None), "0": Result(1, None), "0.5": Result(None, "agreement")}


def read(window: TextWindow) -> Iterator[ParsedGame | UnreadableFile]:
    listed: dict[tuple[str, str | None], str] = {}
    has_games = False
    while window.peek():
        line, start = window.line, _START.match(window.text, window.pos)
        if not (start and start[1]):
            window.skip_to(_COMMENT_END if start else _START)
            continue
        has_games |= start[1] in ("game", "move")
        try:
            element = _take_element(window, start[1])
            if element.tag == "game":
                yield _parse_game(line, element, listed).verify()
            elif element.tag == "move":
                yield UnreadableFile(line, gettext_noop("broken XML: a <move> is in no <game>"))
            else:
                value = " ".join(filter(None, map(element.get, _KEPT_ATTRIBUTES[element.tag])))
                listed[element.tag, element.get("id", "")[:20]] = value[:MAX_NAME_LENGTH]
        except UnreadableFile as error:
            yield error
        if len(listed) > MAX_LISTED:
            message = gettext_noop("a RIF file may list at most %(limit)d players and rules")
            raise UnreadableFile(line, message, limit=MAX_LISTED)
    if not has_games:
        message = gettext_noop("it is XML, but has no <game> as in RenjuNet's RIF")
        yield UnreadableFile(None, message)


def _take_element(window: TextWindow, tag: str) -> ElementTree.Element:
    line = window.line
    if empty := _EMPTY_ELEMENT.match(window.text, window.pos, window.pos + window.max_bytes):
        window.move_to(empty.end())
        text = empty[0]
    else:
        end = re.compile(rf"(?<=</{tag}>)|{_ELEMENT_START.pattern}")
        text = window.take_until(end)
    try:
        return ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        message = gettext_noop("broken XML: %(detail)s")
        line += error.position[0] - 1
        raise UnreadableFile(line, message, detail=ErrorString(error.code)) from None


def _parse_game(
    line: int, element: ElementTree.Element, listed: dict[tuple[str, str | None], str]
) -> ForeignGame:
    black, white = (listed.get(("player", element.get(side)), "") for side in ("black", "white"))
    game = ForeignGame(line, names=(black, white))
    rule = listed.get(("rule", element.get("rule")), "")
    game.rules = _RULES_BY_CATEGORY.get(rule, foreign_game.RENJU_FIRST)
    game.moves = movetext.split_words(element.findtext("move", ""))
    game.result = _RESULTS.get(element.get("bresult", "").strip())
    return game
