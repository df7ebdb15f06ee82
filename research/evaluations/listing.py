"""A set's Runs tab."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from moderation import secrecy
from moderation.models import CaseSet
from moot.lib.pages import id_in, page_asked_for, read_only_page
from players.people.requests import SignedInRequest
from research.evaluations.progress import progress_of
from research.evaluations.views import visible


@read_only_page
def set_runs(request: SignedInRequest, slug: str) -> HttpResponse:
    """`?run=A&run=B` leads to their comparison. `?with=A` has that one chosen on every page."""
    evaluations = visible(request)
    case_set = get_object_or_404(CaseSet, slug=slug)
    secrecy.check_set(request.user, case_set)
    evaluations = evaluations.filter(run__case_set=case_set)
    asked = map(id_in, request.GET.getlist("run")[:100] or request.GET.getlist("with")[:1])
    chosen = sorted(evaluations.filter(pk__in=list(asked)).values_list("pk", flat=True))
    if len(chosen) == 2:
        return redirect("run-comparison", slug, *chosen)
    page = page_asked_for(request, evaluations)
    elsewhere = evaluations.filter(pk__in=chosen).exclude(pk__in=[each.pk for each in page])
    context = {
        "case_set": case_set,
        "page": page,
        "rows": progress_of([*elsewhere, *page]),
        "chosen": chosen,
        "is_wrong_count": "compare" in request.GET,
    }
    return render(request, "research/runs.html", context)
