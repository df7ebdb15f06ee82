from itertools import zip_longest
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django_htmx.http import HttpResponseClientRefresh

from moderation import disclosures, play, secrecy
from moderation.models import Decision
from moot.lib.pages import page_asked_for, page_with_forms, read_only_page
from players.agents import model_of
from players.language_models.adapters.registry import ADAPTERS
from players.people.requests import SignedInRequest
from players.permissions import may_control, may_evaluate, may_exclude_run
from research.evaluations import excluding, marks
from research.evaluations import services as evaluations
from research.evaluations.jobs import EvaluationJob
from research.evaluations.progress import progress_of
from research.models import Evaluation, Experiment
from research.tuning import looks

_CASES_A_PAGE = 200


def visible(request: SignedInRequest) -> QuerySet[Evaluation]:
    may_evaluate.require(request.user)
    unsealed = Evaluation.objects.exclude(run__case_set__in=secrecy.sealed_sets(request.user))
    return unsealed.in_full().order_by("-pk")


@page_with_forms
def detail(request: SignedInRequest, pk: int) -> HttpResponse:
    evaluation = get_object_or_404(visible(request), pk=pk)
    if request.method == "POST":
        _act(request, evaluation)
        return redirect(evaluation)
    if request.htmx and not evaluation.is_active:
        return HttpResponseClientRefresh()
    run, owner = evaluation.run, evaluation.created_by_id
    model = model_of(run.player)
    context: dict[str, Any] = {
        "evaluation": evaluation,
        "run": run,
        "case_set": run.case_set,
        "model": model,
        "progress": progress_of([evaluation])[0],
    }
    if request.htmx:
        return render(request, "research/evaluation.html#progress", context)
    context["reads_policy"] = model and ADAPTERS[model.adapter].reads_policy
    # A template would take a reply named "items" for the method.
    context["reply_map"] = sorted(model.reply_map.items()) if model else []
    context["may_cancel"] = evaluations.may_cancel(request.user, evaluation)
    context["may_delete"] = may_control(request.user, owner)
    context["may_exclude"] = may_exclude_run(request.user, owner)
    if evaluation.shows_only_totals:
        context["looks"] = looks.count(run.case_set)
    else:
        disclosures.record(request.user, run.episodes.values("case"))
        context |= {} if evaluation.is_active else _cases(request, evaluation)
    return render(request, "research/evaluation.html", context)


def _cases(request: SignedInRequest, evaluation: Evaluation) -> dict[str, Any]:
    only_wrong = request.GET.get("show") == "wrong"
    episodes = marks.episodes_of(evaluation, only_wrong=only_wrong)
    page = page_asked_for(request, episodes, _CASES_A_PAGE)
    summary = {**vars(marks.breakdown_of(evaluation)), "rows": marks.rows_of(page)}
    return {"summary": summary, "page": page, "only_wrong": only_wrong}


def _act(request: SignedInRequest, evaluation: Evaluation) -> None:
    match do := request.POST.get("do"):
        case "cancel":
            evaluations.cancel(evaluation=evaluation, by=request.user)
        case "exclude" | "include":
            excluding.set_excluded(evaluation=evaluation, excluded=do == "exclude", by=request.user)
        case _:
            evaluations.resume(evaluation=evaluation, for_workers=True, resumed_by=request.user)
            EvaluationJob.wake(evaluation.pk)


@page_with_forms
def delete(request: SignedInRequest, slug: str, pk: int) -> HttpResponse:
    evaluation = get_object_or_404(visible(request), pk=pk, run__case_set__slug=slug)
    if request.method == "POST":
        excluding.delete(evaluation=evaluation, by=request.user)
        messages.success(request, f"Run {pk} was deleted.")
        return redirect("set-runs", slug)
    excluding.check_may_delete(evaluation=evaluation, by=request.user)
    decisions = Decision.objects.filter(episode__run=pk).count()
    tries = Experiment.objects.filter(Q(start=pk) | Q(before=pk)).count()
    context = {"evaluation": evaluation, "case_set": evaluation.run.case_set, "tries": tries}
    return render(request, "research/delete_run.html", context | {"decisions": decisions})


@read_only_page
def transcript(request: SignedInRequest, pk: int, number: int) -> HttpResponse:
    evaluation = get_object_or_404(visible(request), pk=pk)
    if evaluation.shows_only_totals:
        raise PermissionDenied("A run on the test split shows its totals, and none of its cases.")
    episode = get_object_or_404(play.episodes(), run=pk, position=number - 1)
    disclosures.record(request.user, [episode.case_id])
    (row,) = marks.rows_of([episode])
    context = {
        "evaluation": evaluation,
        "case_set": evaluation.run.case_set,
        "model": model_of(evaluation.run.player),
        "episode": episode,
        "score": row.score,
        "posts": zip_longest(episode.revision.posts, row.decisions),
        "calls": episode.calls.all(),
    }
    return render(request, "research/transcript.html", context)
