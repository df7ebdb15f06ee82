"""What every page of the curator's admin shares."""

from typing import Any, TypeVar

from django.contrib import admin
from django.db.models import CharField, Model, OuterRef, QuerySet, Subquery
from django.db.models.functions import Cast
from django.http import HttpRequest
from django.shortcuts import redirect
from django.utils.html import format_html
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.text import Truncator

from moot.lib.forms.admin import RecordAdmin
from moot.lib.templatetags.reading import as_text
from players.templatetags.exposure import covered_for

_M = TypeVar("_M", bound=Model)


class CuratedAdmin(RecordAdmin[_M]):
    """Lists who made each record's last change, and covers the reader's sensitive posts."""

    list_per_page = 50
    # What other records or past episodes rely on, and so is fixed once the record exists.
    fixed_fields: list[str] = []
    delete_confirmation_template = "admin/delete_one.html"
    delete_selected_confirmation_template = "admin/delete_several.html"

    def get_readonly_fields(self, request: HttpRequest, obj: _M | None = None) -> Any:
        return [*self.readonly_fields, *(self.fixed_fields if obj else [])]

    def get_prepopulated_fields(self, request: HttpRequest, obj: _M | None = None) -> Any:
        return {} if obj else self.prepopulated_fields

    def get_queryset(self, request: HttpRequest) -> QuerySet[_M]:
        changes = self.log_of(Cast(OuterRef("pk"), CharField()))
        editor = Subquery(changes.values("user__username")[:1])
        records: QuerySet[_M] = super().get_queryset(request).annotate(last_editor=editor)
        return records

    def get_changeform_initial_data(self, request: HttpRequest) -> Any:
        related = {field.name for field in self.opts.get_fields() if field.is_relation}
        given = request.GET.items()
        return {
            name: value for name, value in given if name not in related or str(value).isdecimal()
        }

    def get_list_display(self, request: Any) -> Any:
        """A column's method is not told who is reading, so `post` is bound to them here."""

        @admin.display(ordering=getattr(getattr(self, "post", None), "admin_order_field", None))
        def post(record: _M) -> str:
            text, category = self.post(record)  # type: ignore[attr-defined]
            words = format_html("<bdi>{}</bdi>", as_text(Truncator(text).chars(90)))
            if cover := covered_for(category, request.user):
                markup = "<details><summary>Sensitive: {}</summary>{}</details>"
                return format_html(markup, cover.lower(), words)
            return words

        return [post if name == "post" else name for name in self.list_display]

    @admin.display(description="Last changed by")
    def changed_by(self, obj: Any) -> str | None:
        return obj.last_editor  # type: ignore[no-any-return]

    def response_post_save_change(self, request: HttpRequest, obj: _M) -> Any:
        """Back to the page that sent the curator here, if it gave its address."""
        if url_has_allowed_host_and_scheme(back := request.GET.get("next", ""), None):
            return redirect(back if back.startswith("/") else "admin:index")
        return super().response_post_save_change(request, obj)

    def delete_model(self, request: HttpRequest, obj: _M) -> None:
        """So that a subclass has only `delete_queryset` to override."""
        self.delete_queryset(request, self.model._default_manager.filter(pk=obj.pk))

    def why_undeletable(self, records: QuerySet[_M]) -> list[str]:
        """A sentence for each of these that cannot be deleted."""
        return []

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        chosen = objs if isinstance(objs, QuerySet) else [obj.pk for obj in objs]
        if reasons := self.why_undeletable(self.model._default_manager.filter(pk__in=chosen)):
            return [], {}, set(), reasons
        # What goes with a record, such as a policy's versions, needs no permission of its own.
        deleted, counts, _, users = super().get_deleted_objects(objs, request)
        return deleted, counts, set(), [format_html("In use by {}", user) for user in users]
