"""JSON schemas for a language model's reply."""

from typing import Any


def strict_object(**properties: dict[str, Any]) -> dict[str, Any]:
    """OpenAI's strict mode wants every key required, and no other allowed."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
