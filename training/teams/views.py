"""A lead's teams: who is in them, inviting more, and their accuracy by clause."""

from collections.abc import Iterable

from django.conf import settings
from django.db.models import Count, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from moderation.models import Decision, Run
from moderation.regrading import graded
from moot.lib.pages import page_asked_for, page_with_forms
from players.models import Invitation, Team, User
from players.people import invitations
from players.people.requests import SignedInRequest
from players.permissions import may_lead
from precedents.models import Policy
from training.keys import key_asked_for
from training.teams.forms import TeamForm
from training.teams.heat_maps import PEOPLE_A_PAGE, heat_map, spreadsheet


@page_with_forms
def index(request: SignedInRequest) -> HttpResponse:
    may_lead.require(request.user)
    form = TeamForm(request.POST or None)
    if form.is_valid():
        return redirect(form.save())
    teams = Team.objects.annotate(size=Count("members")).order_by("name")
    return render(request, "training/teams.html", {"form": form, "teams": teams})


@page_with_forms
def detail(request: SignedInRequest, pk: int) -> HttpResponse:
    by, team = may_lead.require(request.user), get_object_or_404(Team, pk=pk)
    context: dict[str, object] = {"team": team}
    editing = request.POST.get("do") == "save"
    # A copy, since an invalid form would otherwise change the name in the page's heading.
    form = TeamForm(request.POST if editing else None, instance=Team.objects.get(pk=pk))
    if form.is_valid():
        return redirect(form.save())
    if request.POST.get("do") == "invite":
        path = invitations.invite(invitation=Invitation(team=team, note=team.name), by=by)
        context["link"] = invitations.address_of(path, request)
        context["days"] = settings.MOOT_INVITATION_DAYS

    members, key = team.members.order_by("username"), key_asked_for(request)
    played = Run.objects.filter(player__user__teams=team).values("case_set__policy")
    policies = list(Policy.objects.filter(pk__in=played).select_related("current"))
    chosen = [each for each in policies if each.slug == request.GET.get("policy")]
    if not chosen and len(policies) > 1:  # Start on one that has something to show.
        chosen = [each for each in policies if graded(_first_attempts(members, each), key).exists()]
    page = page_asked_for(request, members, PEOPLE_A_PAGE)
    if policy := next(iter(chosen or policies), None):
        is_download = request.GET.get("format") == "csv"
        people = list(members if is_download else page)
        context["heat"] = heat = heat_map(people, _first_attempts(people, policy), policy, key)
        if is_download:
            return spreadsheet(f"team-{pk}.csv", heat, {})
        context["by_a_model"] = policy.sets.filter(labelled_by="model").exists()
    context |= {"form": form, "page": page, "policies": policies, "policy": policy, "key": key}
    return render(request, "training/team.html", context)


def _first_attempts(people: Iterable[User], policy: Policy) -> QuerySet[Decision]:
    runs = Run.objects.filter(case_set__policy=policy, player__user__in=people)
    counted = runs.exclude(mode=Run.Mode.VOTE, withheld=True).exclude(purpose=Run.Purpose.AUDIT)
    return Decision.objects.filter(episode__run__in=counted, attempt=1)
