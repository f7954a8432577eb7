"""The log's two forms. Every line, a library's too, passes through `redaction`."""

import json
import logging
from datetime import UTC, datetime

from config.ops.redaction import describe, redact, trace


class TextFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        # A path may hold a line break or a terminal's escape, and so forge a line.
        message = "".join(c if c.isprintable() else " " for c in _message(record))
        line = f"{self.formatTime(record)} {record.levelname} {record.name}: {message}"
        return f"{line}\n{trace(error)}" if (error := _exception(record)) else line


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "process": record.process,
            "message": _message(record),
        }
        if error := _exception(record):
            fields |= {"error": describe(error), "traceback": trace(error)}
        return json.dumps(fields)


def _exception(record: logging.LogRecord) -> BaseException | None:
    # Django attaches the exception to a refused request too, which is no fault of the server's.
    is_refusal = getattr(record, "status_code", 500) < 500
    return record.exc_info[1] if record.exc_info and not is_refusal else None


def _message(record: logging.LogRecord) -> str:
    text = str(_described(record.msg))
    if record.name == "asyncio":
        # It goes on to quote the callback's arguments and the task's exception.
        text = text.partition("\n")[0].partition("(")[0]
    elif arguments := record.args:
        try:
            text %= tuple(map(_described, arguments)) if isinstance(arguments, tuple) else arguments
        except (TypeError, ValueError):
            # Left to logging, the mistake would be printed with all its arguments.
            text += " (its arguments do not fit)"
    return redact(text)


def _described(value: object) -> object:
    return describe(value) if isinstance(value, BaseException) else value
