"""How much and how often one socket may send."""

import time

import msgspec
from django.conf import settings

from game.rules.refusal import Refusal, gettext_noop
from game.tables import frames

_FLOOD_FRAMES = 2000
"""So many refused, with never a quiet second among them, are a flood and no mere burst."""


class FrameLimiter:
    def __init__(self) -> None:
        self._rate, self._most = (
            settings.TEAHOUSE_COMMANDS_PER_SECOND,
            settings.TEAHOUSE_FRAME_BYTES,
        )
        self._allowance = float(self._rate)
        self._at = time.monotonic()
        self._refused = 0

    @property
    def is_flooded(self) -> bool:
        return self._refused >= _FLOOD_FRAMES

    def let_through(self, frame: str | None) -> str:
        """Return the frame, which is None if it was binary, or raise Refusal."""
        self._spend()
        if frame is None:
            raise Refusal("bad_message", gettext_noop("frames must be text, not binary"))
        most = self._most
        if len(frame) > most or len(frame.encode()) > most:
            raise Refusal(
                "frame_too_large",
                gettext_noop("a frame may have at most %(limit)d bytes"),
                limit=most,
            )
        return frame

    def _spend(self) -> None:
        rate, now = self._rate, time.monotonic()
        self._allowance, self._at = min(rate, self._allowance + (now - self._at) * rate), now
        if self._allowance == rate:
            self._refused = 0
        if self._allowance < 1:
            self._refused += 1
            raise Refusal(
                "too_many_commands",
                gettext_noop("a socket may send at most %(limit)d commands a second"),
                limit=rate,
            )
        self._allowance -= 1


def encode(frame: frames.Frame) -> str:
    return msgspec.json.encode(frame).decode()
