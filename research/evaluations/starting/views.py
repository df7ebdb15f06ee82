"""The Research page, and the page that starts a run."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.forms import BoundField
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from moderation import secrecy
from moderation.models import CaseSet
from moot.lib.pages import id_in, page_asked_for, page_with_forms, read_only_page
from players.language_models.adapters.registry import ADAPTERS
from players.people.requests import SignedInRequest
from players.permissions import may_evaluate
from research.evaluations.forms import EvaluationForm, settings_of
from research.evaluations.jobs import EvaluationJob
from research.evaluations.progress import progress_of
from research.evaluations.starting import audits, options
from research.evaluations.trials.views import trial_for
from research.evaluations.views import visible
from research.models import Trial

_EXAMPLE_PROMPT = """\
Apply this policy to the post in the user's message.

{policy}

Answer with one of these and nothing else: {labels}
--- user ---
{text}"""
_FOLDED = ["name", "task", "no_precedents", "images", *options.DEFAULTS]


class _PageForm(EvaluationForm):
    refuses_unused = False


@read_only_page
def index(request: SignedInRequest) -> HttpResponse:
    page = page_asked_for(request, visible(request))
    return render(request, "research/index.html", {"page": page, "rows": progress_of(page)})


@page_with_forms
def new_run(request: SignedInRequest, slug: str) -> HttpResponse:
    user = may_evaluate.require(request.user)
    case_set = get_object_or_404(CaseSet.objects.visible_to(user), slug=slug)
    secrecy.check_set(user, case_set)
    trial = None
    if request.method == "POST":
        data = {**request.POST.dict(), "set": slug}
        # The page names the published version, so a run in an older wording is not resumed.
        form = _PageForm(data, policy_version=case_set.policy.current)
        if form.is_valid() and (response := _submit(request, form)):
            return response
    else:
        trial, initial = _filled_from(request, case_set)
        form = _PageForm(None, initial=initial)
    context = {
        "case_set": case_set,
        "form": form,
        "trial": trial,
        "audits": list(audits.samples_of(case_set)),
        # A template would call the classes themselves.
        "adapters": [
            (name, a.title, sorted(a.uses), a.reads_policy) for name, a in ADAPTERS.items()
        ],
        "labels": case_set.game.verdicts(case_set),
        "allowed": case_set.game.taxonomy(case_set).allowed,
        "searchable": case_set.game.offers_search(case_set),
        "example": _EXAMPLE_PROMPT,
        "unfolded": any(_is_changed(form[name]) for name in _FOLDED),
    }
    return render(request, "research/new_run.html", context)


def _is_changed(field: BoundField) -> bool:
    value, usual = field.value(), options.DEFAULTS.get(field.name)
    return bool(field.errors) or (bool(value) and str(value) != str(usual))


def _submit(request: SignedInRequest, form: EvaluationForm) -> HttpResponse | None:
    if request.POST.get("do") == "try":
        try:
            return redirect(form.try_out(by=request.user))
        except ValidationError as error:
            form.add_error(None, error)
            return None
    evaluation, new = form.start(by=request.user, for_workers=True)
    if not new:
        messages.info(request, "The same run was unfinished, so it has been resumed.")
    EvaluationJob.wake(evaluation.pk)
    return redirect(evaluation)


def _filled_from(
    request: SignedInRequest, case_set: CaseSet
) -> tuple[Trial | None, dict[str, Any]]:
    """The trial or the run that the address names. That run may be on another set."""
    if "trial" in request.GET:
        pk = id_in(request.GET["trial"])
        if Trial.objects.filter(pk=pk, case_set=case_set).exists():
            trial = trial_for(request.user, pk)
            return trial, trial.typed
        messages.info(request, "That try is no longer kept. Fill in the form to try again.")
    elif "like" in request.GET:
        if earlier := visible(request).filter(pk=id_in(request.GET["like"])).first():
            return None, settings_of(earlier)
        messages.info(request, "There is no such run to copy the settings from.")
    return None, {"audit": request.GET.get("audit")}
