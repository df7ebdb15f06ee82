import csv
from collections.abc import Iterator, Mapping
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from training.raters.directory import Directory, Entry


class RowsForm(forms.Form):
    """A box for each of these raters, which starts with whoever is suggested."""

    def __init__(self, data: Any, directory: Directory, raters: list[Entry]) -> None:
        super().__init__(data)
        self._raters = {f"rater-{each.pk}": each for each in raters}
        self.suggested = {name: directory.suggestion(each) for name, each in self._raters.items()}
        for name, rater in self._raters.items():
            found = self.suggested[name]
            self.fields[name] = forms.CharField(
                label=rater.name,
                required=False,
                max_length=300,
                initial=found.to.reference if found and not rater.declined else "",
                widget=forms.TextInput({"list": "accounts", "autocomplete": "off", "dir": "auto"}),
            )

    def rows(self) -> Iterator[tuple[Entry, forms.BoundField, Any]]:
        return ((rater, self[name], self.suggested[name]) for name, rater in self._raters.items())

    def pairs(self) -> Mapping[str, tuple[str, str]]:
        return {name: (self._raters[name].name, to) for name, to in self.cleaned_data.items() if to}

    def declined(self) -> list[int]:
        emptied = (name for name, to in self.cleaned_data.items() if name in self.data and not to)
        return [self._raters[name].pk for name in emptied if self.suggested[name]]

    def refuse(self, error: ValidationError) -> None:
        self.add_error(None, error)
        self.fields[next(iter(self.errors))].widget.attrs["autofocus"] = True


class ListForm(forms.Form):
    lines = forms.CharField(
        label="Raters and who they are",
        widget=forms.Textarea({"rows": 6}),
        help_text="One rater a line: their name in the file, a comma, and their user name or "
        "e-mail address. Two columns pasted from a spreadsheet work too, without their headings.",
    )

    def clean_lines(self) -> dict[str, tuple[str, str]]:
        pairs = {}
        for number, line in enumerate(self.cleaned_data["lines"].splitlines(), 1):
            if not line.strip():
                continue
            delimiter = next((each for each in "\t;," if each in line), ",")
            cells = next(csv.reader([line[:1000]], delimiter=delimiter, skipinitialspace=True))
            name, to = delimiter.join(cells[:-1]).strip(), cells[-1].strip()
            if not (name and to):
                raise ValidationError(f"Line {number} needs a rater, a comma and who they are.")
            pairs[f"Line {number}"] = (name, to)
        return pairs

    def pairs(self) -> Mapping[str, tuple[str, str]]:
        return dict(self.cleaned_data["lines"])

    def declined(self) -> list[int]:
        return []

    def refuse(self, error: ValidationError) -> None:
        causes = error.messages
        if hasattr(error, "error_dict"):
            causes = [f"{line}: {said[0]}" for line, said in error.message_dict.items()]
        more = [f"And {len(causes) - 10:,} more."] if len(causes) > 10 else []
        self.add_error("lines", " ".join(causes[:10] + more))
