"""Encoding the frames that go out, and limiting the size and rate of those that come in."""

import time

import msgspec
from django.conf import settings

from game.rules.refusal import Refusal, gettext_noop

FLOOD_THRESHOLD = 2000
"""A socket is flooding once this many frames were over the rate, with no quiet second between."""


class Error(msgspec.Struct, tag="error"):
    error: str
    message: str


def encode(frame: object) -> str:
    return msgspec.json.encode(frame).decode()


class FrameLimiter:
    """One socket's limits. The rate is a token bucket that holds one second's worth of frames."""

    def __init__(self) -> None:
        self._rate = settings.TEAHOUSE_COMMANDS_PER_SECOND
        self._max_bytes = settings.TEAHOUSE_FRAME_BYTES
        self._tokens = float(self._rate)
        self._refilled_at = time.monotonic()
        self._refused_count = 0

    @property
    def is_flooded(self) -> bool:
        return self._refused_count >= FLOOD_THRESHOLD

    def validate(self, text: str | None) -> str:
        """Return a frame's text, or raise Refusal if it is binary (None) or breaks a limit."""
        self._take_token()
        if text is None:
            raise Refusal("bad_message", gettext_noop("frames must be text, not binary"))
        if len(text) > self._max_bytes or len(text.encode()) > self._max_bytes:
            raise Refusal(
                "frame_too_large",
                gettext_noop("a frame may have at most %(limit)d bytes"),
                limit=self._max_bytes,
            )
        return text

    def _take_token(self) -> None:
        now = time.monotonic()
        self._tokens = min(self._rate, self._tokens + (now - self._refilled_at) * self._rate)
        self._refilled_at = now
        if self._tokens == self._rate:
            self._refused_count = 0
        if self._tokens < 1:
            self._refused_count += 1
            raise Refusal(
                "too_many_commands",
                gettext_noop("a socket may send at most %(limit)d commands a second"),
                limit=self._rate,
            )
        self._tokens -= 1
