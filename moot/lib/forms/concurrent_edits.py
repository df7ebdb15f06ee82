"""Merges a submitted form with what others have saved since it was opened.

The page carries a `snapshot` of its fields as they were. Against that, each field has been
changed by the person, by someone else, or by both.
"""

import hashlib
import re
from collections.abc import Iterable, Mapping
from itertools import count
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


def new_row_numbers(data: QueryDict, prefix: str, stored_ids: list[str]) -> dict[str, int | None]:
    """Where each submitted row of an inline now belongs, since others may have added, moved or
    deleted some. A deleted row has None, and the person's new rows follow the stored ones."""
    ids = {
        found[1]: str(data.get(f"{prefix}-{found[1]}-id", ""))
        for name in data
        if (found := re.match(rf"{prefix}-(\d{{1,4}})-", name))
    }
    places = {pk: number for number, pk in enumerate(stored_ids)}
    following = count(len(stored_ids))
    return {row: places.get(pk) if pk else next(following) for row, pk in ids.items()}


def move_rows(values: dict[str, Any], prefix: str, numbers: Mapping[str, int | None]) -> None:
    """Renames the fields of an inline's rows in place. It also takes a `MultiValueDict`."""
    moved = {}
    for name in list(values):
        if found := re.match(rf"{prefix}-(\d{{1,4}})(-.*)", name):
            value = dict.pop(values, name)
            if (number := numbers.get(found[1])) is not None:
                moved[f"{prefix}-{number}{found[2]}"] = value
    dict.update(values, moved)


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
