"""A file's text, however it was saved, seen through a window so that memory stays flat."""

import io
import re
from collections.abc import Iterator
from typing import TextIO

import chardet

from game.records.parsed import UnreadableFile
from game.rules.refusal import gettext_noop


def replace_unprintable(text: str) -> str:
    """A reason may quote a file, whose control characters must not reach the terminal."""
    return "".join(character if character.isprintable() else "?" for character in text)


SAMPLE_BYTES = 2**20
"""The size of buffer to open a file with: its encoding is told from what the buffer holds."""

_PIECE = 2**16
_BLANK = re.compile(r"\s*")
# A record may have no more text than a name or two. In so little, Windows-1252, Big5 and Shift JIS
# often pass for likelier than GBK, and so none of them is a candidate.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gbk")
# Text after an ASCII sample is most often UTF-8. GB2312 reads Chinese that was too little to tell,
# and unlike GBK never takes the “]” after a European accent for the second half of a character.
_CODECS = {"ascii": "utf-8", None: "gb2312"}


def open_bytes(content: bytes) -> io.BufferedReader:
    return io.BufferedReader(io.BytesIO(content), SAMPLE_BYTES)


def decode_stream(file: io.BufferedReader) -> Iterator[str]:
    """Yield a file's text as `read_chunks` does."""
    encoding = chardet.detect(
        file.peek(), max_bytes=SAMPLE_BYTES, include_encodings=_ENCODINGS, no_match_encoding=None
    )["encoding"]
    text = io.TextIOWrapper(file, _CODECS.get(encoding, encoding), "replace")
    yield from read_chunks(text)
    # The wrapper would close the file, which is the caller's.
    text.detach()


def read_chunks(text: TextIO) -> Iterator[str]:
    """Yield each line as soon as it has come, and a long one in several pieces."""
    while piece := text.readline(_PIECE):
        yield piece.replace("\ufeff", "")


class TextWindow:
    """`text[at:]` always holds the rest of the file, or more than the longest record."""

    def __init__(self, pieces: Iterator[str], max_bytes: int) -> None:
        self.text, self.at, self.line = "", 0, 1
        self.max_bytes = max_bytes
        self._pieces, self._dropped = pieces, 0
        self.move_to(0)

    def move_to(self, at: int) -> None:
        self.line, self.at = self.line_of(at), at
        # The margin lets a record that is too long fail beyond the limit, not at it.
        wanted = self.max_bytes + 64
        if len(self.text) - at >= wanted:
            return
        more, size = io.StringIO(), 0
        while size < wanted and (piece := next(self._pieces, None)) is not None:
            size += more.write(piece)
        if size:
            self.text, self.at = self.text[at:] + more.getvalue(), 0
            self._dropped += at

    def share_done(self) -> float:
        """Of the text that has been read so far."""
        return (self._dropped + self.at) / max(self._dropped + len(self.text), 1)

    def line_of(self, at: int) -> int:
        return self.line + self.text.count("\n", self.at, at)

    def peek(self) -> str:
        """Skip blanks, and return the next character, if there is one."""
        while (blank := _BLANK.match(self.text, self.at)) and blank.end() > self.at:
            self.move_to(blank.end())
        return self.text[self.at : self.at + 1]

    def take(self, character: str) -> bool:
        found = self.peek() == character
        self.move_to(self.at + found)
        return found

    def skip_to(self, start: re.Pattern[str]) -> None:
        """Move on to the next `start`, or else to the end."""
        while not (found := start.search(self.text, self.at + 1)):
            if len(self.text) - self.at <= self.max_bytes:
                self.move_to(len(self.text))
                return
            self.move_to(len(self.text) - self.max_bytes // 2)
        self.move_to(found.start())

    def take_until(self, start: re.Pattern[str], at_least: int = 1) -> str:
        """Move on to the next `start` and return the text before it, unless that is too long."""
        text, at, line = self.text, self.at, self.line
        found = start.search(text, at + at_least)
        end = found.start() if found else len(text)
        if self.is_too_long(end):
            self.move_to(at + at_least - 1)
            self.skip_to(start)
            raise self.too_long(line)
        self.move_to(end)
        return text[at:end]

    def is_too_long(self, end: int) -> bool:
        return len(self.text[self.at : end].encode()) > self.max_bytes

    def too_long(self, line: int) -> UnreadableFile:
        cause = gettext_noop("a record may have at most %(limit)d bytes")
        return UnreadableFile(line, cause, limit=self.max_bytes)
