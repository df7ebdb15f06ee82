"""What every page of the curator's admin shares."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.contrib.admin.options import get_content_type_for_model
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import CharField, Model, OuterRef, QuerySet, Subquery
from django.db.models.functions import Cast
from django.forms import model_to_dict
from django.http import HttpRequest
from django.utils.text import Truncator, capfirst

from players import sql

_M = TypeVar("_M", bound=Model)


class CuratedAdmin(admin.ModelAdmin[_M]):
    """Logs each change with its old and new value, and lists who made the last one."""

    list_per_page = 50
    # What other records or past episodes rely on, and so is fixed once the record exists.
    fixed_fields: list[str] = []
    # Attributes that change with whatever its form shows beyond the record's own fields.
    also_edits: list[str] = []

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        with _in_turn(request):
            return super().changeform_view(request, *args, **kwargs)

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        with _in_turn(request):
            return super().changelist_view(request, *args, **kwargs)

    def delete_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        with _in_turn(request):
            return super().delete_view(request, *args, **kwargs)

    def get_readonly_fields(self, request: HttpRequest, obj: _M | None = None) -> Any:
        return [*self.readonly_fields, *(self.fixed_fields if obj else [])]

    def get_prepopulated_fields(self, request: HttpRequest, obj: _M | None = None) -> Any:
        return {} if obj else self.prepopulated_fields

    def get_queryset(self, request: HttpRequest) -> QuerySet[_M]:
        changes = self._changes(Cast(OuterRef("pk"), CharField()))
        editor = Subquery(changes.values("user__username")[:1])
        records: QuerySet[_M] = super().get_queryset(request).annotate(last_editor=editor)
        return records

    def _changes(self, object_id: Any) -> QuerySet[LogEntry]:
        content_type = get_content_type_for_model(self.model)
        return LogEntry.objects.filter(content_type=content_type, object_id=object_id).order_by(
            "-pk"
        )

    def get_changeform_initial_data(self, request: HttpRequest) -> Any:
        related = {field.name for field in self.opts.get_fields() if field.is_relation}
        given = request.GET.items()
        return {
            name: value for name, value in given if name not in related or str(value).isdecimal()
        }

    def render_change_form(self, request: HttpRequest, context: Any, **kwargs: Any) -> Any:  # type: ignore[override]
        if obj := kwargs.get("obj"):
            context["seen_change"] = self._version(obj.pk)
        return super().render_change_form(request, context, **kwargs)

    def _version(self, pk: Any) -> str:
        """Its last logged change, and a digest: imports and exams write without the log."""
        last, stored = self._changes(pk).first(), self.model._base_manager.get(pk=pk)
        values = [getattr(stored, name) for name in self.also_edits]
        for value in model_to_dict(stored).values():
            is_related = isinstance(value, list) and all(isinstance(v, Model) for v in value)
            values.append(sorted(each.pk for each in value) if is_related else value)
        return f"{last.pk if last else 0}-{hashlib.sha256(repr(values).encode()).hexdigest()[:16]}"

    def get_form(
        self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any
    ) -> Any:
        """Refuse, once, a form that was opened before someone else's change."""
        form: Any = super().get_form(request, obj, change, **kwargs)
        seen = request.POST.get("seen_change", "")
        if not (obj and seen) or seen == self._version(obj.pk):
            return form
        last = self._changes(obj.pk).first()

        class Outdated(form):  # type: ignore[misc]
            def clean(self) -> None:
                super().clean()
                if last and not seen.startswith(f"{last.pk}-"):
                    news = f"{last.user} changed this after you opened it. "
                    news += last.get_change_message()
                else:
                    news = "An import or a lead changed this after you opened it."
                    news += "".join(_as_stored(self, name) for name in _edited(self))
                raise ValidationError(f"{news} To keep that, make it below too, and save again.")

        return Outdated

    @admin.display(description="Last changed by")
    def changed_by(self, obj: Any) -> str | None:
        return obj.last_editor  # type: ignore[no-any-return]

    def construct_change_message(
        self, request: HttpRequest, form: Any, formsets: Any, add: bool = False
    ) -> Any:
        if add:
            return super().construct_change_message(request, form, formsets, add)
        changes = [_describe(form, name) for name in _edited(form)]
        for formset in formsets:
            changes += [f"Added “{record}”." for record in formset.new_objects]
            changes += [f"Deleted “{record}”." for record in formset.deleted_objects]
            for number, part in enumerate(formset.initial_forms, 1):
                if part not in formset.deleted_forms:
                    changes += [f"({number}) {_describe(part, name)}" for name in part.changed_data]
        return " ".join(changes) or []


@contextmanager
def _in_turn(request: HttpRequest) -> Iterator[None]:
    """Curators' changes go one at a time. Each checks other records before it writes, and two at
    once would both pass."""
    if request.method != "POST":
        yield
        return
    with transaction.atomic():
        sql.take_turn("curate")
        yield


def _edited(form: Any) -> list[str]:
    return [name for name in form.changed_data if name != "publish"]


def _as_stored(form: Any, name: str) -> str:
    return f" {capfirst(form[name].label)} is “{_in_words(form.fields[name], form[name].initial)}”."


def _describe(form: Any, name: str) -> str:
    field = form.fields[name]
    before, after = (
        _in_words(field, value) for value in (form[name].initial, form.cleaned_data[name])
    )
    return f"{capfirst(form[name].label)}: “{before}” became “{after}”."


def _in_words(field: Any, value: Any) -> str:
    if isinstance(value, list | QuerySet):
        return ", ".join(_in_words(field, item) for item in value)
    if hasattr(field, "queryset"):
        if isinstance(value, int):
            value = field.queryset.model._default_manager.filter(pk=value).first()
    elif hasattr(field, "choices") and value:
        value = dict(field.choices).get(value, value)
    return Truncator("" if value is None else str(value)).chars(2000)
