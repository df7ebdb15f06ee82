"""The network dashboard, and the requests that it makes."""

from typing import Any
from uuid import UUID

from django.conf import settings
from django.core.exceptions import BadRequest, PermissionDenied, ValidationError
from django.forms import Form
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST, require_safe

from players.models import User
from players.requests import SignedInRequest
from simulation import play, tasks
from simulation.banks import texts_of
from simulation.engine.describing import readable
from simulation.forms import ControlForm, ReviewForm
from simulation.models import SPEEDS, Simulation
from simulation.records import events_of


def visible(request: SignedInRequest, pk: UUID) -> Simulation:
    return get_object_or_404(Simulation.objects.visible_to(request.user).with_players(), pk=pk)


@never_cache
@require_safe
@ensure_csrf_cookie
def page(request: SignedInRequest, pk: UUID) -> HttpResponse:
    simulation = visible(request, pk)
    rules, path = simulation.rules, simulation.get_absolute_url()
    setup = {
        "accounts": rules.accounts,
        "steps": rules.steps,
        "reviewEvery": rules.review_every,
        "maxFlags": rules.max_flags,
        "flagLasts": rules.flag_lasts,
        "timing": rules.has_organic_citations,
        "canControl": _may_control(request.user, simulation),
        "isDetector": _is_detector(request.user, simulation),
        "speeds": SPEEDS,
        "maxReasoning": settings.MOOT_MAX_REASON_CHARS,
        "latest": simulation.latest,
        "socketPath": f"{path}stream",
        "accountsUrl": f"{path}accounts/",
        **{
            f"{n}Url": reverse(f"simulation-{n}", args=[pk])
            for n in ("control", "review", "result")
        },
    }
    return render(request, "simulation/dashboard.html", {"simulation": simulation, "setup": setup})


@require_POST
def control(request: SignedInRequest, pk: UUID) -> HttpResponse:
    simulation = visible(request, pk)
    if not _may_control(request.user, simulation):
        raise PermissionDenied("You can watch this simulation, but not control it.")
    tasks.enqueue(play.control(simulation=simulation, **_cleaned(ControlForm(request.POST))))
    return HttpResponse(status=204)


@require_POST
def review(request: SignedInRequest, pk: UUID) -> HttpResponse:
    simulation = visible(request, pk)
    if not _is_detector(request.user, simulation):
        raise PermissionDenied("Only this simulation's detector flags its accounts.")
    data = _cleaned(form := ReviewForm(request.POST))
    if len(data["flag"]) > (most := simulation.rules.max_flags):
        raise BadRequest(f"Flag at most {most} accounts at a review.")
    if simulation.reviews.filter(step=data["step"]).exists():
        return HttpResponse(status=204)
    if (simulation.status, simulation.step) != (Simulation.Status.WAITING, data["step"]):
        raise BadRequest(f"The simulation is not waiting for a review at step {data['step']}.")
    try:
        if made := play.review(simulation=simulation, action=form.action(), skip=data["skip"] or 0):
            tasks.enqueue(made.simulation)
    except ValidationError as error:
        raise BadRequest(error.messages[0]) from None
    return HttpResponse(status=204)


@never_cache
@require_safe
def posts(request: SignedInRequest, pk: UUID, account: int) -> HttpResponse:
    simulation = visible(request, pk)
    if account >= simulation.rules.accounts:
        raise Http404
    texts = texts_of(simulation.bank_id)
    own = [
        {"id": post["post_id"], **{k: post[k] for k in ("step", "topic", "framing", "text")}}
        for events in events_of(simulation)
        for post in readable(events.posts[events.posts["author"] == account], texts)
    ]
    return JsonResponse({"posts": own})


def _may_control(user: User, simulation: Simulation) -> bool:
    """An agent sets its own pace, and a batch is cancelled and resumed as a whole."""
    own_pace = simulation.driver == Simulation.Driver.AGENT or simulation.batch_id
    return not own_pace and simulation.may_be_controlled_by(user)


def _is_detector(user: User, simulation: Simulation) -> bool:
    return simulation.player.user_id == user.pk


def _cleaned(form: Form) -> dict[str, Any]:
    for name, errors in form.errors.items():
        raise BadRequest(f"{name}: {errors[0]}")
    return form.cleaned_data
