"""What every page of the curator's admin shares."""

from typing import Any, TypeVar

from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.contrib.admin.options import get_content_type_for_model
from django.db.models import CharField, Model, OuterRef, QuerySet, Subquery
from django.db.models.functions import Cast
from django.http import HttpRequest
from django.utils.text import Truncator, capfirst

_M = TypeVar("_M", bound=Model)


class CuratedAdmin(admin.ModelAdmin[_M]):
    """Logs each change with its old and new value, and lists who made the last one."""

    list_per_page = 50
    # What other records or past episodes rely on, and so is fixed once the record exists.
    fixed_fields: list[str] = []

    def get_readonly_fields(self, request: HttpRequest, obj: _M | None = None) -> Any:
        return [*self.readonly_fields, *(self.fixed_fields if obj else [])]

    def get_prepopulated_fields(self, request: HttpRequest, obj: _M | None = None) -> Any:
        return {} if obj else self.prepopulated_fields

    def get_queryset(self, request: HttpRequest) -> QuerySet[_M]:
        changes = LogEntry.objects.filter(
            content_type=get_content_type_for_model(self.model),
            object_id=Cast(OuterRef("pk"), CharField()),
        ).order_by("-pk")
        editor = Subquery(changes.values("user__username")[:1])
        records: QuerySet[_M] = super().get_queryset(request).annotate(last_editor=editor)
        return records

    @admin.display(description="Last changed by")
    def changed_by(self, obj: Any) -> str | None:
        return obj.last_editor  # type: ignore[no-any-return]

    def construct_change_message(
        self, request: HttpRequest, form: Any, formsets: Any, add: bool = False
    ) -> Any:
        names = [name for name in form.changed_data if name != "publish"]
        if add or not names:
            return super().construct_change_message(request, form, formsets, add)
        return " ".join(_describe(form, name) for name in names)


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
