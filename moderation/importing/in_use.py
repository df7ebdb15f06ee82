"""What an import may not do to records that have been played or are relied on, as in the admin."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from moderation import curation
from moderation.importing.bundle_format import Bundle
from moderation.importing.drafts import PostDraft
from moderation.importing.faults import Faults, quoted
from moderation.importing.plan import Plan, PlannedCase
from moderation.importing.precedent_rows import stored_among
from moderation.models import Case, CaseSet, Episode, Run
from moderation.triage_forms import PLAYED_QUEUE
from precedents.curation import ONCE_PUBLISHED, check_not_in_an_exam, shows_more, still_used_by

_flat = chain.from_iterable


def check_plan(plan: Plan) -> None:
    """For a plan under a policy that is already stored."""
    policy, faults = plan.case_set.policy, Faults()
    check_not_in_an_exam(policy, _newly_shown(plan))
    if "for_exams" in plan.edited and plan.case_set.for_exams and not plan.is_new:
        curation.check_unassigned(plan.case_set, mode=Run.Mode.PRACTICE)
    if not plan.publishes:
        _check_clauses(plan, faults)
    if plan.report.cases.changed:
        _check_own_precedents(plan, faults)
    faults.raise_any()


def _newly_shown(plan: Plan) -> Iterator[str]:
    """The texts of precedents, but for those that the import only withdraws or annotates."""
    for drafts in plan.precedents:
        known = stored_among(plan, [draft.id for draft in drafts])
        for draft in drafts:
            was = known.get(draft.id)
            is_same = was is not None and was.content == draft.content
            if shows_more(was.status if was else "draft", draft.status, reworded=not is_same):
                yield draft.content


def _check_clauses(plan: Plan, faults: Faults) -> None:
    """A clause is still in the published policy for a while after it has been retired."""
    retired = plan.case_set.policy.clauses.filter(retired=True).values_list("key", flat=True)
    if not (going := {clause.key for clause in plan.policy.clauses}.intersection(retired)):
        return
    drafts = (case.draft for case in _flat(plan.cases))
    for kind, key, clause in chain(
        (("Case", each.id, each.clause) for each in drafts if not each.retired),
        (("Precedent", p.id, p.clause) for p in _flat(plan.precedents) if p.status == "published"),
    ):
        if clause in going:
            cause = f"The clause {quoted(clause)} has been retired. Cite another."
            faults.add_at(f"{kind} {quoted(key)}", cause)


def _check_own_precedents(plan: Plan, faults: Faults) -> None:
    rekeyed = [
        case.draft
        for case in _flat(plan.cases)
        if case.draft.own_precedent
        and case.before
        and case.draft.verdict != case.before.draft.verdict
    ]
    if not rekeyed:
        return
    decisions = dict(plan.case_set.policy.precedents.live().values_list("key", "decision"))
    for each in _flat(plan.precedents):
        decisions[each.id] = each.decision if each.status == "published" else ""
    for draft in rekeyed:
        if decisions.get(draft.own_precedent, "") not in {"", draft.verdict}:
            cause = curation.RECORDS_ANOTHER_ANSWER.format(draft.own_precedent)
            faults.add_at(f"Case {quoted(draft.id)}", cause)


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
        elif draft.status != status:
            if draft.status == "retired":
                retiring.add(key)
            if shows_more(status, draft.status, reworded=False):
                check_not_in_an_exam(case_set.policy, [], pk=pk)
    users = defaultdict(set)
    for case, key in _citations(case_set, bundle) if retiring else ():
        while successors[key]:  # A key that names a predecessor rests on its successor.
            key = successors[key]
        if key in retiring:
            users[key].add(case)
    for key, cases in users.items():
        faults.add_at(f"Precedent {key}", still_used_by(cases))


def _is_reshaped(before: list[PostDraft], after: list[PostDraft]) -> bool:
    """A file's messages have no ids, so one has moved if it left one place and came to another."""
    if len(before) != len(after):
        return True
    old, new = ([(post.text, post.image) for post in posts] for posts in (before, after))
    changes = [pair for pair in zip(old, new, strict=True) if pair[0] != pair[1]]
    return not {left for left, _ in changes}.isdisjoint(came for _, came in changes)


def _citations(case_set: CaseSet, bundle: Bundle) -> Iterator[tuple[str, str]]:
    """The id of each standing case that the file leaves alone, with each precedent in its key."""
    replaced = {(case_set.pk, draft.id) for draft in bundle.cases}
    standing = Case.objects.standing().filter(case_set__policy=case_set.policy)
    for field in ("deciding_precedent__key", "other_precedents__key"):
        for its_set, case, key in standing.values_list("case_set", "key", field):
            if key and (its_set, case) not in replaced:
                yield case, key
