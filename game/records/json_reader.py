"""Parse Teahouse's JSON records from a file of one object, a list, or one object a line."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from game.records.format import FORMAT_VERSION, Record
from game.records.parsed_game import ParsedGame, UnreadableFile
from game.records.text_input import TextWindow, decode_stream
from game.records.verifier import verify_record
from game.rules.refusal import gettext_noop

SIGNATURE = re.compile(r'(?im)\A(?:\{(?!\s*[\[{])|\[(?!\s*[a-z]+\s*"))|^\{\s*"')
_RecordOrError = dict[str, Any] | UnreadableFile
_MAX_DEPTH = 20
# No object inside a record begins with one of a record's own fields.
_NEXT_RECORD = re.compile(rf'^\{{|\{{\s*"(?:{"|".join(Record.__struct_fields__)})"', re.MULTILINE)


def read(window: TextWindow) -> Iterator[ParsedGame | UnreadableFile]:
    for line, found in _scan_records(window):
        yield ParsedGame(line, found, verify_record(found)) if isinstance(found, dict) else found


def read_records(text: str, max_bytes: int) -> Iterator[dict[str, Any]]:
    """Yield each record without verifying it. Raise UnreadableFile at the first error."""
    for _line, found in _scan_records(TextWindow(iter([text]), max_bytes)):
        if isinstance(found, UnreadableFile):
            raise found
        yield found


def read_record_lines(stream: Any, max_bytes: int) -> Iterator[tuple[int, _RecordOrError]]:
    """Yield each line's number, and its record or error, as soon as the line is complete."""
    number, line = 1, ""
    for chunk in chain(decode_stream(stream), "\n"):
        if len(line) <= max_bytes + 64:
            line += chunk
        if chunk.endswith("\n"):
            if line.strip():
                yield number, _parse_line(line, max_bytes)
            number, line = number + 1, ""


def no_records_error() -> UnreadableFile:
    return UnreadableFile(None, gettext_noop("it holds no records"))


def _parse_line(line: str, max_bytes: int) -> _RecordOrError:
    if line.strip() in ("{", "["):
        return UnreadableFile(None, gettext_noop("broken JSON: a record must be all on one line"))
    scan = _scan_records(TextWindow(iter([line]), max_bytes))
    _line, found = next(scan)
    if isinstance(found, UnreadableFile):
        return UnreadableFile(None, found.template, **found.values)
    if next(scan, None):
        return UnreadableFile(None, gettext_noop("a line may hold only one record"))
    return found


def _scan_records(window: TextWindow) -> Iterator[tuple[int, _RecordOrError]]:
    in_list = window.take("[")
    if window.peek() in ("", "]"):
        yield window.line, no_records_error()
        return
    while window.peek():
        line = window.line
        try:
            found = _take_record(window)
        except UnreadableFile as error:
            yield line, error
            window.skip_to(_NEXT_RECORD)
            if not window.peek():
                return
            continue
        yield line, found
        if in_list and window.take("]"):
            if window.peek():
                message = gettext_noop("there is text after the list")
                yield window.line, UnreadableFile(window.line, message)
            in_list = window.take("[")
        elif in_list and not (window.take(",") and window.peek()):
            yield window.line, UnreadableFile(window.line, gettext_noop("expected “,” or “]”"))


def _take_record(window: TextWindow) -> _RecordOrError:
    """Consume a JSON object, and return it, or an error if it is not a record.

    Broken JSON raises UnreadableFile instead, and leaves the window where it was.
    """
    line = window.line
    if window.peek() != "{":
        raise UnreadableFile(line, gettext_noop("expected a record, which is a JSON object"))
    try:
        record, end = json.JSONDecoder().raw_decode(window.text, window.pos)
    except json.JSONDecodeError as error:
        raise _syntax_error(window, error) from None
    except (RecursionError, ValueError):
        message = gettext_noop("broken JSON: nested too deeply, or a number is too long")
        raise UnreadableFile(line, message) from None
    is_too_long = window.is_too_long(end)
    window.move_to(end)
    if is_too_long:
        return window.too_long_error(line)
    if not isinstance(record.get("game"), str) or not isinstance(record.get("moves"), list):
        return UnreadableFile(line, gettext_noop("a record needs a “game” and a list of “moves”"))
    if _is_too_deep(record):
        message = gettext_noop("a record may be nested at most %(limit)d levels deep")
        return UnreadableFile(line, message, limit=_MAX_DEPTH)
    version = record.get("format", FORMAT_VERSION)
    # The type matters, because 1 == 1.0 == True.
    if type(version) is not int or version != FORMAT_VERSION:
        message = gettext_noop(
            "“format” is %(value)s; this Teahouse reads only records of format %(format)d"
        )
        return UnreadableFile(line, message, value=json.dumps(version)[:20], format=FORMAT_VERSION)
    return dict(record)


def _is_too_deep(record: dict[str, Any]) -> bool:
    """Return whether the record nests so deeply that encoding it might overflow the stack."""
    level: list[Any] = [record]
    for _depth in range(_MAX_DEPTH):
        children = (node.values() if type(node) is dict else node for node in level)
        level = [child for child in chain.from_iterable(children) if type(child) in (dict, list)]
    return bool(level)


def _syntax_error(window: TextWindow, error: json.JSONDecodeError) -> UnreadableFile:
    if window.is_too_long(len(window.text) if error.msg.startswith("Unterminated") else error.pos):
        return window.too_long_error(window.line)
    # A truncated record only fails inside the next one, so report the line on which it starts.
    following = _NEXT_RECORD.search(window.text, window.pos + 1, error.pos + 1)
    line = window.line if following else window.line_at(error.pos)
    message = gettext_noop("broken JSON: %(detail)s")
    return UnreadableFile(line, message, detail=error.msg.removesuffix(" at"))
