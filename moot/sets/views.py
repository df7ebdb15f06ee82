from functools import partial
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from moderation.models import Case, CaseSet
from moot.lib.pages import page_asked_for, page_with_forms, read_only_page
from moot.sets import cases, editing
from moot.sets.facts import allowed, set_for
from moot.sets.overview import overview_of, recent_imports
from players.people.requests import SignedInRequest
from players.permissions import may_control, may_see_any_run


@read_only_page
def index(request: SignedInRequest) -> HttpResponse:
    return render(request, "sets/index.html")


@read_only_page
def overview(request: SignedInRequest, slug: str) -> HttpResponse:
    user, case_set = request.user, set_for(request.user, slug)
    imports = recent_imports(case_set) if allowed(user, case_set).import_more else ()
    context = {
        "case_set": case_set,
        "overview": overview_of(case_set, user),
        "labels": [case_set.game.verdict_name(each) for each in case_set.game.verdicts(case_set)],
        "imports": [(each, may_control(user, each.owner_id)) for each in imports],
        "days": settings.MOOT_UPLOAD_DAYS,
    }
    return render(request, "sets/overview.html", context)


@read_only_page
def case_list(request: SignedInRequest, slug: str) -> HttpResponse:
    case_set = cases.set_with_keys(request.user, slug)
    form = cases.CaseFilter(request.GET, case_set)
    context: dict[str, Any] = {"case_set": case_set, "form": form}
    if form.is_valid():
        pks = form.cases(request.user).values_list("pk", flat=True)
        # No index serves these two, so counting and then paging would read the set twice.
        scans = form.cleaned_data["q"] or form.cleaned_data["split"]
        page = page_asked_for(request, list(pks) if scans else pks)
        context |= {"page": page, "cases": cases.shown(request.user, case_set, list(page))}
    return render(request, "sets/cases.html", context)


@read_only_page
def case_detail(request: SignedInRequest, slug: str, pk: int) -> HttpResponse:
    user, case = request.user, cases.case_for(request.user, slug, pk)
    assert case.revision
    (shown,), answers = cases.shown(user, case.case_set, [pk]), cases.answers_to(case, user)
    history = cases.history_of(case)
    rulings = case.rulings.filter(after__number__gte=history[-1].number).select_related()
    ruled = {each.after.number: each for each in rulings if each.corrected}
    context = {
        "case_set": case.case_set,
        "case": shown,
        "metadata": case.metadata.items(),
        "posts": zip(case.revision.posts, shown.posts, strict=True),
        "history": [(each, ruled.get(each.number)) for each in history],
        # A reason, or an earlier wording, may repeat a sensitive post.
        "sensitive": next((post.sensitive for post in shown.posts if post.sensitive), ""),
        "tally": cases.tally(answers),
        "votes": cases.votes_on(case).items(),
        "admin_page": case.case_set.game.curation.admin_url("change", pk),
    }
    if may_see_any_run(user):
        latest = answers.select_related("player", "episode__run__evaluation")
        context["page"] = page = page_asked_for(request, latest.order_by("-pk"))
        keys = {at: post.key.verdict for at, post in enumerate(shown.posts) if post.key}
        is_right = partial(case.case_set.game.is_right, case.case_set)
        context["answers"] = [
            (each, key := keys.get(each.position), key and is_right(each.action, key))
            for each in page
        ]
    return render(request, "sets/case.html", context)


@page_with_forms
def edit_set(request: SignedInRequest, slug: str) -> HttpResponse:
    case_set = cases.set_with_keys(request.user, slug)
    return _edit(request, case_set, case_set, case_set.get_absolute_url())


@page_with_forms
def edit_case(request: SignedInRequest, slug: str, pk: int) -> HttpResponse:
    case = cases.case_for(request.user, slug, pk)
    return _edit(request, case.case_set, case, request.path.removesuffix("edit/"))


def _edit(
    request: SignedInRequest, case_set: CaseSet, record: CaseSet | Case, back: str
) -> HttpResponse:
    editing.require_editor(request.user, case_set)
    # Taken before the form is read, so that an edit in between is noticed rather than undone.
    context = {"case_set": case_set, "back": back, "seen_change": editing.as_opened(record)}
    if request.method == "POST":
        form = editing.submit(record=record, data=request.POST, by=request.user)
        if not form.errors:
            messages.success(request, "Saved.")
            return redirect(back)
    else:
        form = editing.form_for(record)
    case = record if isinstance(record, Case) else None
    return render(request, "sets/edit.html", context | {"form": form, "case": case})
