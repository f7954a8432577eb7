"""A legal record, and what each seat saw at each of its moves."""

from collections import UserDict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import msgspec
from django.conf import settings
from django.utils.translation import gettext as _

from accounts.exceptions import Denied
from game.records.format import FORMAT_VERSION, Ending
from game.records.json_reader import read_records
from game.records.parsed import UnreadableFile
from game.records.text import replace_unprintable
from game.records.verifier import Illegal, replay_record
from game.rules.interface import AnyRules, Setup
from game.rules.options import Options, resolve_options
from game.translation import translate_refusal
from game.web.upload_results import describe_file_error

MAX_SETUP_BYTES = 4096
"""In bytes. The rules allow any amount of padding, which no log or link should keep."""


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

    def as_record(self) -> dict[str, Any]:
        """Without its ending, so that the moves up to any open position are a legal record."""
        return {
            "format": FORMAT_VERSION,
            "game": self.rules.name,
            "options": self.options,
            "setup": self.setup,
            "moves": self.moves,
        }

    def steps(self) -> list[dict[str, Any]]:
        """One for the start and one after each move. At a board, all seats share one view."""
        rules = self.rules
        steps = []
        for state in self.states:
            turn = rules.turn(state)
            seats = [turn] if rules.is_board_game else list(range(self.seats))
            steps.append({"turn": turn, "views": [rules.view(state, seat) for seat in seats]})
        return steps


def build_replay(record: Mapping[str, Any]) -> Replay:
    """Raises Denied."""
    match = replay_record(record)
    if isinstance(match, Illegal):
        message = _("The record is not legal: %(reason)s")
        if match.move is not None:
            message = _("Move %(number)d of the record is not legal: %(reason)s")
        # The reason may quote half of a surrogate pair, which JSON can spell and UTF-8 cannot.
        reason = replace_unprintable(translate_refusal(match.cause))
        values = {"number": (match.move or 0) + 1, "reason": reason}
        raise Denied("illegal_record", message % values)
    options = resolve_options(match.rules.options, record.get("options") or {})
    setup = _essentials(match.rules, options, record.get("setup") or {})
    if len(msgspec.json.encode(setup)) > MAX_SETUP_BYTES:
        message = _("To be replayed, a set-up may have at most %(limit)d bytes.")
        raise Denied("bad_record", message % {"limit": MAX_SETUP_BYTES})
    return Replay(
        match.rules,
        options,
        setup,
        tuple(move for _seat, move in match.history),
        match.states,
        match.scores,
        msgspec.convert(record.get("ending"), Ending | None),
    )


def parse_replay(text: str) -> Replay:
    """Read one record in JSON. Raises Denied."""
    records = read_records(text, settings.TEAHOUSE_RECORD_BYTES)
    try:
        record, another = next(records), next(records, None)
    except UnreadableFile as fault:
        message = _("The record cannot be read: %(cause)s") % {"cause": describe_file_error(fault)}
        raise Denied("bad_record", message) from None
    if another is not None:
        raise Denied("bad_record", _("Send one record at a time."))
    return build_replay(record)


def parse_unfinished_replay(text: str) -> Replay:
    """Like `parse_replay`, for a match in which someone is to move."""
    script = parse_replay(text)
    if script.scores is not None:
        raise Denied("match_over", _("The match is over, so there is no move to make."))
    return script


def _essentials(rules: AnyRules, options: Options, setup: Setup) -> Setup:
    """The rules skip fields that they do not know, and a table must not store whatever is there."""
    noted = _NotedReads(setup)
    rules.start(options, noted)
    return {name: value for name, value in setup.items() if name in noted.names}


class _NotedReads(UserDict[str, object]):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.names: set[str] = set()

    def __getitem__(self, name: str) -> object:
        self.names.add(name)
        return super().__getitem__(name)
