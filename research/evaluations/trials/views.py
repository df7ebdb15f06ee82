from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from moderation import disclosures, secrecy
from moot.lib.pages import read_only_page
from players.models import User
from players.people.requests import SignedInRequest
from players.permissions import may_evaluate
from research.models import Trial


def trial_for(user: User, pk: int) -> Trial:
    """It shows keys, so every page and route fetches it here."""
    may_evaluate.require(user)
    found = get_object_or_404(Trial.objects.select_related("case_set"), pk=pk)
    secrecy.check_set(user, found.case_set)
    disclosures.record(user, found.cases)
    return found


@read_only_page
def trial(request: SignedInRequest, pk: int) -> HttpResponse:
    found = trial_for(request.user, pk)
    if request.htmx:
        return render(request, "research/trial.html", {"trial": found})
    return redirect(f"{reverse('new-run', args=[found.case_set.slug])}?trial={pk}#trial")
