"""Turn a record into a `Replay`: its moves, and what each seat saw after each of them."""

from collections import UserDict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec
from django.conf import settings
from django.core import signing
from django.utils.translation import gettext as _

from accounts.exceptions import Denied
from game.localization import translate_refusal
from game.records.format import FORMAT_VERSION, Ending, Record
from game.records.json_reader import read_records
from game.records.parsed_game import UnreadableFile
from game.records.text_input import replace_unprintable
from game.records.verifier import Illegal, replay_record
from game.rules.interface import AnyRules, Setup
from game.rules.options import Options, resolve_options
from game.web.upload_report import describe_file_error

MAX_SETUP_BYTES = 4096
"""The rules accept any amount of padding, which must not end up in a log or a link."""
_LINK_SALT = "game.replays.links"
"""Changing it would break every link that people have shared."""


@dataclass(frozen=True, slots=True)
class Replay:
    rules: AnyRules
    options: Options
    setup: Setup
    moves: tuple[str, ...]
    states: tuple[Any, ...]
    scores: tuple[int, ...] | None
    ending: Ending | None

    @property
    def seats(self) -> int:
        return self.rules.seats(self.options)

    @property
    def record(self) -> Record:
        """The record without its ending, so that it stays legal when cut short at any move."""
        return Record(FORMAT_VERSION, self.rules.name, self.options, self.setup, self.moves)

    @property
    def full_record(self) -> Record:
        return msgspec.structs.replace(self.record, ending=self.ending)

    def build_steps(self) -> list[dict[str, Any]]:
        """Return the turn and views at the start and after each move. Board games have one view."""
        rules = self.rules
        steps = []
        for state in self.states:
            turn = rules.turn(state)
            seats = [turn] if rules.is_board_game else list(range(self.seats))
            steps.append({"turn": turn, "views": [rules.view(state, seat) for seat in seats]})
        return steps


def build_replay(record: Mapping[str, Any]) -> Replay:
    """Play a record through the rules. Raises Denied if it is not legal."""
    match = replay_record(record)
    if isinstance(match, Illegal):
        message = _("The record is not legal: %(reason)s")
        if match.move is not None:
            message = _("Move %(number)d of the record is not legal: %(reason)s")
        # The reason may quote half of a surrogate pair, which UTF-8 cannot encode.
        reason = replace_unprintable(translate_refusal(match.cause))
        values = {"number": (match.move or 0) + 1, "reason": reason}
        raise Denied("illegal_record", message % values)
    options = resolve_options(match.rules.options, record.get("options") or {})
    setup = _drop_unused_fields(match.rules, options, record.get("setup") or {})
    if len(msgspec.json.encode(setup)) > MAX_SETUP_BYTES:
        message = _("To be replayed, a set-up may have at most %(limit)d bytes.")
        raise Denied("bad_record", message % {"limit": MAX_SETUP_BYTES})
    moves = tuple(move for _seat, move in match.history)
    ending = msgspec.convert(record.get("ending"), Ending | None)
    return Replay(match.rules, options, setup, moves, match.states, match.scores, ending)


def parse_replay(text: str) -> Replay:
    """Parse one JSON record. Raises Denied."""
    records = read_records(text, settings.TEAHOUSE_RECORD_BYTES)
    try:
        record, another = next(records), next(records, None)
    except UnreadableFile as error:
        message = _("The record cannot be read: %(cause)s") % {"cause": describe_file_error(error)}
        raise Denied("bad_record", message) from None
    if another is not None:
        raise Denied("bad_record", _("Send one record at a time."))
    return build_replay(record)


def encode_link(replay: Replay, names: Sequence[str]) -> str:
    """Return the whole game as signed text for a URL, so that the site need not store it."""
    record = msgspec.to_builtins(replay.full_record)
    return signing.Signer(salt=_LINK_SALT).sign_object([record, names], compress=True)


def decode_link(text: str) -> tuple[Replay, list[str]]:
    """Return a link's game and names. Only data with our signature is ever decompressed."""
    try:
        record, names = signing.Signer(salt=_LINK_SALT).unsign_object(text)
    except signing.BadSignature:
        message = _("This link is incomplete, or is another site's. Open the record again.")
        raise Denied("bad_link", message) from None
    return build_replay(record), names


def _drop_unused_fields(rules: AnyRules, options: Options, setup: Setup) -> Setup:
    """Return only the fields that the rules read, so that a table never stores arbitrary data."""
    tracker = _ReadTracker(setup)
    rules.start(options, tracker)
    return {name: value for name, value in setup.items() if name in tracker.names}


class _ReadTracker(UserDict[str, object]):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.names: set[str] = set()

    def __getitem__(self, name: str) -> object:
        self.names.add(name)
        return super().__getitem__(name)
