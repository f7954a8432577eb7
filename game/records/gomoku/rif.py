"""RenjuNet's .rif: XML that lists rules and players, and then games that refer to them.

Each element is cut out and parsed alone. So a file of any length is streamed, a broken game spoils
no other, and the parser never sees a DOCTYPE, which alone can declare entities or name a file.
"""

import re
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.parsers.expat import ErrorString

from game.records.gomoku import movetext, transcript
from game.records.gomoku.transcript import Result, Transcript
from game.records.parsed import MAX_NAME_LENGTH, FileError, ParsedGame, UnreadableFile
from game.records.text import TextWindow
from game.rules.refusal import gettext_noop

SIGN = re.compile(r"^[ \t]*+<(?:\?xml|database|games?)[\s>]", re.MULTILINE)
MAX_LISTED = 200_000
"""Players and rules together, which are all kept in memory."""

_START = re.compile(r"<(?:(game|player|rule|move)(?=[\s/>])|!--)")
_ELEMENT_START = re.compile(r"<(?:game|player|rule)[\s/>]")
_COMMENT_END = re.compile("-->")
_EMPTY_ELEMENT = re.compile(r"""<(?:[^<>"'/]++|"[^"<]*+"|'[^'<]*+')*+/>""")
_KEPT = {"player": ("name", "surname"), "rule": ("category",)}
# A rule's name is that of an opening. Only its category tells what wins.
_CATEGORIES = {"1": ("renju",), "2": ("standard", "freestyle")}
_RESULTS = {"1": Result(0, None), "0": Result(1, None), "0.5": Result(None, "agreement")}


def read(window: TextWindow) -> Iterator[ParsedGame | UnreadableFile]:
    listed: dict[tuple[str, str | None], str] = {}
    has_games = False
    while window.peek():
        line, start = window.line, _START.match(window.text, window.at)
        if not (start and start[1]):
            window.skip_to(_COMMENT_END if start else _START)
            continue
        has_games |= start[1] in ("game", "move")
        try:
            element = _take_element(window, start[1])
            if element.tag == "game":
                yield _transcript(line, element, listed).entry()
            elif element.tag == "move":
                yield UnreadableFile(line, gettext_noop("broken XML: a <move> is in no <game>"))
            else:
                value = " ".join(filter(None, map(element.get, _KEPT[element.tag])))
                listed[element.tag, element.get("id", "")[:20]] = value[:MAX_NAME_LENGTH]
        except UnreadableFile as fault:
            yield fault
        except FileError as fault:
            yield transcript.refused(line, fault)
        if len(listed) > MAX_LISTED:
            cause = gettext_noop("a RIF file may list at most %(limit)d players and rules")
            raise UnreadableFile(line, cause, limit=MAX_LISTED)
    if not has_games:
        yield UnreadableFile(
            None, gettext_noop("it is XML, but has no <game> as in RenjuNet's RIF")
        )


def _take_element(window: TextWindow, tag: str) -> ElementTree.Element:
    line = window.line
    if empty := _EMPTY_ELEMENT.match(window.text, window.at, window.at + window.max_bytes):
        window.move_to(empty.end())
        text = empty[0]
    else:
        end = re.compile(rf"(?<=</{tag}>)|{_ELEMENT_START.pattern}")
        text = window.take_until(end)
    try:
        return ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        cause = gettext_noop("broken XML: %(detail)s")
        line += error.position[0] - 1
        raise UnreadableFile(line, cause, detail=ErrorString(error.code)) from None


def _transcript(
    line: int, element: ElementTree.Element, listed: dict[tuple[str, str | None], str]
) -> Transcript:
    black, white = (listed.get(("player", element.get(side)), "") for side in ("black", "white"))
    game = Transcript(line, names=(black, white))
    rule = listed.get(("rule", element.get("rule")), "")
    game.rules = _CATEGORIES.get(rule, transcript.RENJU_FIRST)
    game.moves = movetext.words_of(element.findtext("move", ""))
    game.result = _RESULTS.get(element.get("bresult", "").strip())
    return game
