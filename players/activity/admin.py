from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponseBase
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.views.decorators.http import require_safe

from moot.lib.downloads.streaming import download
from players.activity import reading
from players.activity.middleware import described
from players.activity.models import Activity, Kind, Via
from players.models import User
from players.permissions import may_administer

ENTRIES_A_PAGE = 100
_FILES = {
    "csv": (reading.as_csv, "text/csv; charset=utf-8"),
    "jsonl": (reading.as_jsonl, "application/x-ndjson"),
}


class _Filters(forms.Form):
    kind = forms.ChoiceField(choices=[("", "Any"), *Kind.choices], required=False)
    person = forms.CharField(max_length=150, required=False)
    since = forms.DateField(label="From", required=False, widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(label="To", required=False, widget=forms.DateInput({"type": "date"}))
    before = forms.IntegerField(min_value=1, required=False, widget=forms.HiddenInput)
    format = forms.ChoiceField(
        choices=[(name, name) for name in _FILES], required=False, widget=forms.HiddenInput
    )

    def clean_person(self) -> str:
        name: str = User.normalize_username(self.cleaned_data["person"])
        if name and not User.objects.filter(username=name).exists():
            raise forms.ValidationError("No account has this name.")
        return name


@admin.register(Activity)
class ActivityAdmin(admin.ModelAdmin[Activity]):
    """One list. It goes by id and counts nothing, so it is as quick however long the log is."""

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_safe(self._list))
        return [path("", view, name="players_activity_changelist")]

    def _list(self, request: Any) -> HttpResponseBase:
        may_administer.require(request.user)
        form, rows = _Filters(request.GET), []
        if form.is_valid():
            before, format = form.cleaned_data.pop("before"), form.cleaned_data.pop("format")
            entries = reading.matching(**form.cleaned_data)
            if format:
                write, content_type = _FILES[format]
                file = download(write(entries), f"activity.{format}", content_type)
                return described(file, format=format)
            older = entries.filter(pk__lt=before) if before else entries
            # The ids alone can be found and sorted from an index.
            ids = older.order_by("-pk").values("pk")[: ENTRIES_A_PAGE + 1]
            rows = reading.shown(Activity.objects.filter(pk__in=ids).order_by("-pk"))
        context = {
            **self.admin_site.each_context(request),
            "title": "Activity log",
            "form": form,
            "rows": [_in_words(row) for row in rows[:ENTRIES_A_PAGE]],
            "older": rows[-2]["id"] if len(rows) > ENTRIES_A_PAGE else None,
        }
        status = 400 if form.errors else 200
        return TemplateResponse(request, "admin/activity.html", context, status=status)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


def _in_words(row: dict[str, Any]) -> dict[str, Any]:
    given = row["details"]
    details = [
        (name.replace("_", " "), given.get(f"{name}_name", value))
        for name, value in sorted(given.items())
        if not name.endswith("_name")
    ]
    kind = Kind(row["kind"]).label if row["kind"] in Kind.values else row["kind"]
    return row | {"kind": kind, "via": Via(row["via"]).label, "details": details}
