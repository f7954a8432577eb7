"""The text and JSON log formatters. Both redact every line, a library's too."""

import json
import logging
from datetime import UTC, datetime

from config.ops.redaction import format_exception, format_traceback, redact


class TextFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        # A request's path may hold a line break or a terminal escape, and so forge a log line.
        message = "".join(c if c.isprintable() else " " for c in _format_message(record))
        line = f"{self.formatTime(record)} {record.levelname} {record.name}: {message}"
        return f"{line}\n{format_traceback(error)}" if (error := _get_exception(record)) else line


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "process": record.process,
            "message": _format_message(record),
        }
        if error := _get_exception(record):
            fields |= {"error": format_exception(error), "traceback": format_traceback(error)}
        return json.dumps(fields)


def _get_exception(record: logging.LogRecord) -> BaseException | None:
    # Django also attaches an exception to a 4xx response, which needs no traceback.
    is_client_error = getattr(record, "status_code", 500) < 500
    return record.exc_info[1] if record.exc_info and not is_client_error else None


def _format_message(record: logging.LogRecord) -> str:
    text = str(_redact_if_exception(record.msg))
    if record.name == "asyncio":
        # The rest of its message quotes the callback's arguments and the task's exception.
        text = text.partition("\n")[0].partition("(")[0]
    elif args := record.args:
        try:
            text %= tuple(map(_redact_if_exception, args)) if isinstance(args, tuple) else args
        except (TypeError, ValueError):
            # `logging` would report this mistake by printing all the arguments.
            text += " (its arguments do not fit)"
    return redact(text)


def _redact_if_exception(value: object) -> object:
    return format_exception(value) if isinstance(value, BaseException) else value
