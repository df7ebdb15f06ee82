from django.http import HttpResponse
from django.shortcuts import render

from moot.lib.pages import read_only_page
from moot.sets.facts import set_for
from players.people.requests import SignedInRequest


@read_only_page
def index(request: SignedInRequest) -> HttpResponse:
    return render(request, "sets/index.html")


@read_only_page
def overview(request: SignedInRequest, slug: str) -> HttpResponse:
    return render(request, "sets/overview.html", {"case_set": set_for(request.user, slug)})
