"""How a check says what is wrong with a case or a precedent."""

from collections.abc import Collection
from typing import Literal, NamedTuple

from django.core.exceptions import ValidationError

_LONGEST_QUOTE = 50


class Fault(NamedTuple):
    kind: Literal["Case", "Precedent"]
    id: str
    cause: str
    field: str = ""  # Where a form can show it, if it is about one field.

    @property
    def place(self) -> str:
        return f"{self.kind} {quoted(self.id) if self.kind == 'Case' else self.id}"


def check_among(value: str, possible: Collection[str], kind: str) -> None:
    if value not in possible:
        raise ValidationError(no_such(kind, value))


def no_such(kind: str, value: str) -> str:
    return f"There is no {kind} {quoted(value)} for it to have."


def quoted(text: str) -> str:
    """In quotation marks, cut short, and on one line."""
    line = "".join(each if each.isprintable() else " " for each in text[:_LONGEST_QUOTE])
    return f"“{line}{'…' * (len(text) > _LONGEST_QUOTE)}”"
