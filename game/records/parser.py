"""Reading and judging the games in a file of any format, which is told from its content."""

import re
from collections.abc import Iterator
from io import BufferedReader

from game.records import json_reader
from game.records.gomoku import c5, pgn, point_list, psq, rif, sgf
from game.records.parsed import ParsedGame, UnreadableFile
from game.records.text import TextWindow, decode_stream
from game.rules.refusal import gettext_noop

_HEAD = 8192
_READERS = {
    json_reader.SIGN: json_reader.read,
    sgf.SIGN: sgf.read,
    psq.SIGN: psq.read,
    pgn.SIGN: pgn.read,
    rif.SIGN: rif.read,
    c5.SIGN: c5.read,
}
_ARCHIVE = gettext_noop("it is an archive; unpack it, and open the files inside")
_BINARY_FORMATS = {
    b"\xffRenLib\xff": gettext_noop("Teahouse does not read RenLib's .lib; save the game as SGF"),
    **dict.fromkeys([b"PK\x03\x04", b"Rar!\x1a", b"7z\xbc\xaf", b"\x1f\x8b"], _ARCHIVE),
}
# Two names, and then moves as in PSQ.
_GOMOTUR = re.compile(r"(?:(?!piskvorky)[^\n,]+\n){2}\d\d?,\d\d?,\d+ *(?:\n|\Z)", re.IGNORECASE)


def decode_file(file: BufferedReader) -> Iterator[str]:
    """Return the file's text in pieces, or raise if it is in a binary format that has a name."""
    head = file.peek()
    for signature, cause in _BINARY_FORMATS.items():
        if head.startswith(signature):
            raise UnreadableFile(None, cause)
    return decode_stream(file)


def read_games(window: TextWindow) -> Iterator[ParsedGame | UnreadableFile]:
    """Yield a broken game's fault in its place among the others. Raise if there are no others."""
    games = _read(window)
    first = next(games, None) or json_reader.no_records()
    if isinstance(first, UnreadableFile):
        second = next(games, None)
        if second is None:
            raise first
        yield from (first, second)
    else:
        yield first
    yield from games


def _read(window: TextWindow) -> Iterator[ParsedGame | UnreadableFile]:
    if not window.peek():
        raise json_reader.no_records()
    head = window.text[window.at : window.at + _HEAD]
    if _GOMOTUR.match(head):
        cause = gettext_noop("Teahouse does not read Gomotur's .rec; save the game as PSQ")
        raise UnreadableFile(window.line, cause)
    # The earliest sign counts, as one format's comments may quote another.
    starts = {seen.start(): read for sign, read in _READERS.items() if (seen := sign.search(head))}
    if starts:
        return starts[min(starts)](window)
    if point_list.is_list(head):
        return point_list.read(window)
    cause = gettext_noop(
        "it is not text in a known format: JSON, SGF, PSQ, PGN, RIF, C5 or a list of points"
    )
    raise UnreadableFile(window.line, cause)
