"""Read PlayOK's PGN. Its rule is exactly five, with swap2. Its “Black” is the opener: seat 0."""

import re

from game.records.gomoku import foreign_game, movetext
from game.records.gomoku.foreign_game import ForeignGame
from game.records.parsed_game import FileError, ParsedGame, UnreadableFile
from game.records.text_input import TextWindow
from game.records.verifier import Legal
from game.rules.refusal import gettext_noop

SIGNATURE = re.compile(r'^[ \t]*\[[ \t]*[a-z]+[ \t]*"', re.IGNORECASE | re.MULTILINE)

_GOMOKU = "61"
# PlayOK does not escape the quotes in a value.
_TAG = re.compile(r'\[[ \t]*+(\w++)[ \t]*+"([^\n]{0,255}?)"[ \t]*+\]\s*+')
_START = re.compile(r"\[|\b1\.\s*[a-z]\d", re.IGNORECASE)
_COMMENT = re.compile(r"\{[^{}]*+\}|;[^\n]*+|^%[^\n]*+|\$\d++|[!?]++", re.MULTILINE)
_VARIATION = re.compile(r"\([^()]*+\)")
_MAX_VARIATION_DEPTH = 8
# A game ends with its result, or else where the next one's first tag is.
_NEXT_GAME = re.compile(
    r'\[event[ \t]*"|(?:(?<=\s[01]-[01])|(?<=\s1/2-1/2)|(?<=\s\*))\s++(?=\[|1\.)', re.IGNORECASE
)


def take_game(window: TextWindow) -> ParsedGame | None:
    line = window.line
    _tags, end = _read_tags(window.text, window.pos)
    text = window.take_until(_NEXT_GAME, at_least=max(end - window.pos, 1))
    # Any text before the game's start is a title.
    if start := _START.search(text):
        return _parse_game(line + text.count("\n", 0, start.start()), text[start.start() :])
    return None


def _read_tags(text: str, pos: int) -> tuple[dict[str, str], int]:
    """Return the tags, and the position after them. A repeated tag belongs to the next game."""
    tags: dict[str, str] = {}
    while (tag := _TAG.match(text, pos)) and tag[1].lower() not in tags:
        tags[tag[1].lower()], pos = tag[2].strip(), tag.end()
    return tags, pos


def _parse_game(line: int, text: str) -> ParsedGame:
    tags, pos = _read_tags(text, 0)
    if text.startswith("[", pos):
        message = gettext_noop('broken PGN: a tag must look like [Name "value"]')
        raise UnreadableFile(line + text.count("\n", 0, pos), message)
    kind, *size = tags.get("gametype", _GOMOKU).split(",")
    if kind.strip() != _GOMOKU:
        message = gettext_noop("GameType %(number)s is another game; Gomoku is 61")
        raise FileError(line, message, number=kind[:9])
    foreign_game.validate_size(line, *size[:1])
    words, written = movetext.split_result(_read_main_line(text[pos:]))
    tagged = tags.get("result", "*")
    if written and len({written, tagged} & movetext.RESULTS.keys() - {"*"}) > 1:
        message = gettext_noop("the Result tag says %(tagged)s, but the moves end in %(written)s")
        raise FileError(line, message, tagged=tagged, written=written)
    result = movetext.RESULTS.get(tagged) or movetext.RESULTS.get(written or "*")
    moves = movetext.words_to_moves(words, is_swap2=True)
    game = ForeignGame(line, ("standard",), "swap2", moves=moves, result=result)
    game.names = tags.get("black", "").strip("?"), tags.get("white", "").strip("?")
    game.names_by_colour = False
    parsed = game.verify()
    ended_off_board = parsed.verdict == Legal(None) or "ending" in parsed.record
    if (result or not words) and not written and ended_off_board:
        message = gettext_noop("broken PGN: the moves stop short of the result")
        raise UnreadableFile(line + text.rstrip().count("\n"), message)
    return parsed


def _read_main_line(text: str) -> list[str]:
    text = _COMMENT.sub(" ", text)
    for _depth in range(_MAX_VARIATION_DEPTH):
        text = _VARIATION.sub(" ", text)
    return movetext.split_words(text)
