"""The form in which someone says what their file's columns are."""

from pathlib import PurePath
from typing import Any

from django import forms
from django.utils.text import slugify

from moderation.curation.labels import Lines
from moderation.games.registry import all_games
from moderation.importing.exports import CASE_COLUMNS
from moderation.importing.mapping import READING, Mapping
from moderation.importing.outlining.outline import Outline
from moderation.importing.pages.fields import choice, field_name
from moderation.importing.pages.reading import DETECT, ReadingForm
from moderation.importing.pages.roles import CHANGES_LABELS, Roles
from moderation.importing.pages.values import Values
from moderation.importing.task_names import DEFAULT_TASK
from moderation.models import Import
from moot.lib.tables.table import UNSTORABLE
from precedents.models import Labeller, Policy


def _lines(label: str, help_text: str) -> Lines:
    widget = forms.Textarea({"rows": 3, "dir": "auto"})
    return Lines(label=label, help_text=help_text, required=False, widget=widget)


def _policies() -> list[tuple[str, str]]:
    published = Policy.objects.exclude(current=None).values_list("slug", "name")
    return [("", "No"), *((slug, f"{name} ({slug})") for slug, name in published)]


def _tasks() -> list[tuple[str, str]]:
    others = [game for game in all_games() if game.name != DEFAULT_TASK]
    names = [(game.name, f"{game.title} {game.importing.verdicts_are}") for game in others]
    return [(DEFAULT_TASK, "Your own labels"), *names]


class MappingForm(ReadingForm):
    set = forms.SlugField(
        label="Slug", max_length=50, help_text="Give an existing set's slug to add to that set."
    )
    name = forms.CharField(label="Name", max_length=200, required=False)
    update = forms.BooleanField(label="Replace what differs under the same id", required=False)

    task = choice("Players choose from", _tasks, widget=forms.RadioSelect, initial=DEFAULT_TASK)
    labels = _lines("Labels", "One a line. Leave it empty to use the values in the file.")
    ordinal = forms.BooleanField(label="Mildest first: the labels are in order", required=False)
    multi_label = forms.BooleanField(label="Several labels can apply to a post", required=False)
    policy = forms.CharField(
        label="Policy",
        required=False,
        widget=forms.Textarea({"rows": 5, "dir": "auto"}),
        help_text="Optional. Paste it as text or Markdown; each heading becomes a clause.",
    )
    use_policy = choice("Share a policy", _policies)
    labelled_by = choice("Key made by", [("", "People, or as the set has it"), *Labeller.choices])
    model_raters = _lines(
        "Raters that are models", "Their ids, one a line. Every other rater is a person."
    )
    date_order = choice(
        "Order of dates",
        [DETECT, ("day-first", "Day first: 31/12"), ("month-first", "Month first: 12/31")],
    )
    precedents = forms.BooleanField(label="The rows are precedents, not cases", required=False)

    def __init__(self, data: Any, *, upload: Import) -> None:
        super().__init__(None if data is None else data.copy())
        self.upload, self.outline = upload, Outline.model_validate(upload.outline or {})
        stem = PurePath(upload.name.removesuffix(".gz")).stem
        slug = slugify(stem.replace("_", "-"))[:50] or field_name("set", upload.name)
        name = "" if self.outline.is_bundle else stem[:200].replace("_", " ")
        self.initial = {"set": slug, "name": name} | upload.typed
        for each in ("set", "name", "labels"):
            self.fields[each].widget.attrs |= CHANGES_LABELS
        for each in self.outline.options.keys() & self.fields.keys():
            self.fields[each].initial = self.fields[each].prepare_value(self.outline.options[each])
        if self.outline.is_bundle:
            self.fields = {name: self.fields[name] for name in ("set", "name", "update")}
        elif not self.outline.columns:
            self.fields = {name: self.fields[name] for name in READING}
        if self.outline.sheets:
            self.fields["sheet"] = choice("Sheet", [DETECT, *((s, s) for s in self.outline.sheets)])
        self.roles = Roles(self, self.outline.columns)
        self.values = (
            Values(self, self.roles, self.outline.options) if self.outline.columns else None
        )

    def clean(self) -> None:
        for field, fault in self.roles.faults():
            self.add_error(field.name, fault)

    def typed(self) -> dict[str, Any]:
        """Everything in the form, valid or not, on top of what was typed before.

        A guess that was left alone is not kept, so that another reading of the file guesses anew.
        """
        typed = dict(self.upload.typed)
        for name, field in self.fields.items():
            if name in self.data or isinstance(field, forms.BooleanField):
                value = self[name].value()
                typed[name] = UNSTORABLE.sub("", value) if isinstance(value, str) else value
                if name == Values.OFFERED or (field.initial is not None and value == field.initial):
                    del typed[name]
        return typed

    def reading(self) -> dict[str, Any]:
        typed = self.typed()
        typed["header_row"] = self.base_fields["header_row"].to_python(typed.get("header_row"))
        return {name: typed[name] for name in READING if typed.get(name)}

    def needs_reading(self) -> bool:
        before = {name: value for name in READING if (value := self.upload.mapping.get(name))}
        return not self.upload.outline or self.reading() != before

    def mapping(self) -> Mapping:
        given = {k: v for k, v in self.cleaned_data.items() if k in Mapping.model_fields and v}
        given |= self.roles.given() | {"afresh": True}  # The page has shown what was remembered.
        if "task" in self.outline.options:  # Named in full, Moot's own export is an ordinary table.
            given = {k: v for k, v in given.items() if CASE_COLUMNS.get(k) != v}
        if "rater_id" not in given:  # Its field is then hidden.
            given.pop("model_raters", None)
        return Mapping.model_validate(self.values.applied_to(given) if self.values else given)
