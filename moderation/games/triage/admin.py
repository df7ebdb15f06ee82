"""The admin page of triage cases, with a row for each message."""

from typing import Any

from django.contrib import admin

from moderation.curation.case_admin import CaseAdmin
from moderation.curation.case_forms import save_instance
from moderation.games.triage.case_form import MessageForm, MessageFormSet, TriageCaseForm
from moderation.models import Post
from moderation.models.cases import TriageCase


class _MessageInline(admin.StackedInline[Post, TriageCase]):
    model = Post
    form = MessageForm
    formset: Any = MessageFormSet
    verbose_name = "message"
    fields = [
        "earlier_messages",
        "text",
        "image_file",
        ("source", "sensitive", "position"),
        ("decision", "category", "severity"),
        "group",
        "explanation",
    ]
    min_num, extra = 1, 0


class TriageCaseAdmin(CaseAdmin):
    form = TriageCaseForm
    inlines = [_MessageInline]
    readonly_fields = ["labelled_by"]
    list_display = ["name", "post", "case_set", "difficulty", "labelled_by", "changed_by"]
    lists_keys = False

    def save_related(self, request: Any, form: Any, formsets: Any, change: bool) -> None:
        (messages,) = formsets
        messages.save(commit=False)  # Lists what was added and deleted, for the history.
        save_instance(form.instance, messages.change, by=request.user)
