from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from precedents.admin_base import CuratedAdmin
from precedents.curation import library_changed
from precedents.models import Policy
from precedents.search.forms import SynonymGroupForm
from precedents.search.models import SynonymGroup


@admin.register(SynonymGroup)
class SynonymGroupAdmin(CuratedAdmin[SynonymGroup]):
    form = SynonymGroupForm
    list_display = ["words", "changed_by"]
    search_fields = ["words"]
    ordering = ["-pk"]

    def save_model(self, request: HttpRequest, obj: SynonymGroup, form: Any, change: bool) -> None:
        obj.save()
        library_changed(Policy.objects.all())

    def delete_model(self, request: HttpRequest, obj: SynonymGroup) -> None:
        self.delete_queryset(request, SynonymGroup.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[SynonymGroup]) -> None:
        queryset.delete()
        library_changed(Policy.objects.all())
