"""The library page."""

from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from moot.lib.pages import page_asked_for
from players.models import User
from players.people.requests import SignedInRequest
from precedents.cases import cases
from precedents.fields import LimitedText
from precedents.models import Policy, Precedent, SeenVersion, Tag, decision_choices
from precedents.search.index import library_of
from precedents.search.models import FailedSearch

_PER_PAGE = 20


class _FilterForm(forms.Form):
    q = LimitedText("search", label="Search", required=False, widget=forms.SearchInput)
    policy = forms.ChoiceField(required=False)
    clause = forms.ChoiceField(required=False)
    decision = forms.ChoiceField(
        required=False, choices=lambda: [("", "Any"), *decision_choices(Policy.objects.all())]
    )
    tag = forms.ChoiceField(required=False)

    def __init__(self, data: Any, policy: Policy, policies: list[Policy]) -> None:
        super().__init__(data)
        tags = Tag.objects.filter(precedents__in=_published(policy)).distinct()
        clauses = policy.current.clauses if policy.current else []
        choices: dict[str, Any] = {
            "policy": [(each.slug, str(each)) for each in policies],
            "clause": [("", "Any"), *((clause["key"], clause["title"]) for clause in clauses)],
            "tag": [("", "Any"), *((tag.name, tag.name) for tag in tags)],
        }
        for name, options in choices.items():
            self.fields[name].choices = options  # type: ignore[attr-defined]
        # After a change of policy, the clause and the tag are still those of the last one.
        stale = [n for n in ("clause", "tag") if data.get(n, "") not in dict(choices[n])]
        self.data = {name: value for name, value in data.items() if name not in stale}
        self.cleared = " or ".join(stale)
        self.fields["q"].widget.attrs["dir"] = "auto"


@require_safe
def library(request: SignedInRequest) -> HttpResponse:
    policies = list(Policy.objects.exclude(current=None).select_related("current").order_by("pk"))
    if not policies:
        return render(request, "precedents/library.html")
    policy = next((p for p in policies if p.slug == request.GET.get("policy")), policies[0])
    form = _FilterForm(request.GET, policy, policies)
    ids = _matching(policy, form.cleaned_data, request.user) if form.is_valid() else []
    page = page_asked_for(request, ids, _PER_PAGE)
    rows = _with_details(Precedent.objects.order_by()).in_bulk(list(page))
    cases().record_shown(request.user, rows.values())
    context = {
        "form": form,
        "policy": policy,
        "policies": policies,
        "page": page,
        "precedents": [rows[pk] for pk in page if pk in rows],
    }
    return render(request, "precedents/library.html", context)


@require_safe
def precedent(request: SignedInRequest, policy: str, key: str) -> HttpResponse:
    released = _with_details(Precedent.objects.exclude(status=Precedent.Status.DRAFT))
    found = get_object_or_404(released, policy__slug=policy, key=key)
    if found.pk in cases().hidden_from(request.user):
        raise PermissionDenied(
            "This precedent decides a post in an open exam or round of yours. It reopens when "
            "that is over."
        )
    cases().record_shown(request.user, [found])
    clause = found.policy.current.clause(found.clause.key) if found.policy.current else None
    return render(request, "precedents/precedent.html", {"precedent": found, "clause": clause})


@require_safe
def policy(request: SignedInRequest, policy: str) -> HttpResponse:
    found = get_object_or_404(Policy.objects.exclude(current=None), slug=policy)
    SeenVersion.objects.get_or_create(user=request.user, version=found.current)
    return render(request, "precedents/policy.html", {"policy": found, "version": found.current})


def _published(policy: Policy) -> QuerySet[Precedent]:
    return Precedent.objects.live().filter(policy=policy)


def _with_details(precedents: QuerySet[Precedent]) -> QuerySet[Precedent]:
    return precedents.select_related("policy__current", "clause").prefetch_related("tags")


def _matching(policy: Policy, filters: dict[str, str], user: User) -> Any:
    left_out, hidden = user.left_out, cases().hidden_from(user, policy.pk)
    lookups = {"clause": "clause__key", "tag": "tags__name"}
    narrowed = {lookup: filters[name] for name, lookup in lookups.items() if filters[name]}
    precedents = _published(policy).filter(**narrowed).exclude(sensitive__in=left_out)
    if filters["decision"]:
        precedents = precedents.filter(cases().deciding(policy, filters["decision"]))
    ids = precedents.exclude(pk__in=hidden).values_list("pk", flat=True)
    if not filters["q"]:
        return ids
    ranked = library_of(policy.pk).search(filters["q"], exclude=hidden)
    if not ranked:
        FailedSearch.record(policy_id=policy.pk, user=user, query=filters["q"])
    if narrowed or filters["decision"] or left_out:
        allowed = set(ids)
        ranked = [pk for pk in ranked if pk in allowed]
    return ranked
