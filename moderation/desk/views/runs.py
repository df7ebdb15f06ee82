"""The pages around the desk: starting a run, its summary, and past runs."""

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from moderation import runs, secrecy
from moderation.desk.forms import StartForm
from moderation.desk.summary import cases_left, summarise, totals_of
from moderation.models import Run
from moot.lib.pages import page_asked_for, page_with_forms, read_only_page
from players.people.requests import SignedInRequest


@page_with_forms
def start(request: SignedInRequest) -> HttpResponse:
    form = StartForm(request.POST or None, first=request.GET.get("set", ""))
    if form.is_valid():
        try:
            run = runs.start_run(player=request.user.player, **form.cleaned_data)
        except runs.NoCasesError as error:
            form.add_error(None, str(error))
        else:
            return redirect(runs.next_episode(run=run) or run)
    context = {"form": form, "open_run": _own_runs(request).filter(closed_at=None).first()}
    return render(request, "moderation/start.html", context)


@page_with_forms
def summary(request: SignedInRequest, run_id: int) -> HttpResponse:
    run = get_object_or_404(_own_runs(request), pk=run_id)
    if request.method == "POST":
        if request.POST.get("do") == "end":
            runs.close_run(run=run)
        return redirect(runs.next_episode(run=run) or run)
    runs.close_if_out_of_time(run=run)
    results = summarise(run, sealed_cases=set(secrecy.sealed_cases(request.user)))
    context = {
        "run": run,
        "summary": results,
        "kind": "exam" if run.mode == Run.Mode.EXAM else "run",
        "undecided": cases_left([run])[run.pk],
    }
    return render(request, "moderation/summary.html", context)


@read_only_page
def past(request: SignedInRequest) -> HttpResponse:
    page = page_asked_for(request, _own_runs(request))
    totals, left = totals_of([run.pk for run in page], request.user), cases_left(list(page))
    rows = [(run, *totals[run.pk], left[run.pk]) for run in page]
    return render(request, "moderation/runs.html", {"page": page, "runs": rows})


def _own_runs(request: SignedInRequest) -> QuerySet[Run]:
    own = Run.objects.filter(player__user=request.user).exclude(mode=Run.Mode.VOTE)
    return own.select_related("case_set").order_by("-pk")
