"""What a set's editor saves from its comparison."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from moderation.models import CaseSet
from moot.sets import cases, editing
from players.people.requests import SignedInRequest
from research.comparison.pages.address import LimitsForm, comparison_address, kept


@require_POST
def remember(request: SignedInRequest, slug: str) -> HttpResponse:
    case_set = cases.set_with_keys(request.user, slug)
    editing.require_editor(request.user, case_set)
    query = kept(request.POST)
    if not LimitsForm.is_in(request.POST):
        allowed = request.POST.getlist("allowed_labels")
        if allowed and set(allowed) != set(case_set.labels):
            _save(request, case_set, {"allowed_labels": allowed})
        else:
            messages.error(request, "Nothing was saved. Tick some of the labels, but not all.")
    elif (form := LimitsForm(request.POST)).is_valid():
        _save(request, case_set, form.shares)
        case_set.refresh_from_db()
        return redirect(form.address(case_set))
    else:  # The comparison shows what was typed, and what is wrong with it.
        query.update({name: request.POST[name] for name in form.fields if name in request.POST})
    return redirect(comparison_address(case_set, query))


def _save(request: SignedInRequest, case_set: CaseSet, changes: dict[str, Any]) -> None:
    try:
        form = editing.patch(record=case_set, changes=changes, version=None, by=request.user)
    except ValidationError as error:
        raise BadRequest(error.messages[0]) from None
    if form.errors:
        causes = " ".join(str(each) for errors in form.errors.values() for each in errors)
        messages.error(request, f"Nothing was saved. {causes}")
    else:
        messages.success(request, "Saved for this set.")
