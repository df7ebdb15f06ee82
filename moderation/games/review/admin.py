"""The admin page of review cases."""

from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from moderation.curation import services
from moderation.curation.case_admin import CaseAdmin
from moderation.games.review.case_form import GROUNDS, KEY_FIELDS, ReviewCaseForm
from moderation.games.review.post_form import APPEAL_FIELDS, NOTES
from moderation.models import Case

_POST = ("earlier_messages", "text", "image_file", "content_type", "sensitive")
_REPORT = (
    ("report_category", "report_count"),
    ("reporter_accuracy_rate", "auto_flag_score"),
    ("engagement_count", "similar_post_count"),
    ("platform", "timestamp"),
)
_AUTHOR = (
    ("author_account_age_days", "author_prior_violations"),
    ("author_follower_count", "author_verified"),
)


class ReviewCaseAdmin(CaseAdmin):
    form = ReviewCaseForm
    fieldsets = [
        (None, {"fields": ["case_set", "key", "difficulty", "for_exams", "retired"]}),
        ("The post", {"fields": [*_POST, *NOTES]}),
        ("The appeal", {"fields": [*APPEAL_FIELDS], "description": "Only for an appeal."}),
        ("The answer key", {"fields": [*KEY_FIELDS, "labelled_by", "ruling"]}),
        ("The report", {"fields": _REPORT}),
        ("The author", {"fields": _AUTHOR}),
    ]
    autocomplete_fields = ["case_set", *GROUNDS, "own_precedent"]
    list_display = ["name", "post", "case_set", "difficulty", "verdict", "clause"]
    list_display += ["labelled_by", "changed_by"]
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
