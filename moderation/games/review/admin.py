"""The admin page of review cases."""

from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from moderation.curation import services
from moderation.curation.case_admin import CaseAdmin
from moderation.games.review.case_form import ReviewCaseForm
from moderation.games.review.post_form import APPEAL_FIELDS
from moderation.models import Case


class ReviewCaseAdmin(CaseAdmin):
    form = ReviewCaseForm
    fieldsets = [
        (None, {"fields": ["case_set", "key", "difficulty", "for_exams", "retired"]}),
        (
            "The post",
            {
                "fields": [
                    "text",
                    "image_file",
                    "content_type",
                    "sensitive",
                    "thread_context",
                    "media_description",
                    "current_events_context",
                ]
            },
        ),
        ("The appeal", {"fields": [*APPEAL_FIELDS], "description": "Only for an appeal."}),
        (
            "The answer key",
            {
                "fields": [
                    "verdict",
                    "clause",
                    "deciding_precedent",
                    "other_precedents",
                    "explanation",
                    "own_precedent",
                    "labelled_by",
                    "ruling",
                ]
            },
        ),
        (
            "The report",
            {
                "fields": [
                    ("report_category", "report_count"),
                    ("reporter_accuracy_rate", "auto_flag_score"),
                    ("engagement_count", "similar_post_count"),
                    ("platform", "timestamp"),
                ]
            },
        ),
        (
            "The author",
            {
                "fields": [
                    ("author_account_age_days", "author_prior_violations"),
                    ("author_follower_count", "author_verified"),
                ]
            },
        ),
    ]
    autocomplete_fields = [
        "case_set",
        "clause",
        "deciding_precedent",
        "other_precedents",
        "own_precedent",
    ]
    list_display = [
        "name",
        "post",
        "case_set",
        "difficulty",
        "verdict",
        "clause",
        "labelled_by",
        "changed_by",
    ]
    list_filter = ["case_set", "difficulty", "verdict", "clause", "for_exams", "retired"]
    list_select_related = ["case_set", "clause", "revision"]
    search_fields = ["key", "posts__text", "explanation"]
    actions = [*CaseAdmin.actions, "draft_precedents"]

    @admin.action(description="Make draft precedents from the selected cases")
    def draft_precedents(self, request: HttpRequest, cases: QuerySet[Case]) -> None:
        for case in cases:
            try:
                precedent = services.draft_precedent(case=case)
            except ValidationError as error:
                self.message_user(request, error.message, messages.ERROR)
                continue
            self.log_addition(request, precedent, f"Drafted from the case {case}.")
            url = reverse("admin:precedents_precedent_change", args=[precedent.pk])
            done = format_html('{} is the draft <a href="{}">{}</a>.', case, url, precedent.key)
            self.message_user(request, done)
