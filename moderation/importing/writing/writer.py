"""Stores a plan: the policy, the set, its precedents, its cases and their ratings."""

from collections import defaultdict

from django.db import transaction

from moderation.curation import services as curation
from moderation.curation.writer import CaseWriter
from moderation.images import storage as images
from moderation.importing.planning.plan import Plan
from moderation.importing.progress import OnProgress, tracked
from moderation.importing.writing import parts
from moderation.importing.writing.ratings import RatingWriter
from moderation.importing.writing.staged import StagedImport, can_be_staged
from moderation.models import Case, Decision
from moot.lib import memo
from moot.lib.spool import batches
from moot.lib.writes import ids, staging
from moot.lib.writes.inserts import more_memory
from players.models import Player
from precedents.writer import write_precedents


def write(plan: Plan, on_progress: OnProgress) -> bool:
    """False, with nothing to be seen, if the set or its policy has changed since it was read."""
    if not plan.has_changes:
        return True
    with (
        staging.alone(lambda: on_progress("Waiting for another import", 0, 1)),
        memo.scope(),  # Grading a review asks each time whether the precedents have changed.
        more_memory(),
    ):
        if staging.is_needed() and can_be_staged(plan):
            return StagedImport(plan, on_progress).write()
        return _write_at_once(plan, on_progress)


@transaction.atomic
def _write_at_once(plan: Plan, on_progress: OnProgress) -> bool:
    if not parts.lock_if_unchanged(plan):
        return False
    case_set = plan.case_set
    parts.write_policy_and_rubric(plan)
    case_set.save()
    if count := plan.precedents.count:
        drafts = tracked(plan.precedents, on_progress, "Writing precedents", count)
        write_precedents(case_set.policy, drafts)
    for image in plan.images:
        images.store([image])
    if plan.answers.new_labels:
        _keep_ratings(plan)
        _keep_labellers(plan)
    with CaseWriter(case_set, by=plan.target.by) as cases:
        ratings = RatingWriter(case_set, plan.raters, cases)
        for batch in tracked(plan.cases, on_progress, "Writing", plan.cases.count):
            for each in parts.writing(batch, cases, ratings, ids.reserve):
                each()
    curation.cases_changed(case_set.pk)  # Also tells a racing import to start again.
    return True


def _keep_ratings(plan: Plan) -> None:
    """A rating from before a label was added says nothing of it, and must not come to say no."""
    imported = Decision.objects.filter(
        case__case_set=plan.case_set, player__source=Player.Source.IMPORT
    ).order_by()
    by_action = defaultdict(list)
    for pk, action in imported.exclude(action="").values_list("pk", "action").iterator():
        by_action[action].append(pk)
    for action, pks in by_action.items():
        for some in batches(pks):
            Decision.objects.filter(pk__in=some).update(action=plan.answers.kept(action))


def _keep_labellers(plan: Plan) -> None:
    """A curator's key is still theirs when it has gained an unknown label."""
    cases = list(plan.case_set.cases.exclude(curated_answers=[]).only("curated_answers"))
    for case in cases:
        given = case.curated_answers
        kept = ([at, plan.answers.kept(verdict), clause] for at, verdict, clause in given)
        case.curated_answers = given + [each for each in kept if each not in given]
    Case.objects.bulk_update(cases, ["curated_answers"], batch_size=500)
