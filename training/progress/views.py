"""A person's own progress, and the drills that follow from it."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from moderation import runs
from moderation.models import CaseSet
from players.people.requests import SignedInRequest
from training.assignments import services as assignments
from training.assignments.forms import key_asked_for
from training.drills import services as drills
from training.drills.schedule import memories_of
from training.home.offers import drill_offers
from training.progress.findings import Progress
from training.progress.history import History


@never_cache
@require_safe
def progress(request: SignedInRequest) -> HttpResponse:
    assignments.close_what_is_due()
    history, key = History.of(request.user), key_asked_for(request)
    answers, memories = history.answers(key=key), memories_of(history)
    context = {
        "key": key,
        "progress": Progress(answers, memories),
        "drills": list(drill_offers(request.user, memories)),
        "cut": history.cut_note(),
    }
    return render(request, "training/progress.html", context)


@require_POST
def drill(request: SignedInRequest) -> HttpResponse:
    try:
        run = drills.start_drill(user=request.user, case_set=set_asked_for(request))
    except runs.NoCasesError as error:
        messages.error(request, str(error))
        return redirect("training")
    return redirect(runs.next_episode(run=run) or run)


def set_asked_for(request: SignedInRequest) -> CaseSet:
    # PostgreSQL refuses to look for a null character.
    return get_object_or_404(CaseSet, slug=request.POST.get("case_set", "").replace("\0", ""))
