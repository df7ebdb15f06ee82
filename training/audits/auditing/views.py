"""Starting to audit, a lead's changes to an audit, and a moderator's own outcomes."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from moderation import disclosures, runs
from moot.lib.forms.submissions import handles_repeats
from moot.lib.pages import page_asked_for, read_only_page
from players.people.requests import SignedInRequest
from training.audits.access import led_audit
from training.audits.auditing import services
from training.audits.auditing.forms import AuditorsForm
from training.audits.auditing.outcomes import drawn_decisions, outcomes_of
from training.models import Audit


@handles_repeats  # A repeat finds the run that the first made.
@require_POST
def start(request: SignedInRequest, pk: int) -> HttpResponse:
    try:
        run = services.start(audit=get_object_or_404(Audit, pk=pk), user=request.user)
    except ValidationError as error:
        messages.info(request, error.messages[0])
        return redirect("home")
    return redirect(runs.next_episode(run=run) or run)


@require_POST
def auditors(request: SignedInRequest, pk: int) -> HttpResponse:
    by, audit = request.user, led_audit(request.user, pk)
    try:
        services.set_auditors(audit=audit, people=AuditorsForm(request.POST).chosen(), by=by)
        messages.success(request, "The auditors are saved. The work is on their home pages.")
    except ValidationError as error:
        messages.error(request, error.messages[0])
    return redirect(audit)


@require_POST
def close(request: SignedInRequest, pk: int) -> HttpResponse:
    services.close(audit=(audit := led_audit(request.user, pk)))
    messages.success(request, f"“{audit}” is closed.")
    return redirect(audit)


@read_only_page
def outcomes(request: SignedInRequest) -> HttpResponse:
    settled = outcomes_of(drawn_decisions(request.user))
    overturned = [each for each in settled if not each.is_right]
    upheld = [each for each in settled if each.is_right]
    shows_upheld = request.GET.get("show") == "upheld"
    page = page_asked_for(request, upheld if shows_upheld else overturned)
    disclosures.record(request.user, [each.decision.case_id for each in page])
    counts = {"overturned": len(overturned), "upheld": len(upheld)}
    context = {"page": page, "shows_upheld": shows_upheld, **counts}
    return render(request, "training/audits/outcomes.html", context)
