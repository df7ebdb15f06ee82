"""A time that is typed in the reader's zone, whose clocks may skip or repeat an hour."""

from datetime import datetime
from typing import Any

from django import forms
from django.utils import timezone


class LocalTimeField(forms.DateTimeField):
    def to_python(self, value: Any) -> datetime | None:
        try:
            return super().to_python(value)
        except forms.ValidationError as error:
            if error.code != "ambiguous_timezone" or not error.params:
                raise
            typed = timezone.make_aware(error.params["datetime"])
            what = "happens twice" if _repeats(typed) else "does not exist"
            raise forms.ValidationError(
                f"{typed:%H:%M} {what} on that day in {typed.tzinfo}, since the clocks change. "
                "Choose another time."
            ) from None

    def prepare_value(self, value: Any) -> Any:
        """A stored time in the repeated hour keeps its offset, so that it can be saved again."""
        is_text = self.widget.input_type == "text"
        if is_text and isinstance(value, datetime) and _repeats(local := timezone.localtime(value)):
            return local.isoformat(" ", "seconds")
        return super().prepare_value(value)


def _repeats(moment: datetime) -> bool:
    return moment.replace(fold=0).timestamp() < moment.replace(fold=1).timestamp()
