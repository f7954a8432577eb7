"""What reading a file gives for each game in it."""

from dataclasses import dataclass
from typing import Any

from game.records.verifier import Illegal, Legal
from game.rules.refusal import Refusal

MAX_NAME_LENGTH = 40


class FileError(Refusal):
    """Something wrong in a file, and the line that it is on."""

    def __init__(self, line: int | None, template: str, /, **values: str | int) -> None:
        super().__init__("bad_file", template, **values)
        self.line = line

    def __str__(self) -> str:
        return f"line {self.line}: {super().__str__()}" if self.line else super().__str__()


class UnreadableFile(FileError):
    """The file, or a part of it, cannot be read as records."""


@dataclass(frozen=True, slots=True)
class ParsedGame:
    line: int
    """Where the game starts."""
    record: dict[str, Any]
    verdict: Legal | Illegal
    names: tuple[str, ...] = ()
    """The players, by seat, as far as the file names them. An unknown one's is empty."""
    named_winner: int | None = None
    """The seat that the file says won, even if it does not say how and so has no scores."""
