from typing import Any

from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django_htmx.http import HttpResponseClientRefresh

from moderation import secrecy
from moderation.models import CaseSet
from moot.lib.pages import page_asked_for, read_only_page
from players.people.requests import SignedInRequest
from players.permissions import may_compare
from research.comparison import snapshots
from research.comparison.choices import DEFAULTS, Choices
from research.comparison.detectors import World, compare_detectors
from research.comparison.figures.examples import examples, record_shown
from research.comparison.figures.loading import load
from research.comparison.figures.marking import Marked
from research.comparison.jobs import ComparisonJob
from research.comparison.pages.address import LimitsForm, links
from research.comparison.pages.charts import Dot, DotPlot
from research.comparison.pages.context import sections
from research.comparison.pages.selection import SelectionForm
from research.comparison.results import Comparison
from research.models import Snapshot

_CASES_A_PAGE = 20


def _set_to_compare(request: SignedInRequest, slug: str) -> CaseSet:
    """Every page that shows a set's keys or grades gets the set from here."""
    may_compare.require(request.user)
    case_set = get_object_or_404(CaseSet.objects.select_related("policy__current"), slug=slug)
    secrecy.check_set(request.user, case_set)
    secrecy.check_blind(request.user, case_set)
    return case_set


def at_hand(case_set: CaseSet, choices: Choices = DEFAULTS) -> tuple[Comparison | None, bool]:
    """The comparison that a page can have at once, and whether a worker is making a newer one."""
    if not snapshots.is_large(case_set):
        return snapshots.compare(case_set, choices), False
    snapshot = snapshots.stored(case_set)
    renewing = not snapshot or snapshot.stamp != snapshots.stamp_of(case_set)
    if renewing and snapshots.ask_for(case_set):
        ComparisonJob.wake(case_set.pk)
    return snapshots.read(snapshot, choices) if snapshot else None, renewing


@read_only_page
def comparison(request: SignedInRequest, slug: str) -> HttpResponse:
    case_set = _set_to_compare(request, slug)
    if request.htmx:
        return _progress(request, case_set)
    typed = LimitsForm(request.GET) if LimitsForm.is_in(request.GET) else None
    if typed and typed.is_valid():
        return redirect(typed.address(case_set))
    choices = _choices(request)
    try:
        result, renewing = at_hand(case_set, choices)
    except ValidationError as error:
        raise BadRequest(error.messages[0]) from None
    context = links(case_set, request.GET) | {"choices": choices, "renewing": renewing}
    if not result:
        return render(request, "research/comparison/waiting.html", context)
    record_shown(request.user, case_set, result.examples)
    limits = typed or LimitsForm.showing(max_error=result.max_error, prevalence=result.prevalence)
    context |= {
        "limits": limits,
        **sections(case_set, result, choices.by, request.GET.get("of", "")),
    }
    return render(request, "research/comparison.html", context)


@read_only_page
def cases(request: SignedInRequest, slug: str) -> HttpResponse:
    case_set, choices = _set_to_compare(request, slug), _choices(request)
    if not snapshots.is_large(case_set):
        marked = Marked.of(case_set, load(case_set), choices)
    elif snapshot := snapshots.stored(case_set):  # Even if stale, since its page shows the same.
        marked = snapshots.marked_in(snapshot, choices)
    else:
        return redirect("comparison", slug)
    form = SelectionForm(request.GET, marked)
    context = links(case_set, request.GET) | {"choices": choices, "form": form}
    if form.is_valid():
        posts: Any = form.posts()
        page = page_asked_for(request, posts, _CASES_A_PAGE)
        shown: Any = page.object_list
        context |= {"page": page, "examples": examples(marked, shown, first=form.named)}
        record_shown(request.user, case_set, context["examples"])
    return render(request, "research/comparison/cases.html", context)


@read_only_page
def detectors(request: SignedInRequest) -> HttpResponse:
    may_compare.require(request.user)
    result = compare_detectors(request.user)
    context = {"comparison": result, "worlds": [_world_context(world) for world in result.worlds]}
    return render(request, "research/comparison/detectors.html", context)


def _choices(request: SignedInRequest) -> Choices:
    try:
        return Choices.from_query(request.GET)
    except ValidationError as error:
        raise BadRequest(error.messages[0]) from None


def _progress(request: SignedInRequest, case_set: CaseSet) -> HttpResponse:
    """Only a page that is still waiting for its first figures reloads by itself."""
    state = Snapshot.objects.filter(pk=case_set.pk).values_list("wanted", "failed")
    wanted, failed = state.first() or (False, False)
    if wanted:
        return HttpResponse(status=204)
    if "first" in request.GET and not failed:
        return HttpResponseClientRefresh()
    return render(request, "research/comparison/renewed.html", {"failed": failed})


def _world_context(world: World) -> dict[str, Any]:
    titles = {each.id: each.title for each in world.players}
    roles = {"human": "person", "agent": "detector"}
    dots = [Dot(p.title, roles[p.kind], p.f1.mean, p.f1.interval, p.seeds) for p in world.players]
    pairs = [(titles[pair.first], titles[pair.second], pair) for pair in world.pairs]
    return {"world": world, "dots": DotPlot(dots), "pairs": pairs}
