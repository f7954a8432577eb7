"""What the parsers yield for each game in a file: a `ParsedGame` or an error."""

from dataclasses import dataclass
from typing import Any

from game.records.verifier import Illegal, Legal
from game.rules.refusal import Refusal

MAX_NAME_LENGTH = 40


class FileError(Refusal):
    """An error in a file of records, with its line number if it has one."""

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
    """The line on which the game starts."""
    record: dict[str, Any]
    verdict: Legal | Illegal
    names: tuple[str, ...] = ()
    """The players' names by seat. A name that the file does not give is empty."""
    named_winner: int | None = None
    """The winning seat according to the file. It is set even when there are no scores."""
