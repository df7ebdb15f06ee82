"""The fields that give the file, and say how to read it."""

from django import forms

from moderation.importing.mapping import LAST_HEADER_ROW
from moderation.importing.pages.fields import choice
from moot.lib.tables.table import SHAPES

DETECT = ("", "Detect it")
_CODE_PAGES = {
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp1250": "Central European",
    "gb18030": "Chinese, Simplified",
    "cp950": "Chinese, Traditional",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1255": "Hebrew",
    "cp932": "Japanese",
    "cp949": "Korean",
    "cp874": "Thai",
    "cp1254": "Turkish",
    "cp1252": "Western",
    "mac_roman": "Western, on an old Mac",
}


class UploadForm(forms.Form):
    file = forms.FileField(
        label="Your file",
        error_messages={"required": "Choose a file.", "empty": "That file is empty."},
    )


class ReadingForm(forms.Form):
    shape = choice("Layout", [DETECT, *SHAPES.items()])
    encoding = choice(
        "Encoding",
        [DETECT, ("utf-8", "UTF-8"), ("utf-16-le", "UTF-16")]
        + [(code, f"{name} ({code})") for code, name in _CODE_PAGES.items()],
    )
    delimiter = choice(
        "Delimiter", [DETECT, *((n, n.title()) for n in ("comma", "semicolon", "tab", "pipe"))]
    )
    sheet = forms.CharField(label="Sheet", required=False, strip=False)
    header_row = forms.IntegerField(
        label="Header row",
        required=False,
        min_value=1,
        max_value=LAST_HEADER_ROW,
        widget=forms.NumberInput({"placeholder": "Detect it"}),
    )
    no_header = forms.BooleanField(label="The file has no header", required=False)
