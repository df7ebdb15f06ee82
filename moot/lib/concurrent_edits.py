"""Merges a submitted form with what others have saved since it was opened.

The page carries a `snapshot` of its fields as they were. Against that, each field has been
changed by the person, by someone else, or by both.
"""

import hashlib
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from django import forms
from django.http import QueryDict


class OtherEdit(NamedTuple):
    """A field whose stored value has changed, and is not the submitted one."""

    field: forms.BoundField
    is_conflict: bool  # The person has changed it too.


def snapshot(fields: Iterable[forms.BoundField]) -> dict[str, str]:
    """`fields` are those of unbound forms."""
    return {field.html_name: _digest(_as_sent(field, field.value())) for field in fields}


def merge(
    data: QueryDict, opened: Mapping[str, str], stored: Iterable[forms.BoundField]
) -> tuple[QueryDict, list[OtherEdit]]:
    """The submitted `data`, with the stored value of each field that only others have changed."""
    merged, edits = data.copy(), []
    for field in stored:
        before, theirs = opened.get(field.html_name, _digest([])), _as_sent(field, field.value())
        if _digest(theirs) == before:
            continue
        if isinstance(field.field, forms.FileField):  # A browser never sends the stored file back.
            edits.append(OtherEdit(field, is_conflict=False))
            continue
        mine = _as_sent(field, field.field.widget.value_from_datadict(data, {}, field.html_name))
        if mine != theirs:
            is_conflict = _digest(mine) != before and not field.field.disabled
            edits.append(OtherEdit(field, is_conflict))
            if not is_conflict:
                merged.setlist(field.html_name, theirs)
    return merged, edits


def _as_sent(field: forms.BoundField, value: Any) -> list[str]:
    """What a browser sends for this value, which is nothing for an unticked box."""
    if isinstance(field.field, forms.BooleanField):
        return ["on"] if value else []
    shown = (
        value
        if isinstance(field.field, forms.FileField)
        else field.field.widget.format_value(value)
    )
    values = shown if isinstance(shown, list) else [shown]
    return sorted(filter(None, ((each or "").strip().replace("\r\n", "\n") for each in values)))


def _digest(values: list[str]) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:12]
