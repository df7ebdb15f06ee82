"""Assignments: a lead sets and follows them, and everyone else sees only their own standing."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db.models import Count, Min, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from moderation import runs
from moderation.models import Case, Run
from players.models import User
from players.requests import SignedInRequest
from training import assignments
from training.access import lead
from training.forms import AssignmentForm, DueForm, key_asked_for
from training.heat import heat_map, spreadsheet
from training.marks import Standing, decisions_in, own_standing, standings
from training.models import Assignment, Attempt
from training.views.teams import PEOPLE_A_PAGE


@never_cache
@require_safe
def index(request: SignedInRequest) -> HttpResponse:
    assignments.close_what_is_due()
    user = request.user
    visible = Assignment.objects.all() if user.can_curate else Assignment.objects.given_to(user)
    whose = Q() if user.can_curate else Q(attempts__run__player=user.player)
    done = whose & Q(attempts__run__closed_at__isnull=False)
    listed = visible.select_related("case_set", "team").annotate(
        finished=Count("attempts__run__player", filter=done, distinct=True)
    )
    page = Paginator(listed.order_by("-pk"), 25).get_page(request.GET.get("page"))
    return render(request, "training/assignments.html", {"page": page})


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def new(request: SignedInRequest) -> HttpResponse:
    by = lead(request)
    form = AssignmentForm(request.POST or None, initial={"team": request.GET.get("team")})
    if form.is_valid():
        try:
            made = assignments.assign(created_by=by, **form.cleaned_data)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            if len(made.plan) < form.cleaned_data["length"]:
                messages.warning(request, f"It has {len(made.plan)} cases: no more were free.")
            return redirect(made)
    return render(request, "training/new_assignment.html", {"form": form})


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def detail(request: SignedInRequest, pk: int) -> HttpResponse:
    assignments.close_what_is_due()
    user, key = request.user, key_asked_for(request)
    own = Assignment.objects.given_to(user)
    visible = Assignment.objects.all() if user.can_curate else own
    assignment = get_object_or_404(
        visible.select_related("case_set__policy__current", "team"), pk=pk
    )
    is_own = own.filter(pk=pk).exists()
    due = DueForm(request.POST if "due_at" in request.POST else None, initial=vars(assignment))
    match request.POST.get("do"):
        case "sit" if is_own:
            return _sit(request, assignment)
        case "close" if lead(request):
            assignments.close(assignment=assignment)
            return redirect(assignment)
        case "postpone" if lead(request) and due.is_valid():
            assignments.postpone(assignment=assignment, **due.cleaned_data)
            return redirect(assignment)
    context: dict[str, Any] = {"assignment": assignment, "key": key, "due": due}
    if is_own:
        context["own"] = own_standing(assignment, user, key)
    if user.can_curate or assignment.shows_results:
        since = Q(revision__created_at__gt=assignment.created_at)
        context["edited"] = Case.objects.filter(since, pk__in=assignment.plan).count()
    if user.can_curate:
        everyone = standings(assignment, list(assignment.assignees()), key=key)
        if request.GET.get("format") == "csv":
            return _download(assignment, everyone, key)
        context |= _followed(assignment, everyone, key, request.GET.get("page"))
    return render(request, "training/assignment.html", context)


def _sit(request: SignedInRequest, assignment: Assignment) -> HttpResponse:
    try:
        run = assignments.sit(assignment=assignment, user=request.user)
    except ValidationError as error:
        messages.error(request, error.message)
        return redirect(assignment)
    return redirect(runs.next_episode(run=run) or run)


def _heat(assignment: Assignment, people: list[User], key: str) -> Any:
    """From each person's first attempt at the assignment."""
    firsts = Attempt.objects.filter(assignment=assignment).order_by().values("run__player")
    first_runs = Run.objects.filter(pk__in=firsts.annotate(first=Min("run")).values("first"))
    theirs = decisions_in(assignment, first_runs.filter(player__user__in=people))
    return heat_map(people, theirs, assignment.case_set.policy, key)


def _followed(
    assignment: Assignment, everyone: list[Standing], key: str, number: str | None
) -> dict[str, Any]:
    page = Paginator(everyone, PEOPLE_A_PAGE).get_page(number)
    heat = _heat(assignment, [each.user for each in page], key)
    return {
        "page": page,
        "heat": heat,
        "rows": [(each.user, heat.overall(each.user), heat.cells[each.user.pk]) for each in page],
        "finished": sum(bool(each.finished_at) for each in everyone),
        "passed": sum(each.passed for each in everyone),
    }


def _download(assignment: Assignment, everyone: list[Standing], key: str) -> HttpResponse:
    def values(each: Standing) -> list[Any]:
        best = [each.best.percent, each.best.right, each.best.total] if each.best else [None] * 3
        finished = each.finished_at and each.finished_at.strftime("%Y-%m-%d %H:%M")
        labeller = assignment.case_set.labelled_by
        return [each.status, len(each.marks), *best, finished, key, labeller]

    headings = ["Status", "Attempts", "Best mark (%)", "Right", "Out of", "Finished (UTC)"]
    headings += ["Keys", "Keys labelled by"]
    heat = _heat(assignment, [each.user for each in everyone], key)
    rows = ((each.user, values(each)) for each in everyone)
    return spreadsheet(f"assignment-{assignment.pk}.csv", heat, headings, rows)
