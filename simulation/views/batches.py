"""Batches of episodes, and the training data made from them."""

from django.core.exceptions import BadRequest, ValidationError
from django.core.paginator import Paginator
from django.db.models import Avg, Count, Q, QuerySet
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe
from django_htmx.http import HttpResponseClientRefresh

from players.access import require_researcher
from players.downloads import download, zipped
from players.requests import SignedInRequest
from simulation import batches, records, tasks
from simulation.forms import BatchForm, TrainingDataForm
from simulation.models import Batch, Simulation
from simulation.views.listing import about_presets


def _visible(request: SignedInRequest) -> QuerySet[Batch]:
    require_researcher(request.user)
    finished = Count("simulations", filter=Q(simulations__status=Simulation.Status.FINISHED))
    means = {name: Avg(f"simulations__{name}") for name in ("f1", "precision", "recall", "reward")}
    batches = Batch.objects.select_related("player", "adversary").order_by("-pk")
    return batches.annotate(finished=finished, **means)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def index(request: SignedInRequest) -> HttpResponse:
    page = Paginator(_visible(request), 25).get_page(request.GET.get("page"))
    form = BatchForm(request.POST or None, request.user)
    if form.is_valid():
        try:
            batch = form.start()
        except ValidationError as error:
            form.add_error(None, error)
        else:
            tasks.enqueue(*batches.refill(batch.pk))
            return redirect(batch)
    context = {"form": form, "page": page, **about_presets()}
    return render(request, "simulation/batches.html", context)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def detail(request: SignedInRequest, pk: int) -> HttpResponse:
    batch = get_object_or_404(_visible(request), pk=pk)
    if request.method == "POST":
        if request.POST.get("do") == "cancel":
            batches.cancel(batch=batch)
        else:
            tasks.enqueue(*batches.resume(batch=batch))
        return redirect(batch)
    if request.htmx:
        if batch.status != Batch.Status.RUNNING:
            return HttpResponseClientRefresh()
        return render(request, "simulation/batch.html#progress", {"batch": batch})
    episodes = Simulation.objects.filter(batch=batch).with_players().order_by("position")
    page = Paginator(episodes, 25).get_page(request.GET.get("page"))
    context = {"batch": batch, "page": page, "form": TrainingDataForm()}
    if batch.calls_a_model and batch.status != Batch.Status.RUNNING:
        context["unparsed"] = records.about_unparsed(episodes)
    return render(request, "simulation/batch.html", context)


@require_safe
def episodes(request: SignedInRequest, pk: int) -> HttpResponseBase:
    finished = records.finished_episodes(get_object_or_404(_visible(request), pk=pk))
    return download(zipped(records.episode_files(finished)), f"batch-{pk}.zip", "application/zip")


@require_safe
def training_data(request: SignedInRequest, pk: int) -> HttpResponseBase:
    batch = get_object_or_404(_visible(request), pk=pk)
    form = TrainingDataForm(request.GET)
    for name, errors in form.errors.items():
        raise BadRequest(f"{form[name].label}: {errors[0]}")
    files = records.training_files(batch, **form.cleaned_data)
    return download(zipped(files), f"batch-{pk}-training.zip", "application/zip")
