"""Plain lists such as “h8 i9 j10”: one game a line, or one game down several lines.

Engines and analysis boards run the points together, often after a label: “putpos h8i9j10”.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from game.records.gomoku import movetext
from game.records.gomoku.transcript import Transcript
from game.records.parsed import ParsedGame, UnreadableFile
from game.records.text import TextWindow
from game.records.verifier import Legal
from game.rules.notation import tidy
from game.rules.refusal import gettext_noop

_LINE_END = re.compile("\n")
_FIRST_MOVE = re.compile(r"[a-z]\d{1,2}")
_NUMBER = re.compile(r"\d{1,3}(?=[.): ])")
_QUOTES = str.maketrans("", "", "\"'“”")
# One word, or several and a colon, before two or more points. A move in words is no label, and
# nor are two letters, which may be a mistyped point.
_LABEL = re.compile(
    r"(?!take|place|pass|swap|black|white|[a-z]{2} [a-z]\d)"
    r"[^\W\d]{2}(?:(?:(?!\b[a-z]\d).){0,60}[:=] ?|[^\W\d]*+ )"
    r"(?=[a-z]\d\d?\W*[a-z]\d)"
)
_RUN = re.compile(r"(?:[a-z]\d\d?){3}")
_MOVES_IN_A_COLUMN = 2


@dataclass(slots=True)
class _Lines:
    first: int
    words: list[str]
    is_column: bool
    runs: list[tuple[int, list[str]]]
    """Each line with its number, as long as all are runs of points."""
    doubtful: list[str] | None = None
    """The last line that was joined only because its moves fit."""

    def entries(self) -> list[ParsedGame | UnreadableFile]:
        entry = _judged(self.first, self.words)
        # Separate unfinished games hardly ever add up to one that ends with its last stone.
        if self.doubtful and (not _is_over(entry) or _is_over(_judged(self.first, self.doubtful))):
            # Engines list their openings so, one run a line.
            if self.runs:
                return [_judged(line, words) for line, words in self.runs]
            cause = gettext_noop(
                "the lines from here may be one game or several;"
                " put each game on one line, and end it with “*”"
            )
            return [UnreadableFile(self.first, cause)]
        return [entry]

    def join(self, number: int | None, words: list[str]) -> bool:
        """Add the line if it continues this game."""
        if number == 1 or self.words[-1] in movetext.RESULTS:
            return False
        is_result = words[0] in movetext.RESULTS
        if not (number or is_result or (self.is_column and len(words) <= _MOVES_IN_A_COLUMN)):
            if not self._fits(words):
                return False
            self.doubtful = words
        self.words = (self.words + words)[: movetext.MOST_WORDS]
        return True

    def _fits(self, words: list[str]) -> bool:
        return set(self.words).isdisjoint(words) and isinstance(
            _judged(self.first, self.words + words).verdict, Legal
        )


def is_list(head: str) -> bool:
    firsts = (movetext.words_of(_unlabelled(line)[0])[:1] for line in head.split("\n"))
    return "\0" not in head and any(_FIRST_MOVE.fullmatch("".join(word)) for word in firsts)


def read(window: TextWindow) -> Iterator[ParsedGame | UnreadableFile]:
    game: _Lines | None = None
    while window.peek():
        line = window.line
        try:
            text, has_label = _unlabelled(window.take_until(_LINE_END))
        except UnreadableFile as fault:
            yield from [*game.entries(), fault] if game else [fault]
            game = None
            continue
        words, number = movetext.words_of(text), _NUMBER.match(text)
        if not words:
            continue
        run = [(line, words)] if _RUN.match(text) else []
        if game and not has_label and game.join(int(number[0]) if number else None, words):
            game.runs = game.runs + run if game.runs and run else []
        else:
            yield from game.entries() if game else []
            game = _Lines(line, words, len(words) <= _MOVES_IN_A_COLUMN, run)
    if game:
        yield from game.entries()


def _unlabelled(line: str) -> tuple[str, bool]:
    """Return a line without its label, quotes and comment, and whether it had a label."""
    text = tidy(line.partition("#")[0].translate(_QUOTES))
    label = _LABEL.match(text)
    return (text[label.end() :], True) if label else (text, False)


def _is_over(entry: ParsedGame) -> bool:
    return isinstance(entry.verdict, Legal) and entry.verdict.scores is not None


def _judged(line: int, words: list[str]) -> ParsedGame:
    words, result = movetext.split_result(words)
    is_swap2 = movetext.has_choice(words[3:7])
    return Transcript(
        line,
        opening="swap2" if is_swap2 else "none",
        moves=movetext.moves_of(words, is_swap2),
        result=movetext.RESULTS[result or "*"],
    ).entry()
