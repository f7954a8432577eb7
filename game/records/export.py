"""The formats in which a record can be downloaded."""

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
    """Raises a Refusal if the format cannot hold the whole record."""


def to_json_line(record: Mapping[str, Any]) -> str:
    return json.dumps(record) + "\n"


_JSON = ExportFormat("application/json", lambda record, _header: to_json_line(record))
_SGF = ExportFormat("application/x-go-sgf", sgf.write)
_PSQ = ExportFormat("text/plain; charset=utf-8", psq.write)
_FORMATS_BY_GAME = {"gomoku": {"sgf": _SGF, "psq": _PSQ}}


def get_export_formats(game: str) -> dict[str, ExportFormat]:
    """Return the game's formats by file extension."""
    return {"json": _JSON} | _FORMATS_BY_GAME.get(game, {})


def get_export_format(name: str, game: str) -> ExportFormat:
    formats = get_export_formats(game)
    if name not in formats:
        text = gettext_noop("this game cannot be written as “%(format)s”; choose from: %(formats)s")
        raise Refusal("unknown_format", text, format=name[:20], formats=", ".join(formats))
    return formats[name]
