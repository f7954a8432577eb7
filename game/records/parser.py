"""Detect a file's format from its content, then parse and verify its games."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from io import BufferedReader
from itertools import chain

from game.records import json_reader
from game.records.gomoku import c5, pgn, point_list, psq, rif, sgf
from game.records.gomoku.foreign_game import read_each_game
from game.records.parsed_game import ParsedGame, UnreadableFile
from game.records.text_input import TextWindow, decode_stream
from game.rules.refusal import gettext_noop

_HEAD_CHARS = 8192
_READERS: dict[re.Pattern[str], Callable[[TextWindow], Iterator[ParsedGame | UnreadableFile]]] = {
    json_reader.SIGNATURE: json_reader.read,
    sgf.SIGNATURE: partial(read_each_game, take_game=sgf.take_game),
    psq.SIGNATURE: partial(read_each_game, take_game=psq.take_game),
    pgn.SIGNATURE: partial(read_each_game, take_game=pgn.take_game),
    rif.SIGNATURE: rif.read,
    c5.SIGNATURE: partial(read_each_game, take_game=c5.take_game),
}
_ARCHIVE_MESSAGE = gettext_noop("it is an archive; unpack it, and open the files inside")
_BINARY_FORMATS = {
    b"\xffRenLib\xff": gettext_noop("Teahouse does not read RenLib's .lib; save the game as SGF"),
    **dict.fromkeys([b"PK\x03\x04", b"Rar!\x1a", b"7z\xbc\xaf", b"\x1f\x8b"], _ARCHIVE_MESSAGE),
}
# Gomotur's .rec has two names, and then moves as in PSQ.
_GOMOTUR = re.compile(r"(?:(?!piskvorky)[^\n,]+\n){2}\d\d?,\d\d?,\d+ *(?:\n|\Z)", re.IGNORECASE)


def decode_file(file: BufferedReader) -> Iterator[str]:
    """Return the file's text in chunks. Raise UnreadableFile for a known binary format."""
    head = file.peek()
    for signature, message in _BINARY_FORMATS.items():
        if head.startswith(signature):
            raise UnreadableFile(None, message)
    return decode_stream(file)


def read_games(window: TextWindow) -> Iterator[ParsedGame | UnreadableFile]:
    """Yield each game, or the error in its place. Raise that error if it is all the file holds."""
    games = _read_detected_format(window)
    first = next(games, None) or json_reader.no_records_error()
    if isinstance(first, UnreadableFile):
        if (second := next(games, None)) is None:
            raise first
        games = chain([second], games)
    yield first
    yield from games


def _read_detected_format(window: TextWindow) -> Iterator[ParsedGame | UnreadableFile]:
    if not window.peek():
        raise json_reader.no_records_error()
    head = window.text[window.pos : window.pos + _HEAD_CHARS]
    if _GOMOTUR.match(head):
        message = gettext_noop("Teahouse does not read Gomotur's .rec; save the game as PSQ")
        raise UnreadableFile(window.line, message)
    # The earliest signature wins, since one format's comments may quote another format.
    starts = {found.start(): _READERS[regex] for regex in _READERS if (found := regex.search(head))}
    if starts:
        return starts[min(starts)](window)
    if point_list.is_point_list(head):
        return point_list.read(window)
    message = gettext_noop(
        "it is not text in a known format: JSON, SGF, PSQ, PGN, RIF, C5 or a list of points"
    )
    raise UnreadableFile(window.line, message)
