"""Compares a file's precedents with those that are stored."""

from dataclasses import replace

from moderation.curation.drafts import CaseDraft, PostDraft
from moderation.curation.faults import quoted
from moderation.importing.faults import DIFFERS, Faults
from moderation.importing.planning.plan import Example, Plan
from moderation.importing.proposal import Proposal
from moderation.models import Case
from moot.lib.spool import Batches, batches
from precedents.drafts import PrecedentDraft, read_precedents
from precedents.models import Precedent


def plan_precedents(plan: Plan, proposal: Proposal) -> Batches[PrecedentDraft]:
    """Gives those that must be validated: all of a set file's, and what a table changes."""
    stored = Precedent.objects.filter(policy=plan.case_set.policy_id).order_by()
    to_validate, answers, in_file = Batches[PrecedentDraft](), plan.answers, set[str]()
    for entries in proposal.precedents:
        known = read_precedents(stored.filter(key__in=[entry.id for entry in entries]))
        drafts, written = [], []
        for entry in entries:
            before = known.get(entry.id)
            draft = replace(before, **entry.fields) if before else PrecedentDraft(**entry.fields)
            same = before
            if before and not proposal.is_whole_set:
                kept, offered = answers.kept(before.decision), draft.decision
                draft.decision = answers.combined(kept, offered)
                if not answers.conflict(kept, offered):  # It may only fill in unknown labels.
                    same = replace(before, decision=draft.decision)
            drafts.append(draft)
            outcome = "added" if not before else "unchanged" if draft == before else "changed"
            plan.counts["precedents"][outcome] += 1
            if draft != before:
                written.append(draft)
            if same and draft != same and not plan.target.may_replace:
                _refuse(entry.row, draft, same, proposal.faults)
            if not proposal.is_whole_set:
                plan.offer_example(Example(entry.row, _as_case(draft), [], {}))
        plan.precedents.add(written)
        to_validate.add(drafts if proposal.is_whole_set else written)
        in_file.update(known)
    # A precedent that was made from another set's case must keep that case's answer.
    others = Case.objects.exclude(case_set=plan.case_set.pk or 0).exclude(own_precedent=None)
    ours = stored.exclude(pk__in=others.values("own_precedent")).values_list("key", flat=True)
    for keys in batches(sorted(set(ours) - in_file)) if answers.new_labels else ():
        rest = read_precedents(stored.filter(key__in=keys)).values()
        changed = [
            replace(d, decision=k) for d in rest if (k := answers.kept(d.decision)) != d.decision
        ]
        plan.precedents.add(changed)
        to_validate.add(changed)
    proposal.faults.raise_any()
    if plan.precedents.count and plan.target.policy:
        plan.require_policy_editor("change the precedents of an existing policy")
    return to_validate


def _refuse(row: int, draft: PrecedentDraft, before: PrecedentDraft, faults: Faults) -> None:
    if not row:
        faults.add_at(f"Precedent {draft.id}", DIFFERS)
        return
    name = next(name for name in vars(draft) if vars(draft)[name] != vars(before)[name])
    cause = f"The precedent {quoted(draft.id)} is already there, and differs in its {name}."
    faults.add(row, "", f"{cause} Give it another id, or replace it (--update).")


def _as_case(draft: PrecedentDraft) -> CaseDraft:
    shown = {"clause": draft.clause, "reason": draft.reason, "tags": ", ".join(draft.tags)}
    return CaseDraft(draft.id, [PostDraft(draft.content)], verdict=draft.decision, metadata=shown)
