"""The form in which someone says what their file's columns are."""

import re
from hashlib import sha256
from pathlib import PurePath
from typing import Any, NamedTuple

from django import forms
from django.utils.text import slugify

from moderation.curation.labels import Lines
from moderation.games.base import Game
from moderation.games.registry import all_games
from moderation.importing.mapping import LAST_HEADER_ROW, READING, REPEATED, Mapping, flag_of
from moderation.importing.outlining.outline import Column, Outline
from moderation.importing.raters import looks_like_a_model
from moderation.importing.task_names import DEFAULT_TASK
from moderation.models import CaseSet, Import
from moderation.rules.taxonomy import folded
from moot.lib.tables.table import UNSTORABLE
from precedents.models import Labeller, Policy

_MOST_VALUES = 100
_QUOTE_OR_FLAG = re.compile(r"“[^”]*”|(?<![\w-])(--[a-z][a-z-]*)(?: [A-Z]+=[A-Z]+)?")
# What a column can be used as, by the field of `Mapping` that it then fills.
_COMMON_ROLES = {
    "text": "The post",
    "id": "Case id",
    "answer": "Answer key",
    "raters": "A person's ratings",
    "models": "A model's ratings",
    "show": "Shown to players",
}
_ONE_RATING_A_ROW = {"rater_id": "Who rated", "rating": "Their rating"}
_RARER_ROLES = {
    "reasons": "A rater's reasons",
    "confidences": "A rater's confidence",
    "explanation": "Explanation of the key",
    "clause": "Clause",
    "difficulty": "Difficulty",
    "sensitive": "Sensitive category",
    "tags": "A precedent's tags",
}
_ROLE_NAMES = _COMMON_ROLES | _ONE_RATING_A_ROW | _RARER_ROLES
_ROLE_CHOICES = {
    "": "Hidden metadata",
    **_COMMON_ROLES,
    "One rating a row": _ONE_RATING_A_ROW,
    "More": _RARER_ROLES,
}
_WITH_LABELS = {"answer", "raters", "models", "rating"}
# What a message calls the fields whose labels are too long to quote.
_SHORT_LABELS = {
    "ordinal": "Mildest first",
    "map": "Verdicts",
    "update": "Replace what differs",
    "precedents": "The rows are precedents",
}
_DETECT = ("", "Detect it")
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


def _lines(label: str, help_text: str) -> Lines:
    widget = forms.Textarea({"rows": 3, "dir": "auto"})
    return Lines(label=label, help_text=help_text, required=False, widget=widget)


def _choice(label: str, choices: Any, **more: Any) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=choices, required=False, **more)


def _policies() -> list[tuple[str, str]]:
    published = Policy.objects.exclude(current=None).values_list("slug", "name")
    return [("", "No"), *((slug, f"{name} ({slug})") for slug, name in published)]


def _tasks() -> list[tuple[str, str]]:
    others = [game for game in all_games() if game.name != DEFAULT_TASK]
    names = [(game.name, f"{game.title} {game.importing.verdicts_are}") for game in others]
    return [(DEFAULT_TASK, "Your own labels"), *names]


def _key(kind: str, name: str) -> str:
    """Fields go by name, not position, so a choice is kept when the file is read again."""
    return f"{kind}-{sha256(name.encode()).hexdigest()[:10]}"


class ColumnRow(NamedTuple):
    column: Column
    role: forms.BoundField
    whose: forms.BoundField


