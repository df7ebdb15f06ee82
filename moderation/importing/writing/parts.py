"""The parts of storing a plan, which are the same in one transaction and in many."""

from typing import Any

from django.db.models import Model

from moderation.curation import services as curation
from moderation.curation.writer import CaseWriter
from moderation.importing.planning.plan import Plan, PlannedCase
from moderation.importing.proposal import Target
from moderation.importing.writing.ratings import RatingWriter
from moderation.models import CaseSet, Rubric
from moot.lib import locks
from moot.lib.writes.ids import Reserve
from moot.lib.writes.inserts import Write, among, inserting
from precedents.curation import publish_wording
from precedents.models import Policy

_DELETE_VOTES = "DELETE FROM moderation_votecount WHERE case_id IN ({})"


def lock_if_unchanged(plan: Plan) -> bool:
    """False if the set or its policy has changed since it was read."""
    slug = plan.case_set.slug
    locks.lock_named("import")  # A new set has no row to lock.
    locks.lock_rows(CaseSet.objects.filter(slug=slug))
    locks.lock_rows(Policy.objects.filter(pk=plan.case_set.policy_id or 0))
    if Target.state_of(slug) != plan.target.state:
        return False
    check_labels(plan)
    return True


def check_labels(plan: Plan) -> None:
    """Somebody may have begun to play since the plan was checked."""
    curation.check_added_labels(plan.target.case_set, plan.case_set.labels, by_table=True)


def write_policy_and_rubric(plan: Plan) -> None:
    """The set is given them, but is not saved."""
    case_set, by = plan.case_set, plan.target.by
    if plan.target.is_new:
        case_set.created_by = by
    if plan.new_policy:
        if not case_set.policy_id:
            slug = unused(Policy, "slug", case_set.slug)
            case_set.policy = Policy.objects.create(slug=slug, created_by=by)
        publish_wording(policy=case_set.policy, wording=plan.new_policy, by=by)
    if plan.rubric:
        case_set.rubric = _rubric_with(plan.rubric, name=case_set.name)
    elif plan.target.is_new:
        case_set.rubric = Rubric.objects.get_or_create(name="Default")[0]


def writing(
    batch: list[PlannedCase], cases: CaseWriter, ratings: RatingWriter, reserve: Reserve
) -> list[Write]:
    """What stores these cases, with their ratings and votes. It takes no lock to work them out."""
    ids, writes = cases.prepare(batch, reserve)
    by_pk = {pk: case for (pk, _), case in zip(ids, batch, strict=True) if case.votes is not None}
    votes = [(pk, *vote) for pk, case in by_pk.items() for vote in (case.votes or {}).items()]
    return [
        *writes,
        *ratings.writing(batch, ids, reserve),
        *among(_DELETE_VOTES, [pk for pk, case in by_pk.items() if case.before]),
        *inserting("moderation_votecount (case_id, verdict, count)", votes),
    ]


def unused(model: type[Model], field: str, wanted: str) -> str:
    value, number = wanted, 1
    while model._default_manager.filter(**{field: value}).exists():
        number += 1
        value = f"{wanted[:44]}-{number}"
    return value


def _rubric_with(numbers: dict[str, Any], *, name: str) -> Rubric:
    if same := Rubric.objects.filter(**numbers).order_by("pk").first():
        return same
    name = "Default" if numbers == Rubric().numbers() else name
    return Rubric.objects.create(name=unused(Rubric, "name", name), **numbers)
