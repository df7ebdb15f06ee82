"""Editing a post's thread as lines of text."""

from dataclasses import replace
from typing import Any

from django import forms

from moderation.curation.drafts import PostDraft
from moderation.threads import as_lines, check_thread, from_lines

_HELP = (
    "Oldest first, one a line, as “name: text”. A line that starts with a space continues the "
    "message above it."
)


class ThreadField(forms.CharField):
    """It cleans to None where a form did not send it, which leaves the thread as it is."""

    def __init__(self, label: str = "Earlier messages", **kwargs: Any) -> None:
        widget = forms.Textarea({"rows": 4, "dir": "auto"})
        super().__init__(label=label, required=False, help_text=_HELP, widget=widget, **kwargs)

    def to_python(self, value: Any) -> str | None:
        return None if value is None else (super().to_python(value) or "").replace("\r\n", "\n")

    def validate(self, value: str | None) -> None:
        check_thread(from_lines(value or ""))

    def has_changed(self, initial: Any, data: Any) -> bool:
        return data is not None and super().has_changed(initial, data)


def lines_of(metadata: dict[str, Any]) -> str:
    return as_lines(metadata.get("thread", []))


def with_thread(post: PostDraft, typed: str | None, stored: dict[str, Any]) -> PostDraft:
    """Lines that were not edited keep the thread exactly as the `stored` metadata has it."""
    thread = stored.get("thread") if typed in (None, lines_of(stored)) else from_lines(typed or "")
    metadata = {name: value for name, value in post.metadata.items() if name != "thread"}
    return replace(post, metadata=metadata | {"thread": thread} if thread else metadata)
