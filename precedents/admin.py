"""The admin pages of policies, clauses and precedents."""

from collections.abc import Iterator
from typing import Any, TypeVar

from django.contrib import admin, messages
from django.contrib.admin.models import CHANGE, LogEntry
from django.db.models import Model, QuerySet, Value
from django.db.models.functions import Coalesce, Concat
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

import precedents.search.admin  # noqa: F401  (Django loads only this module of an app.)
from precedents import curation
from precedents.admin_base import CuratedAdmin
from precedents.cases import cases
from precedents.forms import ClauseForm, PolicyForm, PrecedentForm, labels_to_add
from precedents.models import Clause, Policy, PolicyVersion, Precedent, verdict_name
from precedents.wording import compare

_M = TypeVar("_M", bound=Model)


class _PublishingAdmin(CuratedAdmin[_M]):
    """After publishing, it redirects to the page that lists the cases affected by the change."""

    def publish_policy(self, request: Any, policy: Policy, *, wanted: bool) -> None:
        if wanted and (version := curation.publish_policy(policy=policy, by=request.user)):
            page = self.admin_site.get_model_admin(Policy)
            page.log_change(request, policy, f"Published version {version.number}.")
            url = reverse("policy-change", args=[policy.slug, version.number])
            notice = format_html('Published <a href="{}">{}</a>.', url, version)
            self.message_user(request, notice, messages.SUCCESS)
            request.published_change = url if version.published_number > 1 else None
        elif not wanted and curation.has_unpublished_changes(policy):
            warning = f"{policy} has changes that players will not see until it is published."
            self.message_user(request, warning, messages.WARNING)

    def response_post_save_change(self, request: HttpRequest, obj: _M) -> Any:
        return _redirect_to_change(request) or super().response_post_save_change(request, obj)


class _WithinAPolicyAdmin(CuratedAdmin[_M]):
    """Clauses and precedents of different policies can have one name, so a picker says which."""

    def get_queryset(self, request: Any) -> Any:
        records = super().get_queryset(request)
        if request.resolver_match.url_name != "autocomplete":
            return records
        name = Coalesce("policy__current__name", "policy__name")
        named: QuerySet[_M] = records.annotate(policy_suffix=Concat(Value(" ("), name, Value(")")))
        return named


def _redirect_to_change(request: HttpRequest) -> HttpResponse | None:
    url = getattr(request, "published_change", None)
    return redirect(url) if url else None


@admin.register(Policy)
class PolicyAdmin(_PublishingAdmin[Policy]):
    form = PolicyForm
    fields = ["name", "slug", "summary", "labelled_by", "clause_links", "publish"]
    readonly_fields = ["clause_links"]
    fixed_fields = ["slug"]
    prepopulated_fields = {"slug": ["name"]}
    list_display = ["name", "current", "is_published", "labelled_by", "changed_by"]
    list_select_related = ["current"]
    search_fields = ["name", "slug"]
    actions = ["publish"]

    @admin.display(description="All edits published", boolean=True)
    def is_published(self, policy: Policy) -> bool:
        return bool(policy.current) and not curation.has_unpublished_changes(policy)

    @admin.display(description="Clauses")
    def clause_links(self, policy: Policy) -> str:
        if not policy.pk:
            return "Save the policy, then add its clauses."
        links = [
            (reverse("admin:precedents_clause_change", args=[clause.pk]), clause.title)
            for clause in policy.clauses.filter(retired=False)
        ]
        links.append((f"{reverse('admin:precedents_clause_add')}?policy={policy.pk}", "Add one…"))
        return format_html(
            "<ul>{}</ul>", format_html_join("", '<li><a href="{}">{}</a></li>', links)
        )

    def save_model(self, request: HttpRequest, obj: Policy, form: Any, change: bool) -> None:
        # Only its own fields: `current` and the stamp may have moved on since it was read.
        obj.save(update_fields=["name", "summary", "labelled_by"] if change else None)
        self.publish_policy(request, obj, wanted=form.cleaned_data["publish"])

    @admin.action(description="Publish a new version")
    def publish(self, request: HttpRequest, policies: QuerySet[Policy]) -> HttpResponse | None:
        for policy in policies:
            if not curation.has_unpublished_changes(policy):
                self.message_user(request, f"{policy} has nothing new to publish.")
            self.publish_policy(request, policy, wanted=True)
        return _redirect_to_change(request) if len(policies) == 1 else None


