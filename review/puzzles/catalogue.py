"""The puzzles that ship with the site, and the format of their files.

A puzzle holds the answer to every move that a solver can reach, so the server never searches.
"""

import gzip
from collections.abc import Iterable
from datetime import date
from functools import cache
from pathlib import Path

import msgspec

from game.records.format import Record
from game.rules import GAMES
from game.rules.doudizhu.ranks import RANK_NAMES, RANK_OF

ANY_OTHER_MOVE = "*"
_FOLDER = Path(__file__).parent / "sets"
_DAILY_DIFFICULTY = range(1000, 1700)


class Branch(msgspec.Struct, frozen=True, array_like=True):
    """What follows a winning move."""

    replies: tuple[str, ...]
    """The moves up to the solver's next turn, or to the end of the match."""
    position: int | None
    """The index of the solver's next position, or None if the match is won."""


class Position(msgspec.Struct, frozen=True, array_like=True):
    """A turn of the solver's. Both dictionaries are keyed by `get_move_key`."""

    wins: dict[str, Branch]
    """Every move that keeps the forced win, the most direct first."""
    refutations: dict[str, tuple[str, ...]]
    """The replies to the other moves. The commonest are under `ANY_OTHER_MOVE`."""


class Puzzle(msgspec.Struct, frozen=True):
    id: str
    """A hash of the record, so that links and ratings survive a new set of puzzles."""
    difficulty: int
    """The rating that the puzzle starts with."""
    record: Record
    positions: tuple[Position, ...]
    """The first is where the record stops."""

    @property
    def game(self) -> str:
        return self.record.game


def get_move_key(game: str, move: str) -> str:
    """Return a text that equivalent moves share. Suits do not matter in Dou Dizhu."""
    if game != "doudizhu" or move == "pass":
        return move
    return " ".join(RANK_NAMES[RANK_OF[card]] for card in move.split())


def get_puzzles(game: str) -> dict[str, Puzzle]:
    """Return a game's puzzles by id. An unknown game, or one without a file, has none."""
    # The name may come from a URL, so only known ones may reach the cache.
    return _read_puzzles(game) if game in list_games() else {}


def list_games() -> list[str]:
    return [game for game in GAMES if _get_path(game).exists()]


def get_daily_puzzle(day: date) -> Puzzle:
    """Return the puzzle of that day. The games take turns, and it is never very hard."""
    games = list_games()
    turn, index = divmod(day.toordinal(), len(games))
    puzzles = [p for p in get_puzzles(games[index]).values() if p.difficulty in _DAILY_DIFFICULTY]
    return puzzles[turn % len(puzzles)]


def save_puzzles(game: str, puzzles: Iterable[Puzzle]) -> None:
    lines = msgspec.json.Encoder().encode_lines(sorted(puzzles, key=lambda puzzle: puzzle.id))
    _get_path(game).write_bytes(gzip.compress(lines, mtime=0))


@cache
def _read_puzzles(game: str) -> dict[str, Puzzle]:
    lines = gzip.decompress(_get_path(game).read_bytes())
    return {puzzle.id: puzzle for puzzle in msgspec.json.Decoder(Puzzle).decode_lines(lines)}


def _get_path(game: str) -> Path:
    return _FOLDER / f"{game}.jsonl.gz"
