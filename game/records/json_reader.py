"""Teahouse's own records, out of a file that holds one object, a list, or one object a line."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from game.records.format import FORMAT_VERSION, Record
from game.records.parsed import ParsedGame, UnreadableFile
from game.records.text import TextWindow, decode_stream
from game.records.verifier import verify_record
from game.rules.refusal import gettext_noop

__all__ = ["SIGN", "UnreadableFile", "no_records", "read", "read_record_lines", "read_records"]

SIGN = re.compile(r'\A(?:\{(?!\s*[\[{])|\[(?!\s*[a-z]+\s*"))|^\{\s*"', re.IGNORECASE | re.MULTILINE)
_MAX_DEPTH = 20
# No object inside a record begins with one of a record's own fields.
_NEXT_RECORD = re.compile(rf'^\{{|\{{\s*"(?:{"|".join(Record.__struct_fields__)})"', re.MULTILINE)


def read(window: TextWindow) -> Iterator[ParsedGame | UnreadableFile]:
    for line, found in _scan(window):
        yield (
            found
            if isinstance(found, UnreadableFile)
            else ParsedGame(line, found, verify_record(found))
        )


def read_records(text: str, max_bytes: int) -> Iterator[dict[str, Any]]:
    """Yield each object that has the outline of a record, unjudged, and raise at any other."""
    for _line, found in _scan(TextWindow(iter([text]), max_bytes)):
        if isinstance(found, UnreadableFile):
            raise found
        yield found


def read_record_lines(
    stream: Any, max_bytes: int
) -> Iterator[tuple[int, dict[str, Any] | UnreadableFile]]:
    """Yield each line's number and its record or fault, without waiting for the next line."""
    number, line = 1, ""
    for piece in chain(decode_stream(stream), "\n"):
        if len(line) <= max_bytes + 64:
            line += piece
        if piece.endswith("\n"):
            if line.strip():
                yield number, _only_record(line, max_bytes)
            number, line = number + 1, ""


def no_records() -> UnreadableFile:
    return UnreadableFile(None, gettext_noop("it holds no records"))


def _only_record(line: str, max_bytes: int) -> dict[str, Any] | UnreadableFile:
    if line.strip() in ("{", "["):
        return UnreadableFile(None, gettext_noop("broken JSON: a record must be all on one line"))
    scan = _scan(TextWindow(iter([line]), max_bytes))
    _line, found = next(scan)
    if isinstance(found, UnreadableFile):
        return UnreadableFile(None, found.template, **found.values)
    if next(scan, None):
        return UnreadableFile(None, gettext_noop("a line may hold only one record"))
    return found


def _scan(window: TextWindow) -> Iterator[tuple[int, dict[str, Any] | UnreadableFile]]:
    in_list = window.take("[")
    if window.peek() in ("", "]"):
        yield window.line, no_records()
        return
    while window.peek():
        line = window.line
        try:
            found: dict[str, Any] | UnreadableFile = _take_object(window)
        except UnreadableFile as fault:
            yield line, fault
            window.skip_to(_NEXT_RECORD)
            if not window.peek():
                return
            continue
        yield line, found
        if in_list and window.take("]"):
            if window.peek():
                yield _fault(window, gettext_noop("there is text after the list"))
            in_list = window.take("[")
        elif in_list and not (window.take(",") and window.peek()):
            yield _fault(window, gettext_noop("expected “,” or “]”"))


def _fault(window: TextWindow, cause: str) -> tuple[int, UnreadableFile]:
    return window.line, UnreadableFile(window.line, cause)


def _take_object(window: TextWindow) -> dict[str, Any] | UnreadableFile:
    """Return the fault of a sound object that is no record. Raise, unmoved, if it is broken."""
    line = window.line
    if window.peek() != "{":
        raise UnreadableFile(line, gettext_noop("expected a record, which is a JSON object"))
    try:
        record, end = json.JSONDecoder().raw_decode(window.text, window.at)
    except json.JSONDecodeError as error:
        raise _broken(window, error) from None
    except (RecursionError, ValueError):
        cause = gettext_noop("broken JSON: nested too deeply, or a number is too long")
        raise UnreadableFile(line, cause) from None
    is_too_long = window.is_too_long(end)
    window.move_to(end)
    if is_too_long:
        return window.too_long(line)
    if not isinstance(record.get("game"), str) or not isinstance(record.get("moves"), list):
        return UnreadableFile(line, gettext_noop("a record needs a “game” and a list of “moves”"))
    if _is_too_deep(record):
        cause = gettext_noop("a record may be nested at most %(limit)d levels deep")
        return UnreadableFile(line, cause, limit=_MAX_DEPTH)
    # The type matters, because 1 == 1.0 == True.
    if (
        type(version := record.get("format", FORMAT_VERSION)) is not int
        or version != FORMAT_VERSION
    ):
        cause = gettext_noop(
            "“format” is %(value)s; this Teahouse reads only records of format %(format)d"
        )
        return UnreadableFile(line, cause, value=json.dumps(version)[:20], format=FORMAT_VERSION)
    return dict(record)


def _is_too_deep(record: dict[str, Any]) -> bool:
    """What the decoder's stack just held could overflow that of whoever encodes it again."""
    level: list[Any] = [record]
    for _depth in range(_MAX_DEPTH):
        values = chain.from_iterable(
            each.values() if type(each) is dict else each for each in level
        )
        level = [value for value in values if type(value) in (dict, list)]
    return bool(level)


def _broken(window: TextWindow, error: json.JSONDecodeError) -> UnreadableFile:
    if window.is_too_long(len(window.text) if error.msg.startswith("Unterminated") else error.pos):
        return window.too_long(window.line)
    # A record that was cut short fails only in, or after, the one that follows it.
    following = _NEXT_RECORD.search(window.text, window.at + 1, error.pos + 1)
    line = window.line if following else window.line_of(error.pos)
    cause = gettext_noop("broken JSON: %(detail)s")
    return UnreadableFile(line, cause, detail=error.msg.removesuffix(" at"))
