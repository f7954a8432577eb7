"""The file: gzipped lines of JSON, written and read a line at a time.

A `Heading` comes first. Each table is a `Section` and then a list a row. An `End` comes last.
"""

import base64
import gzip
import json
import zlib
from collections.abc import Iterable, Iterator
from typing import IO, Any, TypeAlias

import msgspec

from config.environment import SetupError

FORMAT = 1
_LONGEST_LINE = 64 * 2**20


class Heading(msgspec.Struct, tag="teahouse backup"):
    format: int
    made_at: str
    secret_key: str
    migrations: list[tuple[str, str]]


class Section(msgspec.Struct, tag="table"):
    table: str
    columns: list[str]
    last_id: int | None


class End(msgspec.Struct, tag="end"):
    rows: int


Row: TypeAlias = list[Any]
Line: TypeAlias = Heading | Section | Row | End


def write(file: IO[bytes], lines: Iterable[Line]) -> None:
    with gzip.GzipFile("", "wb", 6, file) as packed:
        for line in lines:
            packed.write(json.dumps(line, default=_plain, separators=(",", ":")).encode() + b"\n")


def _plain(value: object) -> object:
    """In the form that a field's `to_python` reads. Django's own encoder drops microseconds."""
    if isinstance(value, msgspec.Struct):
        return msgspec.to_builtins(value)
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def read(file: IO[bytes]) -> tuple[Heading, Iterator[Section | Row]]:
    """The file is known to be whole only once the iterator has ended."""
    lines = _lines(file)
    try:
        heading = next(lines, None)
    except SetupError:
        heading = None
    if not isinstance(heading, Heading) or not heading.secret_key.strip():
        raise SetupError("That file is not a backup as `backup` wrote it, or its start is damaged.")
    if heading.format != FORMAT:
        raise too_new()
    return heading, _body(lines)


def _lines(file: IO[bytes]) -> Iterator[Line]:
    try:
        with gzip.GzipFile(mode="rb", fileobj=file) as packed:
            while text := packed.readline(_LONGEST_LINE):
                line = json.loads(text)
                yield line if type(line) is list else msgspec.convert(line, Heading | Section | End)
    except (OSError, EOFError, zlib.error, ValueError, RecursionError, msgspec.ValidationError):
        raise damaged("it is cut short or garbled") from None


def _body(lines: Iterator[Line]) -> Iterator[Section | Row]:
    rows = 0
    for line in lines:
        if isinstance(line, Heading | End):
            # Reading past the end is what makes gzip compare its checksum.
            if line == End(rows) and next(lines, None) is None:
                return
            break
        rows += isinstance(line, list)
        yield line
    raise damaged("rows are missing or added")


def damaged(how: str) -> SetupError:
    return SetupError(f"The backup is damaged: {how}.")


def too_new() -> SetupError:
    return SetupError("The backup is from a newer Teahouse. Upgrade this one first.")
