from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django_htmx.http import HttpResponseClientRefresh

from moderation import disclosures, play, secrecy
from moderation.desk.summary import summarise
from moderation.models import CaseSet
from moot.lib.pages import page_asked_for, page_with_forms, read_only_page
from players.agents import model_of
from players.people.requests import SignedInRequest
from players.permissions import may_control, may_evaluate
from research.evaluations import services as evaluations
from research.evaluations.forms import EvaluationForm
from research.evaluations.jobs import EvaluationJob
from research.evaluations.progress import progress_of
from research.models import Evaluation


def visible(request: SignedInRequest) -> QuerySet[Evaluation]:
    may_evaluate.require(request.user)
    unsealed = Evaluation.objects.exclude(run__case_set__in=secrecy.sealed_sets(request.user))
    return unsealed.select_related("run__player", "run__case_set", "created_by").order_by("-pk")


@page_with_forms
def index(request: SignedInRequest) -> HttpResponse:
    page = page_asked_for(request, visible(request))
    form = EvaluationForm(request.POST or None)
    if form.is_valid():
        evaluation, new = form.start(by=request.user, for_workers=True)
        if not new:
            messages.info(request, "The same evaluation was unfinished, so it has been resumed.")
        EvaluationJob.wake(evaluation.pk)
        return redirect(evaluation)
    context = {"form": form, "page": page, "rows": progress_of(page), "sets": CaseSet.objects.all()}
    return render(request, "research/index.html", context)


@page_with_forms
def detail(request: SignedInRequest, pk: int) -> HttpResponse:
    evaluation = get_object_or_404(visible(request), pk=pk)
    if request.method == "POST":
        _act(request, evaluation)
        return redirect(evaluation)
    context: dict[str, object] = {"evaluation": evaluation, "run": evaluation.run}
    context["may_cancel"] = may_control(request.user, evaluation.created_by_id)
    context["model"] = model_of(evaluation.run.player)
    context["progress"] = progress_of([evaluation])[0]
    if not request.htmx:
        disclosures.record(request.user, evaluation.run.episodes.values("case"))
        context["summary"] = summarise(evaluation.run)
        return render(request, "research/evaluation.html", context)
    if not evaluation.is_active:
        return HttpResponseClientRefresh()
    return render(request, "research/evaluation.html#progress", context)


def _act(request: SignedInRequest, evaluation: Evaluation) -> None:
    if request.POST.get("do") == "cancel":
        evaluations.cancel(evaluation=evaluation, by=request.user)
        return
    evaluations.resume(evaluation=evaluation, for_workers=True, created_by=request.user)
    EvaluationJob.wake(evaluation.pk)


@read_only_page
def transcript(request: SignedInRequest, pk: int, number: int) -> HttpResponse:
    evaluation = get_object_or_404(visible(request), pk=pk)
    episode = get_object_or_404(play.episodes(), run=pk, position=number - 1)
    disclosures.record(request.user, [episode.case_id])
    posts = episode.revision.posts
    decisions = [*episode.decided, *[None] * (len(posts) - len(episode.decided))]
    context = {
        "evaluation": evaluation,
        "episode": episode,
        "number": number,
        "posts": zip(posts, decisions, strict=True),
        "calls": episode.calls.all(),
    }
    return render(request, "research/transcript.html", context)
