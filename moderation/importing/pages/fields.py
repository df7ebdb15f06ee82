"""What the parts of the import's form make their fields with."""

from hashlib import sha256
from typing import Any

from django import forms


def choice(label: str, choices: Any, **more: Any) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=choices, required=False, **more)


def field_name(kind: str, name: str) -> str:
    """Fields go by name, not position, so a choice is kept when the file is read again."""
    return f"{kind}-{sha256(name.encode()).hexdigest()[:10]}"
