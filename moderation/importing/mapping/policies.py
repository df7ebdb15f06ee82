"""Works out the policy that a file proposes, keeping what the stored one must not lose."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache
from operator import itemgetter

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

_SHARED_BY_A_RENAMED_CLAUSE = 0.5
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
        carry_over(draft, before)
    return draft, keep_cited_clauses(draft, target)


def is_unwritten(policy: PolicyDraft) -> bool:
    return policy.clauses == [_UNWRITTEN]


def carry_over(draft: PolicyDraft, before: PolicyDraft) -> None:
    """A clause that was there before keeps its key and keywords, also under a new heading."""
    draft.labelled_by = before.labelled_by
    free = {clause.key: clause for clause in [*before.clauses, *before.retired_clauses]}
    taken, unmatched = set(free), list(draft.clauses)
    for mark_of in (_title_and_text, lambda clause: folded(clause.title), _telling_key):
        alike = defaultdict(list)
        for clause in free.values():
            alike[mark_of(clause)].append(clause)
        waiting, unmatched = unmatched, []
        for clause in waiting:
            if (mark := mark_of(clause)) and alike[mark]:
                same = free.pop(alike[mark].pop(0).key)
                clause.key, clause.keywords = same.key, same.keywords
            else:
                unmatched.append(clause)
    missing = [clause for clause in before.clauses if clause.key in free and clause != _UNWRITTEN]
    for clause in unmatched:
        if renamed := _most_like(clause, missing):
            missing.remove(renamed)
            clause.key, clause.keywords = renamed.key, renamed.keywords
            continue
        stem, number = clause.key[:44], 1
        while clause.key in taken:
            number += 1
            clause.key = f"{stem}-{number}"
        taken.add(clause.key)


def _title_and_text(clause: ClauseDraft) -> tuple[str, ...]:
    return " ".join(clause.title.split()), *clause.text.split()


def _telling_key(clause: ClauseDraft) -> str:
    """A title with no Latin letters gives a key that says nothing about which clause it is."""
    return "" if clause.key.startswith("clause") else clause.key


def _most_like(clause: ClauseDraft, others: list[ClauseDraft]) -> ClauseDraft | None:
    """The one that shares most of its text, if any does."""
    own = _pieces(clause.text)
    shares = [(len(own & p) / (len(own | p) or 1), c) for c in others for p in [_pieces(c.text)]]
    share, best = max(shares, key=itemgetter(0), default=(0, None))
    return best if share >= _SHARED_BY_A_RENAMED_CLAUSE else None


@lru_cache(maxsize=1024)
def _pieces(text: str) -> frozenset[str]:
    """Runs of four characters, since some scripts have no spaces between their words."""
    start = folded(text[:1000])
    return frozenset(start[at : at + 4] for at in range(max(len(start) - 3, 1)))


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
