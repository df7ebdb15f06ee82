"""The list of simulations, and starting one."""

from django.http import HttpResponse
from django.shortcuts import redirect, render

from moot.lib.pages import page_asked_for, page_with_forms
from players.people.requests import SignedInRequest
from simulation import jobs
from simulation.live.forms import StartForm
from simulation.models import Simulation


@page_with_forms
def index(request: SignedInRequest) -> HttpResponse:
    form = StartForm(request.POST or None, request.user)
    if form.is_valid():
        jobs.wake(simulation := form.start())
        return redirect(simulation)
    visible = Simulation.objects.visible_to(request.user).filter(batch=None).with_players()
    newest_first = visible.select_related("owner").order_by("-started_at")
    page = page_asked_for(request, newest_first)
    return render(request, "simulation/index.html", {"form": form, "page": page})