class MappingForm(forms.Form):
    set = forms.SlugField(
        label="Slug", max_length=50, help_text="Give an existing set's slug to add to that set."
    )
    name = forms.CharField(label="Name", max_length=200, required=False)
    update = forms.BooleanField(label="Replace what differs under the same id", required=False)

    task = _choice("Players choose from", _tasks, widget=forms.RadioSelect, initial=DEFAULT_TASK)
    labels = _lines("Labels", "One a line. Leave it empty to use the values in the file.")
    ordinal = forms.BooleanField(label="Mildest first: the labels are in order", required=False)
    allowed = _lines(
        "Labels that need no action", "One a line. They tell over- from under-enforcement."
    )
    policy = forms.CharField(
        label="Policy",
        required=False,
        widget=forms.Textarea({"rows": 5, "dir": "auto"}),
        help_text="Optional. Paste it as text or Markdown; each heading becomes a clause.",
    )
    use_policy = _choice("Share a policy", _policies)
    labelled_by = _choice("Key made by", [("", "People, or as the set has it"), *Labeller.choices])
    model_raters = _lines(
        "Raters that are models", "Their ids, one a line. Every other rater is a person."
    )
    precedents = forms.BooleanField(label="The rows are precedents, not cases", required=False)

    encoding = _choice(
        "Encoding",
        [_DETECT, ("utf-8", "UTF-8"), ("utf-16-le", "UTF-16")]
        + [(code, f"{name} ({code})") for code, name in _CODE_PAGES.items()],
    )
    delimiter = _choice(
        "Delimiter", [_DETECT, *((n, n.title()) for n in ("comma", "semicolon", "tab", "pipe"))]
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

    def __init__(self, data: Any, *, upload: Import) -> None:
        super().__init__(data)
        self.upload, self.outline = upload, Outline.model_validate(upload.outline or {})
        self.notes = list(map(reworded, self.outline.notes))
        stem = "" if self.outline.is_bundle else PurePath(upload.name).stem[:200]
        slug = slugify(PurePath(upload.name).stem.replace("_", "-"))[:50]
        self.initial = {"set": slug or _key("set", upload.name), "name": stem.replace("_", " ")}
        ids = [v for c in self.outline.columns if c.suggestion.role == "rater_id" for v in c.values]
        self.initial["model_raters"] = "\n".join(filter(looks_like_a_model, ids))
        self.initial |= upload.typed
        if self.outline.is_bundle:
            self.fields = {name: self.fields[name] for name in ("set", "name", "update")}
        elif not self.outline.columns:
            self.fields = {name: self.fields[name] for name in READING}
        if self.outline.sheets:
            self.fields["sheet"] = _choice(
                "Sheet", [_DETECT, *((s, s) for s in self.outline.sheets)]
            )
        self.columns = [self._add_column(column) for column in self.outline.columns]
        self.values = self._values()
        self.verdicts = {
            game.name: [self._add_value(game, value) for value in self.values]
            for game in all_games()
            if not game.has_own_labels
        }

    def _add_column(self, column: Column) -> ColumnRow:
        role, whose = _key("role", column.name), _key("whose", column.name)
        self.fields[role] = _choice(column.name, _ROLE_CHOICES, initial=column.suggestion.role)
        self.fields[whose] = forms.CharField(
            required=False,
            initial=column.suggestion.whose,
            widget=forms.TextInput({"list": "column-names", "autocomplete": "off"}),
        )
        return ColumnRow(column, self[role], self[whose])

    def _values(self) -> list[str]:
        """The values in the columns that are chosen to hold labels."""
        chosen = [row.column for row in self.columns if row.role.value() in _WITH_LABELS]
        values = {folded(value): value for column in chosen for value in column.values}
        return sorted(values.values(), key=folded)[:_MOST_VALUES]

    def _add_value(self, game: Game, value: str) -> forms.BoundField:
        verdicts = game.importing.verdicts(CaseSet(task=game.name))
        names = {verdict: game.verdict_name(verdict) for verdict in verdicts}
        same = [v for v, name in names.items() if folded(value) in {folded(v), folded(name)}]
        key = _key(game.name, folded(value))
        choices = [("", "Choose…"), *names.items()]
        self.fields[key] = _choice(value, choices, initial=same[0] if same else "")
        return self[key]

    def clean(self) -> None:
        taken: dict[str, str] = {}
        for column, field, _ in self.columns:
            role = self.cleaned_data.get(field.name, "")
            if role in taken and role and role not in REPEATED:
                self.add_error(field.name, f"“{taken[role]}” is already “{_ROLE_NAMES[role]}”.")
            taken.setdefault(role, column.name)

    def typed(self) -> dict[str, Any]:
        """Everything in the form, valid or not, on top of what was typed before."""
        sent = {
            name: self[name].value()
            for name, field in self.fields.items()
            if name in self.data or isinstance(field, forms.BooleanField)
        }
        kept = {k: UNSTORABLE.sub("", v) if isinstance(v, str) else v for k, v in sent.items()}
        return {**self.upload.typed, **kept}

    def reading(self) -> dict[str, Any]:
        typed = self.typed()
        typed["header_row"] = self.base_fields["header_row"].to_python(typed.get("header_row"))
        return {name: typed[name] for name in READING if typed.get(name)}

    def needs_reading(self) -> bool:
        before = {name: value for name, value in self.upload.mapping.items() if name in READING}
        return not self.upload.outline or self.reading() != before

    def mapping(self) -> Mapping:
        given = {k: v for k, v in self.cleaned_data.items() if k in Mapping.model_fields and v}
        if (task := given.get("task")) in self.verdicts:
            given = {k: v for k, v in given.items() if k not in {"labels", "ordinal", "allowed"}}
            given["map"] = {f.label: f.value() for f in self.verdicts[task] if f.value()}
        for column, field, whose in self.columns:
            role, name = self.cleaned_data[field.name], column.name
            if role in {"reasons", "confidences"} and self.cleaned_data[whose.name]:
                name = f"{self.cleaned_data[whose.name]}={name}"
            if role:
                given[role] = [*given.get(role, []), name] if role in REPEATED else name
        if "rater_id" not in given:  # Its field is then hidden.
            given.pop("model_raters", None)
        return Mapping.model_validate(given)


def reworded(message: str) -> str:
    """A message of the importer's, naming the page's fields in place of the command's flags."""
    labels = {name: field.label for name, field in MappingForm.base_fields.items()}
    names = {flag_of(name): label for name, label in (labels | _ROLE_NAMES | _SHORT_LABELS).items()}
    return _QUOTE_OR_FLAG.sub(lambda m: f"“{names[m[1]]}”" if m[1] in names else m[0], message)
