"""A person's draft on a set: saving it, and the wording that it gives a model."""

import hashlib
from dataclasses import asdict
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction

from moderation.importing.mapping.policies import keep_cited_clauses
from moderation.importing.proposal import Target
from moderation.models import CaseSet
from moot.lib import locks
from players.models import User
from precedents.drafts import PolicyDraft, read_policy
from precedents.models import Policy, PolicyVersion
from research.models import Draft
from research.tuning import markdown


class ChangedElsewhereError(ValidationError):
    def __init__(self) -> None:
        super().__init__("This draft has been saved elsewhere since you opened it.")


class Wording(NamedTuple):
    policy: PolicyDraft
    kept: list[str]  # The titles of clauses that it left out, but that keys or precedents cite.


def draft_of(case_set: CaseSet, author: User) -> Draft:
    """Theirs, or else an unsaved one that holds the published wording."""
    if saved := Draft.objects.filter(case_set=case_set, author=author).first():
        saved.case_set = case_set
        return saved
    current = case_set.policy.current
    assert current, "A set's policy has been published."
    return Draft(case_set=case_set, author=author, based_on=current, policy=text_of(current))


def text_of(version: PolicyVersion) -> str:
    return markdown.write(read_policy(version.policy, version))


def revision_of(draft: Draft) -> str:
    """Names what is saved, so that a save can say what it means to replace."""
    held = repr((draft.based_on_id, draft.policy, draft.prompt))
    return hashlib.sha256(held.encode()).hexdigest()[:16] if draft.pk else ""


@transaction.atomic
def save(
    *,
    case_set: CaseSet,
    by: User,
    based_on: PolicyVersion,
    policy: str,
    prompt: str | None,
    revision: str,
) -> Draft:
    """A draft that changes nothing is not kept, and so follows the versions that are published."""
    locks.lock_rows(User.objects.filter(pk=by.pk))  # The draft may have no row yet.
    draft = draft_of(case_set, by)
    wanted = (based_on, markdown.tidy(policy), prompt)
    if wanted != (draft.based_on, draft.policy, draft.prompt):
        check_revision(draft, revision)
    draft.based_on, draft.policy, draft.prompt = wanted
    if draft.policy == text_of(based_on):
        if prompt is None:
            Draft.objects.filter(pk=draft.pk).delete()
            return draft_of(case_set, by)
        draft.based_on = current = case_set.policy.current or based_on
        draft.policy = text_of(current)
    draft.save()
    return draft


def discard(*, draft: Draft, revision: str) -> None:
    check_revision(draft, revision)
    Draft.objects.filter(pk=draft.pk).delete()


def check_revision(draft: Draft, revision: str) -> None:
    if draft.pk and revision != revision_of(draft):
        raise ChangedElsewhereError


def wording_of(draft: Draft) -> Wording:
    before = read_policy(draft.case_set.policy, draft.based_on)
    policy = markdown.read(draft.policy, before)
    target = Target(draft.case_set, before, state=None, by=None, may_replace=False)
    written = len(policy.clauses)
    keep_cited_clauses(policy, target)  # Its notes name cases, and so would give away their keys.
    return Wording(policy, [clause.title for clause in policy.clauses[written:]])


def version_of(draft: Draft) -> PolicyVersion:
    """The version that has its wording. It is unsaved if no model has been given it yet."""
    wording, base = wording_of(draft).policy, draft.based_on
    clauses = [asdict(clause) for clause in wording.clauses]
    named = {"name": wording.name, "summary": wording.summary}
    drafts = base.policy.versions.filter(based_on=base, number=None, **named).order_by("pk")
    version: PolicyVersion
    for version in [base, *drafts]:
        if (version.name, version.summary, version.clauses) == (*named.values(), clauses):
            return version
    return PolicyVersion(policy=base.policy, based_on=base, clauses=clauses, **named)


@transaction.atomic
def stored_version_of(draft: Draft) -> PolicyVersion:
    locks.lock_rows(Policy.objects.filter(pk=draft.based_on.policy_id))
    if not (version := version_of(draft)).pk:
        version.save()
    return version
