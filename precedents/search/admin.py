"""The admin pages of what search reads besides precedents: tags and synonyms."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from precedents.admin_base import CuratedAdmin
from precedents.curation import library_changed
from precedents.models import Policy, Tag
from precedents.search.forms import SynonymGroupForm
from precedents.search.models import SynonymGroup


class _SearchedAdmin(CuratedAdmin[Any]):
    """Every policy's index holds these records, so a change to one rebuilds them all."""

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        obj.save()
        if change or self.model is SynonymGroup:  # No precedent has a new tag yet.
            library_changed(Policy.objects.all())

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        queryset.delete()
        library_changed(Policy.objects.all())


@admin.register(Tag)
class TagAdmin(_SearchedAdmin):
    list_display = ["name", "changed_by"]
    search_fields = ["name"]


@admin.register(SynonymGroup)
class SynonymGroupAdmin(_SearchedAdmin):
    form = SynonymGroupForm
    list_display = ["words", "changed_by"]
    search_fields = ["words"]
    ordering = ["-pk"]
