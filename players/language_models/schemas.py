"""JSON schemas for replies, within what OpenAI's strict mode accepts."""

from collections.abc import Iterable
from typing import Any

Schema = dict[str, Any]
TEXT: Schema = {"type": "string"}
NUMBER: Schema = {"type": "number"}


def record(**fields: Schema) -> Schema:
    """An object with exactly these fields, which a model writes in this order."""
    return {
        "type": "object",
        "properties": fields,
        "required": list(fields),
        "additionalProperties": False,
    }


def one_of(values: Iterable[str]) -> Schema:
    return {"type": "string", "enum": list(map(str, values))}


def or_null(schema: Schema) -> Schema:
    return {"anyOf": [schema, {"type": "null"}]}
