"""The messages that a client may send over a table's socket."""

from typing import Annotated, TypeAlias

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from game.bots.move_request import Level
from game.rules.refusal import Refusal, gettext_noop
from game.tables.state import OfferKind

_Count: TypeAlias = Annotated[int, Meta(ge=0, le=1_000_000)]


class _Command(Struct, frozen=True):
    pass


class _CommandWithDefaults(_Command, frozen=True, forbid_unknown_fields=True):
    """Refuses unknown fields, or a misspelt one would silently keep its default."""


class Ready(_CommandWithDefaults, frozen=True, tag="ready"):
    ready: bool = True
    nonce: Annotated[str, Meta(pattern=r"\A[A-Za-z0-9]{0,64}\Z")] | None = None
    confirms: bool = False
    """Whether this client will send `confirm` once everyone is ready, to show that it is there."""


class Confirm(_Command, frozen=True, tag="confirm"):
    pass


class Move(_CommandWithDefaults, frozen=True, tag="move"):
    match: str
    ply: _Count
    move: str
    epoch: _Count = 0


class Chat(_Command, frozen=True, tag="chat"):
    text: str


class AddBot(_CommandWithDefaults, frozen=True, tag="add_bot"):
    level: Level = "normal"
    seat: _Count | None = None


class Remove(_Command, frozen=True, tag="remove"):
    seat: _Count


class Auto(_Command, frozen=True, tag="auto"):
    on: bool


class Configure(_CommandWithDefaults, frozen=True, tag="configure"):
    max_watchers: _Count | UnsetType | None = UNSET
    locked: bool | UnsetType = UNSET


class Offer(_CommandWithDefaults, frozen=True, tag="offer"):
    what: OfferKind
    match: str | None = None
    epoch: _Count | None = None


class Answer(_Command, frozen=True, tag="answer"):
    what: OfferKind
    accept: bool


class Sit(_Command, frozen=True, tag="sit"):
    pass


class Stand(_Command, frozen=True, tag="stand"):
    pass


class Resign(_CommandWithDefaults, frozen=True, tag="resign"):
    seat: _Count | None = None
    """Which side resigns, for a user who holds both."""
    match: str | None = None


class Restart(_Command, frozen=True, tag="restart"):
    match: str


class Leave(_Command, frozen=True, tag="leave"):
    pass


class Check(_Command, frozen=True, tag="check"):
    move: str


class Hint(_Command, frozen=True, tag="hint"):
    pass


class ListMoves(_CommandWithDefaults, frozen=True, tag="moves"):
    start: _Count = 0


class ListPositions(_CommandWithDefaults, frozen=True, tag="positions"):
    start: _Count = 0


class Ping(_Command, frozen=True, tag="ping"):
    pass


ChangeCommand: TypeAlias = (
    Ready
    | Confirm
    | Move
    | Chat
    | AddBot
    | Remove
    | Configure
    | Offer
    | Answer
    | Auto
    | Sit
    | Stand
    | Resign
    | Restart
    | Leave
)
"""The commands that can change a table. The others only ask a question."""
Command: TypeAlias = ChangeCommand | Check | Hint | ListMoves | ListPositions | Ping

_DECODER: msgspec.json.Decoder[Command] = msgspec.json.Decoder(Command)


def decode_command(frame: str) -> Command:
    try:
        return _DECODER.decode(frame)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        message = gettext_noop("the message cannot be read: %(detail)s")
        raise Refusal("bad_message", message, detail=str(error)[:200]) from None
