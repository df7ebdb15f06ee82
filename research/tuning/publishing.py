"""Publishing a draft, without losing what anyone else has written meanwhile."""

from dataclasses import dataclass, field
from typing import TypeVar

from django.contrib.admin.models import CHANGE, LogEntry
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction

from moderation.models import CaseSet
from moot.lib import locks
from players.models import User
from players.permissions import may_edit_policy
from precedents.curation import has_unpublished_changes, publish_wording
from precedents.drafts import ClauseDraft, read_policy
from precedents.models import Policy, PolicyVersion
from precedents.wording import Section, compare
from research.models import Draft
from research.tuning import drafts, markdown

_T = TypeVar("_T")


@dataclass
class Review:
    """What publishing a draft would change, and what stands in its way."""

    sharing: list[CaseSet]  # The other sets under the policy.
    sections: list[Section] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    is_reworded: bool = False
    obstacle: str = ""


def review(draft: Draft) -> Review:
    found = Review(list(draft.case_set.policy.sets.exclude(pk=draft.case_set_id)))
    try:
        found.kept, version = drafts.wording_of(draft).kept, drafts.version_of(draft)
        found.sections = [each for each in compare(draft.based_on, version) if each.differs]
        found.is_reworded = version != draft.based_on
        _check(draft, draft.author)
    except (ValidationError, PermissionDenied) as error:
        found.obstacle = error.args[0]
    return found


def _check(draft: Draft, by: User) -> None:
    policy = draft.case_set.policy
    if not may_edit_policy(by, policy):
        raise PermissionDenied(
            "Only a curator, an admin or the researcher who made this policy can publish it."
        )
    if draft.based_on != policy.current:
        raise ValidationError(
            f"Version {policy.next_number - 1} was published after you began this draft. "
            "Bring its changes into the draft first."
        )
    if has_unpublished_changes(policy):
        raise ValidationError(
            "This policy has edits in the admin that are not published. A curator must publish or "
            "undo them first. Your draft is saved."
        )
    if drafts.version_of(draft) == draft.based_on:
        raise ValidationError("The policy's wording is unchanged, so there is nothing to publish.")


@transaction.atomic
def publish(*, draft: Draft, revision: str, by: User) -> PolicyVersion:
    """`revision` is that of the draft whose changes they have read. An edited prompt stays."""
    locks.lock_named("curate")
    policies = Policy.objects.filter(pk=draft.case_set.policy_id)
    locks.lock_rows(policies)
    draft.case_set.policy = policy = policies.get()
    drafts.check_revision(draft, revision)
    _check(draft, by)
    publish_wording(policy=policy, wording=drafts.wording_of(draft).policy, by=by)
    version = policy.current
    assert version
    LogEntry.objects.log_actions(by.pk, [policy], CHANGE, f"Published version {version.number}.")
    _move(draft, version, drafts.text_of(version))
    return version


def catch_up(*, draft: Draft) -> list[str]:
    """Bring in what was published since it began, clause by clause.

    Returns the titles of those that both had changed, where the draft's wording stays.
    """
    policy, mine = draft.case_set.policy, drafts.wording_of(draft).policy
    assert policy.current
    base, theirs = read_policy(policy, draft.based_on), read_policy(policy)
    was, own, now = ({each.key: each for each in one.clauses} for one in (base, mine, theirs))
    clashes = []

    def merged(title: str, before: _T, ours: _T, published: _T) -> _T:
        if before != ours != published != before:
            clashes.append(title)
        return published if ours == before else ours

    mine.name = merged("The name", base.name, mine.name, theirs.name)
    mine.summary = merged("The summary", base.summary, mine.summary, theirs.summary)
    has_own_order = [key for key in own if key in was] != [key for key in was if key in own]
    chosen: list[ClauseDraft | None] = [
        merged((own.get(key) or now[key]).title, was.get(key), own.get(key), now.get(key))
        for key in (own | now if has_own_order or own.keys() - was.keys() else now | own)
    ]
    mine.clauses = [clause for clause in chosen if clause]
    _move(draft, policy.current, markdown.write(mine))
    return clashes


def _move(draft: Draft, onto: PolicyVersion, text: str) -> None:
    drafts.save(
        case_set=draft.case_set,
        by=draft.author,
        based_on=onto,
        policy=text,
        prompt=draft.prompt,
        revision=drafts.revision_of(draft),
    )
