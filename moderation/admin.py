from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.models import CHANGE, LogEntry
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

import moderation.curation.failed_searches.admin  # noqa: F401  (Django loads only this module of an app.)
from moderation import disclosures
from moderation.curation import services as curation
from moderation.curation.forms import CaseForm, CaseSetForm
from moderation.curation.post_form import APPEAL_FIELDS
from moderation.games.label.case_form import LabelCaseForm
from moderation.games.triage.case_form import MessageForm, MessageFormSet, TriageCaseForm
from moderation.models import Case, CaseSet, LabelCase, Post, Rubric, TriageCase
from moderation.verdicts import expected_in
from precedents.admin_base import CuratedAdmin
from precedents.models import Labeller


class _RetiredOncePlayed(CuratedAdmin[Any]):
    """Deletes only what nobody has played, and offers retirement for the rest."""

    actions = ["retire"]
    sittings: str  # The relation that shows one to have been played.
    set_field: str  # Holds the id of the set that it is, or is in.
    name_field: str

    def why_kept(self, records: QuerySet[Any]) -> list[str]:
        played = records.filter(**{f"{self.sittings}__isnull": False}).distinct()
        in_exams = records.filter(seals__isnull=False).exclude(pk__in=played).distinct()
        return [f"{each} has been played. Retire it instead." for each in played] + [
            f"{each} is in an open exam or round. Close that first." for each in in_exams
        ]

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Without the revisions and other rows that a curator does not know a case to have."""
        deleted, counts, forbidden, kept = super().get_deleted_objects(objs, request)
        chosen = [each for each in deleted if not isinstance(each, list)]
        shown = {self.opts.verbose_name_plural: len(chosen)}
        if self.model is CaseSet:
            shown["cases"] = counts.get(Case._meta.verbose_name_plural, 0)
        return chosen, shown, forbidden, kept

    @admin.action(description="Retire the selected %(verbose_name_plural)s")
    def retire(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        try:
            self.check_retirable(queryset)
        except ValidationError as error:
            self.message_user(request, error.message, messages.ERROR)
            return
        count = self.mark(request, queryset, "retired", "Retired.")
        self.message_user(request, f"Retired: {count}. Their history is kept.")

    def check_retirable(self, queryset: QuerySet[Any]) -> None:
        pass

    def mark(self, request: Any, queryset: QuerySet[Any], flag: str, message: str) -> int:
        """All at once, since on SQLite every verdict waits for an action to end."""
        records = self.model.objects.filter(pk__in=queryset.values("pk"), **{flag: False})
        changed = list(records.only(self.name_field, self.set_field))
        curation.cases_changed(*{getattr(each, self.set_field) for each in changed})
        records.update(**{flag: True})
        LogEntry.objects.log_actions(request.user.pk, changed, CHANGE, message)
        return len(changed)


@admin.register(Rubric)
class RubricAdmin(CuratedAdmin[Rubric]):
    list_display = ["name", "correct_verdict", "wrong_verdict", "max_steps", "changed_by"]
    search_fields = ["name"]


@admin.register(CaseSet)
class CaseSetAdmin(_RetiredOncePlayed):
    sittings, set_field, name_field = "runs", "id", "name"
    form = CaseSetForm
    fixed_fields = ["slug", "task"]
    prepopulated_fields = {"slug": ["name"]}
    autocomplete_fields = ["policy", "rubric"]
    list_display = [
        "name",
        "task",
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

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).annotate(case_count=Count("cases"))

    @admin.display(ordering="case_count")
    def cases(self, case_set: Any) -> str:
        model = "case" if case_set.task == CaseSet.Task.REVIEW else f"{case_set.task}case"
        url = reverse(f"admin:moderation_{model}_changelist", query={"case_set": case_set.pk})
        return format_html('<a href="{}">{} cases</a>', url, case_set.case_count)

    def check_retirable(self, queryset: QuerySet[CaseSet]) -> None:
        for case_set in queryset.filter(retired=False):
            curation.check_unassigned(case_set)

    def save_model(self, request: HttpRequest, obj: CaseSet, form: Any, change: bool) -> None:
        obj.save()
        curation.cases_changed(obj.pk)  # Saving has put back the stamp that was read.


class _CasesOfOneTask(_RetiredOncePlayed):
    task: CaseSet.Task
    sittings, set_field, name_field = "episodes", "case_set_id", "key"
    readonly_fields = ["labelled_by", "ruling"]
    fixed_fields = ["case_set", "key"]
    actions = ["retire", "keep_for_exams"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Case]:
        return super().get_queryset(request).filter(case_set__task=self.task)

    def get_object(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        if case := super().get_object(request, *args, **kwargs):
            disclosures.record(request.user, [case.pk])
        return case

    def get_changelist_instance(self, request: Any) -> Any:
        page = super().get_changelist_instance(request)
        if self.task != CaseSet.Task.TRIAGE:  # Its list shows no keys.
            disclosures.record(request.user, [case.pk for case in page.result_list])
        return page

    def post(self, case: Case) -> tuple[str, str]:
        first = case.revision.posts[0] if case.revision else {"text": "", "sensitive": ""}
        return first["text"], first["sensitive"]

    @admin.display(description="Id", ordering="key")
    def name(self, case: Case) -> str:
        return f"{case} (retired)" if case.retired else case.key

    @admin.display(description="Labelled by")
    def labelled_by(self, case: Case) -> str:
        if not case.revision:
            return "-"
        answers = enumerate(expected_in(case.revision.answer_key))
        labellers = {case.labeller_of(*answer, position) for position, answer in answers}
        names = [each.label for each in Labeller if each in labellers]
        return " and ".join(names).capitalize() or "-"

    def ruling(self, case: Case) -> str:
        if not case.revision:
            return "-"
        link = '<a href="{}">Rule on this key</a>, which can also publish it as a precedent'
        return format_html(link, reverse("ruling", args=[case.pk, 0]))

    @admin.action(description="Keep the selected cases for exams")
    def keep_for_exams(self, request: Any, cases: QuerySet[Case]) -> None:
        count = self.mark(request, cases, "for_exams", "Kept for exams.")
        self.message_user(request, f"Kept for exams: {count}.")

    def delete_model(self, request: HttpRequest, obj: Case) -> None:
        self.delete_queryset(request, Case.objects.filter(pk=obj.pk))

    @transaction.atomic
    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Case]) -> None:
        curation.cases_changed(*set(queryset.values_list("case_set", flat=True)))
        queryset.delete()


class _MessageInline(admin.StackedInline[Post, TriageCase]):
    model = Post
    form = MessageForm
    formset: Any = MessageFormSet
    verbose_name = "message"
    fields = [
        "text",
        "image_file",
        ("source", "sensitive", "position"),
        ("decision", "category", "severity"),
        "group",
        "explanation",
    ]
    min_num, extra = 1, 0


@admin.register(TriageCase)
class TriageCaseAdmin(_CasesOfOneTask):
    task = CaseSet.Task.TRIAGE
    form = TriageCaseForm
    inlines = [_MessageInline]
    readonly_fields = ["labelled_by"]
    list_display = ["name", "post", "case_set", "difficulty", "labelled_by", "changed_by"]
    list_filter = ["case_set", "difficulty", "for_exams", "retired"]
    list_select_related = ["case_set", "revision"]
    search_fields = ["key", "posts__text"]

    def save_model(self, request: HttpRequest, obj: Case, form: Any, change: bool) -> None:
        curation.save_case(case=obj)

    def save_related(self, request: Any, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        curation.revise(case=form.instance, by=request.user)


@admin.register(LabelCase)
class LabelCaseAdmin(_CasesOfOneTask):
    task = CaseSet.Task.LABEL
    form = LabelCaseForm
    autocomplete_fields = ["clause"]
    list_display = ["name", "post", "case_set", "label", "labelled_by", "changed_by"]
    list_filter = ["case_set", "difficulty", "for_exams", "retired"]
    list_select_related = ["case_set", "revision"]
    search_fields = ["key", "posts__text"]

    @admin.display(ordering="verdict")
    def label(self, case: Case) -> str:
        return case.verdict

    def save_model(self, request: Any, obj: Case, form: LabelCaseForm, change: bool) -> None:
        form.store(by=request.user)


@admin.register(Case)
class CaseAdmin(_CasesOfOneTask):
    task = CaseSet.Task.REVIEW
    form = CaseForm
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
    actions = [*_CasesOfOneTask.actions, "draft_precedents"]

    def save_model(self, request: Any, obj: Case, form: CaseForm, change: bool) -> None:
        form.store(by=request.user)

    @admin.action(description="Make draft precedents from the selected cases")
    def draft_precedents(self, request: HttpRequest, cases: QuerySet[Case]) -> None:
        for case in cases:
            try:
                precedent = curation.draft_precedent(case=case)
            except ValidationError as error:
                self.message_user(request, error.message, messages.ERROR)
                continue
            self.log_addition(request, precedent, f"Drafted from the case {case}.")
            url = reverse("admin:precedents_precedent_change", args=[precedent.pk])
            done = format_html('{} is the draft <a href="{}">{}</a>.', case, url, precedent.key)
            self.message_user(request, done)
