"""The network dashboard, and the requests that it makes."""

from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import BadRequest, PermissionDenied, ValidationError
from django.forms import Form
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST

from moot.lib.pages import read_only_page
from players.models import User
from players.people.requests import SignedInRequest
from players.permissions import may_call_models, may_control, may_run, require_control
from simulation import jobs
from simulation.engine.describing import readable
from simulation.engine.messages import InfoNetAction
from simulation.live import delays, play
from simulation.live.banks import texts_of
from simulation.live.forms import ControlForm, ReviewForm
from simulation.live.records import events_of
from simulation.models import SPEEDS, Review, Simulation


def visible(request: SignedInRequest, pk: UUID) -> Simulation:
    return get_object_or_404(Simulation.objects.visible_to(request.user).with_players(), pk=pk)


@read_only_page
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
        "canControl": may_run(request.user, simulation) and not _sets_its_own_pace(simulation),
        "isDetector": _is_detector(request.user, simulation),
        "speeds": SPEEDS,
        "maxReasoning": settings.MOOT_MAX_REASON_CHARS,
        "latest": simulation.latest,
        "socketPath": f"{path}stream",
        "accountsUrl": f"{path}accounts/",
        **{
            f"{n}Url": reverse(f"simulation-{n}", args=[pk])
            for n in ("control", "review", "result", "delay")
        },
    }
    may_end = may_control(request.user, simulation.owner_id) and not simulation.batch_id
    context = {"simulation": simulation, "setup": setup, "may_end": may_end}
    return render(request, "simulation/dashboard.html", context)


@require_POST
def control(request: SignedInRequest, pk: UUID) -> HttpResponse:
    simulation = visible(request, pk)
    _require_right_to_run(request.user, simulation)
    if _sets_its_own_pace(simulation):
        raise PermissionDenied("This simulation is controlled by its agent or its batch.")
    jobs.wake(play.control(simulation=simulation, **_cleaned(ControlForm(request.POST))))
    return HttpResponse(status=204)


@require_POST
def review(request: SignedInRequest, pk: UUID) -> HttpResponse:
    simulation = visible(request, pk)
    if not _is_detector(request.user, simulation):
        raise PermissionDenied("Only this simulation's detector flags its accounts.")
    _require_right_to_run(request.user, simulation)
    data = _cleaned(form := ReviewForm(request.POST))
    if len(data["flag"]) > (most := simulation.rules.max_flags):
        raise BadRequest(f"Flag at most {most} accounts at a review.")
    action, made = form.action(), None
    if (simulation.status, simulation.step) == (Simulation.Status.WAITING, data["step"]):
        try:
            made = play.review(simulation=simulation, action=action, skip=data["skip"] or 0)
        except ValidationError as error:
            raise BadRequest(error.messages[0]) from None
    if made:
        jobs.wake(made.simulation)
    elif not (stored := simulation.reviews.filter(step=data["step"]).first()):
        raise BadRequest(f"The simulation is not waiting for a review at step {data['step']}.")
    elif not _says_the_same(stored, action):
        refusal = (
            f"This was not saved: the review at step {stored.step} had already been answered, "
            "perhaps in another tab."
        )
        return HttpResponse(refusal, status=409, content_type="text/plain; charset=utf-8")
    return HttpResponse(status=204)


@require_POST
def abandon(request: SignedInRequest, pk: UUID) -> HttpResponse:
    try:
        play.abandon(simulation=(simulation := visible(request, pk)), by=request.user)
    except ValidationError as error:
        messages.error(request, error.messages[0])
    return redirect(simulation)


@require_POST
def delete(request: SignedInRequest, pk: UUID) -> HttpResponse:
    play.delete(simulation=visible(request, pk), by=request.user)
    messages.success(request, "The simulation has been deleted.")
    return redirect("simulations")


@read_only_page
def delay(request: SignedInRequest, pk: UUID) -> HttpResponse:
    """Why a running simulation has gone quiet, for a dashboard that has noticed."""
    simulation = Simulation.objects.filter(pk=visible(request, pk).pk)
    return render(request, "simulation/delay.html", {"delay": delays.explain(simulation)})


@read_only_page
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


def _require_right_to_run(user: User, simulation: Simulation) -> None:
    require_control(user, simulation)
    if simulation.calls_a_model:
        may_call_models.require(user)


def _sets_its_own_pace(simulation: Simulation) -> bool:
    """An agent does, and a batch is cancelled and resumed as a whole."""
    return simulation.driver == Simulation.Driver.AGENT or bool(simulation.batch_id)


def _says_the_same(stored: Review, action: InfoNetAction) -> bool:
    """As it does when a review is sent again because the reply to it was lost."""
    flags = {(flag["account_id"], flag["confidence"]) for flag in stored.flags}
    sent = {(flag.account_id, action.confidence) for flag in action.flags}
    return (flags, stored.reasoning) == (sent, action.reasoning)


def _is_detector(user: User, simulation: Simulation) -> bool:
    return simulation.player.user_id == user.pk


def _cleaned(form: Form) -> dict[str, Any]:
    for name, errors in form.errors.items():
        raise BadRequest(f"{name}: {errors[0]}")
    return form.cleaned_data
