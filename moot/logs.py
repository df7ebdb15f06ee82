"""Log records, as JSON or as text, with no secret and no user's text in them.

A path can hold an invitation's secret, and an exception's message can quote a post. So a record
keeps a library's message without its values, and an exception's type and stack without its message.
"""

import json
import logging
import re
import traceback
from datetime import UTC, datetime
from typing import Any

STATUS = "moot.status"  # What a command tells the person who started it.
_OWN = {"moot", "research", "training", "moderation", "simulation", "precedents", "players"}
_BROKER = "celery.worker.consumer.consumer"  # It masks the password, and a job holds only ids.
# These put values into a message before they log it.
_PREFORMATTED = ("asyncio", "django.security", "py.warnings")
_PLACEHOLDER = re.compile(r"%(\(\w+\))?[-#0 +.\d]*[a-z]")


class Formatter(logging.Formatter):
    """`keeps_values` leaves messages whole, for debugging."""

    def __init__(self, *, as_json: bool, keeps_values: bool) -> None:
        super().__init__()
        self._as_json, self._keeps_values = as_json, keeps_values

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        message = self._message(record)
        fields: dict[str, Any] = getattr(record, "fields", {})
        errors = self._errors(record.exc_info[1] if record.exc_info else None)
        if self._as_json:
            entry = {"time": time, "level": record.levelname.lower(), "logger": record.name}
            entry |= {"message": message, **fields}
            return json.dumps({**entry, "errors": errors} if errors else entry)
        if record.name == STATUS:
            return message
        pairs = (f"{name}={value}" for name, value in fields.items())
        lines = [" ".join([time, record.levelname, record.name, message, *pairs])]
        for error in errors:
            lines.append(f"  {error['type']} {error.get('message', '')}".rstrip())
            lines += (f"    {place}" for place in error["stack"])
        return "\n".join(lines)

    def _message(self, record: logging.LogRecord) -> str:
        if self._keeps_values or _is_own(record) or record.name == _BROKER:
            return record.getMessage()
        if not isinstance(record.msg, str):
            return type(record.msg).__name__
        if record.name.startswith(_PREFORMATTED):
            return re.split(r"[^A-Za-z_ ]", record.msg, maxsplit=1)[0].strip()
        return " ".join(_PLACEHOLDER.sub("...", record.msg).split())

    def _errors(self, error: BaseException | None) -> list[dict[str, Any]]:
        """The exception, and then what led to it."""
        chain: list[BaseException] = []
        while error and error not in chain:
            chain.append(error)
            error = error.__cause__ or error.__context__
        return [
            {
                "type": f"{type(each).__module__}.{type(each).__name__}".removeprefix("builtins."),
                **({"message": str(each)} if self._keeps_values else {}),
                "stack": [
                    f"{frame.f_code.co_filename}:{line} in {frame.f_code.co_name}"
                    for frame, line in traceback.walk_tb(each.__traceback__)
                ],
            }
            for each in chain
        ]


def _is_own(record: logging.LogRecord) -> bool:
    return record.name.partition(".")[0] in _OWN


def _is_shown(record: logging.LogRecord) -> bool:
    """Some libraries turn their own loggers up to DEBUG."""
    return _is_own(record) or record.levelno >= logging.WARNING


def configuration(*, as_json: bool, level: str) -> dict[str, Any]:
    formatter = {"()": Formatter, "as_json": as_json, "keeps_values": level == "DEBUG"}
    handler = {"class": "logging.StreamHandler", "formatter": "moot", "filters": [_is_shown]}
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"moot": formatter},
        "handlers": {"stderr": handler},
        "root": {"handlers": ["stderr"], "level": "ERROR" if level == "ERROR" else "WARNING"},
        "loggers": {
            **{name: {"level": level} for name in _OWN},
            STATUS: {"level": "INFO"},
            # A refusal is answered on the page, and `moot.lib.outages` logs a failure.
            "django.request": {"level": "CRITICAL"},
            **{name: {"level": "ERROR"} for name in ("django.security.csrf", "axes")},
            # It warns of putting back a job that arrived as the worker stopped.
            "kombu.transport.virtual.base": {"level": "ERROR"},
            # These repeat, for every try at connecting, an outage that Moot logs itself.
            **{name: {"level": "CRITICAL"} for name in ("channels_redis", "psycopg.pool")},
        },
    }
