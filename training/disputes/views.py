"""Disputing a key, and ruling on one."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme

from moderation import disclosures, secrecy
from moderation.models import Case, CaseRevision, Decision, Episode
from moot.lib.pages import page_asked_for, page_with_forms, read_only_page
from players.links import players_of
from players.people.requests import SignedInRequest
from players.permissions import may_edit_policy, may_lead
from training.audits.auditing.outcomes import drawn_decisions, outcomes_of
from training.audits.findings import State
from training.disputes import services as disputes
from training.disputes.forms import DisputeForm, RulingForm
from training.disputes.rulings import check_may_rule
from training.keys import answer_of
from training.models import Dispute
from training.rooms.tallies import Tally


@read_only_page
def index(request: SignedInRequest) -> HttpResponse:
    own = disputes.made_by(request.user).order_by("-pk")[:100]
    context: dict[str, Any] = {"own": own, "fewest": disputes.FEWEST_PEOPLE}
    if may_lead(request.user):
        page = page_asked_for(request, disputes.doubts())
        context |= {"page": page, "doubts": disputes.with_cases(list(page))}
    return render(request, "training/disputes.html", context)


@page_with_forms
def own(request: SignedInRequest, episode: UUID, position: int) -> HttpResponse:
    """Makes a dispute, and afterwards shows its outcome."""
    mine = Decision.objects.filter(
        player__in=players_of(request.user), episode__status=Episode.Status.FINISHED
    )
    decision = get_object_or_404(mine, episode=episode, position=min(position, 2**15))
    secrecy.check_case(request.user, decision.case_id)
    made = Dispute.objects.filter(decision=decision).select_related("ruling").first()
    is_real = decision.player.user_id is None
    if is_real and not made:
        settled = outcomes_of(drawn_decisions(request.user).filter(pk=decision.pk))
        if not any(each.finding.state == State.KEYED for each in settled):
            raise Http404  # As for one that was never drawn, which an open case must not betray.
    elif not (is_real or (decision.episode.run.shows_feedback and decision.expected)):
        raise PermissionDenied("There is no answer to dispute until the feedback has shown one.")
    form, unsent = DisputeForm(request.POST or None), None
    if form.is_valid():
        stored = disputes.dispute(decision=decision, **form.cleaned_data)
        if stored.reason == form.cleaned_data["reason"]:
            return redirect(stored)
        made, unsent = stored, form.cleaned_data["reason"]
    if made and made.ruling:
        Dispute.objects.filter(pk=made.pk).update(outcome_seen=True)
    disclosures.record(request.user, [decision.case_id])
    now = _shown(decision.case.revision or decision.episode.revision, position)
    then = now if is_real else _shown(decision.episode.revision, position)  # It was not graded.
    context = {"form": form, "decision": decision, "dispute": made, "unsent": unsent, **then}
    context |= {"now": now, "is_real": is_real, "has_changed": now["answer"] != then["answer"]}
    if not (decision.correct or is_real) and now["answer"]:
        case_set, key = then["case_set"], now["answer"]["verdict"]
        context["is_right_now"] = case_set.game.is_right(case_set, decision.action, key)
    return render(request, "training/dispute.html", context)


@page_with_forms
def rule(request: SignedInRequest, pk: int, position: int) -> HttpResponse:
    """A page that links here with `next` gets its reader back."""
    by, back = request.user, request.GET.get("next", "")
    if not (back.startswith("/") and url_has_allowed_host_and_scheme(back, allowed_hosts=None)):
        back = ""
    case = get_object_or_404(Case.objects.select_related("case_set__policy__current"), pk=pk)
    check_may_rule(by, case.case_set)
    secrecy.check_blind(by, case.case_set, case.pk)
    if not case.revision or position >= len(case.revision.posts):
        raise Http404
    may_publish = may_edit_policy(by, case.case_set.policy)
    form = RulingForm(
        request.POST or None, case=case, position=position, may_publish=may_publish, by=by
    )
    if back:
        form.fields["reason"].help_text = "It becomes the key's explanation, which players read."
    if ruling := form.rule(by=by):
        outcome = f"The key of {case} is {ruling.outcome}."
        published = f" It is now the precedent {ruling.precedent.key}." if ruling.precedent else ""
        marked = " Its runs are marked again." if back and ruling.corrected else ""
        messages.success(request, outcome + marked + published)
        return redirect(back or ("disputes" if may_lead(by) else case.case_set))
    disclosures.record(by, [case.pk])
    answers = disputes.first_answers().filter(case=case, position=position)
    context = {
        "case": case,
        "form": form,
        "back": back,
        "answers": Tally.of(list(answers.values_list("action", flat=True)), case.case_set.game),
        "disputes": disputes.waiting_on(case.pk, position)[:50] if may_lead(by) else [],
        "rulings": case.rulings.filter(position=position).select_related("made_by").order_by("-pk"),
        **_shown(case.revision, position),
    }
    return render(request, "training/ruling.html", context)


def _shown(revision: CaseRevision, position: int) -> dict[str, Any]:
    """A post with its key, for the board's `post_template` and templates/training/key.html."""
    post = revision.posts[min(position, len(revision.posts) - 1)]
    return {
        "post": post,
        "case_set": revision.case.case_set,
        "answer": answer_of(revision, position),
    }
