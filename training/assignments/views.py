"""Assignments: a lead sets and follows them, and everyone else sees only their own standing."""

from collections import Counter
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import date

from moderation import disclosures, runs
from moderation.desk.summary import cases_left
from moderation.models import Case, Run
from moot.lib.pages import page_asked_for, page_with_forms, read_only_page
from players.models import User
from players.people.requests import SignedInRequest
from players.permissions import may_lead
from training.assignments import services as assignments
from training.assignments.forms import AssignmentForm, DueForm, PassMarkForm
from training.assignments.marks import Mark, Standing, decisions_in, own_standing, standings
from training.keys import key_asked_for
from training.models import Assignment
from training.teams.heat_maps import PEOPLE_A_PAGE, HeatMap, heat_map, spreadsheet


@read_only_page
def index(request: SignedInRequest) -> HttpResponse:
    assignments.close_what_is_due()
    user = request.user
    listed = Assignment.objects.visible_to(user).select_related("case_set", "team").order_by("-pk")
    page = page_asked_for(request, listed)
    ended = Run.objects.filter(attempt__assignment__in=list(page), closed_at__isnull=False)
    theirs = ended if may_lead(user) else ended.filter(player=user.player)
    left = cases_left(attempts := list(theirs.select_related("attempt")))
    done = {(run.attempt.assignment_id, run.player_id) for run in attempts if not left[run.pk]}
    finished = Counter(assignment for assignment, _ in done)
    rows = [(each, finished[each.pk]) for each in page]
    return render(request, "training/assignments.html", {"page": page, "rows": rows})


@page_with_forms
def new(request: SignedInRequest) -> HttpResponse:
    by = may_lead.require(request.user)
    initial = {name: request.GET.get(name) for name in ("team", "case_set", "people")}
    form = AssignmentForm(request.POST or None, initial=initial)
    if form.is_valid():
        try:
            made = assignments.assign(created_by=by, **form.cleaned_data)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            if len(made.plan) < form.cleaned_data["length"]:
                messages.warning(request, f"It has {len(made.plan)} cases: no more were free.")
            known = disclosures.seen_by([each.pk for each in made.assignees()])
            if made.is_exam and (seen := Case.objects.filter(known, pk__in=made.plan).count()):
                messages.warning(
                    request,
                    f"Too few cases are new to everyone: someone may have seen the answer to "
                    f"{seen} of these {len(made.plan)}. Each person's mark will say so.",
                )
            return redirect(made)
    return render(request, "training/new_assignment.html", {"form": form})


@page_with_forms
def detail(request: SignedInRequest, pk: int) -> HttpResponse:
    assignments.close_what_is_due()
    user, key = request.user, key_asked_for(request)
    visible = Assignment.objects.visible_to(user)
    assignment = get_object_or_404(
        visible.select_related("case_set__policy__current", "team"), pk=pk
    )
    is_own = Assignment.objects.given_to(user).filter(pk=pk).exists()
    do, stored = request.POST.get("do"), vars(assignment)
    due = DueForm(request.POST if do == "postpone" else None, initial=stored)
    mark = PassMarkForm(request.POST if do == "pass_mark" else None, initial=stored)
    if do in {"close", "postpone", "pass_mark", "grant", "delete"}:
        may_lead.require(user)
    try:
        match do:
            case "sit" if is_own:
                run = assignments.sit(assignment=assignment, user=user)
                return redirect(runs.next_episode(run=run) or run)
            case "close":
                assignments.close(assignment=assignment)
                return redirect(assignment)
            case "postpone" if due.is_valid():
                assignments.postpone(assignment=assignment, **due.cleaned_data)
                return redirect(assignment)
            case "pass_mark" if mark.is_valid():
                assignments.change_pass_mark(assignment=assignment, **mark.cleaned_data)
                return redirect(assignment)
            case "grant":
                person = get_object_or_404(assignment.assignees(), username=request.POST.get("to"))
                assignments.grant_attempt(assignment=assignment, user=person)
                messages.success(request, f"{person} has another attempt.")
                return redirect(request.get_full_path())
            case "delete":
                assignments.delete(assignment=assignment)
                messages.success(request, f"“{assignment}” has been deleted.")
                return redirect("assignments")
    except ValidationError as error:
        messages.error(request, error.message)
        return redirect(assignment)
    context: dict[str, Any] = {"assignment": assignment, "key": key, "due": due, "pass_form": mark}
    if is_own:
        context["own"] = own_standing(assignment, user, key)
    if may_lead(user) or assignment.shows_results:
        since = Q(revision__created_at__gt=assignment.created_at)
        context["edited"] = Case.objects.filter(since, pk__in=assignment.drawn).count()
    if may_lead(user):
        everyone = standings(assignment, list(assignment.assignees()), key=key)
        if request.GET.get("format") == "csv":
            return _download(assignment, everyone, key)
        context |= _for_a_lead(request, assignment, everyone, key)
    return render(request, "training/assignment.html", context)


def _heat(assignment: Assignment, marks: dict[User, Mark | None], key: str) -> HeatMap:
    """From one attempt of each person's."""
    attempts = Run.objects.filter(pk__in=[mark.run.pk for mark in marks.values() if mark])
    theirs = decisions_in(assignment, attempts)
    return heat_map(list(marks), theirs, assignment.case_set.policy, key)


def _for_a_lead(
    request: SignedInRequest, assignment: Assignment, everyone: list[Standing], key: str
) -> dict[str, Any]:
    page = page_asked_for(request, everyone, PEOPLE_A_PAGE)
    first_marks = {each.user: next(iter(each.marks), None) for each in page}
    return {
        "page": page,
        "heat": _heat(assignment, first_marks, key),
        "finished": sum(each.has_finished for each in everyone),
        "ended_early": sum(bool(each.closed) and not each.has_finished for each in everyone),
        "passed": sum(each.passed for each in everyone),
        "overdue": sum(each.lateness == "Overdue" for each in everyone),
    }


def _download(assignment: Assignment, everyone: list[Standing], key: str) -> HttpResponse:
    """Every figure in a row is of the attempt that counts, unless its heading says otherwise."""
    counted = {each.user: each.counted for each in everyone}
    columns: dict[str, list[Any]] = {
        "Status": [each.status for each in everyone],
        "Attempts": [len(each.marks) for each in everyone],
        "Best mark (%)": [each.best and each.best.percent for each in everyone],
        "Right": [each.best and each.best.right for each in everyone],
        "Out of": [each.best and each.best.total for each in everyone],
        "Finished (UTC)": [date(each.finished_at, "Y-m-d H:i") for each in everyone],
        "Keys": [key] * len(everyone),
        "Keys labelled by": [assignment.case_set.labelled_by] * len(everyone),
        "Lateness": [each.lateness for each in everyone],
        "Assigned": [mark and mark.assigned for mark in counted.values()],
        "Ended early": [m and ("Yes" if m.ended_early else "No") for m in counted.values()],
        "First mark (%)": [each.closed[0].percent if each.closed else None for each in everyone],
        "Cases seen before the first attempt": [s.seen if s.closed else None for s in everyone],
    }
    return spreadsheet(f"assignment-{assignment.pk}.csv", _heat(assignment, counted, key), columns)
