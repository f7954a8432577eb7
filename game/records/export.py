"""Writing a record in a format that holds all of it."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from game.records.format import ExportHeader
from game.records.gomoku import psq, sgf
from game.rules.refusal import Refusal, gettext_noop


@dataclass(frozen=True, slots=True)
class ExportFormat:
    content_type: str
    write: Callable[[Mapping[str, Any], ExportHeader], str]
    """Raises a Refusal rather than leave something out."""


def to_json_line(record: Mapping[str, Any]) -> str:
    return json.dumps(record) + "\n"


_FOR_EVERY_GAME = {
    "json": ExportFormat("application/json", lambda record, _header: to_json_line(record))
}
_FOR_ONE_GAME = {
    "gomoku": {
        "sgf": ExportFormat("application/x-go-sgf", sgf.write),
        "psq": ExportFormat("text/plain; charset=utf-8", psq.write),
    }
}


def get_export_formats(game: str) -> dict[str, ExportFormat]:
    """Each is named by its files' extension."""
    return _FOR_EVERY_GAME | _FOR_ONE_GAME.get(game, {})


def get_export_format(name: str, game: str) -> ExportFormat:
    formats = get_export_formats(game)
    if name not in formats:
        raise Refusal(
            "unknown_format",
            gettext_noop("this game cannot be written as “%(format)s”; choose from: %(formats)s"),
            format=name[:20],
            formats=", ".join(formats),
        )
    return formats[name]
