"""Form fields for text with a stated limit, and for lists of words."""

from typing import Any

from django import forms
from django.conf import settings

_LIMITS = {
    "post": "MOOT_MAX_POST_CHARS",
    "reason": "MOOT_MAX_REASON_CHARS",
    "search": "MOOT_MAX_QUERY_CHARS",
}


def check_text(text: str, kind: str) -> None:
    """Refuse text past the limit for its kind, and text that a database cannot hold."""
    limit = getattr(settings, _LIMITS[kind])
    if len(text) > limit:
        raise forms.ValidationError(
            f"This has {len(text):,} characters; the limit for a {kind} is {limit:,}."
        )
    if "\0" in text:
        raise forms.ValidationError("This contains a null character, which cannot be stored.")


class LimitedText(forms.CharField):
    """Sets no `maxlength`, with which a browser would cut pasted text short without a word."""

    def __init__(self, kind: str, *, rows: int = 3, **kwargs: Any) -> None:
        kwargs.setdefault("widget", forms.Textarea({"rows": rows, "dir": "auto"}))
        super().__init__(**kwargs)
        self.kind = kind

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")

    def validate(self, value: str) -> None:
        super().validate(value)
        check_text(value, self.kind)


class WordList(forms.CharField):
    """A list of phrases, typed with commas between them."""

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(map(str, value)) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        words = super().clean(self.prepare_value(value)).replace("，", ",").replace("،", ",")
        return list(dict.fromkeys(filter(None, (word.strip() for word in words.split(",")))))

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(self.prepare_value(initial), data)
