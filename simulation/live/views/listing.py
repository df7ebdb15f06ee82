"""The list of simulations, and starting one."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from players.people.requests import SignedInRequest
from simulation import jobs
from simulation.live.forms import StartForm
from simulation.models import Simulation


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def index(request: SignedInRequest) -> HttpResponse:
    form = StartForm(request.POST or None, request.user)
    if form.is_valid():
        jobs.wake(simulation := form.start())
        return redirect(simulation)
    visible = Simulation.objects.visible_to(request.user).filter(batch=None).with_players()
    newest_first = visible.select_related("owner").order_by("-started_at")
    page = Paginator(newest_first, 25).get_page(request.GET.get("page"))
    return render(request, "simulation/index.html", {"form": form, "page": page})
