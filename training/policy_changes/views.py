"""What a version of a policy changed. Only leads see which cases it affects."""

from typing import Any

from django.contrib import messages
from django.db.models import Count, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from moderation import disclosures
from moderation.models import Case
from moderation.threads import from_context
from moot.lib.pages import ROWS_A_PAGE, id_in, page_asked_for, page_with_forms
from players.people.requests import SignedInRequest
from players.permissions import may_lead
from precedents.cases import cases
from precedents.models import PolicyVersion, Precedent, SeenVersion
from training.drills import views as drills
from training.policy_changes import services as policy_changes
from training.policy_changes.services import Change
from training.progress.history import title_of


@page_with_forms
def change(request: SignedInRequest, policy: str, number: int) -> HttpResponse:
    versions = PolicyVersion.objects.select_related("policy__current")
    change = Change.of(get_object_or_404(versions, policy__slug=policy, number=number))
    lists = {"cases": change.cases(), "precedents": change.precedents()}
    shown = "precedents" if request.GET.get("show") == "precedents" else "cases"
    if "confirm" in request.POST:
        _confirm(request, change, lists[shown])
        return redirect(f"{change.url}?show={shown}#confirm")
    if request.method == "POST":
        return drills.start(request, change)
    version, user = change.version, request.user
    is_alone = "alone" in request.GET
    span = change if is_alone else Change(version, policy_changes.last_seen_before(version, user))
    SeenVersion.objects.get_or_create(user=user, version=version)
    steps = policy_changes.steps_within(span)
    offered = [(step, step.sets_to_drill(user)) for step in steps]
    context: dict[str, Any] = {
        "change": change,
        "span": span,
        "is_alone": is_alone,
        "drills": [(step, sets) for step, sets in offered if sets or step == steps[0]],
        "shown": shown,
    }
    if may_lead(user):
        context["to_confirm"] = policy_changes.to_confirm([s for s in steps if s != change])
        if change.clauses:
            context |= _listed(request, change, lists, shown)
    return render(request, "training/policy.html", context)


def _confirm(request: SignedInRequest, change: Change, records: QuerySet[Any]) -> None:
    by, wanted = may_lead.require(request.user), request.POST["confirm"]
    if wanted != "all":
        records = records.filter(pk__in=[id_in(each) for each in wanted.split()[:ROWS_A_PAGE]])
    count = policy_changes.confirm(version=change.version, records=records, by=by)
    messages.success(request, f"Confirmed {count:,}." if count else "Nothing more was confirmed.")


def _listed(
    request: SignedInRequest, change: Change, lists: dict[str, QuerySet[Any]], shown: str
) -> dict[str, Any]:
    counts = {
        name: records.aggregate(total=Count("pk"), waiting=Count("pk", filter=Q(confirmed=False)))
        for name, records in lists.items()
    }
    ids = lists[shown].order_by("confirmed", "pk").values_list("pk", flat=True)
    page = page_asked_for(request, ids, ROWS_A_PAGE)
    records = lists[shown].filter(pk__in=list(page)).order_by("confirmed", "pk")
    if shown == "cases":
        rows = [_case_row(change, each) for each in records.select_related("case_set", "revision")]
        disclosures.record(request.user, [row["record"].pk for row in rows])
    else:
        rows = [_precedent_row(change, each) for each in records.select_related("clause")]
        cases().record_shown(request.user, [row["record"] for row in rows])
    waiting = [str(row["record"].pk) for row in rows if not row["record"].confirmed]
    return {
        "counts": counts,
        "count": counts[shown],
        "page": page,
        "rows": rows,
        "waiting": waiting,
    }


def _case_row(change: Change, case: Case) -> dict[str, Any]:
    assert case.revision, "A live case has a revision."
    game, policy = case.case_set.game, change.version.policy
    keyed = zip(case.revision.posts, game.expected_in(case.revision.answer_key), strict=False)
    return {
        "record": case,
        "case_set": case.case_set,
        "labels": case.case_set.labels,
        "why": case.explanation,
        "edit": game.curation.admin_url("change", case.pk),
        "posts": [
            {**post, "verdict": key.verdict, "clause": title_of(policy, key.clause)}
            for post, key in keyed
            if key.clause in change.clauses
        ],
    }


def _precedent_row(change: Change, precedent: Precedent) -> dict[str, Any]:
    context = from_context(precedent.context)
    post = {
        "text": precedent.content,
        "metadata": {"thread": context["thread"]},
        "sensitive": precedent.sensitive,
        "verdict": precedent.decision,
        "clause": precedent.clause.title,
    }
    return {
        "record": precedent,
        "labels": change.version.policy.labels,
        "context": context["rest"],
        "why": precedent.reason,
        "edit": reverse("admin:precedents_precedent_change", args=[precedent.pk]),
        "posts": [post],
    }
