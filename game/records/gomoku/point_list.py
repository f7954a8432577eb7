"""Read plain lists of points, such as “h8 i9 j10”: one game a line, or one over several lines.

Engines and analysis boards run the points together, often after a label: “putpos h8i9j10”.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from game.records.gomoku import movetext
from game.records.gomoku.foreign_game import ForeignGame
from game.records.parsed_game import ParsedGame, UnreadableFile
from game.records.text_input import TextWindow
from game.records.verifier import Legal
from game.rules.notation import tidy
from game.rules.refusal import gettext_noop

_LINE_END = re.compile("\n")
_FIRST_MOVE = re.compile(r"[a-z]\d{1,2}")
_NUMBER = re.compile(r"\d{1,3}(?=[.): ])")
_QUOTES = str.maketrans("", "", "\"'“”")
# A label is one word, or several and a colon, before two or more points. A move such as “take
# black” is not a label, and nor are two letters, which may be a mistyped point.
_LABEL = re.compile(
    r"(?!take|place|pass|swap|black|white|[a-z]{2} [a-z]\d)"
    r"[^\W\d]{2}(?:(?:(?!\b[a-z]\d).){0,60}[:=] ?|[^\W\d]*+ )"
    r"(?=[a-z]\d\d?\W*[a-z]\d)"
)
_UNSPACED_POINTS = re.compile(r"(?:[a-z]\d\d?){3}")
_MAX_COLUMN_WIDTH = 2


@dataclass(slots=True)
class _PendingGame:
    """The lines read so far that seem to belong to one game."""

    first_line: int
    words: list[str]
    is_column: bool
    """Whether the first line had only one or two moves, as when moves run down the page."""
    unspaced_lines: list[tuple[int, list[str]]]
    """Each line's number and words, but only while every line is unspaced, like “h8i9j10”."""
    guessed_line: list[str] | None = None
    """The words of the last line that was added only because its moves were legal there."""

    def finish(self) -> list[ParsedGame | UnreadableFile]:
        parsed = _verify_words(self.first_line, self.words)
        # Trust a guess only if all the lines make a finished game, and that line alone does not.
        if self.guessed_line and (
            not _is_over(parsed) or _is_over(_verify_words(self.first_line, self.guessed_line))
        ):
            # Engines list openings this way: one unspaced game a line.
            if self.unspaced_lines:
                return [_verify_words(line, words) for line, words in self.unspaced_lines]
            message = gettext_noop(
                "the lines from here may be one game or several;"
                " put each game on one line, and end it with “*”"
            )
            return [UnreadableFile(self.first_line, message)]
        return [parsed]

    def try_extend(self, number: int | None, words: list[str]) -> bool:
        """Add the line if it continues this game, and return whether it did."""
        if number == 1 or self.words[-1] in movetext.RESULTS:
            return False
        is_result = words[0] in movetext.RESULTS
        if not (number or is_result or (self.is_column and len(words) <= _MAX_COLUMN_WIDTH)):
            if not self._is_legal_continuation(words):
                return False
            self.guessed_line = words
        self.words = (self.words + words)[: movetext.MAX_WORDS]
        return True

    def _is_legal_continuation(self, words: list[str]) -> bool:
        if not set(self.words).isdisjoint(words):
            return False
        return isinstance(_verify_words(self.first_line, self.words + words).verdict, Legal)


def is_point_list(head: str) -> bool:
    first_words = (movetext.split_words(_strip_label(line)[0])[:1] for line in head.split("\n"))
    return "\0" not in head and any(_FIRST_MOVE.fullmatch("".join(word)) for word in first_words)


def read(window: TextWindow) -> Iterator[ParsedGame | UnreadableFile]:
    game: _PendingGame | None = None
    while window.peek():
        line = window.line
        try:
            text, has_label = _strip_label(window.take_until(_LINE_END))
        except UnreadableFile as error:
            yield from [*game.finish(), error] if game else [error]
            game = None
            continue
        words, number = movetext.split_words(text), _NUMBER.match(text)
        if not words:
            continue
        unspaced = [(line, words)] if _UNSPACED_POINTS.match(text) else []
        if game and not has_label and game.try_extend(int(number[0]) if number else None, words):
            earlier = game.unspaced_lines
            game.unspaced_lines = earlier + unspaced if earlier and unspaced else []
        else:
            yield from game.finish() if game else []
            game = _PendingGame(line, words, len(words) <= _MAX_COLUMN_WIDTH, unspaced)
    if game:
        yield from game.finish()


def _strip_label(line: str) -> tuple[str, bool]:
    """Return a line without its label, quotes and comment, and whether it had a label."""
    text = tidy(line.partition("#")[0].translate(_QUOTES))
    label = _LABEL.match(text)
    return (text[label.end() :], True) if label else (text, False)


def _is_over(parsed: ParsedGame) -> bool:
    return isinstance(parsed.verdict, Legal) and parsed.verdict.scores is not None


def _verify_words(line: int, words: list[str]) -> ParsedGame:
    words, result = movetext.split_result(words)
    is_swap2 = movetext.has_choice(words[3:7])
    opening, moves = "swap2" if is_swap2 else "none", movetext.words_to_moves(words, is_swap2)
    game = ForeignGame(line, opening=opening, moves=moves, result=movetext.RESULTS[result or "*"])
    return game.verify()
