"""The list of simulations, and starting one."""

from typing import Any

from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods
from pydantic_core import to_json

from players.people.requests import SignedInRequest
from simulation import jobs
from simulation.engine import PRESETS, Parameters
from simulation.live.forms import StartForm
from simulation.models import Simulation

_ABOUT = {
    "classic": "10 accounts, 2 of them propagandists. The tutorial: counting citations is enough.",
    "crowd": "200 accounts, 6 of them propagandists. Counting fails, and timing is the evidence.",
    "city": "10,000 accounts, 300 of them propagandists. For watching a detector at work.",
}


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def index(request: SignedInRequest) -> HttpResponse:
    form = StartForm(request.POST or None, request.user)
    if form.is_valid():
        try:
            simulation = form.start()
        except ValidationError as error:
            form.add_error(None, error)
        else:
            jobs.wake(simulation)
            return redirect(simulation)
    visible = Simulation.objects.visible_to(request.user).filter(batch=None).with_players()
    newest_first = visible.select_related("owner").order_by("-started_at")
    page = Paginator(newest_first, 25).get_page(request.GET.get("page"))
    return render(request, "simulation/index.html", {"form": form, "page": page, **about_presets()})


def about_presets() -> dict[str, Any]:
    values = [
        (name, [to_json(getattr(preset, name)).decode() for preset in PRESETS.values()])
        for name in Parameters.model_fields
    ]
    return {"presets": _ABOUT, "parameters": values}
