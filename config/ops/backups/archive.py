"""The backup file's format: gzipped lines of JSON, written and read a line at a time.

A `Header` comes first and a `Footer` last. Each table is a `TableHeader`, then one list per row.
"""

import base64
import gzip
import json
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO, Any, TypeAlias

import msgspec

from config.environment import SetupError

FORMAT_VERSION = 1
_MAX_LINE_BYTES = 64 * 2**20


class Header(msgspec.Struct, tag="teahouse backup"):
    format: int
    made_at: str
    secret_key: str
    migrations: list[tuple[str, str]]


class TableHeader(msgspec.Struct, tag="table"):
    table: str
    columns: list[str]
    last_id: int | None


class Footer(msgspec.Struct, tag="end"):
    rows: int


Row: TypeAlias = list[Any]
_Metadata: TypeAlias = Header | TableHeader | Footer
Line: TypeAlias = _Metadata | Row
Body: TypeAlias = Iterator[TableHeader | Row]


def write_archive(file: IO[bytes], lines: Iterable[Line]) -> int:
    """Write the lines and a footer. Return the number of rows."""
    footer = Footer(rows=0)
    with gzip.GzipFile("", "wb", 6, file) as gzip_file:
        for line in chain(lines, [footer]):
            footer.rows += isinstance(line, list)
            text = json.dumps(line, default=_to_json_value, separators=(",", ":"))
            gzip_file.write(text.encode() + b"\n")
    return footer.rows


def _to_json_value(value: object) -> object:
    """Return a form that a field's `to_python` reads. Django's own encoder drops microseconds."""
    if isinstance(value, msgspec.Struct):
        return msgspec.to_builtins(value)
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def read_archive(file: IO[bytes]) -> tuple[Header, Body]:
    """Return the header and the body. Damage may raise SetupError until the body is exhausted."""
    lines = _parse_lines(file)
    try:
        header = next(lines, None)
    except SetupError:
        header = None
    if not isinstance(header, Header) or not header.secret_key.strip():
        raise SetupError("That file is not a backup as `backup` wrote it, or its start is damaged.")
    if header.format != FORMAT_VERSION:
        raise too_new_error()
    return header, _validate_body(lines)


def _parse_lines(file: IO[bytes]) -> Iterator[Line]:
    try:
        with gzip.GzipFile(mode="rb", fileobj=file) as gzip_file:
            while text := gzip_file.readline(_MAX_LINE_BYTES):
                line = json.loads(text)
                yield line if type(line) is list else msgspec.convert(line, _Metadata)
    except (OSError, EOFError, zlib.error, ValueError, RecursionError, msgspec.ValidationError):
        raise damaged_error("it is cut short or garbled") from None


def _validate_body(lines: Iterator[Line]) -> Body:
    rows = 0
    for line in lines:
        if isinstance(line, Header | Footer):
            # Reading past the end is what makes gzip compare its checksum.
            if line == Footer(rows) and next(lines, None) is None:
                return
            break
        rows += isinstance(line, list)
        yield line
    raise damaged_error("rows are missing or added")


def damaged_error(reason: str) -> SetupError:
    return SetupError(f"The backup is damaged: {reason}.")


def too_new_error() -> SetupError:
    return SetupError("The backup is from a newer Teahouse. Upgrade this one first.")
