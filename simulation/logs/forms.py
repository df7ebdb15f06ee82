"""What the page, the command and REST are told about a log."""

from typing import Any

from django import forms
from django.conf import settings
from django.core.files.uploadedfile import UploadedFile

from moot.lib.tables import limits
from players.models import User
from simulation.logs import services
from simulation.logs.models import ShareLog

WINDOW, MIN_SHARED = 60, 2
_LONGEST_WINDOW = 366 * 86_400


class PairsForm(forms.Form):
    window = forms.FloatField(
        label="Window, in seconds", initial=WINDOW, min_value=0, max_value=_LONGEST_WINDOW
    )
    min_shared = forms.IntegerField(
        label="Objects in common, at least", initial=MIN_SHARED, min_value=1, max_value=1_000_000
    )


class ReadingForm(PairsForm):
    date_order = forms.ChoiceField(
        required=False,
        choices=[
            ("", "As the file shows"),
            ("day-first", "Day first"),
            ("month-first", "Month first"),
        ],
    )
    encoding = forms.CharField(required=False, max_length=40)
    delimiter = forms.CharField(required=False, max_length=10)
    sheet = forms.CharField(required=False, max_length=200)
    header_row = forms.IntegerField(required=False, min_value=1, max_value=1_000_000)
    no_header = forms.BooleanField(label="There is no header", required=False)

    def reading(self) -> dict[str, Any]:
        """What was said of the file: `date_order`, and fields of a `Reading`."""
        names = ReadingForm.base_fields.keys() - PairsForm.base_fields.keys()
        return {name: self.cleaned_data[name] for name in names if self.cleaned_data.get(name)}


class UploadForm(ReadingForm):
    file = forms.FileField(label="Share log", max_length=255)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["file"].widget.attrs |= {
            "data-limit": settings.MOOT_MAX_IMPORT_BYTES,
            "data-too-large": limits.too_large(),
        }

    def clean_file(self) -> UploadedFile:
        file: UploadedFile = self.cleaned_data["file"]
        limits.check_size(file.size or 0)
        return file

    def upload(self, owner: User) -> ShareLog:
        given = {name: self.cleaned_data[name] for name in ("file", *PairsForm.base_fields)}
        return services.receive(owner=owner, reading=self.reading(), **given)
