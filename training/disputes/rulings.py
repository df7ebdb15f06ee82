"""Upholding or correcting a key, and publishing its case as a precedent, in one step."""

from dataclasses import replace
from typing import Any

from django.contrib.admin.models import CHANGE, LogEntry
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction

from moderation import secrecy
from moderation.curation import services as curation
from moderation.curation.drafts import CaseChange, read_case
from moderation.curation.writer import save_case
from moderation.models import Case, CaseSet
from moot.lib import locks
from players.models import User
from players.permissions import may_edit_policy, may_edit_set, may_lead
from precedents.cases import cases
from precedents.curation import OpenExams, check_citable, save_precedent
from precedents.models import Labeller, Precedent
from training.disputes import mail
from training.disputes.services import waiting_on
from training.keys import answer_of
from training.models import Ruling


def check_may_rule(user: User, case_set: CaseSet) -> None:
    if not may_edit_set(user, case_set):
        raise PermissionDenied("Only a curator, an admin or the set's maker can correct its keys.")
    secrecy.check_set(user, case_set)


@transaction.atomic
def rule(pk: int, position: int, data: dict[str, Any], by: User) -> Ruling:
    """`data` is a RulingForm's cleaned data."""
    locks.lock_named("curate")
    curation.cases_changed(Case.objects.get(pk=pk).case_set_id)
    case = Case.objects.get(pk=pk)
    before, game = case.revision, case.case_set.game
    assert before
    earlier = case.rulings.filter(position=position, made_by=by, reason=data["reason"]).last()
    current = game.ruling.current(case, position)
    is_unchanged = all(data.get(name, value) == value for name, value in current.items())
    revisions = (data["revision"], before.pk)  # When the form was opened, and now.
    if is_unchanged and earlier and (earlier.before_id, earlier.after_id) == revisions:
        if earlier.precedent_id or not data.get("publish"):  # The same form, sent twice.
            return _settle_disputes(earlier, by)
    elif before.pk != data["revision"]:
        now = answer_of(before, position) or {"name": "empty", "clause": ""}
        under = f" under “{now['clause']}”" if now["clause"] else ""
        raise ValidationError(
            f"Someone has changed this case since you opened it, and its answer is now "
            f"{now['name']}{under}. Send this again to rule on it as it stands."
        )
    stored, own = read_case(case), case.own_precedent
    if not may_edit_policy(by, case.case_set.policy):
        if data.get("publish"):
            raise ValidationError("Only those who may edit the policy can publish a precedent.")
        if own and own.status == Precedent.Status.PUBLISHED and not is_unchanged:
            raise ValidationError(f"{own.key} records the old answer. Ask a curator to correct it.")
    draft = game.ruling.corrected(case, stored.draft, position, data)
    if data.get("publish"):  # Its present precedent is about to be corrected or superseded.
        draft = replace(draft, own_precedent="")
    save_case(case_set=case.case_set, change=CaseChange(draft, stored), by=by)
    case.refresh_from_db()
    precedent = _publish(case, own, data["reason"]) if data.get("publish") else None
    ruling = case.rulings.create(
        position=position,
        before=before,
        after=case.revisions.latest("number"),
        reason=data["reason"],
        precedent=precedent,
        made_by=by,
    )
    # The admin shows this in the case's history, and warns anyone who has its form open.
    outcome = f"{ruling.outcome.capitalize()} the key: {data['reason'][:500]}".removesuffix(": ")
    in_the_admin = game.curation.model.objects.filter(pk=pk)
    LogEntry.objects.log_actions(by.pk, in_the_admin, CHANGE, outcome)
    mail.tell_overturned(ruling)
    return _settle_disputes(ruling, by)


def _settle_disputes(ruling: Ruling, by: User) -> Ruling:
    """Only a lead has read them, so anyone else's ruling leaves them waiting."""
    if may_lead(by):
        waiting = waiting_on(ruling.case_id, ruling.position)
        mail.tell_disputers(waiting, by)
        waiting.update(ruling=ruling)
    return ruling


def _publish(case: Case, earlier: Precedent | None, reason: str) -> Precedent:
    if earlier and earlier.status == Precedent.Status.DRAFT and case.clause:
        # The draft is reused, or someone could publish it later with the old answer.
        precedent, earlier = earlier, None
        precedent.decision, precedent.clause = case.verdict, case.clause
        Case.objects.filter(pk=case.pk).update(own_precedent=precedent)
    else:
        precedent = curation.draft_precedent(case=case)
    check_citable(precedent.clause, precedent.policy)
    OpenExams().check(precedent.content, precedent.pk, context=precedent.context)
    precedent.reason, precedent.status = reason, Precedent.Status.PUBLISHED
    precedent.labelled_by = Labeller.PEOPLE
    save_precedent(precedent=precedent)
    if earlier and earlier.status == Precedent.Status.PUBLISHED:
        earlier.status, earlier.superseded_by = Precedent.Status.SUPERSEDED, precedent
        save_precedent(precedent=earlier)
    for cause in cases().harm_to_keys(precedent.policy, [precedent]).values():
        raise ValidationError(cause)
    return precedent
