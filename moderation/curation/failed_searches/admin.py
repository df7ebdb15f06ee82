from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import URLPattern, path

from moderation import disclosures
from moderation.curation.failed_searches import listing
from precedents.search.models import FailedSearch


@admin.register(FailedSearch)
class FailedSearchAdmin(admin.ModelAdmin[FailedSearch]):
    """One list, which names nobody. A single search has no page."""

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.changelist_view)
        return [path("", view, name="precedents_failedsearch_changelist")]

    def changelist_view(self, request: Any, extra_context: Any = None) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        rows = listing.still_failing()
        # The precedents that a key lists reveal its verdict.
        disclosures.record(request.user, [row.case.pk for row in rows if row.case and row.wanted])
        context = {
            **self.admin_site.each_context(request),
            "title": "Failed searches",
            "rows": rows,
            "days": listing.DAYS,
            "most": listing.MOST_LISTED,
        }
        return TemplateResponse(request, "admin/failed_searches.html", context)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
