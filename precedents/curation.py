"""Changes to policies and precedents."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from django.core.exceptions import ValidationError
from django.db import models, transaction

from moot.lib import locks
from moot.lib.spool import batches
from players.models import User
from precedents.cases import cases
from precedents.models import Clause, Policy, PolicyVersion, Precedent, Tag
from precedents.sameness import plain, wording
from precedents.search.changes import library_changed

if TYPE_CHECKING:
    from precedents.drafts import PolicyDraft

ONCE_PUBLISHED = "It has been published. Supersede or retire it instead."
_MOST_NAMED = 8


@transaction.atomic
def publish_policy(*, policy: Policy, by: User | None) -> PolicyVersion | None:
    """Publish the working copy as the next version, unless it has nothing new."""
    policy = Policy.objects.select_for_update().get(pk=policy.pk)
    if not has_unpublished_changes(policy):
        return None
    version = policy.versions.create(number=policy.next_number, published_by=by, **_wording(policy))
    Policy.objects.filter(pk=policy.pk).update(current=version)
    # Clause titles are searched and shown with the precedents, so the library changes too.
    library_changed(Policy.objects.filter(pk=policy.pk))
    return version


@transaction.atomic
def publish_wording(*, policy: Policy, wording: "PolicyDraft", by: User | None) -> None:
    """Replace the whole working copy, and publish it. A clause that is left out is retired."""
    Policy.objects.filter(pk=policy.pk).update(
        name=wording.name, summary=wording.summary, labelled_by=wording.labelled_by
    )
    policy.clauses.update(retired=True)
    clauses = [
        Clause(policy=policy, position=10 * number, **vars(clause))
        for number, clause in enumerate(wording.clauses, 1)
    ]
    clauses += [Clause(policy=policy, retired=True, **vars(c)) for c in wording.retired_clauses]
    Clause.objects.bulk_create(
        clauses,
        update_conflicts=True,
        unique_fields=["policy", "key"],
        update_fields=["title", "text", "keywords", "position", "retired"],
    )
    publish_policy(policy=policy, by=by)
    policy.refresh_from_db()


def has_unpublished_changes(policy: Policy) -> bool:
    wording = _wording(policy)
    if policy.current is None:
        return bool(wording["clauses"])
    return any(getattr(policy.current, field) != value for field, value in wording.items())


@transaction.atomic
def save_precedent(*, precedent: Precedent, tags: Iterable[Tag] | None = None) -> None:
    policies = Policy.objects.filter(pk=precedent.policy_id)
    locks.lock_rows(policies)  # Or another save could take the same id.
    precedent.key = precedent.key or next_id(precedent.policy.precedents.all(), prefix="P")
    precedent.save()
    if tags is not None:
        precedent.tags.set(tags)
    library_changed(policies, [precedent.pk])


@transaction.atomic
def publish_drafts(
    precedents: models.QuerySet[Precedent],
) -> tuple[list[Precedent], dict[str, list[str]]]:
    """Returns those that were published, and for each cause of refusal the ids of the rest.

    It makes few queries, since on SQLite every verdict waits until it has ended.
    """
    drafts = Precedent.objects.filter(pk__in=precedents.values("pk"), status=Precedent.Status.DRAFT)
    published, refused, exams = [], defaultdict(list), OpenExams()
    by_policy = defaultdict(list)
    for draft in drafts.prefetch_related("policy__current", "clause"):
        draft.status = Precedent.Status.PUBLISHED  # Only in memory, to be checked.
        by_policy[draft.policy].append(draft)
    for policy, proposed in by_policy.items():
        harm = cases().harm_to_keys(policy, proposed)
        for draft in proposed:
            try:
                if draft.key in harm:
                    raise ValidationError(harm[draft.key])
                check_citable(draft.clause, policy)
                exams.check(draft.content, draft.pk, context=draft.context)
                if not draft.reason:
                    raise ValidationError("It needs a reason.")
            except ValidationError as error:
                refused[str(error.message)].append(draft.key)
            else:
                published.append(draft)
    policies = Policy.objects.filter(pk__in={draft.policy_id for draft in published})
    library_changed(policies, (draft.pk for draft in published))
    for pks in batches(draft.pk for draft in published):
        Precedent.objects.filter(pk__in=pks).update(status=Precedent.Status.PUBLISHED)
    return published, refused


def next_id(siblings: models.QuerySet[Any], *, prefix: str) -> str:
    """Of the form P-001, and one more than the highest in use."""
    keys = siblings.filter(key__regex=rf"^{prefix}-[0-9]+$").values_list("key", flat=True)
    highest = max((int(key.partition("-")[2]) for key in keys), default=0)
    return f"{prefix}-{highest + 1:03}"


def check_citable(clause: Clause, policy: Policy) -> None:
    if clause.policy_id != policy.pk:
        raise ValidationError(
            f"“{clause}” is a clause of {clause.policy}. Choose a clause of {policy}."
        )
    if clause.retired or not policy.current or not policy.current.clause(clause.key):
        raise ValidationError(
            f"“{clause}” is retired or not yet published, so players cannot cite it."
        )


def shows_more(was: str, status: str, *, reworded: bool) -> bool:
    """Whether a change to a precedent shows players something new. Only a draft is hidden."""
    comes_back = status == Precedent.Status.PUBLISHED != was
    is_new = was == Precedent.Status.DRAFT or comes_back or reworded
    return status != Precedent.Status.DRAFT and is_new


class OpenExams:
    """The open exams under every policy, since everyone can read every policy's precedents."""

    def __init__(self) -> None:
        posts = cases().posts_in_exams()
        self._texts = {plain(text) for text, _ in posts}
        self._made_from_them = {precedent for _, precedent in posts if precedent}

    def check(self, content: str, pk: int | None = None, *, context: str = "") -> None:
        """Refuse to publish a precedent that would give away one of their cases."""
        if pk in self._made_from_them or plain(wording(content, context)) in self._texts:
            raise ValidationError(
                "A precedent would give away a case of an open exam. Close it first."
            )


def check_unused(clause: Clause) -> None:
    """Refuse to retire a clause that a published precedent or a live answer key still cites."""
    limit = _MOST_NAMED + 1
    precedents = clause.precedents.live().values_list("key", flat=True)[:limit]
    if keys := [*cases().citing(clause, limit=limit), *precedents]:
        raise ValidationError(still_used_by(keys))


def still_used_by(keys: Iterable[str]) -> str:
    return f"It is still used by {a_few(sorted(set(keys)))}. Change or retire those first."


def a_few(keys: list[str]) -> str:
    return ", ".join(keys[:_MOST_NAMED]) + (" and more" if len(keys) > _MOST_NAMED else "")


def _wording(policy: Policy) -> dict[str, Any]:
    clauses = policy.clauses.filter(retired=False).values("key", "title", "text", "keywords")
    return {"name": policy.name, "summary": policy.summary, "clauses": list(clauses)}
