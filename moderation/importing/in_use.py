"""What a bundle may not do to records that have been played or are relied on, as in the admin."""

from collections import defaultdict
from collections.abc import Iterator

from moderation.importing.bundle_format import Bundle
from moderation.importing.drafts import PostDraft
from moderation.importing.faults import Faults, listed, quoted
from moderation.importing.plan import PlannedCase
from moderation.models import Case, CaseSet, Episode
from moderation.triage_forms import PLAYED_QUEUE
from precedents.curation import ONCE_PUBLISHED, check_not_in_an_exam


def check_queues(cases: list[PlannedCase], faults: Faults) -> None:
    reshaped = {
        case.before.pk: case.draft.id
        for case in cases
        if case.before and _is_reshaped(case.before.draft.posts, case.draft.posts)
    }
    played = Episode.objects.filter(case__in=reshaped).values_list("case", flat=True)
    for pk in played.distinct():
        faults.add_at(f"Case {quoted(reshaped[pk])}", PLAYED_QUEUE)


def check_precedents(case_set: CaseSet, bundle: Bundle, faults: Faults) -> None:
    stored = case_set.policy.precedents.values_list("key", "pk", "status", "superseded_by__key")
    drafts = {draft.id: draft for draft in bundle.precedents}
    successors, retiring = {key: draft.superseded_by for key, draft in drafts.items()}, set()
    for key, pk, status, successor in stored:
        draft = drafts.get(key)
        if draft is None:
            successors[key] = successor or ""
        elif draft.status == "draft" != status:
            faults.add_at(f"Precedent {key}", ONCE_PUBLISHED)
        elif draft.status == "retired" != status:
            retiring.add(key)
        elif draft.status == "published" != status:
            check_not_in_an_exam(case_set.policy, [], pk=pk)
    users = defaultdict(set)
    for case, key in _citations(case_set, bundle) if retiring else ():
        while successors[key]:  # A key that names a predecessor rests on its successor.
            key = successors[key]
        if key in retiring:
            users[key].add(case)
    for key, cases in users.items():
        cause = f"It is still used by {listed(sorted(cases))}. Change or retire those first."
        faults.add_at(f"Precedent {key}", cause)


def _is_reshaped(before: list[PostDraft], after: list[PostDraft]) -> bool:
    """A file's messages have no ids, so one has moved if it left one place and came to another."""
    if len(before) != len(after):
        return True
    old, new = ([(post.text, post.image) for post in posts] for posts in (before, after))
    changes = [pair for pair in zip(old, new, strict=True) if pair[0] != pair[1]]
    return not {left for left, _ in changes}.isdisjoint(came for _, came in changes)


def _citations(case_set: CaseSet, bundle: Bundle) -> Iterator[tuple[str, str]]:
    """The id of each case that will stand under the policy, with each precedent in its key."""
    for draft in bundle.cases:
        cited = filter(None, [draft.deciding_precedent, *draft.other_precedents])
        yield from ((draft.id, key) for key in cited if not draft.retired)
    replaced = {(case_set.pk, draft.id) for draft in bundle.cases}
    standing = Case.objects.standing().filter(case_set__policy=case_set.policy)
    for field in ("deciding_precedent__key", "other_precedents__key"):
        for its_set, case, key in standing.values_list("case_set", "key", field):
            if key and (its_set, case) not in replaced:
                yield case, key
