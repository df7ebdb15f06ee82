"""Works out the policy that a file proposes, keeping what the stored one must not lose."""

from collections.abc import Collection
from dataclasses import replace

from django.core.exceptions import ValidationError

from moderation.curation.consistency import cases_under
from moderation.curation.faults import quoted
from moderation.importing.mapping import Mapping
from moderation.importing.proposal import Target
from moderation.importing.reading import policy_text
from moderation.rules.taxonomy import folded
from precedents.curation import still_used_by
from precedents.drafts import ClauseDraft, PolicyDraft
from precedents.models import Precedent

_UNWRITTEN = ClauseDraft(policy_text.WHOLE, "No policy", "No policy has been written for this set.")
_EARLIER = ClauseDraft(
    policy_text.WHOLE, "Earlier decisions", "What was decided before this policy was written."
)


def policy_for(mapping: Mapping, target: Target) -> tuple[PolicyDraft, list[str]]:
    """The policy of a table's set, and notes on it."""
    text, before = mapping.policy_text, target.policy
    if text and mapping.use_policy:
        raise ValidationError("Give a policy (--policy) or share one (--use-policy), not both.")
    name = before.name if before else f"{target.case_set.name[:190]} policy"
    if not text:
        return before or PolicyDraft(name, [_UNWRITTEN]), []
    draft = policy_text.parse(text, name=name)
    if before:
        draft.labelled_by = before.labelled_by
        _carry_over(draft, before)
    return draft, keep_cited_clauses(draft, target)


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


def keep_cited_clauses(
    draft: PolicyDraft,
    target: Target,
    *,
    cases: Collection[str] = (),
    precedents: Collection[str] = (),
) -> list[str]:
    """Players must still be able to cite the clause of every live key and precedent.

    `cases` and `precedents` are the ids of those that the file replaces. Gives a note on each
    clause that it puts back into the draft.
    """
    case_set, kept, notes = target.case_set, {clause.key for clause in draft.clauses}, []
    for clause in target.policy.clauses if target.policy else ():
        if clause.key in kept:
            continue
        record = case_set.policy.clauses.get(key=clause.key)
        citing = cases_under(record).values_list("case_set", "key", "clause")
        # The file's own cases are checked against its clauses only where they name one.
        users = [
            key for pk, key, named in citing if not (named and pk == case_set.pk and key in cases)
        ]
        live = Precedent.objects.live().filter(clause=record).values_list("key", flat=True)
        if users := users + [key for key in live if key not in precedents]:
            draft.clauses.append(replace(_EARLIER if clause == _UNWRITTEN else clause))
            draft.retired_clauses = [c for c in draft.retired_clauses if c.key != clause.key]
            notes.append(
                f"The clause {quoted(clause.title)} is not in the new policy, but was kept. "
                f"{still_used_by(users)}"
            )
    return notes
