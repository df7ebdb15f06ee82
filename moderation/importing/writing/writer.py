"""Stores a plan: the policy, the set, its precedents, its cases and their ratings."""

from collections import defaultdict
from typing import Any

from django.db import transaction

from moderation.curation import services as curation
from moderation.curation.writer import CaseWriter, insert_rows
from moderation.images import storage as images
from moderation.importing.planning.plan import Plan, PlannedCase
from moderation.importing.progress import OnProgress, tracked
from moderation.importing.proposal import Target
from moderation.importing.writing.ratings import RatingWriter
from moderation.models import Case, CaseSet, Decision, Rubric, VoteCount
from moot.lib import locks, memo
from moot.lib.spool import batches
from players.models import Player
from precedents.curation import publish_wording
from precedents.models import Policy
from precedents.writer import write_precedents


def write(plan: Plan, on_progress: OnProgress) -> bool:
    """False, with nothing stored, if the set or its policy has changed since it was read."""
    if not plan.has_changes:
        return True
    slug = plan.case_set.slug
    with transaction.atomic():
        locks.lock_named("import")  # A new set has no row to lock.
        locks.lock_rows(CaseSet.objects.filter(slug=slug))
        locks.lock_rows(Policy.objects.filter(pk=plan.case_set.policy_id or 0))
        if Target.state_of(slug) != plan.target.state:
            return False
        # Somebody may have begun to play since the plan was checked.
        curation.check_added_labels(plan.target.case_set, plan.case_set.labels, by_table=True)
        _write_set(plan)
        _write_records(plan, on_progress)
    return True


def _write_set(plan: Plan) -> None:
    case_set, by = plan.case_set, plan.target.by
    if plan.target.is_new:
        case_set.created_by = by
    if plan.new_policy:
        if not case_set.policy_id:
            slug = _unused(Policy, "slug", case_set.slug)
            case_set.policy = Policy.objects.create(slug=slug, created_by=by)
        publish_wording(policy=case_set.policy, wording=plan.new_policy, by=plan.target.by)
    if plan.rubric:
        case_set.rubric = _rubric_with(plan.rubric, name=case_set.name)
    elif plan.target.is_new:
        case_set.rubric = Rubric.objects.get_or_create(name="Default")[0]
    case_set.save()


def _write_records(plan: Plan, on_progress: OnProgress) -> None:
    case_set = plan.case_set
    if count := plan.precedents.count:
        drafts = tracked(plan.precedents, on_progress, "Writing precedents", count)
        write_precedents(case_set.policy, drafts)
    for image in plan.images:
        images.store([image])
    if plan.answers.new_labels:
        _keep_ratings(plan)
        _keep_labellers(plan)
    cases = CaseWriter(case_set, by=plan.target.by)
    ratings = RatingWriter(case_set, plan.raters, cases)
    with cases, memo.scope():  # Grading a review asks each time whether the precedents changed.
        for batch in tracked(plan.cases, on_progress, "Writing", plan.cases.count):
            ratings.write(batch, ids := cases.write(batch))
            _write_votes(batch, [pk for pk, _ in ids])
    curation.cases_changed(case_set.pk)  # Also tells a racing import to start again.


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


def _write_votes(cases: list[PlannedCase], pks: list[int]) -> None:
    counts = {pk: c.votes for c, pk in zip(cases, pks, strict=True) if c.votes is not None}
    if counts:
        VoteCount.objects.filter(case__in=counts).delete()
        rows = [(pk, *vote) for pk, votes in counts.items() for vote in votes.items()]
        insert_rows("moderation_votecount (case_id, verdict, count)", rows)


def _rubric_with(numbers: dict[str, Any], *, name: str) -> Rubric:
    if same := Rubric.objects.filter(**numbers).order_by("pk").first():
        return same
    name = "Default" if numbers == Rubric().numbers() else name
    return Rubric.objects.create(name=_unused(Rubric, "name", name), **numbers)


def _unused(model: type[Policy | Rubric], field: str, wanted: str) -> str:
    value, number = wanted, 1
    while model.objects.filter(**{field: value}).exists():
        number += 1
        value = f"{wanted[:44]}-{number}"
    return value
