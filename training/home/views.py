from django.http import HttpResponse
from django.shortcuts import render

from players.people.requests import SignedInRequest
from training.assignments import services as assignments
from training.drills.schedule import memories_of
from training.home.offers import offers
from training.pages import read_only_page
from training.progress.findings import Progress
from training.progress.history import History


@read_only_page
def home(request: SignedInRequest) -> HttpResponse:
    assignments.close_what_is_due()
    history = History.of(request.user)
    first, others = offers(history, memories_of(history))
    answers = history.answers()
    context = {
        "first": first,
        "others": others,
        "history": history,
        "progress": Progress(answers),
        "cut": history.cut_note(),
    }
    return render(request, "training/home.html", context)
