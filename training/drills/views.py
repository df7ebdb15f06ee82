"""Starting a drill, from the progress page or from a policy's change."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from moderation import runs
from moderation.models import CaseSet
from players.people.requests import SignedInRequest
from training.drills import services as drills
from training.policy_changes.services import Change


@require_POST
def start(request: SignedInRequest, change: Change | None = None) -> HttpResponse:
    # PostgreSQL refuses to look for a null character.
    case_set = get_object_or_404(CaseSet, slug=request.POST.get("case_set", "").replace("\0", ""))
    try:
        if change:
            run = drills.start_policy_drill(user=request.user, case_set=case_set, change=change)
        else:
            run = drills.start_drill(user=request.user, case_set=case_set)
    except runs.NoCasesError as error:
        messages.error(request, str(error))
        return redirect(change.url if change else "training")
    return redirect(runs.next_episode(run=run) or run)
