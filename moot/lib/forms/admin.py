"""What every admin page that edits a record shares."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from django import forms
from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.db.models import Model, QuerySet
from django.http import HttpRequest, QueryDict
from django.utils.http import urlencode
from django.utils.text import Truncator, capfirst, get_text_list

from moot.lib import locks
from moot.lib.forms import concurrent_edits

_M = TypeVar("_M", bound=Model)


class RecordAdmin(admin.ModelAdmin[_M]):
    """Logs each change's old and new value, and warns before a save would undo another."""

    def changeform_view(
        self,
        request: Any,
        object_id: str | None = None,
        form_url: str = "",
        extra_context: Any = None,
    ) -> Any:
        with _one_change_at_a_time(request):
            context = dict(extra_context or {})
            if object_id and (obj := self.get_object(request, object_id)):
                fields, last = self._stored_fields(request, obj), self.log_of(obj.pk).first()
                seen = concurrent_edits.snapshot(fields) | {"_log": str(last.pk if last else 0)}
                context["seen_change"] = urlencode(seen)
                if request.POST.get("seen_change"):
                    self._merge_other_edits(request, obj, fields)
            return super().changeform_view(request, object_id, form_url, context)

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        with _one_change_at_a_time(request):
            return super().changelist_view(request, *args, **kwargs)

    def delete_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        with _one_change_at_a_time(request):
            return super().delete_view(request, *args, **kwargs)

    def log_of(self, object_id: Any) -> QuerySet[LogEntry]:
        """The latest first."""
        kind = ContentType.objects.get_for_model(self.model, for_concrete_model=False)
        return LogEntry.objects.filter(content_type=kind, object_id=object_id).order_by("-pk")

    def _stored_fields(self, request: HttpRequest, obj: _M) -> list[forms.BoundField]:
        parts = [self.get_form(request, obj, change=True)(instance=obj)]
        parts += [form for formset in self._stored_inlines(request, obj) for form in formset]
        return [field for form in parts for field in form]

    def _stored_inlines(self, request: HttpRequest, obj: _M) -> list[Any]:
        return [each(instance=obj) for each, _ in self.get_formsets_with_inlines(request, obj)]

    def _merge_other_edits(self, request: Any, obj: _M, fields: list[forms.BoundField]) -> None:
        opened = dict(QueryDict(request.POST["seen_change"]).items())
        inlines = self._stored_inlines(request, obj)
        deleted = [note for each in inlines for note in _match_rows(request, opened, each)]
        request.POST, edits = concurrent_edits.merge(request.POST, opened, fields)  # type: ignore[arg-type]
        if not (edits or deleted):
            return
        last_seen = str(opened.get("_log"))
        since = self.log_of(obj.pk).filter(
            pk__gt=int(last_seen[:18]) if last_seen.isdecimal() else 0
        )
        editors = sorted(set(since.values_list("user__username", flat=True)))
        request.other_edits = [
            f"{get_text_list(editors, 'and') or 'An import or a lead'} changed this after you "
            "opened it. Nothing is saved yet. The form now holds their changes and yours: check "
            "it, and save again.",
            *deleted,
            *(as_stored(edit) for edit in edits if not edit.field.is_hidden),
        ]

    def get_form(
        self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any
    ) -> Any:
        form: Any = super().get_form(request, obj, change, **kwargs)
        if not (other_edits := getattr(request, "other_edits", [])):
            return form

        class Outdated(form):  # type: ignore[misc]
            def clean(self) -> None:
                super().clean()
                raise forms.ValidationError(other_edits)

        return Outdated

    def construct_change_message(
        self, request: HttpRequest, form: Any, formsets: Any, add: bool = False
    ) -> Any:
        if add:
            return super().construct_change_message(request, form, formsets, add)
        changes = [describe_change(form[name]) for name in form.changed_data if name != "publish"]
        for formset in formsets:
            changes += [f"Added “{record}”." for record in formset.new_objects]
            changes += [f"Deleted “{record}”." for record in formset.deleted_objects]
            for part in formset.initial_forms:
                if part not in formset.deleted_forms:
                    changes += [describe_change(part[name]) for name in part.changed_data]
        return " ".join(changes) or []


@contextmanager
def _one_change_at_a_time(request: HttpRequest) -> Iterator[None]:
    """Each change checks other records before it writes, so two at once could both pass."""
    if request.method != "POST":
        yield
        return
    with transaction.atomic():
        locks.lock_named("curate")
        yield


def _match_rows(request: Any, opened: dict[str, Any], formset: Any) -> list[str]:
    """Numbers the submitted rows as the stored ones are, and names those that are gone."""
    prefix, stored = formset.prefix, [str(form.instance.pk) for form in formset.initial_forms]
    request.POST = request.POST.copy()
    numbers = concurrent_edits.new_row_numbers(request.POST, prefix, stored)
    for values in (request.POST, request.FILES, opened):
        concurrent_edits.move_rows(values, prefix, numbers)
    total = len({*range(len(stored)), *numbers.values()} - {None})
    request.POST[f"{prefix}-INITIAL_FORMS"] = str(len(stored))
    request.POST[f"{prefix}-TOTAL_FORMS"] = str(total)
    gone = [row for row, number in numbers.items() if number is None]
    return [f"Row {int(row) + 1} of your form has been deleted." for row in gone]


def as_stored(edit: concurrent_edits.OtherEdit) -> str:
    field = edit.field
    if isinstance(field.field, forms.FileField):
        return f"{_label(field)} has been {'replaced' if field.initial else 'removed'}."
    yours = " You changed it too, and saving replaces that with yours." * edit.is_conflict
    return f"{_label(field)} is “{_in_words(field.field, field.initial)}” now.{yours}"


def describe_change(field: forms.BoundField) -> str:
    before, after = field.initial, field.form.cleaned_data[field.name]
    if isinstance(field.field, forms.FileField):
        return f"{_label(field)}: {('replaced' if before else 'attached') if after else 'removed'}."
    before, after = _in_words(field.field, before), _in_words(field.field, after)
    return f"{_label(field)}: “{before}” became “{after}”."


def _label(field: forms.BoundField) -> str:
    """With its row's number, if it is in an inline."""
    row = (field.form.prefix or "").rpartition("-")[2]
    return f"{f'({int(row) + 1}) ' if row else ''}{capfirst(field.label)}"


def _in_words(field: Any, value: Any) -> str:
    if isinstance(value, list | QuerySet):
        return ", ".join(_in_words(field, item) for item in value)
    if hasattr(field, "queryset"):
        if isinstance(value, int):
            value = field.queryset.model._default_manager.filter(pk=value).first()
    elif hasattr(field, "choices") and value:
        value = dict(field.choices).get(value, value)
    return Truncator("" if value is None else str(value)).chars(2000)
