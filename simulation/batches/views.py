"""Batches of episodes, and the training data made from them."""

import math
from typing import Any

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.db.models import Avg, Count, Max, Q, QuerySet
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRefresh

from moot.lib.downloads.streaming import download, zipped
from moot.lib.pages import page_asked_for, page_with_forms, read_only_page
from players.people.requests import SignedInRequest
from players.permissions import may_control, may_run_batches, require_control
from simulation import jobs
from simulation.batches import services as batches
from simulation.batches.forms import BatchForm, TrainingDataForm
from simulation.batches.training_data import count_examples, training_files
from simulation.engine import unparsed
from simulation.engine.files import sft
from simulation.live import delays, records
from simulation.models import Batch, Simulation, SimulationQuerySet


def _visible(request: SignedInRequest) -> QuerySet[Batch]:
    may_run_batches.require(request.user)
    finished = Count("simulations", filter=Q(simulations__status=Simulation.Status.FINISHED))
    scores = ("f1", "precision", "recall", "reward", "reach")
    means = {name: Avg(f"simulations__{name}") for name in scores}
    kept = Batch.objects.exclude(status=Batch.Status.DELETED).order_by("-pk")
    return kept.select_related("player", "adversary", "owner").annotate(finished=finished, **means)


@page_with_forms
def index(request: SignedInRequest) -> HttpResponse:
    page = page_asked_for(request, _visible(request))
    form = BatchForm(request.POST or None, request.user)
    if form.is_valid():
        batch = form.start()
        jobs.wake(*batches.refill(batch.pk))
        return redirect(batch)
    return render(request, "simulation/batches.html", {"form": form, "page": page})


@page_with_forms
def detail(request: SignedInRequest, pk: int) -> HttpResponse:
    batch = get_object_or_404(_visible(request), pk=pk)
    if request.method == "POST":
        return _act(request, batch)
    if not request.htmx:
        return _page(request, batch, TrainingDataForm(sft.DEFAULTS))
    if batch.status != Batch.Status.RUNNING:
        return HttpResponseClientRefresh()
    return render(request, "simulation/batch.html#progress", _progress(batch))


@require_safe
def episodes(request: SignedInRequest, pk: int) -> HttpResponseBase:
    batch = get_object_or_404(_visible(request), pk=pk)
    if not (finished := list(_episodes(batch).finished())):
        messages.error(request, "No episode has finished yet, so there is nothing to download.")
        return redirect(batch)
    return download(zipped(records.episode_files(finished)), f"batch-{pk}.zip", "application/zip")


@read_only_page
def examples(request: SignedInRequest, pk: int) -> HttpResponse:
    """What the training data would hold with the settings that are being typed."""
    batch, form = get_object_or_404(_visible(request), pk=pk), TrainingDataForm(request.GET)
    return render(request, "simulation/batch.html#examples", _examples(batch, form))


@require_safe
def training_data(request: SignedInRequest, pk: int) -> HttpResponseBase:
    batch, form = get_object_or_404(_visible(request), pk=pk), TrainingDataForm(request.GET)
    if not (form.is_valid() and any(count_examples(batch, **form.cleaned_data))):
        return _page(request, batch, form, status=400)
    files = training_files(batch, **form.cleaned_data)
    return download(zipped(files), f"batch-{pk}-training.zip", "application/zip")


def _act(request: SignedInRequest, batch: Batch) -> HttpResponse:
    require_control(request.user, batch)
    match request.POST.get("do"):
        case "cancel":
            batches.cancel(batch=batch)
        case "resume":
            jobs.wake(*batches.resume(batch=batch))
        case "delete":
            batches.delete(batch=batch)
            messages.success(request, f"{batch} has been deleted.")
            return redirect("batches")
        case _:
            raise BadRequest("A batch can be cancelled, resumed or deleted.")
    return redirect(batch)


def _page(
    request: SignedInRequest, batch: Batch, form: TrainingDataForm, status: int = 200
) -> HttpResponse:
    context = {
        **_progress(batch),
        **_examples(batch, form),
        "page": page_asked_for(request, _episodes(batch)),
        "may_control": may_control(request.user, batch.owner_id),
    }
    return render(request, "simulation/batch.html", context, status=status)


def _progress(batch: Batch) -> dict[str, Any]:
    return {
        "batch": batch,
        "unparsed": unparsed.in_words(batch.reply_counts),
        "delay": delays.explain(_episodes(batch)),
    }


def _examples(batch: Batch, form: TrainingDataForm) -> dict[str, Any]:
    if not form.is_valid():
        return {"form": form}
    train, test = count_examples(batch, **form.cleaned_data)
    best = batch.simulations.aggregate(best=Max("f1"))["best"] or 0
    context = {"form": form, "train": train, "test": test}
    if best < form.cleaned_data["min_f1"]:
        context["best"] = f"{math.floor(best * 100) / 100:.2f}"  # Down, so that typing it works.
    return context


def _episodes(batch: Batch) -> SimulationQuerySet:
    return Simulation.objects.filter(batch=batch).with_players().order_by("position")
