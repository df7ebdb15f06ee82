"""What the Policy tab shows beside the editor."""

from typing import Any

from django.core.exceptions import ValidationError

from moderation.splits import Split
from moot.lib.pages import id_in
from players.people.requests import SignedInRequest
from precedents.curation import a_few
from precedents.wording import compare
from research.evaluations.progress import progress_of
from research.evaluations.trials.views import trial_for
from research.models import Draft, Evaluation, Experiment, Trial
from research.pairs import pages as pairs
from research.tuning import drafts, experiments, looks
from research.tuning.starts import Start, offered, version_played

_STARTS_LISTED, _TRIES_LISTED = 30, 10


def about(start: Start, draft: Draft) -> dict[str, Any]:
    """The run that tuning starts from, and what to know before paying for another."""
    others = offered(draft.case_set).exclude(pk=start.evaluation.pk)[:_STARTS_LISTED]
    context: dict[str, Any] = {
        "starts": sorted([start.evaluation, *others], key=lambda each: -each.pk),
        "splits": {s: {"cases": len(start.cases[s]), "played": start.played(s)} for s in Split},
        "caution": start.why_policy_is_unread(draft),
    }
    try:
        context["must_repeat"] = not start.is_repeatable
    except ValidationError as error:
        context["caution"] = error.messages[0]
    return context


def results(request: SignedInRequest, draft: Draft, start: Start) -> dict[str, Any]:
    context: dict[str, Any] = {"looks": looks.count(draft.case_set)}
    theirs = experiments.of(draft.case_set, request.user)
    alike = theirs.filter(start=start.evaluation)
    trials = Trial.objects.filter(created_by=request.user, case_set=draft.case_set)
    if trial := trials.filter(pk=id_in(request.GET.get("trial"))).first():
        context["trial"] = trial_for(request.user, trial.pk)
    elif shown := alike.filter(pk=id_in(request.GET.get("try"))).first() or alike.first():
        others = alike.filter(split=Split.TUNE, after__status=Evaluation.Status.FINISHED)
        earlier = others.exclude(after=shown.after) if shown.split == Split.TUNE else alike.none()
        context |= _outcome(request, shown, [each.after for each in earlier[:_TRIES_LISTED]])
        context["is_outdated"] = _is_outdated(shown, draft, start)
    if not context.get("is_active"):
        context["tries"] = _described(list(theirs[:_TRIES_LISTED]))
    return context


def _described(tries: list[Experiment]) -> list[dict[str, Any]]:
    rows, progress = [], {p.evaluation: p for p in progress_of(each.after for each in tries)}
    for each in tries:
        before, after = Start(each.before), Start(each.after)
        sections = [one for one in compare(before.version, after.version) if one.differs]
        changed = [one.after.title or one.before.title for one in sections]
        changed += ["the prompt"] * (before.prompt != after.prompt)
        rows.append({"tried": each, "progress": progress[each.after], "changed": a_few(changed)})
    return rows


def _outcome(
    request: SignedInRequest, shown: Experiment, earlier: list[Evaluation]
) -> dict[str, Any]:
    if unfinished := experiments.unfinished(shown):
        is_active = any(each.is_active for each in unfinished)
        return {"shown": shown, "unfinished": progress_of(unfinished), "is_active": is_active}
    choices = {each.pk: each for each in [shown.before, *earlier]}
    against = choices.get(id_in(request.GET.get("against")), shown.before)
    return {
        **pairs.context(request, against, shown.after, split=shown.split),
        "shown": shown,
        "against": against,
        "against_choices": list(choices.values()),
    }


def _is_outdated(shown: Experiment, draft: Draft, start: Start) -> bool:
    try:
        now = drafts.version_of(draft)
    except ValidationError:
        return True
    then = version_played(shown.after)
    is_read = not start.why_policy_is_unread(draft)
    is_reworded = is_read and any(each.differs for each in compare(then, now))
    return is_reworded or Start(shown.after).prompt != start.prompt_in(draft)
