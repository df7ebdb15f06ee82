"""The home page and the progress page, which both start from a person's own history."""

from django.http import HttpResponse
from django.shortcuts import render

from moot.lib.pages import read_only_page
from players.people.requests import SignedInRequest
from training.assignments import services as assignments
from training.drills.schedule import memories_of
from training.keys import key_asked_for
from training.progress.findings import Progress
from training.progress.history import History
from training.progress.offers import drill_offers, offers


@read_only_page
def home(request: SignedInRequest) -> HttpResponse:
    assignments.close_what_is_due()
    history = History.of(request.user)
    first, others = offers(history, memories_of(history))
    context = {
        "first": first,
        "others": others,
        "history": history,
        "progress": Progress(history.answers()),
        "cut": history.cut_note(),
    }
    return render(request, "training/home.html", context)


@read_only_page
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
