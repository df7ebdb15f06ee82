"""What the admin pages of sets and of each task's cases are built on."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.models import CHANGE, LogEntry
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from moderation import disclosures
from moderation.curation import services
from moderation.curation.case_forms import PlainCaseForm
from moderation.games.registry import all_games
from moderation.models import Case, CaseSet
from precedents.admin_base import CuratedAdmin
from precedents.models import Labeller


class RetiredOncePlayed(CuratedAdmin[Any]):
    """Deletes only what nobody has played, and offers retirement for the rest."""

    actions = ["retire"]
    played_in: str  # The relation to the runs or episodes in which it has been played.
    set_field: str  # Holds the id of the set that it is, or is in.
    name_field: str

    def why_undeletable(self, records: QuerySet[Any]) -> list[str]:
        played = records.filter(**{f"{self.played_in}__isnull": False}).distinct()
        in_exams = records.filter(seals__isnull=False).exclude(pk__in=played).distinct()
        return [f"{each} has been played. Retire it instead." for each in played] + [
            f"{each} is in an open exam or round. Close that first." for each in in_exams
        ]

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Leaves out revisions and other internal rows, which mean nothing to a curator."""
        deleted, _, forbidden, protected = super().get_deleted_objects(objs, request)
        chosen = [each for each in deleted if not isinstance(each, list)]
        shown = {self.opts.verbose_name_plural: len(chosen)}
        if self.model is CaseSet:
            shown["cases"] = Case.objects.filter(case_set__in=list(objs)).count()
        return chosen, shown, forbidden, protected

    @admin.action(description="Retire the selected %(verbose_name_plural)s")
    def retire(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        count = self.mark(request, queryset, "retired", "Retired.")
        self.message_user(request, f"Retired: {count}. Their history is kept.")

    def mark(self, request: Any, queryset: QuerySet[Any], flag: str, message: str) -> int:
        """In one query, since on SQLite every verdict waits until an admin action has ended."""
        records = self.model.objects.filter(pk__in=queryset.values("pk"), **{flag: False})
        changed = list(records.only(self.name_field, self.set_field))
        services.cases_changed(*{getattr(each, self.set_field) for each in changed})
        records.update(**{flag: True})
        LogEntry.objects.log_actions(request.user.pk, changed, CHANGE, message)
        return len(changed)


class CaseAdmin(RetiredOncePlayed):
    """Lists the cases of each task whose `curation.model` it is registered for."""

    lists_keys = True  # Whether the list shows keys, so that opening it discloses them.
    played_in, set_field, name_field = "episodes", "case_set_id", "key"
    readonly_fields = ["labelled_by", "ruling"]
    fixed_fields = ["case_set", "key"]
    actions = ["retire", "keep_for_exams"]
    list_filter = ["case_set", "difficulty", "for_exams", "retired"]
    list_select_related = ["case_set", "revision"]
    search_fields = ["key", "posts__text"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Case]:
        tasks = [game.name for game in all_games() if game.curation.model is self.model]
        return super().get_queryset(request).filter(case_set__task__in=tasks)

    def get_object(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        if case := super().get_object(request, *args, **kwargs):
            disclosures.record(request.user, [case.pk])
        return case

    def changelist_view(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        response = super().changelist_view(request, *args, **kwargs)
        if self.lists_keys and (page := getattr(response, "context_data", {}).get("cl")):
            disclosures.record(request.user, [case.pk for case in page.result_list])
        return response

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
        answers = enumerate(case.case_set.game.expected_in(case.revision.answer_key))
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

    def save_model(self, request: Any, obj: Case, form: Any, change: bool) -> None:
        """The whole case is stored at once, by `save_related`."""

    def save_related(self, request: Any, form: Any, formsets: Any, change: bool) -> None:
        form.store(by=request.user)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Case]) -> None:
        services.cases_changed(*set(queryset.values_list("case_set", flat=True)))
        queryset.delete()


class PlainCaseAdmin(CaseAdmin):
    form = PlainCaseForm
    autocomplete_fields = ["clause"]
    list_display = ["name", "post", "case_set", "label", "labelled_by", "changed_by"]

    @admin.display(ordering="verdict")
    def label(self, case: Case) -> str:
        return case.verdict
