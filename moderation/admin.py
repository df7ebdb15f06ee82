"""The admin pages of rubrics and sets. Each task supplies the page of its cases."""

from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html

import moderation.curation.failed_searches.admin  # noqa: F401  (Django loads only this module of an app.)
from moderation.curation import services
from moderation.curation.case_admin import RetiredOncePlayed
from moderation.curation.set_form import CaseSetForm
from moderation.games.registry import all_games
from moderation.models import CaseSet, Rubric
from moot.lib.writes.staging import is_published
from precedents.admin_base import CuratedAdmin


@admin.register(Rubric)
class RubricAdmin(CuratedAdmin[Rubric]):
    list_display = ["name", "correct_verdict", "wrong_verdict", "max_steps", "changed_by"]
    search_fields = ["name"]


@admin.register(CaseSet)
class CaseSetAdmin(RetiredOncePlayed):
    played_in, set_field, name_field = "runs", "id", "name"
    form = CaseSetForm
    fixed_fields = ["slug", "task"]
    prepopulated_fields = {"slug": ["name"]}
    autocomplete_fields = ["policy", "rubric"]
    list_display = [
        "name",
        "task",
        "page",
        "cases",
        "policy",
        "rubric",
        "labelled_by",
        "retired",
        "changed_by",
    ]
    list_filter = ["policy", "labelled_by", "retired"]
    list_select_related = ["policy__current", "rubric"]
    search_fields = ["name", "slug", "description"]
    ordering = ["name"]
    view_on_site = staticmethod(CaseSet.get_absolute_url)

    def get_queryset(self, request: HttpRequest) -> Any:
        cases = Count("cases", filter=Q(is_published("cases")))
        return super().get_queryset(request).annotate(case_count=cases)

    def page(self, case_set: CaseSet) -> str:
        return format_html('<a href="{}">{}</a>', case_set.get_absolute_url(), case_set.slug)

    @admin.display(ordering="case_count")
    def cases(self, case_set: Any) -> str:
        url = case_set.game.curation.admin_url("changelist", query={"case_set": case_set.pk})
        return format_html('<a href="{}">{} cases</a>', url, case_set.case_count)

    @admin.action(description="Retire the selected sets")
    def retire(self, request: HttpRequest, queryset: QuerySet[CaseSet]) -> None:
        try:
            for case_set in queryset.filter(retired=False):
                services.check_unassigned(case_set)
        except ValidationError as error:
            self.message_user(request, error.message, messages.ERROR)
        else:
            super().retire(request, queryset)

    def save_model(self, request: HttpRequest, obj: CaseSet, form: Any, change: bool) -> None:
        obj.save()
        services.cases_changed(obj.pk)  # Saving wrote back the old stamp.


for game in all_games():
    if not admin.site.is_registered(game.curation.model):  # Plain tasks share one page.
        admin.site.register(game.curation.model, game.curation.admin)
