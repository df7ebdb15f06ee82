"""Changes to policies and precedents."""

import uuid
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.dispatch import Signal

from players.models import User
from precedents.models import Clause, Policy, PolicyVersion, Precedent, Tag
from precedents.sameness import plain

ONCE_PUBLISHED = "It has been published. Supersede or retire it instead."
_AT_ONCE = 5000  # A statement's parameters are limited.

# Answer keys live in a layer above. `moderation.curation.consistency` answers for them.
precedents_changing, clause_retiring = Signal(), Signal()


class PrecedentState(NamedTuple):
    """What answer keys depend on. The text is a hash, since an import holds many of these."""

    key: str
    decision: str
    text: int
    status: str
    successor: str

    @classmethod
    def of(
        cls, key: str, decision: str, content: str, status: str, successor: str = ""
    ) -> "PrecedentState":
        return cls(key, decision, hash(plain(content)), status, successor)


@transaction.atomic
def publish_policy(*, policy: Policy, by: User | None) -> PolicyVersion | None:
    """Publish the working copy as the next version, unless it has nothing new."""
    policy = Policy.objects.select_for_update().get(pk=policy.pk)
    if not has_unpublished_changes(policy):
        return None
    number = policy.current.number + 1 if policy.current else 1
    version = policy.versions.create(number=number, published_by=by, **_wording(policy))
    # Clause titles are searched and shown with the precedents, so the library changes too.
    Policy.objects.filter(pk=policy.pk).update(current=version, library_stamp=uuid.uuid4())
    return version


def has_unpublished_changes(policy: Policy) -> bool:
    wording = _wording(policy)
    if policy.current is None:
        return bool(wording["clauses"])
    return any(getattr(policy.current, field) != value for field, value in wording.items())


@transaction.atomic
def save_precedent(*, precedent: Precedent, tags: Iterable[Tag] | None = None) -> None:
    library_changed(Policy.objects.filter(pk=precedent.policy_id))  # Also locks out a twin save.
    precedent.key = precedent.key or next_key(precedent.policy.precedents.all(), prefix="P")
    precedent.save()
    if tags is not None:
        precedent.tags.set(tags)


@transaction.atomic
def publish_drafts(
    precedents: models.QuerySet[Precedent],
) -> tuple[list[Precedent], dict[str, list[str]]]:
    """Returns those published, and the keys of the rest by why they were not.

    All at once, since on SQLite every verdict waits for it to end.
    """
    drafts = Precedent.objects.filter(pk__in=precedents.values("pk"), status=Precedent.Status.DRAFT)
    published, refused, exams = [], defaultdict(list), _OpenExams()
    by_policy = defaultdict(list)
    for draft in drafts.prefetch_related("policy__current", "clause"):
        by_policy[draft.policy].append(draft)
    harm = {
        policy: harm_to_keys(
            policy, [PrecedentState.of(d.key, d.decision, d.content, "published") for d in its]
        )
        for policy, its in by_policy.items()
    }
    for draft in chain.from_iterable(by_policy.values()):
        try:
            if cause := harm[draft.policy].get(draft.key):
                raise ValidationError(cause)
            check_citable(draft.clause, draft.policy)
            exams.check([draft.content], draft.pk)
            if not draft.reason:
                raise ValidationError("It needs a reason.")
        except ValidationError as error:
            refused[str(error.message)].append(draft.key)
        else:
            published.append(draft)
    library_changed(Policy.objects.filter(pk__in={draft.policy_id for draft in published}))
    for start in range(0, len(published), _AT_ONCE):
        some = Precedent.objects.filter(pk__in=[d.pk for d in published[start : start + _AT_ONCE]])
        some.update(status=Precedent.Status.PUBLISHED)
    return published, refused


def library_changed(policies: models.QuerySet[Policy]) -> None:
    policies.update(library_stamp=uuid.uuid4())


def next_key(siblings: models.QuerySet[Any], *, prefix: str) -> str:
    """The next free id of the form P-001."""
    keys = siblings.filter(key__regex=rf"^{prefix}-[0-9]+$").values_list("key", flat=True)
    return f"{prefix}-{max((int(key.partition('-')[2]) for key in keys), default=0) + 1:03}"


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
    """Of a precedent's change. Everyone can read the page of any precedent but a draft."""
    comes_back = status == Precedent.Status.PUBLISHED != was
    is_news = was == Precedent.Status.DRAFT or comes_back or reworded
    return status != Precedent.Status.DRAFT and is_news


def check_not_in_an_exam(contents: Iterable[str], *, pk: int | None = None) -> None:
    """Refuse to publish what would give away a case of an open exam."""
    _OpenExams().check(contents, pk)


class _OpenExams:
    """Under any policy, since everyone can read every policy's precedents."""

    def __init__(self) -> None:
        # Found through the relations, because cases live in a layer above this one.
        sealed, cases = Policy.objects.filter(sets__seals__kind="assigned"), "sets__seals__cases"
        found = list(sealed.values_list(f"{cases}__own_precedent", f"{cases}__posts__text"))
        self._texts = {plain(text) for _, text in found if text}
        self._made_from_them = {source for source, _ in found if source}

    def check(self, contents: Iterable[str], pk: int | None) -> None:
        repeats_one = self._texts and any(plain(each) in self._texts for each in contents)
        if repeats_one or pk in self._made_from_them:
            raise ValidationError(
                "A precedent would give away a case of an open exam. Close it first."
            )


def harm_to_keys(policy: Policy, changed: list[PrecedentState]) -> dict[str, str]:
    """Why each of these changes that would contradict a case, or break its key, is refused."""
    answers: Any = precedents_changing.send(Precedent, policy=policy, changed=changed)
    return {key: cause for _, causes in answers for key, cause in causes.items()}


def check_unused(clause: Clause) -> None:
    """Refuse to retire what a live precedent or answer key still rests on."""
    answers: Any = clause_retiring.send(Clause, clause=clause)
    keys = [key for _, cases in answers for key in cases]
    if keys := keys + list(clause.precedents.live().values_list("key", flat=True)[:9]):
        raise ValidationError(still_used_by(keys))


def still_used_by(keys: Iterable[str]) -> str:
    return f"It is still used by {a_few(sorted(set(keys)))}. Change or retire those first."


def a_few(keys: list[str]) -> str:
    return ", ".join(keys[:8]) + (" and more" if len(keys) > 8 else "")


def _wording(policy: Policy) -> dict[str, Any]:
    clauses = policy.clauses.filter(retired=False).values("key", "title", "text", "keywords")
    return {"name": policy.name, "summary": policy.summary, "clauses": list(clauses)}
