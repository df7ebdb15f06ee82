"""Compares a proposal with what is stored, and refuses whatever the admin would refuse."""

from copy import copy

from django.core.exceptions import ValidationError

from moderation.curation import services as curation
from moderation.curation.checks import faults_in
from moderation.importing.planning.cases import CasePlanner
from moderation.importing.planning.plan import Plan
from moderation.importing.planning.precedents import plan_precedents
from moderation.importing.proposal import Proposal
from moderation.models import Run
from moot.lib.plurals import counted
from precedents.curation import has_unpublished_changes


def check(proposal: Proposal) -> Plan:
    target, faults = proposal.target, proposal.faults
    plan = Plan(
        target, copy(target.case_set), proposal.rubric, proposal.images, proposal.layout.answers
    )
    _plan_set(plan, proposal)
    _plan_policy(plan, proposal)
    precedents, cases = plan_precedents(plan, proposal), CasePlanner(plan, proposal)
    for fault in faults_in(
        plan.case_set, cases=cases.batches(), precedents=precedents, new_policy=plan.new_policy
    ):
        faults.add_at(fault.place, fault.cause)
    faults.raise_any()
    cases.finish()
    plan.summary = proposal.summary()
    if plan.case_set.retired:
        plan.notes.append("The set is retired, so nobody can play it until it is brought back.")
    return plan


def _plan_set(plan: Plan, proposal: Proposal) -> None:
    case_set = plan.case_set
    edited = [name for name, value in proposal.settings.items() if getattr(case_set, name) != value]
    for name in edited:
        setattr(case_set, name, proposal.settings[name])
    plan.is_set_edited = plan.target.is_new or bool(edited)
    if proposal.remembered is not None and proposal.remembered != case_set.import_mapping:
        case_set.import_mapping, plan.is_set_edited = proposal.remembered, True
    if plan.target.is_new:
        return
    if plan.rubric:
        plan.require_curator("change an existing set's rubric")
    if "for_exams" in edited:
        plan.require_curator("change whether a set is kept for exams")
    if edited:
        plan.require_set_editor(f"change an existing set's {edited[0].replace('_', ' ')}")
    by_table = not proposal.is_whole_set
    curation.check_added_labels(plan.target.case_set, case_set.labels, by_table=by_table)
    if "for_exams" in edited and case_set.for_exams:
        curation.check_unassigned(case_set, mode=Run.Mode.PRACTICE)


def _plan_policy(plan: Plan, proposal: Proposal) -> None:
    draft, before = proposal.policy, plan.target.policy
    clauses = counted(len(draft.clauses), "clause")
    if not before:
        plan.new_policy, plan.policy_outcome = draft, f"{draft.name}, new, with {clauses}"
        if not proposal.gives_policy:
            plan.policy_outcome = "none has been written; give one with --policy"
        return
    record = plan.case_set.policy
    assert record.current
    if not draft.differs_from(before):
        plan.policy_outcome = f"{record.current}, unchanged"
        return
    plan.require_policy_editor("change an existing policy")
    if has_unpublished_changes(record):
        raise ValidationError(f"{record} has edits that are not published. Publish or undo them.")
    plan.new_policy = draft
    if draft.wording == before.wording:
        plan.policy_outcome = f"{record.current}, with its wording unchanged"
        return
    plan.policy_outcome = f"{draft.name}, as version {record.next_number}, with {clauses}"
    if others := record.sets.exclude(slug=plan.case_set.slug).values_list("slug", flat=True):
        plan.notes.append(f"The new version of the policy also applies to: {', '.join(others)}.")
