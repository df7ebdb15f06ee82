"""Works out what becomes of the set's policy, and publishes it."""

from collections.abc import Collection
from dataclasses import replace

from django.core.exceptions import ValidationError

from moderation.curation.consistency import cases_under
from moderation.importing.faults import quoted
from moderation.importing.mapping import Mapping
from moderation.importing.mapping import target as sets
from moderation.importing.planning.plan import Plan
from moderation.importing.reading import policy_text
from moderation.rules.label import folded
from moot.lib.plurals import counted
from precedents.curation import has_unpublished_changes, publish_policy, still_used_by
from precedents.drafts import ClauseDraft, PolicyDraft, read_policy
from precedents.models import Clause, Policy, Precedent

_UNWRITTEN = ClauseDraft(policy_text.WHOLE, "No policy", "No policy has been written for this set.")
_OUTLIVED = ClauseDraft(
    policy_text.WHOLE, "Earlier decisions", "What was decided before this policy was written."
)


def plan_from_text(plan: Plan, mapping: Mapping) -> None:
    text, name = mapping.policy.removeprefix("\ufeff").strip(), f"{plan.case_set.name[:190]} policy"
    if text and mapping.use_policy:
        raise ValidationError("Give a policy (--policy) or share one (--use-policy), not both.")
    if not plan.case_set.policy_id:
        draft = policy_text.parse(text, name=name) if text else PolicyDraft(name, [_UNWRITTEN])
        plan_policy(plan, draft)
        if not text:
            plan.report.policy = "none has been written; give one with --policy"
        return
    before = read_policy(plan.case_set.policy)
    if not text:
        plan_policy(plan, before)
        return
    draft = policy_text.parse(text, name=before.name)
    draft.labelled_by = before.labelled_by
    _carry_over(draft, before)
    keep_cited(plan, draft, before)
    plan_policy(plan, draft)


def plan_policy(plan: Plan, draft: PolicyDraft) -> None:
    plan.policy, clauses = draft, counted(len(draft.clauses), "clause")
    if not plan.case_set.policy_id:
        plan.publishes, plan.report.policy = True, f"{draft.name}, new, with {clauses}"
        return
    record = plan.case_set.policy
    assert record.current
    if not differs(draft, before := read_policy(record)):
        plan.report.policy = f"{record.current}, unchanged"
        return
    plan.needs_curator("change an existing policy")
    if has_unpublished_changes(record):
        raise ValidationError(f"{record} has edits that are not published. Publish or undo them.")
    plan.publishes = True
    if not _is_reworded(draft, before):
        plan.report.policy = f"{record.current}, with its wording unchanged"
        return
    plan.report.policy = f"{draft.name}, as version {record.current.number + 1}, with {clauses}"
    if others := record.sets.exclude(slug=plan.case_set.slug).values_list("slug", flat=True):
        plan.note(f"The new version of the policy also applies to: {', '.join(others)}.")


def differs(draft: PolicyDraft, before: PolicyDraft) -> bool:
    known = {clause.key for clause in before.retired_clauses}
    retires = any(clause.key not in known for clause in draft.retired_clauses)
    return retires or draft.labelled_by != before.labelled_by or _is_reworded(draft, before)


def _is_reworded(draft: PolicyDraft, before: PolicyDraft) -> bool:
    return any(getattr(draft, n) != getattr(before, n) for n in ("name", "summary", "clauses"))


def clause_keys(draft: PolicyDraft) -> dict[str, str]:
    """Each published clause's key, by the folded words that may name it."""
    by_title = {folded(clause.title): clause.key for clause in draft.clauses}
    return by_title | {folded(clause.key): clause.key for clause in draft.clauses}


def publish(plan: Plan) -> None:
    draft, case_set = plan.policy, plan.case_set
    if not case_set.policy_id:
        slug = sets.unused(Policy, "slug", case_set.slug)
        case_set.policy = Policy.objects.create(slug=slug, labelled_by=draft.labelled_by)
    policy = case_set.policy
    Policy.objects.filter(pk=policy.pk).update(
        name=draft.name, summary=draft.summary, labelled_by=draft.labelled_by
    )
    policy.clauses.update(retired=True)
    clauses = [
        Clause(policy=policy, position=10 * number, **vars(clause))
        for number, clause in enumerate(draft.clauses, 1)
    ]
    clauses += [Clause(policy=policy, retired=True, **vars(each)) for each in draft.retired_clauses]
    Clause.objects.bulk_create(
        clauses,
        update_conflicts=True,
        unique_fields=["policy", "key"],
        update_fields=["title", "text", "keywords", "position", "retired"],
    )
    publish_policy(policy=policy, by=plan.by)
    policy.refresh_from_db()


def _carry_over(draft: PolicyDraft, before: PolicyDraft) -> None:
    """A heading that was there before keeps its clause's key and keywords."""
    earlier = [*before.retired_clauses, *before.clauses]
    by_title, taken = {folded(clause.title): clause for clause in earlier}, set()
    unmatched = []
    for clause in draft.clauses:
        if same := by_title.pop(folded(clause.title), None):
            clause.key, clause.keywords = same.key, same.keywords
            taken.add(same.key)
        else:
            unmatched.append(clause)
    by_key = {clause.key: clause for clause in earlier}
    for clause in unmatched:
        stem, number = clause.key[:44], 1
        # A title with no Latin letters gives a key that says nothing about which clause it is.
        while clause.key in taken or (stem.startswith("clause") and clause.key in by_key):
            number += 1
            clause.key = f"{stem}-{number}"
        clause.keywords = by_key.get(clause.key, clause).keywords
        taken.add(clause.key)


def keep_cited(
    plan: Plan,
    draft: PolicyDraft,
    before: PolicyDraft,
    *,
    cases: Collection[str] = (),
    precedents: Collection[str] = (),
) -> None:
    """Players must still be able to cite the clause of every live key and precedent.

    `cases` and `precedents` are the ids of those that the file replaces.
    """
    kept = {clause.key for clause in draft.clauses}
    for clause in [each for each in before.clauses if each.key not in kept]:
        record = plan.case_set.policy.clauses.get(key=clause.key)
        citing = cases_under(record).values_list("case_set", "key", "clause")
        # The file's own cases are checked against its clauses, but its triage categories are not.
        users = [
            key
            for pk, key, named in citing
            if not (named and pk == plan.case_set.pk and key in cases)
        ]
        live = Precedent.objects.live().filter(clause=record).values_list("key", flat=True)
        if users := users + [key for key in live if key not in precedents]:
            draft.clauses.append(replace(_OUTLIVED if clause == _UNWRITTEN else clause))
            draft.retired_clauses = [c for c in draft.retired_clauses if c.key != clause.key]
            plan.note(
                f"The clause {quoted(clause.title)} is not in the new policy, but was kept. "
                f"{still_used_by(users)}"
            )
