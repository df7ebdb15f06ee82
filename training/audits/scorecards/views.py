"""A scorecard, its download, and the cases behind its numbers."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from moderation import disclosures
from moderation.models import Decision
from moot.lib.downloads.streaming import download
from moot.lib.pages import page_asked_for, page_with_forms, read_only_page
from players.activity.middleware import described
from players.models import Player
from players.people.requests import SignedInRequest
from players.permissions import may_lead
from training.audits.auditing.blindness import left_to_audit
from training.audits.scorecards import report
from training.audits.scorecards.figures import topic_name
from training.audits.scorecards.forms import SCOPE, SHOWN, TargetForm, asked_for
from training.audits.scorecards.marks import Mark
from training.audits.scorecards.page import context_of
from training.audits.scorecards.tally import Tally, under

_PEOPLE_A_PAGE = 100


@page_with_forms
def scorecard(request: SignedInRequest, slug: str) -> HttpResponse:
    scope, asked = asked_for(request, slug)
    case_set = scope.case_set
    form = TargetForm(initial={"target": f"{100 * case_set.target_accuracy:.10g}"})
    if request.method == "POST":
        may_lead.require(request.user)
        if (form := TargetForm(request.POST)).is_valid():
            form.save(case_set)
            messages.success(request, "The target is saved for this set.")
            return redirect(request.get_full_path())
    context = context_of(Tally(scope), asked)
    context |= {
        "case_set": case_set,
        "scope": scope,
        "kept": [(name, asked[name]) for name in (*SCOPE, "period", "sort") if asked[name]],
        "search": asked["q"],
        "audits": case_set.audits.order_by("-pk").only("name", "case_set"),
        "page": page_asked_for(request, context.pop("people"), _PEOPLE_A_PAGE),
        "form": form,
    }
    return render(request, "training/audits/scorecards/scorecard.html", context)


@read_only_page
def as_file(request: SignedInRequest, slug: str) -> Any:
    scope, asked = asked_for(request, slug)
    card = report.scorecard(Tally(scope), asked["by"] or "player", asked["period"] or None)
    name = "-".join(filter(None, [slug, "scorecard", card.by, card.period]))
    response = download(iter([report.as_csv(card)]), f"{name}.csv", "text/csv; charset=utf-8")
    audit = scope.audit.pk if scope.audit else None
    return described(response, set=scope.case_set.pk, audit=audit, format="csv")


@read_only_page
def cases(request: SignedInRequest, slug: str) -> HttpResponse:
    user = may_lead.require(request.user)
    scope, asked = asked_for(request, slug)
    tally, case_set, clause = Tally(scope), scope.case_set, asked["clause"]
    marks = tally.marks_of(asked["model"]) if asked["model"] else tally.marks
    if clause:
        marks = [under(clause, each) for each in marks if clause in each.topics]
    # Hidden before the rest is filtered, or their count would tell how they were marked.
    to_audit = left_to_audit(user, case_set) & {each.case for each in tally.marks}
    marks = [each for each in marks if each.case not in to_audit and _is_shown(each, asked["show"])]
    # A model's answer stands in for each decision on its case, and is listed once.
    page = page_asked_for(request, list({m.decision: m for m in marks}.values()))
    related = Decision.objects.select_related("case__revision", "player__same_as")
    decisions = related.in_bulk([each.decision for each in page])
    disclosures.record(user, [each.case for each in page])
    name = case_set.game.verdict_name
    context = {
        "case_set": case_set,
        "scope": scope,
        "page": page,
        "rows": [(m, decisions.get(m.decision), name(m.verdict), name(m.key)) for m in page],
        "clause": clause and topic_name(case_set, clause),
        "who": Player.objects.filter(pk=asked["model"] or scope.player or 0).first(),
        "shown": SHOWN,
        "show": asked["show"],
        "to_audit": len(to_audit),
    }
    return render(request, "training/audits/scorecards/cases.html", context)


def _is_shown(mark: Mark, show: str) -> bool:
    kinds = {"": True, "errors": bool(mark.error), "waiting": mark.is_waiting}
    return kinds.get(show, mark.error == show)