@admin.register(Clause)
class ClauseAdmin(_PublishingAdmin[Clause], _WithinAPolicyAdmin[Clause]):
    form = ClauseForm
    fields = [*ClauseForm.Meta.fields, "publish"]
    fixed_fields = ["policy", "key"]
    autocomplete_fields = ["policy"]
    list_display = ["title", "key", "policy", "position", "retired", "changed_by"]
    list_filter = ["policy", "retired"]
    list_select_related = ["policy__current"]
    search_fields = ["key", "title", "text", "policy__name"]

    def has_delete_permission(self, request: HttpRequest, obj: Clause | None = None) -> bool:
        return False  # A key must keep its meaning, so a clause is retired instead.

    def save_model(self, request: HttpRequest, obj: Clause, form: Any, change: bool) -> None:
        obj.save()
        self.publish_policy(request, obj.policy, wanted=form.cleaned_data["publish"])


@admin.register(PolicyVersion)
class PolicyVersionAdmin(admin.ModelAdmin[PolicyVersion]):
    fields = ["policy", "number", "published_by", "published_at", "wording"]
    readonly_fields = ["wording"]
    list_display = ["__str__", "published_by", "published_at"]
    list_filter = ["policy"]
    list_select_related = ["published_by"]
    search_fields = ["name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[PolicyVersion]:
        return PolicyVersion.objects.published()

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    @admin.display(description="Wording, with changes from the version before")
    def wording(self, version: PolicyVersion) -> str:
        earlier = version.previous or version
        sections = [section.marked() for section in compare(earlier, version)]
        html = render_to_string("admin/wording.html", {"sections": sections})
        return SafeString(html)


class _DecisionFilter(admin.AllValuesFieldListFilter):
    def choices(self, changelist: Any) -> Iterator[Any]:
        labels = cases().labels_under(Policy.objects.all())
        for choice in super().choices(changelist):
            yield {**choice, "display": verdict_name(str(choice["display"]), labels)}


@admin.register(Precedent)
class PrecedentAdmin(_WithinAPolicyAdmin[Precedent]):
    form = PrecedentForm
    fieldsets = [
        (None, {"fields": ["policy", "key"]}),
        ("The post", {"fields": ["content", "context", "sensitive"]}),
        (
            "The decision",
            {"fields": ["decision", "also", "clause", "reason", "tags", "labelled_by"]},
        ),
        ("Status", {"fields": ["status", "superseded_by"]}),
    ]
    fixed_fields = ["policy", "key"]
    autocomplete_fields = ["policy", "clause", "tags", "superseded_by"]
    list_display = ["key", "post", "outcome", "clause", "status", "labelled_by", "changed_by"]
    list_filter = ["status", ("decision", _DecisionFilter), "policy", "clause", "labelled_by"]
    list_select_related = ["clause"]
    search_fields = ["key", "content", "context", "reason", "tags__name", "policy__name"]
    actions = ["publish"]

    def get_fieldsets(self, request: HttpRequest, obj: Precedent | None = None) -> Any:
        unused = [] if labels_to_add(obj) else ["also"]
        return [
            (title, {"fields": [name for name in part["fields"] if name not in unused]})
            for title, part in self.fieldsets
        ]

    def get_queryset(self, request: HttpRequest) -> Any:
        # Rows then share their policy, which reads its labels once.
        return super().get_queryset(request).prefetch_related("policy")

    @admin.display(ordering="content")
    def post(self, precedent: Precedent) -> tuple[str, str]:
        return precedent.content, precedent.sensitive

    @admin.display(description="Decision", ordering="decision")
    def outcome(self, precedent: Precedent) -> str:
        return verdict_name(precedent.decision, precedent.policy.labels)

    def view_on_site(self, precedent: Precedent) -> str | None:
        return None if precedent.status == Precedent.Status.DRAFT else precedent.get_absolute_url()

    def why_undeletable(self, records: QuerySet[Precedent]) -> list[str]:
        keys = records.exclude(status=Precedent.Status.DRAFT).values_list("key", flat=True)
        return [f"{key}: {curation.ONCE_PUBLISHED}" for key in keys]

    def has_delete_permission(self, request: HttpRequest, obj: Precedent | None = None) -> bool:
        draft = obj is None or obj.status == Precedent.Status.DRAFT
        return draft and super().has_delete_permission(request, obj)

    def save_model(self, request: HttpRequest, obj: Precedent, form: Any, change: bool) -> None:
        curation.save_precedent(precedent=obj)
        for field, note in form.implied.items():
            form.changed_data.append(field)  # For its history.
            self.message_user(request, f"{obj.key} {note}", messages.WARNING)

    @admin.action(description="Publish the selected drafts")
    def publish(self, request: Any, precedents: QuerySet[Precedent]) -> None:
        published, refused = curation.publish_drafts(precedents)
        for cause, keys in refused.items():
            self.message_user(request, f"{curation.a_few(keys)}: {cause}", messages.ERROR)
        LogEntry.objects.log_actions(request.user.pk, published, CHANGE, "Published.")
        self.message_user(request, f"Drafts published: {len(published)}.")
