"""What an import may not do to records that have been played or are relied on, as in the admin."""

from collections.abc import Iterator
from itertools import chain

from moderation.curation import services as curation
from moderation.curation.consistency import KeyState, ProposedLibrary
from moderation.curation.drafts import CaseDraft, PostDraft
from moderation.games.triage.case_form import PLAYED_QUEUE
from moderation.importing.faults import Faults, quoted
from moderation.importing.planning.plan import Plan, PlannedCase
from moderation.importing.planning.precedents import stored_among
from moderation.importing.reading.set_files import Bundle
from moderation.models import CaseSet, Episode, Run
from moderation.verdicts import clause_of
from precedents.curation import ONCE_PUBLISHED, PrecedentState, check_not_in_an_exam, shows_more
from precedents.models import Clause

_flat = chain.from_iterable


def check_plan(plan: Plan) -> None:
    faults = Faults()
    check_not_in_an_exam(_newly_shown(plan))
    if "for_exams" in plan.edited and plan.case_set.for_exams and not plan.is_new:
        curation.check_unassigned(plan.case_set, mode=Run.Mode.PRACTICE)
    _check_clauses(plan, faults)
    _check_keys(plan, faults)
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
    stored = Clause.objects.filter(policy=plan.case_set.policy_id)
    retired = set(stored.filter(retired=True).values_list("key", flat=True))
    if plan.publishes:
        retired.update(stored.values_list("key", flat=True))
        retired.update(clause.key for clause in plan.policy.retired_clauses)
        retired.difference_update(clause.key for clause in plan.policy.clauses)
    if not retired:
        return
    drafts = (case.draft for case in _flat(plan.cases) if case.is_written)
    for kind, key, clause in chain(
        (("Case", d.id, clause) for d in drafts if not d.retired for clause in _clauses_of(d)),
        (("Precedent", p.id, p.clause) for p in _flat(plan.precedents) if p.status == "published"),
    ):
        if clause in retired:
            cause = f"The clause {quoted(clause)} has been retired. Cite another."
            faults.add_at(f"{kind} {quoted(key)}", cause)


def _clauses_of(draft: CaseDraft) -> set[str]:
    keys = (post.answer_key for post in draft.posts)
    return {draft.clause, *(clause_of(key.category) for key in keys if key)}


def _check_keys(plan: Plan, faults: Faults) -> None:
    if not (plan.precedents.count or plan.case_set.policy_id):
        return
    changed = (
        PrecedentState.of(each.id, each.decision, each.content, each.status, each.superseded_by)
        for each in _flat(plan.precedents)
    )
    library, replaced = ProposedLibrary(plan.case_set.policy_id, changed), set()
    for batch in plan.cases:
        written = [case for case in batch if case.is_written]
        replaced |= {case.before.pk for case in written if case.before}
        for case, _, cause in library.faults_of([_key_of(case.draft) for case in written]):
            faults.add_at(f"Case {quoted(case)}", cause)
    for precedent, cause in library.harm_to_stored_keys(but=replaced).items():
        faults.add_at(f"Precedent {precedent}", cause)


def _key_of(draft: CaseDraft) -> KeyState:
    named = [] if draft.retired else [draft.deciding_precedent, *draft.other_precedents]
    cited = list(filter(None, named))
    return KeyState(draft.id, draft.verdict, draft.posts[0].text, draft.own_precedent, cited)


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
    statuses = {draft.id: draft.status for draft in bundle.precedents}
    for key, pk, was in case_set.policy.precedents.values_list("key", "pk", "status"):
        status = statuses.get(key, was)
        if status == "draft" != was:
            faults.add_at(f"Precedent {key}", ONCE_PUBLISHED)
        elif shows_more(was, status, reworded=False):
            check_not_in_an_exam([], pk=pk)


def _is_reshaped(before: list[PostDraft], after: list[PostDraft]) -> bool:
    """A file's messages have no ids, so one has moved if it left one place and came to another."""
    if len(before) != len(after):
        return True
    old, new = ([(post.text, post.image) for post in posts] for posts in (before, after))
    changes = [pair for pair in zip(old, new, strict=True) if pair[0] != pair[1]]
    return not {left for left, _ in changes}.isdisjoint(came for _, came in changes)
