"""Decode a file in any supported encoding, and scan its text in bounded memory."""

import io
import re
from collections.abc import Iterator
from typing import TextIO

import chardet

from game.records.parsed_game import UnreadableFile
from game.rules.refusal import gettext_noop

SAMPLE_BYTES = 2**20
"""The buffer size to open a file with. The encoding is detected from the first buffer."""

_CHUNK_CHARS = 2**16
_BLANK = re.compile(r"\s*")
# A record's only non-ASCII text may be a name or two. On so little, chardet often prefers
# Windows-1252, Big5 or Shift JIS to GBK, so those three are left out.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gbk")
# After an ASCII sample, the rest is most often UTF-8. When chardet cannot tell, GB2312 reads short
# Chinese text. Unlike GBK, it never takes the “]” after a Latin-1 accent as part of a character.
_CODECS = {"ascii": "utf-8", None: "gb2312"}


def replace_unprintable(text: str) -> str:
    """Replace control characters with "?", so that text quoted from a file is safe to print."""
    return "".join(character if character.isprintable() else "?" for character in text)


def open_bytes(content: bytes) -> io.BufferedReader:
    return io.BufferedReader(io.BytesIO(content), SAMPLE_BYTES)


def decode_stream(file: io.BufferedReader) -> Iterator[str]:
    """Detect the file's encoding, and yield its text as `read_chunks` does."""
    encoding = chardet.detect(
        file.peek(), max_bytes=SAMPLE_BYTES, include_encodings=_ENCODINGS, no_match_encoding=None
    )["encoding"]
    text = io.TextIOWrapper(file, _CODECS.get(encoding, encoding), "replace")
    yield from read_chunks(text)
    # Otherwise the wrapper would close the caller's file.
    text.detach()


def read_chunks(text: TextIO) -> Iterator[str]:
    """Yield each line as soon as it arrives. A long line comes in several chunks."""
    while chunk := text.readline(_CHUNK_CHARS):
        yield chunk.replace("\ufeff", "")


class TextWindow:
    """A cursor over streamed text, which keeps only a bounded part of it in memory.

    `text[pos:]` always holds the rest of the file, or more than the longest allowed record.
    """

    def __init__(self, chunks: Iterator[str], max_bytes: int) -> None:
        self.text, self.pos, self.line = "", 0, 1
        self.max_bytes = max_bytes
        self._chunks, self._dropped = chunks, 0
        self.move_to(0)

    def move_to(self, pos: int) -> None:
        self.line, self.pos = self.line_at(pos), pos
        # With the margin, a parser runs past the limit, and so reports a long record as too long.
        wanted = self.max_bytes + 64
        if len(self.text) - pos >= wanted:
            return
        more, size = io.StringIO(), 0
        while size < wanted and (chunk := next(self._chunks, None)) is not None:
            size += more.write(chunk)
        if size:
            self.text, self.pos = self.text[pos:] + more.getvalue(), 0
            self._dropped += pos

    def fraction_consumed(self) -> float:
        """Return how much of the text read so far is behind the cursor, from 0 to 1."""
        return (self._dropped + self.pos) / max(self._dropped + len(self.text), 1)

    def line_at(self, pos: int) -> int:
        return self.line + self.text.count("\n", self.pos, pos)

    def peek(self) -> str:
        """Skip whitespace, and return the next character, or "" at the end."""
        while (blank := _BLANK.match(self.text, self.pos)) and blank.end() > self.pos:
            self.move_to(blank.end())
        return self.text[self.pos : self.pos + 1]

    def take(self, character: str) -> bool:
        found = self.peek() == character
        self.move_to(self.pos + found)
        return found

    def skip_to(self, start: re.Pattern[str]) -> None:
        """Move to the next match of `start`, or else to the end."""
        while not (found := start.search(self.text, self.pos + 1)):
            if len(self.text) - self.pos <= self.max_bytes:
                self.move_to(len(self.text))
                return
            self.move_to(len(self.text) - self.max_bytes // 2)
        self.move_to(found.start())

    def take_until(self, start: re.Pattern[str], at_least: int = 1) -> str:
        """Move to the next match of `start` and return the text passed, or raise if too long."""
        text, pos, line = self.text, self.pos, self.line
        found = start.search(text, pos + at_least)
        end = found.start() if found else len(text)
        if self.is_too_long(end):
            self.move_to(pos + at_least - 1)
            self.skip_to(start)
            raise self.too_long_error(line)
        self.move_to(end)
        return text[pos:end]

    def is_too_long(self, end: int) -> bool:
        return len(self.text[self.pos : end].encode()) > self.max_bytes

    def too_long_error(self, line: int) -> UnreadableFile:
        message = gettext_noop("a record may have at most %(limit)d bytes")
        return UnreadableFile(line, message, limit=self.max_bytes)
