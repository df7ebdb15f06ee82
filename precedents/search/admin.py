"""The admin pages of what search reads besides precedents: tags and synonyms."""

from typing import Any

from django.contrib import admin
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest

from moot.lib import locks
from precedents.admin_base import CuratedAdmin
from precedents.models import Policy, Precedent, Tag
from precedents.search.changes import library_changed
from precedents.search.forms import SynonymGroupForm
from precedents.search.models import SynonymGroup


class _SearchedAdmin(CuratedAdmin[Any]):
    """Every policy's index holds these records."""

    def used_by(self, records: QuerySet[Any]) -> list[int]:
        """The precedents that have these records among their own words."""
        return []

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        obj.save()
        if change or self.model is SynonymGroup:  # No precedent has a new tag yet.
            self._announce(self.model.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        with transaction.atomic():
            self._announce(queryset)
            queryset.delete()

    def _announce(self, records: QuerySet[Any]) -> None:
        locks.lock_rows(Policy.objects.all())  # So that no precedent gains the tag meanwhile.
        library_changed(Policy.objects.all(), self.used_by(records))


@admin.register(Tag)
class TagAdmin(_SearchedAdmin):
    list_display = ["name", "changed_by"]
    search_fields = ["name"]

    def used_by(self, records: QuerySet[Any]) -> list[int]:
        links = Precedent.tags.through.objects.filter(tag__in=records.values("pk"))
        return list(links.values_list("precedent", flat=True))


@admin.register(SynonymGroup)
class SynonymGroupAdmin(_SearchedAdmin):
    form = SynonymGroupForm
    list_display = ["words", "changed_by"]
    search_fields = ["words"]
    ordering = ["-pk"]
