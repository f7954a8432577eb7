"""Parse moves as PlayOK and people write them: points from a1 at bottom left, numbered or not."""

import re
from itertools import islice, pairwise

from game.records.gomoku.foreign_game import Result
from game.rules.gomoku.lines import GRID
from game.rules.gomoku.state import Choice
from game.rules.notation import tidy

MAX_WORDS = 2 * len(GRID.points)
"""More than any legal game has, so cutting there never hides the first illegal move."""
RESULTS = {
    "1-0": Result(0, None, by_colour=False),
    "0-1": Result(1, None, by_colour=False),
    "1/2-1/2": Result(None, "agreement", by_colour=False),
    "*": None,
}

_SKIP = "--"
_COLOURS = {"black": Choice.TAKE_BLACK.value, "white": Choice.TAKE_WHITE.value}
_NUMBER = r"\d{1,3}(?:[.):]+|(?= ))"
# A point may be followed by a stop, a dash or an arrow, or at once by the next point.
_POINT = r"([a-z]\d++)[.。!→>\u2013\u2014-]*+(?=[ ;]|[a-z]\d)"
_WORD = re.compile(rf"{_NUMBER}|[.。] |{_POINT}|(take black|take white|place two|[^ ;]+)")


def split_words(text: str) -> list[str]:
    """Split text into moves, without their numbers. Points may run together, as in “h8i9j10”."""
    words = (word[1] or word[2] for word in _WORD.finditer(tidy(text) + " "))
    return list(islice(filter(None, words), MAX_WORDS))


def split_result(words: list[str]) -> tuple[list[str], str | None]:
    return (words[:-1], words[-1]) if words and words[-1] in RESULTS else (words, None)


def has_choice(words: list[str]) -> bool:
    return any(word in _COLOURS or word in list(Choice) for word in words)


def words_to_moves(words: list[str], is_swap2: bool) -> list[str]:
    """Convert words to standard moves. In swap2, a fourth stone implies “place two”."""
    moves: list[str] = []
    for previous, word in pairwise(["", *words]):
        if word == _SKIP:
            # When one player acts twice in a row, “--” just fills the other's column.
            took_white = _COLOURS.get(previous, previous) == Choice.TAKE_WHITE
            placed_two = len(moves) == 6 and moves[3] == Choice.PLACE_TWO
            if not (took_white or placed_two):
                moves.append("pass")
        elif is_swap2 and len(moves) == 3 and not has_choice([word]):
            moves += [Choice.PLACE_TWO.value, word]
        else:
            moves.append(_COLOURS.get(word, word))
    return moves
