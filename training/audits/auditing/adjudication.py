"""The pages on which a lead rules on an audit's disagreements, one after another."""

from collections.abc import Mapping
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from moderation import disclosures
from moderation.models import Case, Decision
from moot.lib.pages import id_in, page_with_forms, read_only_page
from players.people.requests import SignedInRequest
from training.audits.access import led_audit
from training.audits.auditing.queue import next_for, waiting_in
from training.audits.findings import Finding, State, findings, usual_clause
from training.disputes import services as disputes
from training.disputes.forms import RulingForm
from training.keys import answer_of


@read_only_page
def following(request: SignedInRequest, pk: int) -> HttpResponse:
    """Goes to the case after the one that was `ruled` on or `skipped`, or else to the first."""
    user, audit = request.user, led_audit(request.user, pk)
    found = findings(audit.case_set, audit.draws.all())
    waiting, ruled = waiting_in(audit, found), id_in(request.GET.get("ruled"))
    if case := next_for(user, waiting, found, ruled or id_in(request.GET.get("skipped"))):
        query = {"ruled": ruled} if ruled else None
        return redirect(reverse("audit-ruling", args=[pk, case], query=query))
    context = {"audit": audit, "waiting": len(waiting), **_just_ruled(request, found)}
    return render(request, "training/audits/queue_end.html", context)


@page_with_forms
def rule(request: SignedInRequest, pk: int, case_id: int) -> HttpResponse:
    user, audit = request.user, led_audit(request.user, pk)
    case = get_object_or_404(Case.objects.filter(draws__audit=audit), pk=case_id)
    assert case.revision
    queue = reverse("audit-queue", args=[pk])
    finding = findings(audit.case_set, audit.draws.filter(case=case))[case.pk]
    disputed = list(disputes.waiting_on(case.pk)[:50])
    if finding.lacking and not disputed:  # The lead may be one of those who are yet to answer.
        messages.info(request, f"{case} is still with the auditors.")
        return redirect(queue)
    form = RulingForm(request.POST or None, case=case, by=user)
    if form.rule(by=user):
        return redirect(f"{queue}?ruled={case.pk}")
    found = findings(audit.case_set, audit.draws.all())
    waiting = waiting_in(audit, found)
    if case.pk in waiting:  # Or a key pressed twice on the case before would uphold this one's.
        form.initial["verdict"] = None
    for name, key in zip([each.name for each in form.details()], "cx", strict=False):
        form.fields[name].widget.attrs["data-key"] = key
    form.fields["reason"].widget.attrs |= {"data-key": "r", "rows": 2}
    disclosures.record(user, [case.pk])
    finding = found[case.pk]
    context = {
        "audit": audit,
        "case": case,
        "case_set": audit.case_set,
        "post": case.revision.posts[0],
        "policy": audit.case_set.policy.current,
        "answer": answer_of(case.revision),
        "ruling": case.rulings.filter(position=0).order_by("pk").last(),
        "form": form,
        "waiting": len(waiting),
        "is_waiting": case.pk in waiting,
        "disputes": disputed,
        "sides": _sides(case, finding),
        "clauses": _clauses(finding),
        **_just_ruled(request, found),
    }
    return render(request, "training/audits/ruling.html", context)


def _sides(case: Case, finding: Finding) -> list[tuple[str, Decision, str]]:
    """Each answer with who gave it, and the title of the clause that it cites."""
    named = [("Real decision", a) for a in finding.real] + [("Auditor", a) for a in finding.answers]
    stored = Decision.objects.select_related("player").in_bulk([a.decision for _, a in named])
    policy = case.case_set.policy.current
    assert policy
    return [(name, stored[a.decision], policy.title_of(a.clause)) for name, a in named]


def _clauses(finding: Finding) -> dict[str, str]:
    """By verdict, the clause that goes with it until the lead chooses one."""
    given = finding.answers + finding.real
    cited = {
        a.verdict: usual_clause(tuple(b for b in given if b.verdict == a.verdict)) for a in given
    }
    return cited | ({finding.verdict: finding.clause} if finding.state == State.KEYED else {})


def _just_ruled(request: SignedInRequest, found: Mapping[int, Finding]) -> dict[str, Any]:
    """The case before, so that a slip can be seen and put right."""
    pk = id_in(request.GET.get("ruled"))
    if pk not in found or found[pk].state != State.KEYED or found[pk].lacking:
        return {}
    case = Case.objects.get(pk=pk)
    assert case.revision
    disclosures.record(request.user, [pk])
    return {"ruled": case, "ruled_answer": answer_of(case.revision)}
