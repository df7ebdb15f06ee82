"""Giving a draft to a model: on three cases, or on a split beside the earlier wording."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from moderation import secrecy
from moderation.models import CaseSet
from moderation.splits import Split
from moot.lib import locks
from players.models import User
from research.evaluations import services as evaluations
from research.evaluations.forms import EvaluationForm
from research.evaluations.jobs import EvaluationJob
from research.models import Draft, Evaluation, Experiment, Trial
from research.tuning import drafts, looks
from research.tuning.starts import Start, models_runs


def of(case_set: CaseSet, author: User) -> QuerySet[Experiment]:
    """The latest first."""
    theirs = Experiment.objects.filter(author=author, after__run__case_set=case_set)
    related = [f"{run}__{to}" for run in ("before", "after") for to in ("run", "policy_version")]
    return theirs.select_related("after__run__player", *related).order_by("-started_at", "-pk")


def unfinished(experiment: Experiment) -> list[Evaluation]:
    runs = (experiment.before, experiment.after)
    return [each for each in runs if each.status != Evaluation.Status.FINISHED]


def try_out(*, draft: Draft, start: Start) -> Trial:
    version, cases = drafts.stored_version_of(draft), start.cases[Split.TUNE]
    return start.again(version, start.prompt_in(draft), Split.TUNE, cases).try_out(by=draft.author)


@transaction.atomic
def run(*, draft: Draft, start: Start, split: str, limit: int | None) -> Experiment:
    """Each wording plays those cases, unless it has played them already."""
    by, case_set, cases = draft.author, draft.case_set, start.cases[split][:limit]
    secrecy.check_set(by, case_set)
    locks.lock_rows(User.objects.filter(pk=by.pk))  # So that two tabs do not pay twice.
    prompt, unread = start.prompt_in(draft), start.why_policy_is_unread(draft)
    version = drafts.stored_version_of(draft)
    if prompt == start.prompt and (unread or version == start.version):
        raise ValidationError(
            unread
            or f"This is the wording that run {start.evaluation.pk} had. Reword something first."
        )
    reworded = start.again(version, prompt, split, cases)
    began = timezone.now()
    before = start.evaluation
    if not (start.is_repeatable and _covers(before, cases)):
        before = _play(start.again(start.version, start.prompt, split, cases), cases, by)
    after = _play(reworded, cases, by)
    runs = {"before": before, "after": after, "split": split}
    if split == Split.TEST and not Experiment.objects.filter(**runs).exists():
        looks.record_check([before, after], by, since=began)
    Experiment.objects.filter(author=by, **runs).delete()  # It moves to the top of their list.
    return Experiment.objects.create(author=by, start=start.evaluation, **runs)


def cancel(*, experiment: Experiment, by: User) -> None:
    """Not the run that it started from, nor one that someone else is waiting for."""
    for evaluation in unfinished(experiment):
        waiting = evaluation.resumed_by_id or evaluation.created_by_id
        if evaluation != experiment.start and waiting == by.pk:
            evaluations.cancel(evaluation=evaluation, by=by)


def _covers(evaluation: Evaluation, cases: list[int]) -> bool:
    return not evaluation.can_resume and set(evaluation.run.plan).issuperset(cases)


def _play(form: EvaluationForm, cases: list[int], by: User) -> Evaluation:
    for each in models_runs(form.cleaned_data["set"]).defer("run__plan"):
        if Start(each).spec == form.spec and _covers(each, cases):
            return each
    evaluation, _ = form.start(by=by, for_workers=True, excluded=True)
    transaction.on_commit(lambda: EvaluationJob.wake(evaluation.pk))
    return evaluation
