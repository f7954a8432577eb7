"""PlayOK's PGN: exactly five, with swap2. “Black” is whoever opened, and so seat 0."""

import re
from collections.abc import Iterator

from game.records.gomoku import movetext, transcript
from game.records.gomoku.transcript import Transcript
from game.records.parsed import FileError, ParsedGame, UnreadableFile
from game.records.text import TextWindow
from game.records.verifier import Legal
from game.rules.refusal import gettext_noop

SIGN = re.compile(r'^[ \t]*\[[ \t]*[a-z]+[ \t]*"', re.IGNORECASE | re.MULTILINE)

_GOMOKU = "61"
# PlayOK does not escape the quotes in a value.
_TAG = re.compile(r'\[[ \t]*+(\w++)[ \t]*+"([^\n]{0,255}?)"[ \t]*+\]\s*+')
_START = re.compile(r"\[|\b1\.\s*[a-z]\d", re.IGNORECASE)
_COMMENT = re.compile(r"\{[^{}]*+\}|;[^\n]*+|^%[^\n]*+|\$\d++|[!?]++", re.MULTILINE)
_VARIATION = re.compile(r"\([^()]*+\)")
_DEEPEST_VARIATION = 8
# A game ends with its result, or else where the next one's first tag is.
_NEXT_GAME = re.compile(
    r'\[event[ \t]*"|(?:(?<=\s[01]-[01])|(?<=\s1/2-1/2)|(?<=\s\*))\s++(?=\[|1\.)', re.IGNORECASE
)


def read(window: TextWindow) -> Iterator[ParsedGame | UnreadableFile]:
    while window.peek():
        line = window.line
        try:
            _tags, end = _read_tags(window.text, window.at)
            text = window.take_until(_NEXT_GAME, at_least=max(end - window.at, 1))
            # What comes before a game's start is a title.
            if start := _START.search(text):
                yield _entry(line + text.count("\n", 0, start.start()), text[start.start() :])
        except UnreadableFile as fault:
            yield fault
        except FileError as fault:
            yield transcript.refused(line, fault)


def _read_tags(text: str, at: int) -> tuple[dict[str, str], int]:
    """Also return where they end. A tag that comes again is the next game's."""
    tags: dict[str, str] = {}
    while (tag := _TAG.match(text, at)) and tag[1].lower() not in tags:
        tags[tag[1].lower()], at = tag[2].strip(), tag.end()
    return tags, at


def _entry(line: int, text: str) -> ParsedGame:
    tags, at = _read_tags(text, 0)
    if text.startswith("[", at):
        cause = gettext_noop('broken PGN: a tag must look like [Name "value"]')
        raise UnreadableFile(line + text.count("\n", 0, at), cause)
    kind, *size = tags.get("gametype", _GOMOKU).split(",")
    if kind.strip() != _GOMOKU:
        cause = gettext_noop("GameType %(number)s is another game; Gomoku is 61")
        raise FileError(line, cause, number=kind[:9])
    transcript.check_size(line, *size[:1])
    words, written = movetext.split_result(_main_line(text[at:]))
    tagged = tags.get("result", "*")
    if written and len({written, tagged} & movetext.RESULTS.keys() - {"*"}) > 1:
        cause = gettext_noop("the Result tag says %(tagged)s, but the moves end in %(written)s")
        raise FileError(line, cause, tagged=tagged, written=written)
    result = movetext.RESULTS.get(tagged) or movetext.RESULTS.get(written or "*")
    moves = movetext.moves_of(words, is_swap2=True)
    game = Transcript(line, ("standard",), "swap2", moves=moves, result=result)
    game.names = tags.get("black", "").strip("?"), tags.get("white", "").strip("?")
    game.names_by_colour = False
    entry = game.entry()
    ended_off_board = entry.verdict == Legal(None) or "ending" in entry.record
    if (result or not words) and not written and ended_off_board:
        cause = gettext_noop("broken PGN: the moves stop short of the result")
        raise UnreadableFile(line + text.rstrip().count("\n"), cause)
    return entry


def _main_line(text: str) -> list[str]:
    text = _COMMENT.sub(" ", text)
    for _depth in range(_DEEPEST_VARIATION):
        text = _VARIATION.sub(" ", text)
    return movetext.words_of(text)
