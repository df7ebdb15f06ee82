"""A lead's teams: who is in them, inviting more, and their accuracy by clause."""

from collections.abc import Iterable

from django.conf import settings
from django.core.paginator import Paginator
from django.db.models import Count, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from moderation.models import Decision, Run
from moderation.regrading import graded
from players.models import Invitation, Team, User
from players.people import invitations
from players.people.requests import SignedInRequest
from players.permissions import may_lead
from precedents.models import Policy
from training.assignments.forms import TeamForm, key_asked_for
from training.teams.heat_maps import HeatMap, heat_map, spreadsheet

PEOPLE_A_PAGE = 50


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def index(request: SignedInRequest) -> HttpResponse:
    may_lead.require(request.user)
    form = TeamForm(request.POST or None)
    if form.is_valid():
        return redirect(form.save())
    teams = Team.objects.annotate(size=Count("members")).order_by("name")
    return render(request, "training/teams.html", {"form": form, "teams": teams})


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def detail(request: SignedInRequest, pk: int) -> HttpResponse:
    by, team = may_lead.require(request.user), get_object_or_404(Team, pk=pk)
    context: dict[str, object] = {"team": team}
    editing = request.POST.get("do") == "save"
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
    if not chosen and len(policies) > 1:
        chosen = [each for each in policies if graded(_firsts(members, each), key).exists()]
    page = Paginator(members, PEOPLE_A_PAGE).get_page(request.GET.get("page"))
    if policy := next(iter(chosen or policies), None):
        if request.GET.get("format") == "csv":
            heat = _heat(everyone := list(members), policy, key)
            return spreadsheet(f"team-{pk}.csv", heat, [], ((user, []) for user in everyone))
        heat = _heat(list(page), policy, key)
        context["heat"] = heat
        context["rows"] = [(user, heat.overall(user), heat.cells[user.pk]) for user in page]
        context["by_a_model"] = policy.sets.filter(labelled_by="model").exists()
    context |= {"form": form, "page": page, "policies": policies, "policy": policy, "key": key}
    return render(request, "training/team.html", context)


def _heat(people: list[User], policy: Policy, key: str) -> HeatMap:
    return heat_map(people, _firsts(people, policy), policy, key)


def _firsts(people: Iterable[User], policy: Policy) -> QuerySet[Decision]:
    """Each person's first attempt at each case."""
    runs = Run.objects.filter(case_set__policy=policy, player__user__in=people)
    counted = runs.exclude(mode=Run.Mode.VOTE, withheld=True)
    return Decision.objects.filter(episode__run__in=counted, attempt=1)
