"""A set's Policy tab: the published policy, or for those who may tune it, their draft."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import urlencode

from moderation import secrecy
from moderation.models import CaseSet
from moderation.splits import Split
from moot.lib.pages import id_in, page_with_forms
from players.people.requests import SignedInRequest
from players.permissions import may_edit_policy, may_evaluate, may_see_cases
from precedents.models import SeenVersion
from research.models import Draft
from research.tuning import drafts, experiments, panels, publishing
from research.tuning.forms import DraftForm
from research.tuning.starts import Start


@page_with_forms
def policy(request: SignedInRequest, slug: str) -> HttpResponse:
    user = request.user
    case_set = get_object_or_404(CaseSet.objects.visible_to(user), slug=slug)
    try:
        secrecy.check_set(may_see_cases.require(user), case_set)
    except PermissionDenied as refusal:
        if request.method == "POST" or request.htmx:
            raise
        return _published(request, case_set, str(refusal) if may_see_cases(user) else "")
    draft, start = drafts.draft_of(case_set, user), _start(request, case_set)
    if request.method != "POST":
        return _page(request, draft, start, _opened(request, draft, start))
    form = DraftForm(request.POST.copy(), case_set=case_set)
    if "policy" not in request.POST:
        return _go(request, start, _act(request, draft))
    try:
        if form.is_valid():
            draft = form.save(by=user, prompt=_edited_prompt(form, draft, start))
            return _go(request, start, _use(request, draft, start, form.cleaned_data["limit"]))
    except ValidationError as error:
        form.add_error(None, error)
        draft = drafts.draft_of(case_set, user)
        form.data["revision"] = drafts.revision_of(draft)  # type: ignore[index]
        has_clashed = isinstance(error, drafts.ChangedElsewhereError)
        return _page(request, draft, start, form, has_clashed=has_clashed)
    return _page(request, draft, start, form)


def _published(request: SignedInRequest, case_set: CaseSet, why: str) -> HttpResponse:
    version = case_set.policy.current
    SeenVersion.objects.get_or_create(user=request.user, version=version)
    context = {"case_set": case_set, "policy": case_set.policy, "version": version, "why": why}
    return render(request, "research/tuning/published.html", context)


def _start(request: SignedInRequest, case_set: CaseSet) -> Start | None:
    if not may_evaluate(request.user):
        return None
    try:
        return Start.find(case_set, id_in(request.GET["run"]) if "run" in request.GET else None)
    except ValidationError as error:
        messages.warning(request, error.messages[0])
        return Start.find(case_set, None)


def _opened(request: SignedInRequest, draft: Draft, start: Start | None) -> DraftForm:
    """With the saved draft, or with the wording of the try that is being brought back."""
    initial: dict[str, Any] = {
        "policy": draft.policy,
        "based_on": draft.based_on.number,
        "revision": drafts.revision_of(draft),
    }
    if start:
        theirs = experiments.of(draft.case_set, draft.author)
        limit = id_in(request.GET.get("limit")) if "limit" in request.GET else start.usual_limit
        initial |= {"prompt": start.prompt_in(draft), "limit": limit or None}
        if tried := theirs.filter(pk=id_in(request.GET.get("wording"))).first():
            then = Start(tried.after)
            base = then.version.based_on or draft.case_set.policy.current or then.version
            initial |= {"policy": drafts.text_of(then.version), "based_on": base.number}
            initial |= {"prompt": then.prompt, "brought_back": tried.after_id}
    return DraftForm(None, case_set=draft.case_set, initial=initial)


def _edited_prompt(form: DraftForm, draft: Draft, start: Start | None) -> str | None:
    if not (start and "prompt" in form.data):
        return draft.prompt
    typed: str = form.cleaned_data["prompt"]
    return None if typed == start.prompt else typed


def _use(
    request: SignedInRequest, draft: Draft, start: Start | None, limit: int | None
) -> dict[str, Any]:
    """Do what the editor's button asks with the draft that was just saved."""
    wanted, query = request.POST.get("do"), {"limit": limit or ""} if start else {}
    try:
        drafts.wording_of(draft)
    except ValidationError as error:
        raise ValidationError({"policy": error.messages}) from None
    if wanted == "review":
        return {**query, "review": 1}
    if wanted == "catch-up":
        clashes = ", ".join(f"“{title}”" for title in publishing.catch_up(draft=draft))
        messages.success(request, "Your draft now has the published changes.")
        if clashes:
            messages.warning(request, f"You both changed {clashes}. Your wording is kept.")
        return {**query, "review": 1}
    if wanted not in {"try", *Split.values}:
        messages.success(request, "Your draft is saved." if draft.pk else "Nothing is changed.")
        return query
    may_evaluate.require(request.user)
    if not start:
        raise ValidationError("Run a model on this set first.")
    if wanted == "try":
        return {**query, "trial": experiments.try_out(draft=draft, start=start).pk}
    return {**query, "try": experiments.run(draft=draft, start=start, split=wanted, limit=limit).pk}


def _act(request: SignedInRequest, draft: Draft) -> dict[str, Any]:
    """The buttons that do not send the editor's text."""
    user, wanted, revision = request.user, request.POST.get("do"), request.POST.get("revision", "")
    try:
        if wanted == "discard":
            drafts.discard(draft=draft, revision=revision)
            messages.success(request, "Your draft has been discarded.")
        elif wanted == "publish":
            return {"published": publishing.publish(draft=draft, revision=revision, by=user).number}
        elif wanted == "cancel":
            tried = experiments.of(draft.case_set, user).filter(pk=id_in(request.POST.get("try")))
            experiments.cancel(experiment=get_object_or_404(tried), by=user)
            return request.GET.dict()
    except ValidationError as error:
        messages.error(request, error.messages[0])
        return {"review": 1}
    return {}


def _go(request: SignedInRequest, start: Start | None, query: dict[str, Any]) -> HttpResponse:
    place = "#results" if query.keys() & {"try", "trial", "review"} else ""
    query = {**query, "run": start.evaluation.pk} if start else query
    return redirect(f"{request.path}?{urlencode(query)}".rstrip("?") + place)


def _page(
    request: SignedInRequest, draft: Draft, start: Start | None, form: DraftForm, **context: Any
) -> HttpResponse:
    case_set, policy = draft.case_set, draft.case_set.policy
    context |= {"case_set": case_set, "policy": policy, "draft": draft, "start": start}
    if start and "review" not in request.GET:
        context |= panels.results(request, draft, start)
        if request.htmx:
            return render(request, "research/tuning/results.html", context)
    if start:
        context |= panels.about(start, draft)
    context |= {
        "form": form,
        "revision": drafts.revision_of(draft),
        "changes": publishing.review(draft),
        "may_publish": may_edit_policy(request.user, policy),
        "is_just_published": id_in(request.GET.get("published")) == policy.next_number - 1,
    }
    return render(request, "research/tuning/page.html", context)
